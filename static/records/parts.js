// Pieces that the grading, the record and the report share.
import { badge, button, fill, h, icon, reload } from "../kit.js";
import { sign, verdict } from "../room/parts.js";
import { formatRoutineCount } from "../room/routine.js";

const GRADE_NAMES = [null, "Unsafe", "Marginal", "Adequate", "Effective", "Exemplary"];

export const card = (title, ...children) => h("section.card", {}, title && h("h2", {}, title), children);

export const empty = (symbol, title, text, ...actions) =>
  h(".empty", {}, icon(symbol), h("h2", {}, title), h("p.muted", {}, text), h(".row", {}, actions));

export const link = (label, href, { kind = "plain", symbol, ...attributes } = {}) =>
  h(`a.button.${kind.replaceAll(" ", ".")}`, { href, ...attributes }, symbol && icon(symbol), label);

export const table = (label, headings, rows) =>
  h(".table", { role: "group", tabindex: 0, "aria-label": label }, h("table", {},
    h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))))));

export const prose = (text) => h("p.prose", { dir: "auto" }, text);

/** In the session's zone, as in the PDF. */
export const when = (utc_s, { zone }) =>
  new Date(utc_s * 1000).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: zone });

export const gradeChip = (grade) =>
  grade === "not_observed"
    ? h("span.graded.muted", {}, h("span.grade", { "aria-hidden": "true" }, "–"), "Not observed")
    : h("span.graded", {}, h(`span.grade.grade-${grade}`, {}, grade), GRADE_NAMES[grade]);

/** Fills a widget with what `draw` resolves to, or says why it could not. */
export async function show(element, signal, draw) {
  try {
    fill(element, await draw());
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === undefined) console.error(error);
    fill(element, card(null, empty("alert", "This cannot be shown", error.message, button("Try again", reload))));
  }
}

/** Builds what is inside only when it is opened: a long session has thousands of rows. */
export function folded(summary, build, className = "") {
  const ontoggle = ({ target }) => target.children.length === 1 && target.append(build());
  return h("details", { ontoggle, class: className || null }, h("summary", {}, summary));
}

/** `player.control(item)` replays it. */
export function finding(item, player, { times = 1, tip = "", brief = false, action = null } = {}) {
  const about = [item.obs.length > 0 && `OB ${item.obs.join(", ")}`, `rests on ${item.rests_on}`, item.of_crew && "counts for the crew", item.ruling];
  return h("li.cited", {},
    sign([item.label, item.tone, item.sign]),
    h("div", {},
      h(".cited-title", {}, h("strong", {}, item.title), verdict([item.label, item.tone]), times > 1 && badge(`${times} times`)),
      h("p", { class: brief ? "small" : null }, item.sentence),
      tip && h("p.cited-tip", {}, tip),
      h("p.muted.small", {}, about.filter(Boolean).join(" · ")),
      action),
    player.control(item));
}

export const findingList = (rows) => h("ul.plain-list", {}, rows);

/** Counts the routine successes among `items`, and lists them when opened. */
export function foldRoutine(items, player) {
  const routineItems = items.filter((item) => item.is_routine);
  const buildList = () => findingList(routineItems.map((item) => finding(item, player, { brief: true })));
  return routineItems.length > 0 && folded(formatRoutineCount(routineItems.length), buildList);
}

export const episode = (context, player) =>
  h("li.cited", {}, h("span.sign.tone-neutral", {}, icon("pulse")), h("p", {}, context.sentence),
    player.control({ title: context.sentence, t_s: context.span.start_s, replay: context.span }));

/** A competency's evidence, each item once, in order of time. */
export function itemsUnder(competency, findings) {
  const keys = new Set(competency.behaviors.flatMap((ob) => ob.evidence));
  return findings.items.filter((item) => keys.has(item.key));
}

/** How many items went each way, in words. It is a count of findings, and suggests no grade. */
export function counts(items) {
  const ways = [["for", "went well", "good"], ["against", "to work on", "bad"], ["doubt", "to discuss", "info"], ["neutral", "noted", "neutral"], ["routine", "routine", "neutral"]];
  return ways.map(([bearing, words, tone]) => {
    const count = items.filter((item) => (item.is_routine ? "routine" : item.bearing) === bearing).length;
    return count > 0 && badge(`${count} ${words}`, tone);
  });
}

export function evidenceByCompetency(findings, player) {
  const byKey = new Map(findings.items.map((item) => [item.key, item]));
  const buildRows = (items) => [findingList(items.filter((item) => !item.is_routine).map((item) => finding(item, player))), foldRoutine(items, player)];
  const behavior = (ob) =>
    h("div.cited-ob", {}, h("h4", {}, h("span.muted", {}, `OB ${ob.id}`), " ", ob.label),
      ob.evidence.length ? buildRows(ob.evidence.map((key) => byKey.get(key))) : h("p.muted.small", {}, ob.cannot_show));
  const section = (competency) => {
    const items = itemsUnder(competency, findings);
    const shownFirst = competency.behaviors.toSorted((a, b) => Boolean(b.evidence.length) - Boolean(a.evidence.length));
    const summary = [h("h3", {}, competency.name), h("span.row", {}, items.length ? counts(items) : h("span.muted.small", {}, "Nothing recorded"))];
    return folded(summary, () => h("div", {}, shownFirst.map(behavior)), "competency-fold");
  };
  const loose = findings.items.filter((item) => !item.obs.length);
  const looseSummary = [h("h3", {}, "Tied to no behaviour"), h("span.row", {}, counts(loose))];
  return card("Evidence by competency",
    h("div", {}, findings.competencies.map(section),
      loose.length > 0 && folded(looseSummary, () => findingList(loose.map((item) => finding(item, player))), "competency-fold")),
    findings.notes.map((note) => h("p.muted.small", {}, note)));
}
