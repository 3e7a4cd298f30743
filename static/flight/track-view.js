// The track in plan or in 3D: its camera, its controls, and seeking by a click.
import { button, fill, h, iconButton } from "../kit.js";
import { palette } from "../room/draw.js";
import * as geometry from "./geometry.js";
import { buildScene, listTrackMarks } from "./scene.js";
import { addGestureListeners } from "./track-gestures.js";
import { TrackPainter } from "./track-painter.js";

const { clamp, FEET_PER_NM } = geometry;
const HEIGHT_SCALE = 3;
const DEFAULT_TILT_DEG = 62;
/** The default 3D view looks across the final approach, from behind and to its right. */
const VIEW_ANGLE_DEG = -38;
const DEGREES_PER_PIXEL = 0.4;
const FOLLOW_BEFORE_S = 180;
const FOLLOW_AFTER_S = 90;
/** The following camera looks at where the aircraft will be after this time. */
const LOOK_AHEAD_S = 14;
const AFTER_APPROACH_S = 30;
const BEFORE_GATE_S = 15;
const MIN_MOVEMENT_PX = 0.2;
const MAX_FRAME_AGE_S = 0.25;
const HELP = "Arrow keys or dragging turn the 3D view and move the plan. Plus and minus zoom, and 0 resets.";

/**
 * Resizes the bitmap of `canvas` to `size`, which is in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} size
 */
export function resizeCanvas(canvas, { width, height }) {
  const [bitmapWidth, bitmapHeight] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== bitmapWidth) canvas.width = bitmapWidth;
  if (canvas.height !== bitmapHeight) canvas.height = bitmapHeight;
}

export class TrackView {
  size = { width: 0, height: 0 };
  /** @type {import("./scene.js").Scene} */
  scene = { track: [], runways: [], approaches: [] };
  /** @type {import("./scene.js").TrackMark[]} */
  #marks = [];
  /** @type {{colors: Record<string, string>, rem: number} | null} */
  #style = null;
  /** @type {{painter: TrackPainter, focus: {start_s: number, end_s: number}, position: geometry.TrackPoint | null} | null} */
  #lastFrame = null;
  /** The camera that frames the selection, cached by `key`. */
  #fit = { key: "", target: { x: 0, y: 0, z: 0 }, span_ft: 1 };
  #isPlan = false;
  #adjustment = { zoom: 1, turn_deg: 0, tilt_deg: DEFAULT_TILT_DEG, east_ft: 0, north_ft: 0 };
  /** The course that the 3D view is relative to. It changes only on a jump, so the view never swings. */
  #course_deg = 0;

  /**
   * @param {import("../room/room.js").Room} room
   * @param {() => void} requestRedraw
   */
  constructor(room, requestRedraw) {
    this.room = room;
    this.requestRedraw = requestRedraw;
    this.canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": `Track. ${HELP}` });
    this.tooltip = h(".tip", { hidden: true });
    this.caption = h("span");
    this.framing = h("select", { "aria-label": "What the track view shows", onchange: () => this.#applyFraming() });
    this.modeButtons = ["Plan", "3D"].map((label) =>
      button(label, () => this.#setPlan(label === "Plan"), { kind: "quiet small" }),
    );
    const tools = h(
      ".track-tools",
      {},
      iconButton("plus", "Zoom the track in", () => this.#zoom(1.5)),
      iconButton("minus", "Zoom the track out", () => this.#zoom(1 / 1.5)),
      iconButton("fit", "Reset the track view", () => this.#resetCamera()),
    );
    this.legend = h("span.track-legend");
    this.element = h(
      ".track-view",
      {},
      h(".panel-head", {}, this.framing, h(".row", {}, this.modeButtons)),
      h(".track-canvas", {}, this.canvas, tools, h("p.about", {}, this.caption, this.legend), this.tooltip),
    );
    addGestureListeners(this.canvas, {
      onDrag: (dx, dy) => this.#drag(dx, dy),
      onZoom: (factor) => this.#zoom(factor),
      onReset: () => this.#resetCamera(),
      onClick: (pixel, isTouch) => this.#seekToPixel(pixel, isTouch),
      onHover: (pixel) => this.#showTooltip(pixel),
    });
    this.#setPlan(false);
  }

  /** @param {import("./samples.js").Overview} overview */
  setOverview(overview) {
    this.scene = buildScene(overview);
    this.element.hidden = this.scene.track.length === 0;
    const selected = this.framing.value;
    const approaches = overview.approaches.map(({ title }, index) => [String(index), title]);
    const options = [["follow", "Follow the aircraft"], ["all", "Whole flight"], ...approaches];
    fill(
      this.framing,
      options.map(([value, label]) => h("option", { value, selected: value === selected }, label)),
    );
    this.#fit.key = "";
    this.updateMarks();
    this.alignWithNearestRunway();
  }

  updateMarks() {
    this.#marks = listTrackMarks(this.scene.track, this.room);
    const hasSpeech = this.#marks.some((mark) => !mark.sign);
    const hasGlidePath = this.scene.approaches.some((approach) => approach.glidePath);
    fill(
      this.legend,
      hasGlidePath && h("span.glide-path", {}, "3° path"),
      hasSpeech && h("span.speech-mark", {}, "Speech"),
    );
  }

  invalidateStyle() {
    this.#style = null;
  }

  /** Also returns to following the aircraft if the playhead has left the selected approach. */
  alignWithNearestRunway() {
    const { t } = this.room.transport;
    const selected = this.#getSelectedApproach();
    if (selected && (t < selected.start_s - 1 || t > selected.t_s + AFTER_APPROACH_S)) {
      this.framing.value = "follow";
      this.#resetCamera();
    }
    const approach = this.#getSelectedApproach() ?? this.#findCurrentApproach();
    const course_deg =
      approach?.runway?.true_course_deg ?? geometry.computeCourse(this.scene.track, approach?.t_s ?? t);
    this.#course_deg = course_deg ?? this.#course_deg;
  }

  /** @returns {import("./scene.js").Scene["approaches"][number] | undefined} */
  #getSelectedApproach() {
    return this.scene.approaches[Number.parseInt(this.framing.value, 10)];
  }

  #findCurrentApproach() {
    const { approaches } = this.scene;
    return approaches.find((approach) => approach.t_s + AFTER_APPROACH_S > this.room.transport.t) ?? approaches.at(-1);
  }

  #applyFraming() {
    const { transport } = this.room;
    const approach = this.#getSelectedApproach();
    if (approach && (transport.t < approach.start_s || transport.t > approach.t_s)) {
      transport.seek(Math.max(approach.start_s, Number(approach.gates[0]?.[1] ?? -Infinity) - BEFORE_GATE_S));
    }
    this.alignWithNearestRunway();
    this.#resetCamera();
  }

  /** @param {boolean} isPlan */
  #setPlan(isPlan) {
    this.#isPlan = isPlan;
    for (const [index, modeButton] of this.modeButtons.entries())
      modeButton.ariaPressed = String(isPlan === (index === 0));
    this.#resetCamera();
  }

  #resetCamera() {
    this.#adjustment = { zoom: 1, turn_deg: 0, tilt_deg: DEFAULT_TILT_DEG, east_ft: 0, north_ft: 0 };
    this.requestRedraw();
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.#adjustment.zoom = clamp(this.#adjustment.zoom * factor, 1 / 32, 64);
    this.requestRedraw();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #drag(dx, dy) {
    const [adjustment, projection] = [this.#adjustment, this.#lastFrame?.painter.projection];
    if (!this.#isPlan) {
      adjustment.turn_deg += dx * DEGREES_PER_PIXEL;
      adjustment.tilt_deg = clamp(adjustment.tilt_deg - dy * DEGREES_PER_PIXEL, 10, 88);
    } else if (projection) {
      adjustment.east_ft -= (dx * projection.camera.span_ft) / projection.pixelsPerSpan;
      adjustment.north_ft += (dy * projection.camera.span_ft) / projection.pixelsPerSpan;
    }
    this.requestRedraw();
  }

  /**
   * Returns the mark at `pixel`, else the time of the track there. The emphasised part has priority.
   * @param {geometry.Pixel} pixel
   * @param {number} reachPx
   */
  #hitTest(pixel, reachPx) {
    if (!this.#lastFrame) return null;
    const { painter, focus } = this.#lastFrame;
    /** @param {geometry.Pixel} other */
    const measureDistance = ({ x, y }) => Math.hypot(x - pixel.x, y - pixel.y);
    const [nearest] = painter.drawnMarks.toSorted((a, b) => measureDistance(a) - measureDistance(b));
    if (nearest && measureDistance(nearest) < reachPx * (nearest.mark.sign ? 1 : 0.6)) {
      return { t_s: nearest.mark.point.t_s, mark: nearest.mark };
    }
    for (const track of [geometry.sliceTrack(this.scene.track, focus.start_s, focus.end_s), this.scene.track]) {
      const t_s = geometry.findNearestTime(track, painter.projection, pixel, reachPx);
      if (t_s !== null) return { t_s, mark: null };
    }
    return null;
  }

  /**
   * @param {geometry.Pixel} pixel
   * @param {boolean} isTouch
   */
  #seekToPixel(pixel, isTouch) {
    const { room } = this;
    const hit = this.#hitTest(pixel, isTouch ? 22 : 10);
    if (hit?.mark) room.transport.play(hit.mark.replay);
    else if (hit) room.transport.seek(hit.t_s);
    if (hit?.mark?.key) room.dispatchEvent(new CustomEvent("chosen", { detail: hit.mark.key }));
    this.#showTooltip(null);
  }

  /** @param {geometry.Pixel | null} pixel */
  #showTooltip(pixel) {
    const hit = pixel && this.#hitTest(pixel, 10);
    this.tooltip.hidden = !hit;
    this.canvas.classList.toggle("over-track", Boolean(hit));
    if (!hit) return;
    fill(this.tooltip, h("div", {}, h("time.muted", {}, this.room.clock(hit.t_s)), " ", hit.mark?.label));
    const { width } = this.size;
    const side = pixel.x > width / 2 ? `right:${width - pixel.x + 12}px` : `left:${pixel.x + 12}px`;
    this.tooltip.style.cssText = `${side};top:${pixel.y + 14}px`;
  }

  #getFocus() {
    const approach = this.#getSelectedApproach();
    if (approach) return { start_s: approach.start_s, end_s: approach.t_s + AFTER_APPROACH_S };
    const { t } = this.room.transport;
    if (this.framing.value === "all") return { start_s: -Infinity, end_s: Infinity };
    const { track } = this.scene;
    const nearest_s = clamp(t, track[0].t_s, track[track.length - 1].t_s);
    return { start_s: nearest_s - FOLLOW_BEFORE_S, end_s: nearest_s + FOLLOW_AFTER_S };
  }

  /**
   * @param {geometry.Point} position The aircraft's last known position.
   * @param {{start_s: number, end_s: number}} focus
   * @returns {geometry.Camera}
   */
  #buildCamera(position, focus) {
    const { zoom, turn_deg, tilt_deg, east_ft, north_ft } = this.#adjustment;
    const bearing_deg = turn_deg + (this.framing.value === "all" ? 0 : this.#course_deg + VIEW_ANGLE_DEG);
    const orientation = this.#isPlan
      ? { bearing_deg: 0, tilt_deg: 0, heightScale: 0 }
      : { bearing_deg, tilt_deg, heightScale: HEIGHT_SCALE };
    const ahead =
      geometry.interpolateTrack(this.scene.track, this.room.transport.t + LOOK_AHEAD_S / Math.max(zoom, 1)) ?? position;
    let span_ft = 2 * FEET_PER_NM + 9 * position.z;
    const isNear = Math.hypot(ahead.x - position.x, ahead.y - position.y) < span_ft; // not after a reposition
    let target = { ...(isNear ? ahead : position), z: position.z * 0.4 };
    target = geometry.blendPoints(position, target, 0.7);
    if (this.framing.value !== "follow") {
      const aspectRatio = this.size.width / this.size.height;
      const key = JSON.stringify([this.framing.value, orientation, aspectRatio]);
      if (this.#fit.key !== key) {
        const points = geometry.sliceTrack(this.scene.track, focus.start_s, focus.end_s);
        this.#fit = { key, ...geometry.fitCamera(points.length ? points : [position], orientation, aspectRatio) };
      }
      // Zooming in moves the center towards the aircraft, so that it stays in view.
      target = geometry.blendPoints(position, this.#fit.target, Math.min(1 / zoom, 1));
      span_ft = this.#fit.span_ft;
    }
    return {
      ...orientation,
      target: geometry.movePoint(target, 0, north_ft, east_ft),
      span_ft: Math.max(span_ft / zoom, 600),
    };
  }

  /**
   * Returns whether the last frame still shows the aircraft at `position`, to within MIN_MOVEMENT_PX.
   * @param {geometry.TrackPoint | null} position
   */
  #isFrameCurrent(position) {
    const frame = this.#lastFrame;
    if (!position || !frame?.position || Math.abs(position.t_s - frame.position.t_s) > MAX_FRAME_AGE_S) return false;
    const [drawn, current] = [frame.position, position].map((point) => frame.painter.projection.project(point));
    return Boolean(drawn && current && Math.hypot(current.x - drawn.x, current.y - drawn.y) < MIN_MOVEMENT_PX);
  }

  /**
   * @param {import("./samples.js").Readings | null} readings
   * @param {boolean} isForced False if only the playhead has advanced since the last frame.
   */
  draw(readings, isForced) {
    const [{ track, runways }, { t }, context] = [this.scene, this.room.transport, this.canvas.getContext("2d")];
    if (!context || !track.length || !this.size.width || !this.size.height) return;
    resizeCanvas(this.canvas, this.size);
    this.#style ??= {
      colors: palette(this.element),
      rem: Number.parseFloat(getComputedStyle(document.documentElement).fontSize),
    };
    const position = geometry.interpolateTrack(track, t);
    if (!isForced && this.#isFrameCurrent(position)) return;
    const focus = this.#getFocus();
    const camera = this.#buildCamera(position ?? track[Math.max(geometry.findIndexAt(track, t), 0)], focus);
    const projection = new geometry.Projection(camera, this.size.width, this.size.height);
    const painter = new TrackPainter(context, projection, this.#style.colors, this.#style.rem);
    const approach = this.#getSelectedApproach() ?? this.#findCurrentApproach();
    const isApproachShown = approach && approach.start_s < focus.end_s && approach.t_s > focus.start_s;

    painter.drawGrid(track[track.length >> 1]);
    painter.drawRunways(runways);
    if (isApproachShown) painter.drawGlidePath(approach);
    painter.drawTrack(track, focus, t);
    painter.drawCompass();
    if (isApproachShown) painter.drawGates(track, approach);
    painter.drawRunwayLabels(runways);
    painter.drawMarks(this.#marks, focus);
    if (position) {
      const course_deg = readings?.true_heading ?? geometry.computeCourse(track, t) ?? readings?.heading ?? 0;
      painter.drawAircraft({ position, course_deg, pitch_deg: readings?.pitch ?? 0, roll_deg: readings?.roll ?? 0 });
    }
    this.#lastFrame = { painter, focus, position };
    const scale = `Grid ${painter.gridStep_nm} NM${this.#isPlan ? "" : ` · heights ×${HEIGHT_SCALE}`}`;
    const caption = position ? scale : "No position at this moment";
    if (this.caption.textContent !== caption) this.caption.textContent = caption;
  }
}
