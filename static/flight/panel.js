// The debrief's controls for flight data. The replay's modules and data load only once the page has been painted.
import { ask, h, iconButton } from "../kit.js";

/**
 * Returns the replay's panel, which is hidden while the session has no flight data.
 * @param {import("../room/room.js").Room} room
 */
export function createReplayPanel(room) {
  const panel = h("section.panel.flight-replay", { "aria-label": "Flight replay", hidden: true });
  /** @type {import("./replay.js").FlightReplay | null} */
  let replay = null;
  /** @type {string | null} */
  let loadedVersion = null;
  let isLoading = false;

  async function loadReplay() {
    const version = room.model.replay_version;
    if (!version || version === loadedVersion || isLoading) return;
    isLoading = true;
    try {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const [{ FlightReplay }, overview] = await Promise.all([import("./replay.js"), room.get("replay")]);
      replay ??= new FlightReplay(room, panel);
      replay.setOverview(overview);
      loadedVersion = version;
    } catch (error) {
      // The page reports a lost connection, and its next poll retries.
      if (!room.signal.aborted && !(error instanceof Error && "status" in error)) throw error;
    } finally {
      isLoading = false;
    }
  }

  panel.append(h(".loading", { role: "status" }, h("span.spinner"), "Loading the flight"));
  room.addEventListener("model", () => {
    panel.hidden = !room.model.replay_version;
  });
  room.addEventListener("jobs", loadReplay);
  return panel;
}

/**
 * Returns the button that selects the flight parameters with a lane on the timeline.
 * @param {import("../room/room.js").Room} room
 */
export function createLaneButton(room) {
  function openDialog() {
    const checkboxes = room.model.parameters.map(({ kind, title, has_lane }) =>
      h("label.check", {}, h("input", { type: "checkbox", name: kind, checked: has_lane }), title),
    );
    ask("Flight parameters on the timeline", h(".lane-choices", {}, checkboxes), {
      action: "Show",
      submit: (values) => {
        room.query = { parameters: Object.keys(values).join(",") };
        return room.refresh();
      },
    });
  }

  const element = iconButton("pulse", "Choose the flight parameters on the timeline", openDialog);
  room.addEventListener("model", () => {
    element.hidden = room.model.parameters.length === 0;
  });
  return element;
}
