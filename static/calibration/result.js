// One calibration: its verdict, thresholds and answers.
import { h, notice } from "../kit.js";
import { UNITS } from "../live/sensors.js";

export const KIND_NAMES = { rest: "The day's rest", mist: "Arithmetic test", nback: "1-back and 3-back" };

export const dateOf = (utcS) => new Date(utcS * 1000).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

const fixed = (value, digits, unit = "") => (value == null ? "–" : `${value.toFixed(digits)}${unit}`.replace("-", "−"));
const changed = (value, digits, percent) =>
  [fixed(value, digits), percent != null && h("span.muted", {}, ` ${percent >= 0 ? "+" : ""}${fixed(percent, 0, "%")}`)];

function table(label, headings, rows) {
  return h(".table", { role: "group", tabindex: 0, "aria-label": label }, h("table", {},
    h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))))));
}

const levelName = (kind, level) => (kind === "nback" ? `${level}-back` : `Level ${level}`);

function thresholds({ baseline, profile, hr_r, gsr_r, weak }, unit, digits) {
  const pair = (level) => [level.hr_bpm != null && `${fixed(level.hr_bpm, 1)} bpm`, level.gsr != null && `${fixed(level.gsr, digits)} ${unit}`].filter(Boolean).join(", ");
  const facts = [
    ["At rest", pair(baseline)],
    ["High-stress threshold", profile?.high && `${pair(profile.high)}${weak ? " (not used)" : ""}`],
    ["Correlation with the level", (hr_r ?? gsr_r) != null && `heart rate ${fixed(hr_r, 2)}, skin response ${fixed(gsr_r, 2)}`],
  ];
  return h("dl.facts", {}, facts.filter(([, value]) => value).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

export function resultCard(entry, responses, ...actions) {
  const { result } = entry;
  const unit = UNITS[result.baseline.gsr_unit] ?? "";
  const digits = unit === "counts" ? 0 : 2;
  const reaction = (name) => responses.find((block) => block.name === name.toLowerCase())?.median_reaction_ms;
  const rows = result.levels.map((one) => [
    levelName(entry.kind, one.level), changed(one.hr_bpm, 1, one.hr_change_pct), changed(one.gsr, digits, one.gsr_change_pct),
    one.questions ? `${fixed(one.accuracy_pct, 0, "%")} of ${one.questions}` : "–", fixed(reaction(levelName(entry.kind, one.level)), 0, " ms"),
  ]);
  return h("section.card", {},
    h(".card-head", {}, h("h2", {}, `${KIND_NAMES[entry.kind]}, ${dateOf(entry.taken_utc_s)}`), h(".row", {}, actions)),
    notice(result.verdict, result.weak ? "warn" : "good"),
    thresholds(result, unit, digits),
    rows.length > 0 && table("Levels", ["Task", "Heart rate", "Skin response", "Right", "Median reaction"], rows),
    result.notices.map(({ text, warning }) => (warning ? notice(text, "warn") : h("p.hint", {}, text))));
}
