// The instructor's tablet: one tap marks a moment.
import { api, ask, badge, button, fill, h, icon, iconButton, newId, notice, toast } from "./kit.js";
import { poll, redraw } from "./live/polling.js";
import { enableOfflineReload } from "./offline/cache.js";
import { getPageUserId, outbox } from "./outbox.js";
import { suppressDoubleTaps } from "./simulator/double-tap.js";
import { deleteSnapshots, loadSnapshot, saveSnapshot } from "./simulator/snapshot.js";

// By the time a hand reaches the tablet, what was worth marking has already happened.
const REACTION_S = 15;
const POLL_INTERVAL_MS = 2000;
const MAX_RESPONSE_DELAY_S = 6; // above the timeout of `poll`
const DUPLICATE_SWAP_WINDOW_S = 15;
const TITLES = { good: "Good", discuss: "To discuss", exercise: "Exercise", role_swap: "Roles swapped" };

async function showCode(base) {
  const { url, image } = await api("POST", `${base}/tablet-link`);
  const content = url
    ? [h("img.sim-code", { src: image, alt: "A QR code that signs a tablet in" }),
       h("p", {}, "Scan it with the tablet's camera. It signs that tablet in as you, once, and only in the next few minutes.")]
    : h("p", {}, "This server answers only on its own computer. Start it with ", h("code", {}, "crosscheck serve --lan"), " and a tablet on the same network can reach it.");
  ask("Use a tablet", content, { action: "Close" });
}

class Marks {
  #stored = new Map();
  offset_s = -Infinity;
  knownSwapIds = {};

  constructor(base, signal) {
    this.prefix = `${base}/markers/`;
    const onSent = ({ detail }) => this.#isOurs(detail) && this.#apply(this.#stored, detail, false);
    outbox.addEventListener("sent", onSent, { signal });
    outbox.addEventListener("refused", (event) => this.#isOurs(event.detail) && event.preventDefault(), { signal });
  }

  load({ now_utc_s, markers }) {
    // The tablet's own clock may be minutes out; marks are stamped on the server's.
    // A slow response understates the offset, so the largest sample is used unless a clock has been reset.
    const sampleS = now_utc_s - Date.now() / 1000;
    if (sampleS > this.offset_s || sampleS < this.offset_s - MAX_RESPONSE_DELAY_S) this.offset_s = sampleS;
    this.#stored = new Map(markers.map((marker) => [marker.id, marker]));
  }

  restoreSnapshot({ board, offsetS, knownSwapIds }) {
    this.load(board);
    [this.offset_s, this.knownSwapIds] = [offsetS, knownSwapIds];
  }

  get storedMarkers() {
    return [...this.#stored.values()];
  }

  /** This session's outbox entries, of every user. */
  get entries() {
    return outbox.entries.filter(this.#isOurs);
  }

  get swaps() {
    return this.all.filter((marker) => marker.kind === "role_swap");
  }

  swapRoles() {
    const id = newId();
    this.knownSwapIds[id] = this.swaps.map((swap) => swap.id);
    this.add({ kind: "role_swap" }, 0, id);
  }

  /** Two devices that mark the same handover would cancel each other, so the later one deletes its swap. */
  deleteDuplicateSwap() {
    const { swaps, knownSwapIds } = this;
    const isDuplicateOf = (own, other) => !(other.id in knownSwapIds) && !knownSwapIds[own.id].includes(other.id)
      && other.utc_s < own.utc_s && own.utc_s - other.utc_s < DUPLICATE_SWAP_WINDOW_S;
    const duplicate = swaps.findLast((own) => own.id in knownSwapIds && swaps.some((other) => isDuplicateOf(own, other)));
    if (!duplicate) return;
    for (const swapIds of Object.values(knownSwapIds)) swapIds.push(...swaps.map((swap) => swap.id));
    this.remove(duplicate.id);
    toast("Another device had just marked this swap of roles. It counts once.", "info");
  }

  #isOurs = (request) => request.url.startsWith(this.prefix);

  #apply(markers, { url, method, body }, waiting) {
    const id = url.slice(this.prefix.length);
    if (method === "DELETE") markers.delete(id);
    else markers.set(id, { id, ...body, waiting });
  }

  get waiting() {
    return outbox.waiting.filter(this.#isOurs);
  }

  /** The newest first. */
  get all() {
    const markers = new Map(this.#stored);
    for (const request of this.waiting) this.#apply(markers, request, true);
    const tapped_s = (marker) => marker.utc_s + (marker.kind === "good" || marker.kind === "discuss" ? REACTION_S : 0);
    return [...markers.values()].sort((a, b) => tapped_s(b) - tapped_s(a));
  }

  add(marker, back_s = 0, id = newId()) {
    const body = { ...marker, utc_s: Date.now() / 1000 + this.offset_s - back_s };
    outbox.put({ method: "PUT", url: this.prefix + id, body });
    navigator.vibrate?.(30);
  }

  remove = (id) => outbox.put({ method: "DELETE", url: this.prefix + id });
}

function pilotColumn(member, marks) {
  const role = h("span");
  const big = (kind, tone, symbol) =>
    h(`button.sim-mark.tone-${tone}`, { type: "button", "aria-label": `${TITLES[kind]}: ${member.name}`, onclick: () => marks.add({ kind, participant_id: member.id }, REACTION_S) },
      icon(symbol), TITLES[kind]);
  const element = h("section.sim-pilot", {}, h("h2", {}, member.name, role), big("good", "good", "check"), big("discuss", "warn", "flag"));
  const showRole = (swaps) => fill(role, badge((member.role === "flying") === (swaps % 2 === 0) ? "Flying" : "Monitoring", "info"));
  return { element, showRole };
}

const formatTime = (marker, zone) => new Date(marker.utc_s * 1000).toLocaleTimeString("en-GB", { timeZone: zone });

function createRefusalNotice(entry, zone) {
  const subject = entry.body ? `${entry.body.name || TITLES[entry.body.kind]} at ${formatTime(entry.body, zone)}` : "the deletion of a mark";
  return notice(`Not saved: ${subject}. ${entry.refusal}`, "bad",
    button("Try again", () => outbox.retryEntry(entry), { kind: "small" }), button("Discard", () => outbox.discardEntry(entry), { kind: "small" }));
}

function logRow(marker, setup, marks) {
  const time = formatTime(marker, setup.zone);
  const title = marker.name || TITLES[marker.kind];
  const who = setup.crew.find((member) => member.id === marker.participant_id)?.name;
  const confirmDeletion = () =>
    ask("Delete this mark?", h("p", {}, [title, time, who].filter(Boolean).join(" · ")), { action: "Delete", kind: "danger", submit: () => marks.remove(marker.id) });
  return h(".finding", {},
    h(".finding-text", {}, h("strong", {}, title), h("p.about", {}, h("time", {}, time), who, marker.waiting && badge("Waiting", "warn", "clock"))),
    iconButton("trash", `Delete ${title} at ${time}`, confirmDeletion, { kind: "quiet" }));
}

export default async function (element, signal) {
  const sessionId = element.dataset.session;
  const base = `/api/v1/sessions/${sessionId}`;
  const userId = getPageUserId();
  const marks = new Marks(base, signal);
  const [pilotColumns, actions] = [h(".sim-pilots"), h(".row.sim-actions")];
  const state = h("div", { role: "status" });
  const problem = h(".sim-notices");
  const log = h(".scroller", { role: "group", tabindex: 0, "aria-label": "Marks so far" });
  const panel = h("section.panel.sim-log", {}, h(".panel-head", {}, h("h2", {}, "Marks"), state), problem, log);
  let [setup, pollError, pilots] = [null, null, []];

  function startExercise() {
    const numbers = marks.all.map((marker) => Number(marker.name?.match(/^Exercise (\d+)$/)?.[1] ?? 0));
    marks.add({ kind: "exercise", name: `Exercise ${Math.max(0, ...numbers) + 1}` });
  }

  function drawControls() {
    redraw(pilotColumns, setup.crew, (crew) => {
      pilots = crew.map((member) => pilotColumn(member, marks));
      return pilots.map((pilot) => pilot.element);
    });
    redraw(actions, setup.cues, (cues) => [
      button("Start an exercise", startExercise, { kind: "large", symbol: "play" }),
      button("Swap roles", () => marks.swapRoles(), { kind: "large", symbol: "swap" }),
      cues.map((name) => button(name, () => marks.add({ kind: "exercise", name }), { kind: "large" }))]);
    for (const pilot of pilots) pilot.showRole(marks.swaps.length);
  }

  function drawStatus() {
    const waiting = marks.waiting.length;
    const refusedEntries = marks.entries.filter((entry) => entry.userId === userId && entry.refusal);
    const foreignCount = marks.entries.filter((entry) => entry.userId !== userId).length;
    const pollProblem = pollError && ({ 0: "No connection.", 401: "You have been signed out. Sign in again." }[pollError.status] ?? pollError.message);
    const sendProblem = (waiting > 0 && outbox.problem) || pollProblem;
    redraw(state, [waiting, refusedEntries.length], () => {
      if (refusedEntries.length) return badge(`${refusedEntries.length} not saved`, "bad", "alert");
      return waiting ? badge(`${waiting} to send`, "warn", "clock") : badge("All saved", "good", "check");
    });
    redraw(problem, [sendProblem, refusedEntries, foreignCount], () => [
      sendProblem && notice(`${sendProblem} Marks keep their time here and are sent when they can be. Other devices' marks may be missing.`, "warn"),
      refusedEntries.map((entry) => createRefusalNotice(entry, setup.zone)),
      foreignCount > 0 && notice(`Unsent marks of another account: ${foreignCount}. They are sent when it signs in on this device.`)]);
  }

  function draw() {
    if (!setup) return fill(element, pollError && notice(pollError.message, "bad"));
    if (!panel.isConnected) fill(element, pilotColumns, actions, panel);
    drawControls();
    drawStatus();
    const none = h(".empty", {}, h("p.muted", {}, `No marks yet. Each is stamped ${REACTION_S} seconds before your tap.`));
    redraw(log, [marks.all, setup.crew], ([all]) => (all.length ? all.map((marker) => logRow(marker, setup, marks)) : none));
    const title = document.querySelector("h1").textContent;
    const board = { ...setup, markers: marks.storedMarkers };
    saveSnapshot(sessionId, { userId, title, board, offsetS: marks.offset_s, knownSwapIds: marks.knownSwapIds });
  }

  const snapshot = loadSnapshot(sessionId);
  if (snapshot && snapshot.userId === userId) {
    setup = snapshot.board;
    marks.restoreSnapshot(snapshot);
    draw();
  }
  const refresh = poll(`${base}/markers`, POLL_INTERVAL_MS, signal, (board, error) => {
    pollError = error;
    if (board) {
      setup = board;
      marks.load(board);
      marks.deleteDuplicateSwap();
      enableOfflineReload().then((isEnabled) => element.toggleAttribute("data-offline-ready", isEnabled));
    } else if ([403, 404].includes(error.status)) {
      setup = null;
      deleteSnapshots(sessionId);
    }
    draw();
  });
  outbox.addEventListener("change", draw, { signal });
  outbox.addEventListener("sent", refresh, { signal }); // also discards a response that predates the write
  suppressDoubleTaps(document.body, signal); // includes dialogs, which close over the mark buttons
  addEventListener("beforeunload", (event) => pollError?.status === 0 && !element.hasAttribute("data-offline-ready") && event.preventDefault(), { signal });

  const useTablet = document.getElementById("use-tablet"); // the offline page has none
  useTablet?.addEventListener("click", () => showCode(base), { signal });
  useTablet?.removeAttribute("disabled"); // a tap before this would have been lost
  const awake = await navigator.wakeLock?.request().catch(() => null);
  signal.addEventListener("abort", () => awake?.release());
}
