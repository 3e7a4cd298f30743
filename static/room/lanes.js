// Where each lane lies, and its label. Two pilots' signals would fill the screen, so each has a heading
// that folds them down to the stress lane.
import { h, icon } from "../kit.js";
import { AXIS_REM } from "./draw.js";

const HEADING_REM = 1.65;
const FEW_LANES = 6;
const HEIGHTS_REM = { hr: 3.3, gsr: 3.3, threats: 3.3, load: 2.3, parameter: 2.5 };

const ownerOf = (lane) => (lane?.kind === "gaze" ? null : lane?.participant_id);

function label(room, lane, height) {
  const named = lane.kind === "gaze" && lane.participant_id && room.hasTwoPilots;
  const subtitle = named ? room.nameOf(lane.participant_id) : lane.subtitle;
  const guides = (lane.trace?.guides ?? []).toReversed().map((guide) => h(`small.guide.${guide.tone}`, {}, guide.label));
  const round = (value) => Number(value.toFixed(Math.abs(lane.trace.high) < 30 ? 2 : 0)).toLocaleString("en");
  const scale = lane.trace && h("small", {}, `${round(lane.trace.low)} to ${round(lane.trace.high)}`);
  const name = h("span", { title: `${lane.title} ${subtitle}` }, lane.title, " ", h("small", {}, subtitle));
  return h(`.lane-label.${lane.kind}-lane`, { style: `height:${height}rem` }, name, h("span.guides", {}, guides.length ? guides : scale));
}

function heading(room, id, open, toggle) {
  const attributes = { type: "button", style: `height:${HEADING_REM}rem`, "aria-expanded": String(open), "data-focus": id, onclick: () => toggle(id) };
  return h("button.lane-heading", { ...attributes, title: "Show or hide the signals" }, icon(open ? "down" : "right"), h("span", {}, room.nameOf(id)), !open && h("small", {}, "stress"));
}

/** `rows` has a {top, height} in rem for each lane; a folded lane has no height. `scale` multiplies the lanes' heights. */
export function layOut(room, lanes, unfolded, scale, toggle) {
  const crowded = new Set(lanes.map(ownerOf).filter(Boolean)).size > 1;
  const labels = [];
  let top = AXIS_REM;
  const rows = lanes.map((lane, index) => {
    const owner = ownerOf(lane);
    const open = !owner || crowded === unfolded.has(owner);
    if (owner && owner !== ownerOf(lanes[index - 1]) && room.hasTwoPilots) {
      labels.push(heading(room, owner, open, toggle));
      top += open ? HEADING_REM : 0;
    }
    if (!open) {
      // The stress lane moves up beside the heading.
      const last = ownerOf(lanes[index + 1]) !== owner;
      const row = { top, height: lane.kind === "stress" ? HEADING_REM : 0 };
      top += last ? HEADING_REM : 0;
      return row;
    }
    const height = scale * (HEIGHTS_REM[lane.kind] ?? 1.65) * (lane.trace && lanes.length <= FEW_LANES ? 1.8 : 1);
    labels.push(label(room, lane, height));
    top += height;
    return { top: top - height, height };
  });
  return { rows, labels, height: top };
}
