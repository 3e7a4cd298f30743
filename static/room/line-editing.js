// Splitting a line of the transcript at a word, joining two lines, and undoing either.
import { api, ask, button, field, fill, h, select } from "../kit.js";
import { closeDialog, createListenButton, listSpeakerOptions, toTrackTime } from "./speakers.js";

/** @import { MediaTrack, Room } from "./speakers.js" */
/** @typedef {Room["model"]["transcript"][number]} Line */
/** @typedef {{start_s: number, end_s: number}} Span */

/** In each direction: a remark by another voice may lie between the two parts of a turn. */
const NEIGHBOUR_COUNT = 2;
const SENTENCE_END_PATTERN = /[.?!]$/;

/**
 * @param {MediaTrack} track
 * @param {Line} line
 */
const getTrackSpan = (track, line) => ({
  start_s: toTrackTime(track, line.start_s),
  end_s: toTrackTime(track, line.end_s),
});

/** @param {Line} line */
const listWords = (line) => (line.words.length ? line.words.map(([text]) => text) : line.text.split(" "));

/**
 * Radio buttons give touch targets, arrow keys and a screen reader's labels.
 * @param {string} name
 * @param {number} value
 * @param {boolean} checked
 * @param {(Node | string)[]} label
 */
const createChoice = (name, value, checked, ...label) =>
  h("label.check", {}, h("input", { type: "radio", name, value, checked, autofocus: checked }), label);

/**
 * @param {Room} room
 * @param {MediaTrack} track
 * @param {Line} line
 */
function splitLine(room, track, line) {
  const words = listWords(line);
  const initialIndex =
    Math.max(
      words.slice(0, -1).findIndex((word) => SENTENCE_END_PATTERN.test(word)),
      0,
    ) + 1;
  const choices = words.map((word, index) =>
    index ? createChoice("word_index", index, index === initialIndex, word) : h("span", {}, word),
  );
  const parts = ["first", "second"].map((name) => ({
    name,
    input: select({ name }, listSpeakerOptions(room), line.speaker ?? ""),
    preview: h("p.hint"),
  }));
  const showParts = (/** @type {number} */ wordIndex) => {
    fill(parts[0].preview, `“${words.slice(0, wordIndex).join(" ")}”`);
    fill(parts[1].preview, `“${words.slice(wordIndex).join(" ")}”`);
  };
  const onchange = (/** @type {Event} */ event) =>
    showParts(Number(/** @type {HTMLInputElement} */ (event.target).value));
  showParts(initialIndex);
  const content = [
    h(".row", {}, createListenButton(room, line)),
    h(
      "fieldset.field",
      { onchange },
      h("legend", {}, "The second part starts at"),
      h(".choices.split-words", {}, choices),
    ),
    parts.map(({ name, input, preview }) =>
      h(".stack.line-part", {}, field(`Who said the ${name} part`, input), preview),
    ),
  ];
  return ask(`Split the line at ${room.clock(line.start_s)}`, content, {
    action: "Split",
    submit: (values) =>
      room.change("POST", `speech/${track.stream_id}/split`, {
        ...getTrackSpan(track, line),
        word_index: Number(values.word_index),
        speakers: parts.map(({ input }) => input.value || null),
      }),
  });
}

/**
 * @param {Room} room
 * @param {Line} line
 */
function listNeighbours(room, line) {
  const lines = room.model.transcript.filter((other) => other.stream_id === line.stream_id && !other.addition_id);
  const index = lines.findIndex((other) => other.start_s === line.start_s && other.end_s === line.end_s);
  if (index < 0) return [];
  return [
    ...lines.slice(Math.max(index - NEIGHBOUR_COUNT, 0), index),
    ...lines.slice(index + 1, index + 1 + NEIGHBOUR_COUNT),
  ];
}

/**
 * @param {Room} room
 * @param {MediaTrack} track
 * @param {Line} line
 * @param {Line[]} neighbours
 */
function joinLine(room, track, line, neighbours) {
  const gaps_s = neighbours.map((other) => Math.max(other.start_s - line.end_s, line.start_s - other.end_s));
  const nearestIndex = gaps_s.indexOf(Math.min(...gaps_s));
  const choices = neighbours.map((other, index) => {
    const label = h(
      "span",
      {},
      h("time", {}, room.clock(other.start_s)),
      ` ${room.nameOf(other.speaker)}: “${other.text}”`,
    );
    return createChoice("neighbour", index, index === nearestIndex, label);
  });
  const content = [
    h("p", {}, `“${line.text}”`),
    h("fieldset.field", {}, h("legend", {}, "Join it with"), h(".choices.join-lines", {}, choices)),
    field("Who said both", select({ name: "speaker" }, listSpeakerOptions(room), line.speaker ?? "")),
  ];
  return ask(`Join the line at ${room.clock(line.start_s)}`, content, {
    action: "Join",
    submit: (values) =>
      room.change("POST", `speech/${track.stream_id}/join`, {
        lines: [line, neighbours[Number(values.neighbour)]].map((part) => getTrackSpan(track, part)),
        speaker: values.speaker || null,
      }),
  });
}

/**
 * Returns the latest split or join that produced `line`, if any.
 * @param {Room} room
 * @param {MediaTrack} track
 * @param {Line} line
 */
async function findLineEdit(room, track, line) {
  const { start_s, end_s } = getTrackSpan(track, line);
  const midpoint_s = (start_s + end_s) / 2;
  const isSameSpan = (/** @type {Span} */ span) =>
    Math.abs(span.start_s - start_s) + Math.abs(span.end_s - end_s) < 0.01;
  const edits =
    /** @type {import("#api").ResponseBody<"/api/v1/sessions/{session_id}/speech/{stream_id}/line-edits">} */ (
      await api("GET", `${room.base}/speech/${track.stream_id}/line-edits`)
    );
  return edits.findLast(
    ({ span, excluded_spans }) =>
      span.start_s < midpoint_s && midpoint_s < span.end_s && !excluded_spans.some(isSameSpan),
  );
}

/**
 * Returns the buttons of a line's correction dialog, which each of them closes.
 * @param {Room} room
 * @param {MediaTrack} track
 * @param {Line} line
 */
export function createLineButtons(room, track, line) {
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const createButton = (label, action) =>
    button(
      label,
      (event) => {
        closeDialog(event);
        return action();
      },
      { kind: "small" },
    );
  const neighbours = listNeighbours(room, line);
  const element = h(
    ".row",
    {},
    listWords(line).length > 1 && createButton("Split…", () => splitLine(room, track, line)),
    neighbours.length > 0 && createButton("Join…", () => joinLine(room, track, line, neighbours)),
  );
  findLineEdit(room, track, line).then((edit) => {
    const path = `speech/${track.stream_id}/line-edits/${edit?.id}`;
    if (edit) element.append(createButton(`Undo the ${edit.kind}`, () => room.change("DELETE", path)));
  });
  return element;
}
