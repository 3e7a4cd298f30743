// The lanes on one time axis: which stretch is in view, the playhead, and what lies under the pointer.
import { fill, h } from "../kit.js";
import { Painter, palette } from "./draw.js";
import { computeLaneScale } from "./lane-scale.js";
import { listenForGestures } from "./gestures.js";
import { layOut } from "./lanes.js";
import { keepingFocus } from "./parts.js";

const CLOSEST_S = 8;
const DETAIL_DELAY_MS = 80;
const REACH_PX = 7;

export class Timeline extends EventTarget {
  window = null;
  found_s = [];
  /** While set, dragging chooses a stretch and hands it here, and no longer pans. */
  onSelect = null;
  #selection = null;
  #detail = null;
  #colours = null;
  #rows = [];
  #scale = 1;
  #unfolded = new Set();
  #boxes = [];
  #width = 0;
  #frame = 0;
  #timer = 0;

  constructor(room) {
    super();
    this.room = room;
    this.labels = h(".lane-labels");
    this.canvas = h("canvas");
    this.playhead = h(".playhead");
    this.band = h(".band", { hidden: true });
    this.tip = h(".tip", { hidden: true });
    this.plot = h(".plot", { role: "slider", tabindex: 0, "aria-label": "Timeline" }, this.canvas, this.band, this.playhead);
    this.element = h(".lanes", {}, this.labels, this.plot, this.tip);
    listenForGestures(this);
    const { signal, transport } = room;
    const resizing = new ResizeObserver(() => this.repaint());
    resizing.observe(this.plot);
    resizing.observe(document.body);
    addEventListener("resize", () => this.repaint(), { signal });
    signal.addEventListener("abort", () => resizing.disconnect());
    const recolour = () => {
      this.#colours = null;
      this.repaint();
    };
    addEventListener("themechange", recolour, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour, { signal });
    transport.addEventListener("time", ({ detail }) => this.#follow(detail.jumped));
    transport.addEventListener("state", () => this.#placeOverlays());
  }

  get isWhole() {
    return this.window.end_s - this.window.start_s >= this.whole.span.end_s - this.whole.span.start_s - 0.001;
  }

  get duration_s() {
    return this.window.end_s - this.window.start_s;
  }

  update(whole) {
    const window = !this.window || this.isWhole ? whole.span : this.window;
    [this.whole, this.#detail] = [whole, null];
    this.#layOut();
    this.plot.ariaValueMin = Math.floor(whole.span.start_s - whole.zero_s);
    this.plot.ariaValueMax = Math.ceil(whole.span.end_s - whole.zero_s);
    this.show(window.start_s, window.end_s);
  }

  #layOut() {
    const { rows, height, labels } = layOut(this.room, this.whole.lanes, this.#unfolded, this.#scale, (id) => {
      if (!this.#unfolded.delete(id)) this.#unfolded.add(id);
      this.#layOut();
      this.repaint();
    });
    this.#rows = rows;
    this.element.classList.toggle("compact", this.#scale < 1);
    this.plot.style.height = `${height}rem`;
    keepingFocus(this.labels, () => fill(this.labels, labels));
  }

  show(start_s, end_s) {
    const { span } = this.whole;
    const duration_s = Math.min(Math.max(end_s - start_s, CLOSEST_S), span.end_s - span.start_s);
    const first_s = Math.max(Math.min((start_s + end_s - duration_s) / 2, span.end_s - duration_s), span.start_s);
    this.window = { start_s: first_s, end_s: first_s + duration_s };
    this.repaint();
    clearTimeout(this.#timer);
    if (this.whole.thinned && !this.isWhole) this.#timer = setTimeout(() => this.#fetchDetail(), DETAIL_DELAY_MS);
    this.dispatchEvent(new Event("window"));
  }

  showAll = () => this.show(this.whole.span.start_s, this.whole.span.end_s);
  pan = (by_s) => this.show(this.window.start_s + by_s, this.window.end_s + by_s);

  /** Zooms in by `factor`, keeping `about_s` where it is. */
  zoom(factor, about_s = this.#anchor()) {
    const kept = Math.min(factor, this.duration_s / CLOSEST_S);
    this.show(about_s - (about_s - this.window.start_s) / kept, about_s + (this.window.end_s - about_s) / kept);
  }

  #anchor() {
    const { t } = this.room.transport;
    return t >= this.window.start_s && t <= this.window.end_s ? t : this.window.start_s + this.duration_s / 2;
  }

  /** Comes closer if a clip would be only a sliver of the view. */
  frame({ start_s, end_s }) {
    const margin_s = Math.max(end_s - start_s, 60);
    if (this.duration_s > 15 * margin_s) this.show(start_s - margin_s, end_s + margin_s);
  }

  select(span) {
    this.#selection = span;
    this.#placeOverlays();
  }

  /** The server thins a long session to what a window can show, so a closer look asks again. */
  async #fetchDetail() {
    const { whole, window, duration_s } = this;
    const query = { start_s: window.start_s - duration_s / 2, end_s: window.end_s + duration_s / 2, cells: 1400 };
    const detail = await this.room.get("timeline", query);
    if (whole !== this.whole || window !== this.window || detail.lanes.length !== whole.lanes.length) return;
    this.#detail = detail;
    this.repaint();
  }

  repaint() {
    cancelAnimationFrame(this.#frame);
    if (this.whole) this.#frame = requestAnimationFrame(() => this.#paint());
  }

  #fitLanes() {
    const measureHeight = (scale) => layOut(this.room, this.whole.lanes, this.#unfolded, scale, () => {}).height;
    const scale = computeLaneScale(this.plot, measureHeight);
    if (scale === this.#scale) return;
    this.#scale = scale;
    this.#layOut();
  }

  #paint() {
    this.#fitLanes();
    const { clientWidth: width, clientHeight: height } = this.plot;
    if (!width) return;
    const { window, whole } = this;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const painter = new Painter(this.canvas, { width, height, rem, window, zero_s: whole.zero_s, colours: (this.#colours ??= palette(this.labels)) });
    const detailed = this.#detail?.window.start_s <= window.start_s && this.#detail.window.end_s >= window.end_s;
    const { lanes } = detailed ? this.#detail : whole;
    painter.axis(this.found_s);
    this.#rows.forEach(({ top, height }, index) => height && painter.lane(lanes[index], top * rem, height * rem));
    [this.#boxes, this.#width, this.drawn, this.rem] = [painter.boxes, width, lanes, rem];
    this.#placeOverlays();
  }

  #x = (t) => ((t - this.window.start_s) / this.duration_s) * this.#width;
  timeAt = (x) => this.window.start_s + (x / this.#width) * this.duration_s;

  #follow(jumped) {
    const { t } = this.room.transport;
    const justLeft = t > this.window.end_s && t < this.window.end_s + 0.5;
    if (justLeft || (jumped && (t < this.window.start_s || t > this.window.end_s))) {
      this.pan(t - this.window.start_s - this.duration_s * 0.15);
    }
    this.#placeOverlays();
  }

  #placeOverlays() {
    const { t, clip } = this.room.transport;
    this.playhead.style.transform = `translateX(${this.#x(t)}px)`;
    const second = String(Math.floor(t - this.whole.zero_s));
    if (this.plot.ariaValueNow !== second) [this.plot.ariaValueNow, this.plot.ariaValueText] = [second, this.room.clock(t)];
    const span = this.#selection ?? clip;
    this.band.hidden = !span;
    if (span) this.band.style.cssText = `left:${this.#x(span.start_s)}px;width:${this.#x(span.end_s) - this.#x(span.start_s)}px`;
  }

  markAt(x, y) {
    const distance = (box) => Math.max(box.left - x, x - box.right, 0) * 100 + Math.abs(box.left - x) / this.#width;
    const near = this.#boxes.filter((box) => y >= box.top && y < box.bottom && distance(box) < REACH_PX * 100);
    return near.sort((a, b) => distance(a) - distance(b))[0]?.mark;
  }

  #readingAt(x, y) {
    const index = this.#rows.findIndex((row) => y >= row.top * this.rem && y < (row.top + row.height) * this.rem);
    const { trace, title } = this.drawn?.[index] ?? {};
    const sample = trace?.t_s.findIndex((t) => t >= this.timeAt(x) - 0.5);
    if (!(sample > 0)) return null;
    const value = trace.values[sample];
    return value === null ? `${title}: no data` : `${title}: ${Number(value.toPrecision(Math.abs(value) < 1000 ? 3 : 5))} ${trace.unit}`;
  }

  /** Says what is under the pointer; with no place, says nothing. */
  explain(x, y) {
    this.tip.hidden = x === undefined;
    if (this.tip.hidden) return;
    const mark = this.markAt(x, y);
    const more = mark?.count > 1 && h("span.muted", {}, `and ${mark.count - 1} more here: zoom in`);
    const text = mark ? mark.label : this.#readingAt(x, y);
    const when = h("time.muted", {}, this.room.clock(mark?.start_s ?? this.timeAt(x)));
    fill(this.tip, h("div", {}, when, " ", h("strong", {}, text)), mark?.detail || null, more);
    const side = x > this.#width / 2 ? `right:${this.#width - x + 12}px` : `left:${this.plot.offsetLeft + x + 12}px`;
    this.tip.style.cssText = `${side};top:${y + 14}px`;
  }
}
