// The Simulator tab without the server: the same widget, started from this tab's snapshot of the session.
import { button, h, notice } from "../kit.js";
import { restoreRecording } from "../live/microphone.js";
import { outbox } from "../outbox.js";
import { loadSnapshot } from "../simulator/snapshot.js";
import startSimulator from "../simulator.js";

const sessionId = location.pathname.split("/")[2];
const snapshot = loadSnapshot(sessionId);
const reloadButton = button("Load the full page", () => location.reload());
const page = h(
  ".page.wide",
  { "data-signed-in-user": snapshot?.userId },
  h(".card-head", {}, h("h1", {}, snapshot?.title ?? "No connection"), reloadButton),
);
document.getElementById("page")?.append(page);

if (snapshot) {
  const widget = h(".simulator.always-dark", { "data-session": sessionId });
  page.append(widget);
  outbox.start();
  startSimulator(widget, new AbortController().signal);
  restoreRecording();
} else {
  page.append(
    notice(
      "The server cannot be reached, and this tab has not opened this session before. Marks that are waiting on this device are kept.",
      "warn",
    ),
  );
}
