// An input for a time on the debrief's clock.
import { exact, secondsIn } from "../align/times.js";
import { button, field, h } from "../kit.js";

/** Keeps a typed 4:00 from being displayed as 3:59 after the server has rounded it. */
const ROUNDING_MARGIN_S = 0.001;

/**
 * `readTime` returns seconds on the flight's clock, and throws if the text is not a time within the timeline.
 * @param {import("./room.js").Room} room
 * @param {number} initial_s
 * @returns {{element: HTMLElement, readTime: () => number}}
 */
export function createTimeField(room, initial_s) {
  const { start_s } = room.model.debrief;
  const formatTime = (/** @type {number} */ t_s) => exact(t_s - start_s).replace(/\.0$/, "");
  const initialText = formatTime(initial_s);
  const input = h("input", { name: "time", value: initialText, required: true, size: 9, autocomplete: "off" });
  const copyPlayhead = () => {
    input.value = formatTime(room.transport.t);
  };

  function readTime() {
    if (input.value === initialText) return initial_s;
    const t_s = start_s + secondsIn(input.value);
    const { span } = room.model.timeline;
    if (!(t_s >= span.start_s - 1 && t_s <= span.end_s + 1)) {
      throw new Error(
        `Enter the time as minutes:seconds, from ${room.clock(span.start_s)} to ${room.clock(span.end_s)}.`,
      );
    }
    return t_s + ROUNDING_MARGIN_S;
  }

  const element = h(
    ".row.time-field",
    {},
    field("Time", input),
    button("Use the playhead", copyPlayhead, { kind: "quiet" }),
  );
  return { element, readTime };
}
