// The moving scales of the primary flight display: speed, altitude, vertical speed and heading.
import * as parts from "./display-parts.js";

const { COLORS, drawSegments, drawText, fillBox, formatRounded } = parts;
const UNITS_PER_HEADING_DEG = 4.4;
const CARDINAL_POINTS = ["N", "E", "S", "W"];
const CAPTION_HEIGHT = 22;

/**
 * `side` is 1 if the ticks are on the right edge, and -1 if they are on the left.
 * @typedef {{unitsPerValue: number, tickStep: number, labelStep: number, resolution: number, minimum: number,
 *   side: number}} TapeScale
 */

/** @type {TapeScale} */
export const SPEED_SCALE = { unitsPerValue: 3.2, tickStep: 5, labelStep: 20, resolution: 1, minimum: 0, side: 1 };
/** @type {TapeScale} */
export const ALTITUDE_SCALE = {
  unitsPerValue: 0.26,
  tickStep: 100,
  labelStep: 200,
  resolution: 10,
  minimum: -2000,
  side: -1,
};

/**
 * Draws a vertical tape, with the selected value above it and `caption` below.
 * @param {parts.Context} context
 * @param {parts.Box} box
 * @param {TapeScale} scale
 * @param {{value: parts.Reading, selected: parts.Reading, caption: string}} reading
 */
export function drawTape(context, box, scale, { value, selected, caption }) {
  if (value === undefined) return;
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const edge = x + (scale.side * box.width) / 2;
  const captionBox = { ...box, top: box.top + box.height, height: CAPTION_HEIGHT };
  fillBox(context, box, COLORS.tape);
  fillBox(context, captionBox, COLORS.panel);
  drawText(context, caption, x, captionBox.top + 11, { size: 12, color: COLORS.label, maxWidth: box.width - 4 });
  if (typeof selected === "number") {
    fillBox(context, { ...captionBox, top: box.top - CAPTION_HEIGHT }, COLORS.panel);
    drawText(context, formatRounded(selected, scale.resolution), x, box.top - 11, { size: 16, color: COLORS.selected });
  }
  if (value !== null) {
    parts.drawClipped(context, box, () => {
      const segments = [];
      for (const tick of parts.listTicks(value, (box.height / 2 + 8) / scale.unitsPerValue, scale.tickStep)) {
        if (tick < scale.minimum) continue;
        const tickY = y - (tick - value) * scale.unitsPerValue;
        segments.push([edge, tickY, edge - scale.side * (tick % (2 * scale.tickStep) ? 5 : 9), tickY]);
        if (tick % scale.labelStep === 0) drawText(context, formatRounded(tick), x - scale.side * 5, tickY);
      }
      drawSegments(context, segments);
    });
  }
  parts.drawReadout(context, value === null ? null : formatRounded(value, scale.resolution), x, y, box.width);
  if (value !== null && typeof selected === "number") {
    const bugY = y - parts.clampMagnitude((selected - value) * scale.unitsPerValue, box.height / 2);
    // biome-ignore format: one shape
    const bug = [[-2 * scale.side, 0], [9 * scale.side, -7], [9 * scale.side, 7]];
    parts.drawPolygon(context, edge, bugY, bug, COLORS.selected);
  }
}

/**
 * The scale is expanded near zero: 1,000 ft/min is at half of its range, and 4,000 at the end.
 * @param {parts.Context} context
 * @param {parts.Box} box
 * @param {parts.Reading} value_fpm
 * @param {parts.Reading} selected_fpm
 */
export function drawVerticalSpeed(context, box, value_fpm, selected_fpm) {
  if (value_fpm === undefined) return;
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  /** @param {number} fpm */
  const computeY = (fpm) => {
    const thousands = Math.min(Math.abs(fpm) / 1000, 4);
    return (
      y - Math.sign(fpm) * (thousands < 1 ? thousands / 2 : 0.5 + Math.log2(thousands) / 4) * (box.height / 2 - 10)
    );
  };
  fillBox(context, box, COLORS.tape);
  const ticks_fpm = [-4000, -2000, -1000, -500, 0, 500, 1000, 2000, 4000];
  drawSegments(
    context,
    ticks_fpm.map((fpm) => [box.left, computeY(fpm), box.left + (fpm ? 5 : 14), computeY(fpm)]),
  );
  for (const fpm of ticks_fpm.filter((tick) => Math.abs(tick) >= 1000)) {
    drawText(context, String(Math.abs(fpm) / 1000), box.left + 15, computeY(fpm), { size: 12, color: COLORS.label });
  }
  fillBox(context, { ...box, top: box.top + box.height, height: CAPTION_HEIGHT }, COLORS.panel);
  drawText(context, "V/S", x, box.top + box.height + 11, { size: 12, color: COLORS.label });
  if (typeof selected_fpm === "number" && selected_fpm !== 0) {
    drawSegments(context, [[box.left, computeY(selected_fpm), x, computeY(selected_fpm)]], COLORS.selected, 4);
  }
  const valueY = computeY(value_fpm ?? 0);
  if (value_fpm !== null) drawSegments(context, [[box.left + 2, y, box.left + 2, valueY]], COLORS.active, 4);
  fillBox(context, { ...box, top: valueY - 10, height: 20 }, COLORS.panel);
  const text = value_fpm === null ? parts.NO_DATA : formatRounded(value_fpm, 50);
  const color = value_fpm === null ? COLORS.flag : COLORS.active;
  drawText(context, text, x, valueY, { color, maxWidth: box.width - 2 });
}

/**
 * @param {parts.Context} context
 * @param {parts.Box} box
 * @param {number} x The position of the lubber line.
 * @param {{value: parts.Reading, selected: parts.Reading, caption: string}} reading
 */
export function drawHeading(context, box, x, { value, selected, caption }) {
  if (value === undefined) return;
  const halfWidth = Math.min(x - box.left, box.left + box.width - x) - 62;
  const textY = box.top + 24;
  fillBox(context, box, COLORS.panel);
  drawText(context, caption, box.left + 8, textY, { size: 12, color: COLORS.label, align: "left" });
  if (value !== null) {
    const segments = [];
    for (const tick of parts.listTicks(value, halfWidth / UNITS_PER_HEADING_DEG, 5)) {
      const tickX = x + (tick - value) * UNITS_PER_HEADING_DEG;
      const degrees = ((tick % 360) + 360) % 360;
      segments.push([tickX, box.top, tickX, box.top + (tick % 10 ? 6 : 11)]);
      const isLabelled = tick % 10 === 0 && Math.abs(tickX - x) > 36;
      if (isLabelled) drawText(context, CARDINAL_POINTS[degrees / 90] ?? String(degrees / 10), tickX, textY);
    }
    drawSegments(context, segments);
  }
  parts.drawReadout(context, value === null ? null : parts.formatHeading(value), x, textY, 54);
  drawSegments(context, [[x, box.top, x, box.top + 10]], COLORS.symbol, 3);
  if (typeof selected !== "number") return;
  const style = { size: 16, color: COLORS.selected, align: /** @type {const} */ ("right") };
  drawText(context, `SEL ${parts.formatHeading(selected)}`, box.left + box.width - 8, textY, style);
  if (value === null) return;
  const offset = (((((selected - value) % 360) + 540) % 360) - 180) * UNITS_PER_HEADING_DEG;
  // biome-ignore format: one shape
  const bug = [[0, 9], [-7, -1], [7, -1]];
  parts.drawPolygon(context, x + parts.clampMagnitude(offset, halfWidth), box.top, bug, COLORS.selected);
}
