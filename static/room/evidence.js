// The evidence, in order of time and by competency and Observable Behavior.
import { badge, button, fill, h, iconButton, select } from "../kit.js";
import { addToAgenda, findAgendaItem } from "./agenda.js";
import { addObservation, review, rule, undoRulings } from "./editing.js";
import { LazyList } from "./list.js";
import { BEARINGS, behaviors, keepingFocus, moment, nothing, sign, unlessOnControl, verdict } from "./parts.js";
import { formatRoutineCount } from "./routine.js";
import { buildConfirmationPrompt } from "./story.js";

const STATUSES = { accepted: "Accepted", rejected: "Rejected", reclassified: "Reclassified", decided: "Decided" };
const SHOWN_PER_BEHAVIOR = 12;

function tools(room, item) {
  const { key, title } = item;
  const onAgenda = Boolean(findAgendaItem(room, key));
  const ruled = item.status !== "found";
  const outdated = item.status === "needs_review";
  return h(".row.tools", {},
    (!ruled || outdated) && !item.needs_confirmation && [
      iconButton("check", `Accept ${title}`, () => rule(room, key, "accept"), { "data-focus": `rule ${key}` }),
      iconButton("cross", `Reject ${title}`, () => rule(room, key, "reject"), { "data-focus": `rule ${key}` }),
    ],
    ruled && iconButton("back", `Undo the ruling on ${title}`, () => undoRulings(room, key), { "data-focus": `rule ${key}` }),
    iconButton("edit", `Review ${title}`, () => review(room, item), { "data-focus": `review ${key}` }),
    iconButton("plus", `Add ${title} to the agenda`, () => addToAgenda(room, key), { disabled: onAgenda || item.status === "rejected" }));
}

function evidenceRow(room, item) {
  const look = room.model.looks[item.key];
  const who = room.hasTwoPilots && h("span", {}, room.nameOf(item.participant_id));
  const ruling = STATUSES[item.status] && h("span", {}, `${STATUSES[item.status]} by ${item.ruled_by}${item.ruling_note && `: ${item.ruling_note}`}`);
  return h(`.finding.${item.status}`, { onclick: unlessOnControl(() => room.replay(item.replay)) },
    moment(room, item.t_s, item.replay), sign(look),
    h(".finding-text", {},
      h(".finding-head", {}, h("p", {}, h("strong", {}, item.title), " ", verdict(look)), room.canEdit && tools(room, item)),
      h("p", {}, item.sentence),
      buildConfirmationPrompt(room, item.key),
      item.status === "needs_review" && h("p.outdated", {}, badge("Needs another look", "warn", "alert"), " ", item.ruling_note),
      h("p.about", {}, behaviors(room, item.obs), who, h("span", {}, `From ${room.model.bases[item.basis]}`), ruling)));
}

/** A threat or a call that gave no evidence either way. */
function unjudgedRow(room, item) {
  const look = room.model.looks[item.key];
  return h(".finding", {}, item.window ? moment(room, item.trigger_s) : h("span.moment"), sign(look),
    h(".finding-text", {}, h("p", {}, h("strong", {}, item.title), " ", verdict(look)), h("p", {}, item.sentence)));
}

export function byTime(room) {
  const list = new LazyList("Evidence in order of time", { rowRem: 5.5, render: (item) => (item.routineCount ? buildRoutineToggle(item) : (item.replay ? evidenceRow : unjudgedRow)(room, item)) });
  const shown = [["", "Everything"], ["threat", "Threats"], ...BEARINGS.slice(0, 3), ["unconfirmed", "To confirm"], ["needs_review", "Look again"]];
  const filter = select({ "aria-label": "Which evidence to show", onchange: draw }, shown);
  let chosen = null;
  let showsRoutine = false;

  function buildRoutineToggle({ routineCount }) {
    const toggle = () => {
      showsRoutine = !showsRoutine;
      draw();
    };
    return h(".routine-toggle", {}, h("span", {}, formatRoutineCount(routineCount)),
      button(showsRoutine ? "Hide" : "Show", toggle, { kind: "quiet small", "data-focus": "routine", "aria-label": `${showsRoutine ? "Hide" : "Show"} routine successes` }));
  }

  function draw() {
    const { evidence, threats, calls } = room.model.debrief;
    const unjudged = [...threats, ...calls].filter((item) => !room.evidence.has(item.key));
    const wanted = (item) => !filter.value || [item.bearing, item.status, item.needs_confirmation && "unconfirmed"].includes(filter.value) || item.key.startsWith(`${filter.value}:`);
    const none = nothing("No evidence", filter.value ? "There is none of this kind." : "It comes from the simulator's log and the crew's speech, judged by the scenario, and from your own marks.");
    const items = [...evidence, ...unjudged].filter(wanted);
    const routineCount = items.filter((item) => item.is_routine).length;
    const rows = items.filter((item) => showsRoutine || !item.is_routine);
    keepingFocus(list.element, () => list.set(routineCount ? [{ routineCount }, ...rows] : rows, none));
  }

  function reveal(key) {
    chosen?.classList.remove("current");
    if (!showsRoutine && room.evidence.get(key)?.is_routine) {
      showsRoutine = true;
      draw();
    }
    const index = list.items.findIndex((item) => item.key === key);
    chosen = index < 0 ? null : list.row(index);
    chosen?.classList.add("current");
    if (chosen) list.reveal(chosen);
  }

  room.addEventListener("chosen", ({ detail }) => reveal(detail));
  return { title: "By time", element: list.element, tool: filter, draw };
}

export function byCompetency(room) {
  const element = h(".scroller");
  const opened = new Set();
  const unfolded = new Set();

  function tally(items) {
    const count = (bearing) => items.filter((item) => (item.is_routine ? "routine" : item.bearing) === bearing).length;
    const kinds = [["for", "good", "check", "went well"], ["against", "bad", "cross", "to work on"], ["doubt", "info", "question", "to discuss"], ["routine", "neutral", null, "routine"]];
    return kinds.map(([bearing, tone, symbol, words]) => count(bearing) > 0 && badge(`${count(bearing)} ${words}`, tone, symbol));
  }

  function behavior(ob, context) {
    const items = ob.evidence.map((key) => room.evidence.get(key));
    const routineCount = unfolded.has(ob.id) ? 0 : items.filter((item) => item.is_routine).length;
    const rows = [
      ...items.filter((item) => unfolded.has(ob.id) || !item.is_routine).map((item) => () => evidenceRow(room, item)),
      ...ob.context.map((key) => () => contextRow(room, context.get(key))),
    ];
    const limit = unfolded.has(ob.id) ? rows.length : SHOWN_PER_BEHAVIOR;
    const more = (rows.length > limit || routineCount > 0) && button(rows.length > limit ? `Show all ${rows.length + routineCount}` : `Show ${formatRoutineCount(routineCount)}`, () => (unfolded.add(ob.id), draw()), { kind: "quiet small" });
    const add = room.canEdit && iconButton("plus", `Add an observation for OB ${ob.id}`, () => addObservation(room, undefined, [ob.id]));
    return h(".behavior", {},
      h(".finding-head", {}, h("p", {}, h("strong", {}, ob.id), " ", ob.label), add),
      rows.length + routineCount === 0 && h("p.about", {}, ob.cannot_show ?? "Nothing in this session."),
      rows.slice(0, limit).map((row) => row()), more);
  }

  function competency({ code, name, behaviors: all }, context) {
    const items = [...new Set(all.flatMap((ob) => ob.evidence))].map((key) => room.evidence.get(key));
    const body = h("div");
    const ontoggle = ({ target }) => (target.open ? (opened.add(code), open()) : opened.delete(code));
    const open = () => body.hasChildNodes() || fill(body, all.map((ob) => behavior(ob, context)));
    if (opened.has(code)) open();
    const summary = h("summary", {}, h("strong", {}, name), items.length ? tally(items) : h("span.about", {}, "No evidence"));
    return h("details.competency", { open: opened.has(code), ontoggle }, summary, body);
  }

  function draw() {
    const context = new Map(room.model.debrief.context.map((item) => [item.key, item]));
    keepingFocus(element, () => fill(element, room.model.debrief.competencies.map((one) => competency(one, context))));
  }

  return { title: "By competency", element, draw };
}

function contextRow(room, item) {
  const who = room.hasTwoPilots ? `${room.nameOf(item.participant_id)}. ` : "";
  return h(".finding", {}, moment(room, item.span.start_s, item.span), sign(["", "neutral", "–"]),
    h(".finding-text", {}, h("p", {}, who, item.sentence), h("p.about", {}, "Context: neither for nor against")));
}
