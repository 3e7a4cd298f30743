// Compresses the timeline's lanes in a short viewport, so that the transcript below them stays visible.

/** The transcript's heading, four of its lines, and the gaps around its panel. */
const TRANSCRIPT_REM = 13;
/** The flight replay, which is beside the transcript, and the gaps around its panel. */
const REPLAY_REM = 24;
/** Below this scale, a lane's label does not fit. */
const MIN_SCALE = 0.72;
/** A phone stacks the panels, and the page scrolls. */
const STACKED_LAYOUT = "(max-width: 700px)";

/**
 * Returns the factor, from MIN_SCALE to 1, by which to multiply the lanes' heights.
 * @param {HTMLElement} plot
 * @param {(scale: number) => number} measureHeight Returns the height of `plot` at `scale`, in rem.
 * @returns {number}
 */
export function computeLaneScale(plot, measureHeight) {
  if (matchMedia(STACKED_LAYOUT).matches) return 1;
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const videoHeight = document.querySelector(".speech .stage")?.clientHeight ?? 0;
  const replayRem = document.querySelector(".flight-replay:not([hidden])") ? REPLAY_REM : 0;
  const reservedRem = Math.max(TRANSCRIPT_REM + videoHeight / rem, replayRem);
  const availableRem = (innerHeight - (plot.getBoundingClientRect().top + scrollY)) / rem - reservedRem;
  const [fixedRem, fullRem] = [measureHeight(0), measureHeight(1)];
  if (fullRem <= Math.max(availableRem, fixedRem)) return 1;
  return Math.max(MIN_SCALE, Math.floor((100 * (availableRem - fixedRem)) / (fullRem - fixedRem)) / 100);
}
