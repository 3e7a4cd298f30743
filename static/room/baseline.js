// What each person's stress lane rests on, and choosing a quiet stretch as their baseline.
import { secondsIn } from "../align/times.js";
import { button, field, fill, h, notice } from "../kit.js";
import { moment } from "./parts.js";

const quietPath = (body) => `crew/${body.participant_id}/quiet`;

function useStretch(room, body, { start_s, end_s }) {
  const { origin_utc_s } = room.model;
  return room.change("PUT", quietPath(body), { start_utc_s: origin_utc_s + start_s, end_utc_s: origin_utc_s + end_s });
}

/** Shows a bar in `place` in which the stretch is dragged on the timeline, or typed. */
export function chooseStretch(room, body, place) {
  const { timeline } = room;
  const zero_s = room.model.debrief.start_s;
  const timeInput = () => h("input", { required: true, size: 6, pattern: "[\\-−]?\\d+(:[0-5]\\d){1,2}", placeholder: "0:00", oninput: () => timeline.select(typed()) });
  const [from, to] = [timeInput(), timeInput()];
  const typed = () => ({ start_s: zero_s + secondsIn(from.value), end_s: zero_s + secondsIn(to.value) });

  function stop() {
    timeline.onSelect = null;
    timeline.select(null);
    timeline.plot.classList.remove("selecting");
    fill(place);
  }

  async function onsubmit(event) {
    event.preventDefault();
    await useStretch(room, body, typed());
    stop();
  }

  timeline.plot.classList.add("selecting");
  timeline.onSelect = (span) => {
    [from.value, to.value] = [room.clock(span.start_s), room.clock(span.end_s)];
    timeline.select(span);
  };
  const words = `Drag across a time when ${room.nameOf(body.participant_id)} was at ease, two minutes if there are any.`;
  const controls = [field("From", from), field("To", to), h("button.button.primary.small", {}, "Use as the baseline"), button("Cancel", stop, { kind: "quiet small" })];
  fill(place, h("form.stretch", { onsubmit }, notice(words, "info", controls)));
  from.focus();
}

export function baselineActions(room, body, place) {
  if (!room.canEdit) return [];
  const { steadiest } = body;
  const offer = steadiest && button(`Use the steadiest stretch, ${room.clock(steadiest.start_s)} to ${room.clock(steadiest.end_s)}`, () => useStretch(room, body, steadiest), { kind: "primary small" });
  return [offer, button("Mark a quiet stretch", () => chooseStretch(room, body, place), { kind: "small" })];
}

function sharing(room, body) {
  const { participant_id } = body;
  if (room.screen) return null;
  const shown = room.model.crew.find((member) => member.id === participant_id).shows_physiology;
  if (participant_id !== room.model.own_participant_id) {
    return h("p.muted", {}, shown ? "They have chosen to show this on the shared screen." : "Hidden on the shared screen. Only they can choose to show it, from this tab.");
  }
  const onchange = ({ target }) => room.change("PUT", `crew/${participant_id}/sharing`, { shows_physiology: target.checked });
  return h("label.check", {}, h("input", { type: "checkbox", checked: shown, onchange }), "Show my physiology on the shared screen, where my crewmate can see it");
}

/** The stress lane in words, built when it is opened. */
function episodes(room, body) {
  const { marks = [] } = room.model.timeline.lanes.find((lane) => lane.kind === "stress" && lane.participant_id === body.participant_id) ?? {};
  const row = ({ start_s, end_s, label }) =>
    h("li.row", {}, moment(room, start_s, { start_s, end_s }), h("strong", {}, label.toLowerCase()), ` for ${Math.round(end_s - start_s)} s `,
      h("span.muted", {}, room.timeOfDay(start_s)));
  const list = h("ul.plain-list");
  return marks.length > 0 && h("details", { ontoggle: () => fill(list, marks.map(row)) }, h("summary", {}, `Stress episodes (${marks.length})`), list);
}

export function bodyTab(room, place) {
  const element = h(".scroller.padded.stack", { tabindex: 0, role: "group", "aria-label": "Baselines" });

  function section(body) {
    const forget = room.canEdit && body.baseline?.source === "quiet" && button("Forget the quiet stretch", () => room.change("DELETE", quietPath(body)), { kind: "quiet small" });
    return h(".body-notes", {},
      h("h3", {}, room.nameOf(body.participant_id)),
      body.baseline && h("p", {}, h("strong", {}, "Baseline. "), body.baseline.description),
      h("p", {}, h("strong", {}, "Stress rule. "), body.rule_reason),
      body.notices.map(({ text, warning }) => (warning ? notice(text, "warn") : h("p.muted", {}, text))),
      h(".row", {}, baselineActions(room, body, place), forget),
      sharing(room, body),
      episodes(room, body));
  }

  const context = () => h("p.about", {}, "Physiology is context for the conversation. It is never for or against anyone, and never in the signed record.");
  const draw = () => fill(element, room.model.bodies.map(section), context());
  return { title: "Body", element, draw, applies: () => room.model.bodies.length > 0 };
}
