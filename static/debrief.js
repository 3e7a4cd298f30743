// The debrief page: puts the panels together and keeps them up to date.
import { createLaneButton, createReplayPanel } from "./flight/panel.js";
import { button, fill, h, icon, notice } from "./kit.js";
import { agendaPanel } from "./room/agenda.js";
import { bodyTab } from "./room/baseline.js";
import { controlBar } from "./room/controls.js";
import { createDetachedPanel } from "./room/detached.js";
import { byCompetency, byTime } from "./room/evidence.js";
import { gazeTab, marksTab, searchTab } from "./room/extras.js";
import { noticeBoard } from "./room/notices.js";
import { Room } from "./room/room.js";
import { tabbedPanel } from "./room/tabs.js";
import { transcriptPanel } from "./room/transcript.js";
import { nameVoices } from "./room/voice-naming.js";

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 4000;

function panels(room, board) {
  const agenda = agendaPanel(room);
  const search = searchTab(room, () => findings.show(search));
  const findings = tabbedPanel("Evidence", [byTime(room), byCompetency(room), gazeTab(room), bodyTab(room, board.choosing), marksTab(room), search]);
  room.addEventListener("model", () => findings.show());
  const time = h("section.panel.time", { "aria-label": "Player" }, controlBar(room, { agenda, search: search.box, laneButton: createLaneButton(room) }), room.timeline.element);
  return h(".room-grid", {}, agenda.element, time, createReplayPanel(room), transcriptPanel(room), findings.element);
}

function nothingYet(room) {
  const link = (label, page, kind) => h(`a.button.${kind}`, { href: `/sessions/${room.sessionId}/${page}` }, label);
  const text = room.canEdit
    ? "Add its sound, its sensor file or the simulator's log. Any one of them is enough to start."
    : "It appears here as soon as the session's files have been read.";
  return h(".card", {}, h(".empty", {}, icon("pulse"), h("h2", {}, "Nothing to debrief yet"), h("p.muted", {}, text), h(".row", {}, room.canEdit && link("Add files", "files", "primary"))));
}

/** Results arrive as the workers finish, and marks as the tablet sends them. */
async function keepFresh(room, connection) {
  while (!room.signal.aborted) {
    const busy = room.jobs.some((job) => job.state !== "failed");
    await new Promise((resolve) => setTimeout(resolve, busy ? BUSY_POLL_MS : IDLE_POLL_MS));
    if (document.hidden) continue;
    try {
      await room.refresh();
      fill(connection);
    } catch (error) {
      if (error.status === undefined) throw error;
      fill(connection, notice(`${error.message} What you see may be out of date.`, "warn"));
    }
  }
}

function openAt(room, seconds) {
  const t = room.model.debrief.start_s + seconds;
  room.timeline.frame({ start_s: t, end_s: t });
  room.transport.seek(t);
}

/** Sharing the screen, and stopping, carry on from the same moment. */
function keepPlaceOnSharing(room) {
  const carry = ({ currentTarget: link }) => {
    const url = new URL(link.href);
    url.searchParams.set("t", (room.transport.t - room.model.debrief.start_s).toFixed(1));
    link.href = url;
  };
  document.getElementById("share").addEventListener("click", carry, { signal: room.signal });
}

export default async function open(element, signal) {
  const { session, screen, at, voices } = element.dataset;
  const room = new Room({ sessionId: session, screen: screen === "1", stage: h(".stage"), signal });
  const board = noticeBoard(room);
  const detached = createDetachedPanel(room);
  const [grid, blank, connection] = [panels(room, board), h("div"), h(".room-notices")];
  room.addEventListener("model", () => {
    grid.hidden = room.model.timeline.lanes.length === 0 && room.model.sounds.length === 0;
    blank.hidden = !grid.hidden;
    fill(blank, grid.hidden && nothingYet(room));
  });
  fill(element, h(".loading", { role: "status" }, h("span.spinner"), "Opening the debrief"));
  try {
    await room.refresh();
  } catch (error) {
    if (error.status === undefined) throw error;
    return fill(element, notice(error.message, "bad", button("Try again", () => open(element, signal), { kind: "small" })));
  }
  fill(element, connection, board.elements, detached, blank, grid);
  if (Number.isFinite(parseFloat(at))) openAt(room, parseFloat(at));
  keepPlaceOnSharing(room);
  if (voices === "1" && room.canEdit) {
    const url = new URL(location.href);
    url.searchParams.delete("voices"); // a reload must not reopen the dialog
    history.replaceState(history.state, "", url);
    nameVoices(room);
  }
  await keepFresh(room, connection);
}
