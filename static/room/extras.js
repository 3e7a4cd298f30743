// The lesser tabs: where the eyes went, what people added, and what a search found.
import { ask, button, fill, h, iconButton } from "../kit.js";
import { addMarker, addObservation, editNote, editObservation, moveMarker } from "./editing.js";
import { LazyList } from "./list.js";
import { moment, nothing, unlessOnControl } from "./parts.js";

export function gazeTab(room) {
  const element = h(".scroller.padded.stack", { tabindex: 0, role: "group", "aria-label": "Gaze" });

  function table({ participant_id, shares }) {
    const areas = [...new Set(shares.flatMap((share) => Object.entries(share.by_area).sort((a, b) => b[1] - a[1]).map(([area]) => area)))];
    const away = (span) => span && [`${Math.round(span.end_s - span.start_s)} s at `, moment(room, span.start_s, span)];
    const row = (share) => h("tr", {}, h("th", { scope: "row" }, share.title), h("td", {}, away(share.longest_away)),
      areas.map((area) => h("td", {}, share.by_area[area] >= 0.005 ? `${Math.round(share.by_area[area] * 100)}%` : "–")));
    const head = h("tr", {}, ["Phase", "Longest away", ...areas].map((title) => h("th", { scope: "col" }, title)));
    return [
      room.hasTwoPilots && h("h3", {}, room.nameOf(participant_id)),
      h(".table.compact", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, shares.map(row)))),
    ];
  }

  const draw = () => fill(element, room.model.debrief.gaze.map(table), h("p.about", {}, "Shares of each phase's time. What is left over was not tracked. “Longest away” is the longest time with no look at the primary instruments."));
  return { title: "Gaze", element, draw, applies: () => room.model.debrief.gaze.length > 0 };
}

export function marksTab(room) {
  const remove = (path, what) =>
    ask(`Delete this ${what}?`, h("p", {}, "It leaves the timeline, the evidence and the agenda."), { action: "Delete", kind: "danger", submit: () => room.change("DELETE", path) });

  function lineUp(marker) {
    const t_s = room.transport.t;
    const text = `Every mark made in the simulator moves by the same amount, so that this one falls at the playhead, ${room.clock(t_s)}. Use it when the recordings' clock differs from the server's.`;
    return ask("Line the marks up", h("p", {}, text), { action: "Move the marks", submit: () => room.change("POST", `markers/${marker.id}/line-up`, { t_s }) });
  }

  function row({ t_s, title, text, path, what, edit, marker }) {
    const tools = room.canEdit && h(".row.tools", {},
      edit && iconButton("edit", `Edit this ${what}`, edit),
      marker?.in_simulator && iconButton("clock", "This happened at the playhead", () => lineUp(marker)),
      iconButton("trash", `Delete this ${what}`, () => remove(path, what)));
    return h(".finding", {}, moment(room, t_s), h(".finding-text", {}, h(".finding-head", {}, h("strong", {}, title), tools), text && h("p.typed", {}, text)));
  }

  const list = new LazyList("Marks and notes", { rowRem: 3, render: row });

  function draw() {
    const { markers, observations, notes } = room.model;
    const about = (id) => (id ? ` · ${room.nameOf(id)}` : "");
    const items = [
      ...markers.map((one) => ({ ...one, title: one.title + about(one.participant_id), text: one.note, path: `markers/${one.id}`, what: "mark", marker: one, edit: () => moveMarker(room, one) })),
      ...observations.map((one) => ({ ...one, title: `Observed by ${one.author}`, path: `observations/${one.id}`, what: "observation", edit: () => editObservation(room, one) })),
      ...notes.map((one) => ({ ...one, title: "Private note", path: `notes/${one.id}`, what: "note", edit: () => editNote(room, one) })),
    ];
    const actions = room.canEdit && h(".row", {}, button("Mark", () => addMarker(room), { kind: "small" }), button("Observation", () => addObservation(room), { kind: "small" }));
    list.set(items.sort((a, b) => a.t_s - b.t_s), nothing("No marks yet", "Marks from the simulator's tablet, observations and private notes gather here.", actions));
  }

  return { title: "Marks", element: list.element, draw };
}

export function searchTab(room, onFound) {
  const row = ({ t_s, kind, text }) => {
    const span = { start_s: t_s - 1 };
    return h(".finding", { onclick: unlessOnControl(() => room.replay(span)) }, moment(room, t_s, span), h(".finding-text", {}, h("p", {}, text), h("p.about", {}, kind)));
  };
  const list = new LazyList("What the search found", { rowRem: 3.3, render: row });
  const count = h("span.about", { role: "status" });
  let found = { hits: [], total: 0 };
  let timer = 0;
  let current = -1;

  async function search() {
    const text = box.value.trim();
    const answer = text ? await room.get("search", { text }) : { hits: [], total: 0 };
    if (text !== box.value.trim()) return;
    [found, current] = [answer, -1];
    room.timeline.found_s = found.hits.map((hit) => hit.t_s);
    room.timeline.repaint();
    onFound();
  }

  function onkeydown({ key, shiftKey }) {
    if (key === "Escape") box.blur();
    if (key !== "Enter" || !found.hits.length) return;
    current = (shiftKey ? Math.max(current, 0) - 1 + found.hits.length : current + 1) % found.hits.length;
    room.replay({ start_s: found.hits[current].t_s - 1 });
  }

  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, 150);
  };
  const box = h("input.room-search", { type: "search", maxlength: 200, placeholder: "Search", "aria-label": "Search speech, events and evidence", oninput, onkeydown });

  function draw() {
    count.textContent = found.total > found.hits.length ? `First ${found.hits.length} of ${found.total}` : `${found.total} found`;
    list.set(found.hits, nothing("Nothing found", "No speech, event or evidence has those words."));
  }

  return { title: "Found", element: list.element, tool: count, draw, box, applies: () => box.value.trim() !== "" };
}
