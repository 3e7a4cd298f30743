// The alignment page: every recording as a bar on one time axis, and the ways to move one.
import { api, button, fill, h, icon, notice, toast } from "./kit.js";
import { drawBars } from "./align/bars.js";
import { askForPairing } from "./align/pair.js";
import { exact, startOf } from "./align/times.js";

const TRANSCRIPT_POLL_MS = 3000;
const ALREADY_THERE_S = 0.3;
const MAX_ZOOM = 64;

export default async function (element, signal) {
  const base = `/api/v1/sessions/${element.dataset.session}`;
  const get = (path) => api("GET", `${base}/alignment${path}`, null, signal);
  const page = { base, view: null, outlines: {}, offers: {}, zoom: 1, move, pair, undo };

  async function change(method, bar, path, body) {
    page.view = await api(method, `${base}/alignment/${bar.id}/${path}`, body, signal);
    draw();
  }
  const orToast = (work) => work.catch((error) => signal.aborted || (toast(error.message, "bad"), draw()));
  function move(bar, start_utc_s) {
    return orToast(change("PUT", bar, "start", { start_utc_s }));
  }
  function undo(bar) {
    return orToast(change("DELETE", bar, "pairing"));
  }
  function pair(bar) {
    return askForPairing(page, bar, (body) => change("PUT", bar, "pairing", body));
  }

  function strayNotice(text) {
    const bar = page.view.recordings.find((one) => one.stray === text && one.zone_shift_s);
    const label = bar && `Move it ${Math.abs(bar.zone_shift_s) / 3600} h ${bar.zone_shift_s < 0 ? "earlier" : "later"}`;
    return notice(text, "warn", bar && button(label, () => move(bar, startOf(bar) + bar.zone_shift_s), { kind: "small" }));
  }

  function offerNotice(bar) {
    const { other_id, proposal } = page.offers[bar.id] ?? {};
    const other = page.view.recordings.find((one) => one.id === other_id);
    if (page.outlines[bar.id]?.transcribing && !bar.placement) {
      return notice(`${bar.name} is being transcribed. Its speech is then matched to the log or the flight data; or pair a moment now.`);
    }
    if (!other) return null;
    if (!proposal.moments.length) {
      return !bar.placement && notice(`${bar.name} could not be placed by its speech. ${proposal.reason} Pair a moment instead.`, "warn");
    }
    const at = (one, t_s) => one.placement.origin_s + t_s * one.placement.scale;
    const isThere = ({ own_s, other_s }) => Math.abs(at(bar, own_s) - at(other, other_s)) < ALREADY_THERE_S;
    const isAutomatic = Boolean(bar.automatic_reason);
    if (!isAutomatic && bar.placement && other.placement && proposal.moments.every(isThere)) return null;
    const [{ own_s, other_s }] = proposal.moments;
    const matches = proposal.matches.map((match) => h("li", {}, `${exact(match.own_s)} “${match.heard}” · ${other.holds === "log" ? `log: “${match.logged}”` : `${match.logged} at ${exact(match.log_s)}`}`));
    const details = h("details", {}, h("summary", {}, "Show the matches"), h("ul.small", {}, matches));
    if (isAutomatic) return notice([`${bar.name} was placed by what the crew said. ${bar.automatic_reason}`, details], "info");
    const message = [`Proposed: ${bar.name} starts at ${(other_s - own_s).toFixed(1)} s on the clock of ${other.name}. ${proposal.reason}`, details];
    const accept = () => orToast(change("PUT", bar, "pairing", { other_id, moments: proposal.moments }));
    return notice(message, "info", button("Place it there", accept, { kind: "primary small" }));
  }

  function zoomButton(label, symbol, factor) {
    const zoom = page.zoom * factor;
    const attributes = { kind: "small", symbol, "aria-label": label, title: label, "data-keep": label, disabled: zoom < 1 || zoom > MAX_ZOOM };
    return button(null, () => ((page.zoom = zoom), draw()), attributes);
  }

  function draw() {
    const { recordings, notices, zone, wall_clock } = page.view;
    if (!recordings.length) {
      const add = h("a.button.primary", { href: `/sessions/${element.dataset.session}/files` }, "Add files");
      return fill(element, h(".card", {}, h(".empty", {}, icon("clock"), h("h2", {}, "Nothing to align yet"), add)));
    }
    if (element.querySelector(".is-dragged")) return;
    const focused = document.activeElement?.dataset.keep;
    const before = element.querySelector(".align-scroll");
    const middle = before ? (before.scrollLeft + before.clientWidth / 2) / before.scrollWidth : 0;
    const clockName = wall_clock ? `Clock times in ${zone}.` : "No file has clock times.";
    fill(element, notices.map(strayNotice), recordings.map(offerNotice),
      h("section.card", {},
        h(".card-head", {}, h("h2", {}, "Recordings on one clock"), h(".row", {}, zoomButton("Zoom out", "minus", 0.5), zoomButton("Zoom in", "plus", 2))),
        drawBars(page),
        h("p.hint", {}, `${clockName} Drag a bar, or select it and press ← or → (0.1 s; with Shift, 1 s). What is paired to it moves with it.`)));
    const after = element.querySelector(".align-scroll");
    after.scrollLeft = middle * after.scrollWidth - after.clientWidth / 2;
    if (focused) element.querySelector(`[data-keep="${focused}"]`)?.focus({ preventScroll: true });
  }

  async function describe(bar) {
    const outline = await get(`/${bar.id}/outline`);
    const isNews = !page.outlines[bar.id] || !outline.transcribing;
    const hasFinished = page.outlines[bar.id]?.transcribing && !outline.transcribing;
    page.outlines[bar.id] = outline;
    if (outline.transcribing) setTimeout(() => signal.aborted || orToast(describe(bar)), TRANSCRIPT_POLL_MS);
    else if (bar.audio_stream_id) page.offers[bar.id] = await get(`/${bar.id}/proposal`);
    if (hasFinished) page.view = await get("");
    if (isNews) draw();
  }

  try {
    page.view = await get("");
    draw();
    await Promise.all(page.view.recordings.map(describe));
  } catch (error) {
    if (!signal.aborted) element.prepend(notice(error.message, "bad"));
  }
}
