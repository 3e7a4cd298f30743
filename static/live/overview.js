// Every rig: the viewer's own running sessions in full, and of the others only whether they work.
import { badge, fill, h, icon, notice } from "../kit.js";
import { keepList, poll, redraw } from "./polling.js";
import { rigCard, sensorBadges } from "./sensors.js";
import { story } from "./story.js";

const LINES = 4;

function sessionSection({ id, title }, signal) {
  const [cards, over] = [h(".live-contents"), new AbortController()];
  signal.addEventListener("abort", () => over.abort());
  const heading = h("h2", {}, h("a", { href: `/sessions/${id}/live` }, title));
  const section = h("section.stack", {}, heading, h(".live-grid", {}, cards, h(".stack", {}, story(id, over.signal, LINES))));
  return Object.assign(section, { update: ({ rigs }) => keepList(cards, rigs, () => rigCard()), leave: () => over.abort() });
}

function otherRigs(rigs) {
  const row = ({ name, in_use, connected, sensors, clock_warning }) => h("tr", {},
    h("td", {}, name),
    h("td", {}, in_use ? "In use" : "Free"),
    h("td", {}, h(".row", {}, clock_warning ? notice(clock_warning, "bad") : sensors.length ? sensorBadges(sensors) : badge(connected ? "Sending old data" : "Not sending"))));
  const head = h("tr", {}, ["Rig", "Seat", "Sensors"].map((heading) => h("th", { scope: "col" }, heading)));
  return rigs.length > 0 && h("section.card", {}, h("h2", {}, "Rigs outside your sessions"),
    h("p.muted", {}, "To use one, open a session and its Live tab."),
    h(".table", { role: "group", tabindex: 0, "aria-label": "Rigs" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rigs.map(row)))));
}

const noRigs = () => h(".empty", {}, icon("pulse"), h("h2", {}, "No rigs yet"),
  h("p.muted", {}, "A rig is a computer that sends sensor readings or simulator events as they happen. An administrator adds one on the Rigs page. A session's Live tab records from a microphone without one."));

export default function (element, signal) {
  const [problem, sessions, others] = [h("div"), h(".stack.live-sessions"), h("div")];
  poll("/api/v1/live", 1000, signal, (rigs, error) => {
    if (!others.isConnected) fill(element, problem, sessions, others);
    redraw(problem, error?.message ?? null, (message) => message && notice(`${message} What you see is not current.`, "bad"));
    if (!rigs) return;
    const own = new Map(rigs.filter((rig) => rig.session_id).map((rig) => [rig.session_id, rig.session_title]));
    const running = [...own].map(([id, title]) => ({ id, title, rigs: rigs.filter((rig) => rig.session_id === id) }));
    for (const section of sessions.children) if (!own.has(section.dataset.id)) section.leave();
    keepList(sessions, running, (session) => sessionSection(session, signal));
    const rest = rigs.filter((rig) => !rig.session_id).map((rig) => ({ ...rig, sensors: rig.sensors.map(({ kind, state }) => ({ kind, state })) }));
    redraw(others, [rigs.length, rest], ([count]) => (count ? otherRigs(rest) : noRigs()));
  });
}
