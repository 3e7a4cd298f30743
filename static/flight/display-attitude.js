// The center of the primary flight display: horizon, pitch ladder, bank scale, ILS deviations and radio height.
import * as parts from "./display-parts.js";

const { COLORS, drawPolygon, drawSegments, drawText } = parts;
const UNITS_PER_PITCH_DEG = 5.6;
const UNITS_PER_DOT = 30;
const BANK_TICKS_DEG = [-60, -45, -30, -20, -10, 10, 20, 30, 45, 60];
const MAX_RADIO_HEIGHT_FT = 2500;
// biome-ignore format: one shape on each line
const SHAPES = {
  wing: [[-78, -2.5], [-28, -2.5], [-28, 11], [-33, 11], [-33, 2.5], [-78, 2.5]],
  nose: [[-3, -3], [3, -3], [3, 3], [-3, 3]],
  bankIndex: [[0, 0], [-7, -11], [7, -11]],
  bankPointer: [[0, 2], [-7, 13], [7, 13]],
  diamond: [[-8, 0], [0, -8], [8, 0], [0, 8]],
};

/**
 * @typedef {import("./display.js").FlightState} FlightState
 * @typedef {import("./display.js").DisplayLayout} DisplayLayout
 */

/**
 * @param {parts.Context} context
 * @param {FlightState} state
 * @param {DisplayLayout} layout
 */
export function drawAttitude(context, { pitch_deg, roll_deg }, { view, center, x, y }) {
  if (typeof pitch_deg !== "number" || typeof roll_deg !== "number") {
    parts.fillBox(context, view, COLORS.blank);
    const isGap = pitch_deg !== undefined && roll_deg !== undefined;
    const color = isGap ? COLORS.flag : COLORS.label;
    drawText(context, isGap ? "No attitude data" : "Attitude not recorded", x, y, { color });
    return;
  }
  const radius = Math.min(y - center.top - 18, center.width / 2 + 4, 150);
  const horizonY = pitch_deg * UNITS_PER_PITCH_DEG;
  const rotateToHorizon = () => {
    context.translate(x, y);
    context.rotate((-roll_deg * Math.PI) / 180);
  };
  parts.fillBox(context, view, COLORS.sky);
  parts.drawClipped(context, view, () => {
    const extent = view.width + view.height;
    rotateToHorizon();
    parts.fillBox(context, { left: -extent, top: horizonY, width: 2 * extent, height: 2 * extent }, COLORS.ground);
    drawSegments(context, [[-extent, horizonY, extent, horizonY]]);
    drawPitchLadder(context, pitch_deg, Math.min(radius - 26, center.top + center.height - y - 62));
    drawPolygon(context, 0, -radius, SHAPES.bankPointer, COLORS.symbol);
  });
  drawBankScale(context, x, y, radius);
  const rightWing = SHAPES.wing.map(([dx, dy]) => [-dx, dy]);
  for (const shape of [SHAPES.wing, rightWing, SHAPES.nose]) drawPolygon(context, x, y, shape, COLORS.symbol);
}

/**
 * @param {parts.Context} context
 * @param {number} pitch_deg
 * @param {number} halfHeight
 */
function drawPitchLadder(context, pitch_deg, halfHeight) {
  const segments = [];
  for (const tick_deg of parts.listTicks(pitch_deg, halfHeight / UNITS_PER_PITCH_DEG, 2.5)) {
    if (tick_deg === 0 || Math.abs(tick_deg) > 90) continue;
    const y = (pitch_deg - tick_deg) * UNITS_PER_PITCH_DEG;
    const halfWidth = tick_deg % 10 === 0 ? 32 : tick_deg % 5 === 0 ? 17 : 7;
    segments.push([-halfWidth, y, halfWidth, y]);
    if (tick_deg % 10 === 0) for (const x of [-46, 46]) drawText(context, String(Math.abs(tick_deg)), x, y);
  }
  drawSegments(context, segments);
}

/**
 * @param {parts.Context} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function drawBankScale(context, x, y, radius) {
  const segments = BANK_TICKS_DEG.map((tick_deg) => {
    const [sine, cosine] = [Math.sin((tick_deg * Math.PI) / 180), Math.cos((tick_deg * Math.PI) / 180)];
    const outer = radius + (tick_deg % 30 === 0 ? 12 : 7);
    return [x + radius * sine, y - radius * cosine, x + outer * sine, y - outer * cosine];
  });
  drawSegments(context, segments);
  context.beginPath();
  context.arc(x, y, radius, (-5 * Math.PI) / 6, -Math.PI / 6);
  context.stroke();
  drawPolygon(context, x, y - radius, SHAPES.bankIndex, COLORS.text);
}

/**
 * Draws a scale of two dots on each side of (`x`, `y`), along the unit vector (`dx`, `dy`).
 * @param {parts.Context} context
 * @param {number} dots
 * @param {number[]} axis [x, y, dx, dy]
 */
function drawDeviation(context, dots, [x, y, dx, dy]) {
  drawSegments(context, [[x - 8 * dy, y - 8 * dx, x + 8 * dy, y + 8 * dx]], COLORS.text, 2);
  context.lineWidth = 1.5;
  for (const dot of [-2, -1, 1, 2]) {
    context.beginPath();
    context.arc(x + dx * dot * UNITS_PER_DOT, y + dy * dot * UNITS_PER_DOT, 3, 0, 2 * Math.PI);
    context.stroke();
  }
  const offset = parts.clampMagnitude(dots, 2.3) * UNITS_PER_DOT;
  drawPolygon(context, x + dx * offset, y + dy * offset, SHAPES.diamond, COLORS.deviation);
}

/**
 * As in an aircraft, these appear only while they have a valid signal.
 * @param {parts.Context} context
 * @param {FlightState} state
 * @param {DisplayLayout} layout
 */
export function drawApproachGuidance(context, state, { center, x, y }) {
  const { localizer_dots, glideslope_dots, radio_height_ft } = state;
  const bottom = center.top + center.height;
  if (typeof localizer_dots === "number") drawDeviation(context, localizer_dots, [x, bottom - 14, 1, 0]);
  if (typeof glideslope_dots === "number") {
    drawDeviation(context, glideslope_dots, [center.left + center.width - 13, y, 0, -1]);
  }
  if (typeof radio_height_ft === "number" && radio_height_ft <= MAX_RADIO_HEIGHT_FT) {
    const text = parts.formatRounded(Math.max(radio_height_ft, 0), radio_height_ft > 100 ? 10 : 1);
    parts.fillBox(context, { left: x - 42, top: bottom - 54, width: 84, height: 26 }, COLORS.tape);
    drawText(context, "RA", x - 36, bottom - 41, { size: 12, color: COLORS.label, align: "left" });
    drawText(context, text, x + 36, bottom - 41, { size: 19, color: COLORS.active, align: "right" });
  }
}
