// Putting the transcript right: its words, and who spoke.
import { api, ask, button, field, h, newId, select, toast } from "../kit.js";
import { createLineButtons } from "./line-editing.js";
import { createListenButton, listSpeakerOptions, toFlightTime, toTrackTime } from "./speakers.js";
import { createTimeField } from "./time-field.js";

const ADDED_SPEECH_S = 2;

function edit(room, said, title) {
  const sound = room.model.sounds.find((one) => one.stream_id === said.stream_id);
  const path = `speech/${said.stream_id}`;
  const stretch = { start_s: toTrackTime(sound, said.start_s), end_s: toTrackTime(sound, said.end_s), voice: said.voice };
  const undo = async ({ target }) => {
    await room.change("POST", `${path}/undo`, stretch);
    target.closest("dialog").close();
  };
  const text = h("textarea", { name: "text", rows: 3, maxlength: 2000, autofocus: true }, said.text);
  const content = [
    h(".row", {}, createListenButton(room, { start_s: said.start_s - 0.25, end_s: said.end_s + 0.25 }), button("Undo all corrections here", undo, { kind: "quiet small" })),
    field("What was said", text, "Leave it empty if nothing was. The evidence follows, and the correction outlives a new transcript."),
    said.doubtful && h("label.check", {}, h("input", { type: "checkbox", name: "sure" }), "I have listened, and these words are right"),
    field("Who said it", select({ name: "speaker" }, listSpeakerOptions(room), said.speaker ?? "")),
    createLineButtons(room, sound, said),
  ];
  const submit = async (values) => {
    if (values.text.trim() !== said.text || values.sure) await api("PUT", `${room.base}/${path}/text`, { ...stretch, text: values.text.trim() });
    if (values.speaker !== (said.speaker ?? "")) await api("PUT", `${room.base}/${path}/speaker`, { ...stretch, speaker: values.speaker || null });
    await room.refresh();
  };
  return ask(title, content, { submit });
}

/** Edits an added line. It is stored apart from the recognised lines, so it never changes one that it overlaps. */
function editAddition(room, line, title) {
  const sound = room.model.sounds.find((candidate) => candidate.stream_id === line.stream_id);
  const path = `speech/${line.stream_id}/additions/${line.addition_id}`;
  const removeLine = async ({ target }) => {
    await room.change("DELETE", path);
    target.closest("dialog").close();
  };
  const time = createTimeField(room, line.start_s);
  const initialDurationS = Math.max(0.1, Number((line.end_s - line.start_s).toFixed(2)));
  time.element.append(field("Duration (s)", h("input", { name: "duration_s", type: "number", min: 0.1, step: "any", required: true, value: initialDurationS })));
  const content = [
    h(".row", {}, createListenButton(room, { start_s: line.start_s - 0.25, end_s: line.end_s + 0.25 }), line.text && button("Remove these added words", removeLine, { kind: "quiet small" })),
    field("What was said", h("textarea", { name: "text", rows: 3, maxlength: 2000, autofocus: true, required: true }, line.text), "Anything that someone else said at the same time stays as it is."),
    field("Who said it", select({ name: "speaker" }, listSpeakerOptions(room), line.speaker ?? "")),
    time.element,
  ];
  const submit = async ({ text, speaker, duration_s }) => {
    const start_s = time.readTime();
    await api("PUT", `${room.base}/${path}`, { start_s: toTrackTime(sound, start_s), end_s: toTrackTime(sound, start_s + Number(duration_s)), text, speaker: speaker || null });
    await room.refresh();
  };
  return ask(title, content, { submit });
}

export const correct = (room, said) => (said.addition_id ? editAddition : edit)(room, said, `Said at ${room.clock(said.start_s)}`);

/** Returns a transcript row for each line that was emptied. Its `restore` undoes the removal. */
export const listRemovedLines = (room) =>
  room.model.sounds.flatMap((sound) =>
    sound.removed_lines.map((removal) => ({
      start_s: toFlightTime(sound, removal.start_s),
      end_s: toFlightTime(sound, removal.end_s),
      words: [],
      restore: () => room.change("POST", `speech/${sound.stream_id}/undo`, removal),
    })));

export function addSpeech(room) {
  const { t } = room.transport;
  const sound = room.model.sounds.find((one) => t >= one.origin_s && toTrackTime(one, t) < one.duration_s);
  if (!sound) return toast("There is no sound at the playhead. Move it to where the words start.", "warn");
  const end_s = Math.min(t + ADDED_SPEECH_S, toFlightTime(sound, sound.duration_s));
  return editAddition(room, { start_s: t, end_s, text: "", addition_id: newId(), stream_id: sound.stream_id }, `Words missed at ${room.clock(t)}`);
}
