const DOUBLE_TAP_MS = 800;

/**
 * Make a repeated tap on one button inside `container` count once.
 *
 * Buttons are compared by position too, because the first tap may move another row's button under the finger.
 * @param {HTMLElement} container
 * @param {AbortSignal} signal
 */
export function suppressDoubleTaps(container, signal) {
  /** @type {{button: Element, bounds: DOMRect, timeMs: number} | null} */
  let previousTap = null;
  container.addEventListener(
    "click",
    (event) => {
      const button = event.target instanceof Element && event.target.closest("button");
      if (!button) return;
      const bounds = button.getBoundingClientRect();
      if (previousTap && event.timeStamp - previousTap.timeMs < DOUBLE_TAP_MS) {
        const { left, right, top, bottom } = previousTap.bounds;
        const isSamePosition =
          left < event.clientX && event.clientX < right && top < event.clientY && event.clientY < bottom;
        if (button === previousTap.button || isSamePosition) {
          event.stopPropagation();
          event.preventDefault();
        }
      }
      previousTap = { button, bounds, timeMs: event.timeStamp };
    },
    { capture: true, signal },
  );
}
