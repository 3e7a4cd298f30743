// Mouse, touch and keyboard input on the track view.

const CLICK_TOLERANCE_PX = 5;
const KEY_STEP_PX = 24;
const KEY_ZOOM_FACTOR = 1.5;

/**
 * @typedef {import("./geometry.js").Pixel} Pixel
 * @typedef {object} GestureHandlers
 * @property {(dx: number, dy: number) => void} onDrag
 * @property {(factor: number) => void} onZoom
 * @property {() => void} onReset
 * @property {(pixel: Pixel, isTouch: boolean) => void} onClick
 * @property {(pixel: Pixel | null) => void} onHover
 */

/**
 * @param {HTMLElement} element
 * @param {GestureHandlers} handlers
 */
export function addGestureListeners(element, { onDrag, onZoom, onReset, onClick, onHover }) {
  /** @type {Map<number, Pixel>} */
  const pointers = new Map();
  let travelledPx = 0;
  /** @param {PointerEvent} event */
  const getPixel = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    travelledPx = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, getPixel(event));
  });
  element.addEventListener("pointermove", (event) => {
    const [previous, pixel] = [pointers.get(event.pointerId), getPixel(event)];
    onHover(previous ? null : pixel);
    if (!previous) return;
    const other = [...pointers.values()].find((pointer) => pointer !== previous);
    pointers.set(event.pointerId, pixel);
    travelledPx += Math.hypot(pixel.x - previous.x, pixel.y - previous.y);
    if (other) {
      const [before, after] = [previous, pixel].map(({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1);
      onZoom(after / before);
    } else if (travelledPx > CLICK_TOLERANCE_PX) onDrag(pixel.x - previous.x, pixel.y - previous.y);
  });
  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelledPx <= CLICK_TOLERANCE_PX) {
      onClick(getPixel(event), event.pointerType === "touch");
    }
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", () => onHover(null));
  element.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // the page scrolls
      event.preventDefault();
      onZoom(Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 100));
    },
    { passive: false },
  );

  /** @type {Record<string, () => void>} */
  const keyActions = {
    ArrowLeft: () => onDrag(KEY_STEP_PX, 0),
    ArrowRight: () => onDrag(-KEY_STEP_PX, 0),
    ArrowUp: () => onDrag(0, KEY_STEP_PX),
    ArrowDown: () => onDrag(0, -KEY_STEP_PX),
    "+": () => onZoom(KEY_ZOOM_FACTOR),
    "=": () => onZoom(KEY_ZOOM_FACTOR),
    "-": () => onZoom(1 / KEY_ZOOM_FACTOR),
    0: onReset,
  };
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in keyActions)) return;
    event.preventDefault();
    keyActions[event.key]();
  });
}
