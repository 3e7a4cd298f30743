// The colors and drawing primitives of the primary flight display. Coordinates are in display units.

/** An instrument looks the same in both themes. */
export const COLORS = {
  panel: "#0b1017",
  blank: "#1b2430",
  tape: "rgba(11, 16, 23, 0.66)",
  sky: "#2670c4",
  ground: "#7b4f27",
  text: "#ffffff",
  label: "#b9c4d3",
  selected: "#5fe0f5",
  deviation: "#ff7df2",
  active: "#5df08d",
  symbol: "#ffe14d",
  flag: "#ffb836",
};
export const NO_DATA = "– – –";
const FONT_FAMILY = 'Inter, system-ui, "Segoe UI", Roboto, sans-serif';

/**
 * A number; null in a gap of the recording; undefined if the parameter was never recorded.
 * @typedef {number | null | undefined} Reading
 * @typedef {CanvasRenderingContext2D} Context
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 */

/**
 * @param {number} value
 * @param {number} limit
 */
export const clampMagnitude = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** @param {number} degrees */
export const formatHeading = (degrees) => String(((Math.round(degrees) % 360) + 360) % 360 || 360).padStart(3, "0");

/**
 * @param {number} value
 * @param {number} step
 */
export const formatRounded = (value, step = 1) => String(Math.round(value / step) * step + 0).replace("-", "−");

/**
 * @param {Context} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {{size?: number, color?: string, align?: CanvasTextAlign, maxWidth?: number}} style
 */
export function drawText(context, text, x, y, { size = 14, color = COLORS.text, align = "center", maxWidth } = {}) {
  context.font = `600 ${size}px ${FONT_FAMILY}`;
  context.fillStyle = color;
  context.textAlign = align;
  context.fillText(text, x, y + 1, maxWidth);
}

/**
 * Strokes line segments, each given as [x1, y1, x2, y2].
 * @param {Context} context
 * @param {number[][]} segments
 */
export function drawSegments(context, segments, color = COLORS.text, width = 1.5) {
  context.beginPath();
  for (const [x1, y1, x2, y2] of segments) {
    context.moveTo(x1, y1);
    context.lineTo(x2, y2);
  }
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke();
}

/**
 * Fills a polygon whose `points` are relative to (`x`, `y`), with a dark outline for contrast.
 * @param {Context} context
 * @param {number} x
 * @param {number} y
 * @param {number[][]} points
 * @param {string} color
 */
export function drawPolygon(context, x, y, points, color) {
  context.beginPath();
  for (const [dx, dy] of points) context.lineTo(x + dx, y + dy);
  context.closePath();
  context.strokeStyle = COLORS.panel;
  context.lineWidth = 2;
  context.stroke();
  context.fillStyle = color;
  context.fill();
}

/**
 * @param {Context} context
 * @param {Box} box
 * @param {string} color
 */
export function fillBox(context, { left, top, width, height }, color) {
  context.fillStyle = color;
  context.fillRect(left, top, width, height);
}

/**
 * Calls `draw` with drawing clipped to `box`.
 * @param {Context} context
 * @param {Box} box
 * @param {() => void} draw
 */
export function drawClipped(context, { left, top, width, height }, draw) {
  context.save();
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
  draw();
  context.restore();
}

/**
 * Draws `text` in a frame centered on (`x`, `y`), or the no-data flag if `text` is null.
 * @param {Context} context
 * @param {string | null} text
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
export function drawReadout(context, text, x, y, width) {
  const color = text === null ? COLORS.flag : COLORS.text;
  fillBox(context, { left: x - width / 2, top: y - 14, width, height: 28 }, COLORS.panel);
  context.strokeStyle = color;
  context.lineWidth = 1.5;
  context.strokeRect(x - width / 2, y - 14, width, 28);
  drawText(context, text ?? NO_DATA, x, y, { size: 19, color, maxWidth: width - 6 });
}

/**
 * Returns the multiples of `step` within `radius` of `center`.
 * @param {number} center
 * @param {number} radius
 * @param {number} step
 */
export function listTicks(center, radius, step) {
  const first = Math.ceil((center - radius) / step);
  return Array.from({ length: Math.floor((center + radius) / step) - first + 1 }, (_, index) => (first + index) * step);
}
