// The dialogs in which people add to a debrief, and rule on what the machine found.
import { ask, button, field, h, newId, notice, select } from "../kit.js";
import { BEARINGS, behaviorPicker, choices, pilotSelect } from "./parts.js";
import { createTimeField } from "./time-field.js";

const MAX_CHARACTERS = 2000;

const textArea = (name, value = "", attributes = {}) => h("textarea", { name, rows: 3, maxlength: MAX_CHARACTERS, ...attributes }, value);
const onlyPilot = (room) => (room.model.crew.length === 1 ? room.model.crew[0].id : null);

export function addMarker(room) {
  const t_s = room.transport.t;
  const time = createTimeField(room, t_s);
  const id = newId();
  const content = [
    choices("What kind?", "kind", [["good", "Good"], ["discuss", "To discuss"], ["exercise", "Exercise starts"], ["role_swap", "Roles swap"]], "discuss"),
    field("Who?", pilotSelect(room, onlyPilot(room))),
    field("A few words", h("input", { name: "words", maxlength: 200 }), "The crew sees these. For an exercise, its name."),
    time.element,
  ];
  const submit = ({ kind, participant_id, words }) =>
    room.change("PUT", `markers/${id}`, { t_s: time.readTime(), kind, participant_id: participant_id || null, [kind === "exercise" ? "name" : "note"]: words });
  return ask(`Mark ${room.clock(t_s)}`, content, { action: "Mark", submit });
}

export function moveMarker(room, marker) {
  const time = createTimeField(room, marker.t_s);
  const submit = () => room.change("PUT", `markers/${marker.id}/time`, { t_s: time.readTime() });
  return ask(`${marker.title} at ${room.clock(marker.t_s)}`, time.element, { submit });
}

export function editObservation(room, seen, then = () => {}) {
  const time = createTimeField(room, seen.t_s);
  const picker = behaviorPicker(room, seen.obs);
  const content = [
    field("What did you see?", textArea("text", seen.text, { required: true }), "The crew sees this, as evidence under your name."),
    choices("How was it?", "bearing", BEARINGS, seen.bearing),
    h(".row", {}, field("Who?", pilotSelect(room, seen.participant_id)), time.element),
    picker,
  ];
  const submit = async ({ text, bearing, participant_id }) => {
    const body = { t_s: time.readTime(), text, bearing, participant_id: participant_id || null, obs: picker.chosen() };
    await room.change("PUT", `observations/${seen.id}`, body);
    await then(`observation:${seen.id}`);
  };
  return ask(`Observation at ${room.clock(seen.t_s)}`, content, { submit });
}

export function addObservation(room, then, obs = []) {
  const blank = { id: newId(), t_s: room.transport.t, text: "", bearing: "neutral", participant_id: onlyPilot(room), obs };
  return editObservation(room, blank, then);
}

export function editNote(room, { id = newId(), t_s = room.transport.t, text = "" } = {}) {
  const hint = "Only you see it. It is never on the shared screen, in a report or in an export.";
  const time = createTimeField(room, t_s);
  const submit = (values) => room.change("PUT", `notes/${id}`, { t_s: time.readTime(), text: values.text });
  return ask(`Private note at ${room.clock(t_s)}`, [field("Note", textArea("text", text, { required: true }), hint), time.element], { submit });
}

/** The server refuses the rulings if the verdict on `evidence` is no longer the one that was displayed. */
function submitRulings(room, evidence, rulings) {
  const found_verdict = evidence.found_verdict ?? evidence.outcome ?? evidence.bearing;
  return room.change("POST", "rulings", rulings.map((ruling) => ({ ...ruling, found_verdict })));
}

export const rule = (room, key, action) => submitRulings(room, room.evidence.get(key), [{ key, action }]);
export const undoRulings = (room, key) => room.change("DELETE", `rulings?${new URLSearchParams({ key })}`);

/** Only what was changed becomes a ruling; changing nothing accepts the item as it is. */
function rulingsFrom(evidence, values, obs) {
  const { key } = evidence;
  const { note } = values;
  const changes = {
    ...([...obs].sort().join() !== [...evidence.obs].sort().join() && { obs }),
    ...(values.bearing && values.bearing !== evidence.bearing && { bearing: values.bearing }),
    ...(values.participant_id && values.participant_id !== evidence.participant_id && { participant_id: values.participant_id }),
  };
  const rulings = [
    values.outcome && values.outcome !== evidence.outcome && { key, note, action: "decide", outcome: values.outcome },
    Object.keys(changes).length > 0 && { key, note, action: "reclassify", ...changes },
    values.standing === "reject" && { key, note, action: "reject" },
  ].filter(Boolean);
  return rulings.length ? rulings : [{ key, note, action: "accept" }];
}

export function review(room, evidence) {
  const outcomes = room.model.outcomes[evidence.key.split(":")[0]];
  const picker = behaviorPicker(room, evidence.obs);
  const listen = button("Listen", () => room.replay(evidence.replay), { kind: "small", symbol: "play" });
  const outdated = evidence.status === "needs_review";
  const content = [
    h("p", {}, evidence.sentence),
    outdated && notice(`The verdict has changed. ${evidence.ruling_note}`, "warn"),
    h(".row", {}, listen),
    choices("Does it stand?", "standing", [["accept", "Accept"], ["reject", "Reject"]], evidence.status === "rejected" ? "reject" : "accept"),
    h(".row", {},
      outcomes
        ? field("Outcome", select({ name: "outcome" }, outcomes, evidence.outcome))
        : field("How was it?", select({ name: "bearing" }, BEARINGS, evidence.bearing)),
      field("Who?", pilotSelect(room, evidence.participant_id, evidence.participant_id ? "As found" : "The crew"))),
    picker,
    field("Why?", h("input", { name: "note", maxlength: MAX_CHARACTERS, value: outdated ? "" : evidence.ruling_note }), "Optional. The crew sees this."),
  ];
  const submit = (values) => submitRulings(room, evidence, rulingsFrom(evidence, values, picker.chosen()));
  return ask(evidence.title, content, { submit });
}
