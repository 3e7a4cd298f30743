// The debrief's flight replay: keeps the flight display and the track view on the playhead.
import { h } from "../kit.js";
import { describeFlightState, drawFlightDisplay } from "./display.js";
import { interpolateTrack } from "./geometry.js";
import { buildFlightState, SampleCache } from "./samples.js";
import { resizeCanvas, TrackView } from "./track-view.js";

/** On the ground and above this height, an ILS receiver records only noise. */
const MAX_ILS_HEIGHT_FT = 6000;

export class FlightReplay {
  /** @type {SampleCache | null} */
  #samples = null;
  #displaySize = { width: 0, height: 0 };
  #frameId = 0;
  #describedSecond = Number.NaN;
  #isInViewport = true;

  /**
   * @param {import("../room/room.js").Room} room
   * @param {HTMLElement} panel Receives the display and the track view.
   */
  constructor(room, panel) {
    const { transport, signal } = room;
    this.room = room;
    this.display = h("canvas", { role: "img", "aria-label": "Flight display" });
    this.trackView = new TrackView(room, this.#requestRedraw);
    this.trackView.element.hidden = true;
    panel.replaceChildren(h(".flight-display", {}, this.display), this.trackView.element);

    const redrawWithNewStyle = () => {
      this.trackView.invalidateStyle();
      this.#requestRedraw();
    };
    const resizeObserver = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) {
        if (target === this.display) this.#displaySize = contentRect;
        else this.trackView.size = contentRect;
      }
      redrawWithNewStyle();
    });
    for (const canvas of [this.display, this.trackView.canvas]) resizeObserver.observe(canvas);
    const viewportObserver = new IntersectionObserver((entries) => {
      this.#isInViewport = entries.at(-1)?.isIntersecting ?? true;
      this.#requestRedraw();
    });
    viewportObserver.observe(panel);
    signal.addEventListener("abort", () => {
      resizeObserver.disconnect();
      viewportObserver.disconnect();
    });
    addEventListener("themechange", redrawWithNewStyle, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawWithNewStyle, { signal });
    room.addEventListener("model", () => {
      this.trackView.updateMarks();
      this.#requestRedraw();
    });
    transport.addEventListener("state", this.#requestRedraw);
    transport.addEventListener("time", (event) => {
      if (!(/** @type {CustomEvent} */ (event).detail.jumped)) return this.#draw(); // already in an animation frame
      this.trackView.alignWithNearestRunway();
      this.#requestRedraw();
    });
  }

  /** @param {import("./samples.js").Overview} overview */
  setOverview(overview) {
    const fetchChunk = (/** @type {number} */ start_s) => this.room.get("replay/samples", { start_s });
    this.#samples = new SampleCache(overview, fetchChunk, this.#requestRedraw);
    this.trackView.setOverview(overview);
    this.#requestRedraw();
  }

  #requestRedraw = () => {
    this.#describedSecond = Number.NaN;
    this.#frameId ||= requestAnimationFrame(() => this.#draw());
  };

  #draw() {
    const isRequested = this.#frameId !== 0;
    cancelAnimationFrame(this.#frameId);
    this.#frameId = 0;
    const context = this.display.getContext("2d", { alpha: false });
    if (!this.#samples || !context || this.room.signal.aborted) return;
    const { t } = this.room.transport;
    const sample = this.#samples.getSample(t);
    if (this.#isInViewport) this.trackView.draw(sample?.readings ?? null, isRequested);
    // The previous frame stays, and CSS fades it, until the samples for `t` arrive.
    if (this.display.ariaBusy !== String(!sample)) this.display.ariaBusy = String(!sample);
    if (!sample) return;
    const state = buildFlightState(sample, this.#samples.overview.parameters);
    const height_ft = interpolateTrack(this.trackView.scene.track, t)?.z;
    if (height_ft === 0 || Number(height_ft) > MAX_ILS_HEIGHT_FT) state.localizer_dots = state.glideslope_dots = null;
    if (this.#describedSecond !== Math.floor(t)) {
      this.#describedSecond = Math.floor(t);
      this.display.ariaLabel = `Flight display: ${describeFlightState(state)}`;
    }
    if (!this.#isInViewport) return;
    resizeCanvas(this.display, this.#displaySize);
    drawFlightDisplay(context, state);
  }
}
