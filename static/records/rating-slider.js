// A slider that can be unrated, and that vertical scrolling never changes.
// A native range input always has a value, and browsers disagree on which touches change it.
import { h } from "../kit.js";

const MAX_RATING = 100;
const STEP = 5;
const DRAG_THRESHOLD_PX = 10;

/** @type {Record<string, number>} */
const KEY_DELTAS = {
  ArrowLeft: -STEP,
  ArrowDown: -STEP,
  ArrowRight: STEP,
  ArrowUp: STEP,
  PageDown: -4 * STEP,
  PageUp: 4 * STEP,
  Home: -MAX_RATING,
  End: MAX_RATING,
};

/**
 * Create a slider from 0 to MAX_RATING. A click, a tap, a horizontal drag or a key sets it.
 * @param {string} labelId The id of the element that names the slider.
 * @param {number | undefined} initialRating Undefined if unrated.
 * @param {(rating: number) => void} onChange
 * @returns {HTMLElement}
 */
export function createRatingSlider(labelId, initialRating, onChange) {
  let rating = initialRating;
  /** @type {{x: number, y: number, dragging: boolean} | null} */
  let gesture = null;
  const thumb = h(".rating-thumb");
  const track = h(".rating-track", {}, thumb);
  const slider = h(
    ".rating-slider",
    { role: "slider", tabindex: 0, "aria-labelledby": labelId, "aria-valuemin": 0, "aria-valuemax": MAX_RATING },
    track,
  );

  function renderRating() {
    slider.classList.toggle("unrated", rating === undefined);
    slider.setAttribute("aria-valuenow", `${rating ?? MAX_RATING / 2}`);
    slider.setAttribute("aria-valuetext", `${rating ?? "Not rated"}`);
    thumb.style.left = `${(100 * (rating ?? 0)) / MAX_RATING}%`;
  }

  /** @param {number} value Rounded to STEP and clamped to the scale. */
  function setRating(value) {
    const rounded = Math.min(Math.max(Math.round(value / STEP) * STEP, 0), MAX_RATING);
    if (rounded === rating) return;
    rating = rounded;
    renderRating();
    onChange(rounded);
  }

  /** @param {MouseEvent} event */
  function setRatingAtPointer(event) {
    const { left, width } = track.getBoundingClientRect();
    setRating((MAX_RATING * (event.clientX - left)) / width);
  }

  slider.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    gesture = { x: event.clientX, y: event.clientY, dragging: event.pointerType === "mouse" };
    slider.setPointerCapture(event.pointerId);
    if (gesture.dragging) setRatingAtPointer(event);
  });
  slider.addEventListener("pointermove", (event) => {
    if (!gesture || !event.isPrimary) return;
    const [deltaX, deltaY] = [Math.abs(event.clientX - gesture.x), Math.abs(event.clientY - gesture.y)];
    gesture.dragging ||= deltaX > DRAG_THRESHOLD_PX && deltaX > 2 * deltaY;
    if (gesture.dragging) setRatingAtPointer(event);
    else if (deltaY > DRAG_THRESHOLD_PX) gesture = null;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    slider.addEventListener(type, () => {
      gesture = null;
    });
  }
  // Browsers dispatch no click for a touch that scrolls or that stops a scroll. A scripted click has `detail` 0 and no position.
  slider.addEventListener("click", (event) => event.detail > 0 && setRatingAtPointer(event));
  slider.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_DELTAS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    setRating((rating ?? MAX_RATING / 2) + KEY_DELTAS[event.key]);
  });
  renderRating();
  return slider;
}
