// Draws one frame of the track view: ground, runways, glide path, track, marks and aircraft.
import { FEET_PER_NM, getGroundScale, interpolateTrack, movePoint, sliceTrack, toRadians } from "./geometry.js";

const RUNWAY_WIDTH_FT = 150;
const GRID_STEPS_NM = [0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000];
const GRID_RADIUS_CELLS = 9;
/** A wider view labels only the runways that were approached. */
const MAX_RUNWAY_LABEL_SPAN_FT = 4 * FEET_PER_NM;
/** A wider view labels only airports. */
const MAX_DETAIL_LABEL_SPAN_FT = 20 * FEET_PER_NM;
// biome-ignore format: one shape
/** The right half of the aircraft, as (forward, right) in half lengths. */
const AIRCRAFT_OUTLINE = [[1, 0], [0.8, 0.13], [0.25, 0.15], [-0.25, 1], [-0.42, 1], [-0.2, 0.15], [-0.7, 0.1], [-0.92, 0.42], [-1.02, 0.42], [-0.95, 0]];

/**
 * @typedef {import("./geometry.js").Point} Point
 * @typedef {import("./geometry.js").Pixel} Pixel
 * @typedef {import("./geometry.js").TrackPoint} TrackPoint
 * @typedef {import("./scene.js").Scene} Scene
 * @typedef {import("./scene.js").TrackMark} TrackMark
 * @typedef {{start_s: number, end_s: number}} Span
 * @typedef {{position: Point, course_deg: number, pitch_deg: number, roll_deg: number}} Pose
 */

export class TrackPainter {
  /** The marks that were drawn, for hit testing. @type {(Pixel & {mark: TrackMark})[]} */
  drawnMarks = [];
  /** @type {(Pixel & {halfWidth: number})[]} */
  #labels = [];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./geometry.js").Projection} projection
   * @param {Record<string, string>} colors The theme's palette.
   * @param {number} rem The root font size in pixels.
   */
  constructor(context, projection, colors, rem) {
    this.context = context;
    this.projection = projection;
    this.colors = colors;
    this.rem = rem;
    this.isPlan = projection.camera.heightScale === 0;
    this.gridStep_nm = GRID_STEPS_NM.find((step) => step * FEET_PER_NM > projection.camera.span_ft / 6) ?? 1e4;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, projection.width, projection.height);
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineJoin = "round";
  }

  /**
   * Strokes the lines through each list of points, skipping gaps and steps of under a pixel.
   * @param {(Point & {isAfterGap?: boolean})[][]} lines
   * @param {{tone: string, width?: number, alpha?: number, dash?: number[]}} style
   */
  #strokeLines(lines, { tone, width = 1, alpha = 1, dash = [] }) {
    const { context } = this;
    context.beginPath();
    for (const points of lines) {
      let pen = null;
      for (let index = 1; index < points.length; index++) {
        const ends = points[index].isAfterGap ? null : this.projection.projectSegment(points[index - 1], points[index]);
        if (!ends) {
          pen = null;
          continue;
        }
        if (!pen) context.moveTo(ends[0].x, ends[0].y);
        else if (index < points.length - 1 && Math.abs(ends[1].x - pen.x) + Math.abs(ends[1].y - pen.y) < 1.5) continue;
        pen = ends[1];
        context.lineTo(pen.x, pen.y);
      }
    }
    context.strokeStyle = this.colors[tone];
    context.lineWidth = width;
    context.globalAlpha = alpha;
    context.setLineDash(dash);
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  /**
   * Adds a polygon to the current path, unless a corner is behind the camera.
   * @param {Point[]} corners
   */
  #tracePolygon(corners) {
    const pixels = corners.map((corner) => this.projection.project(corner));
    if (!pixels.every((pixel) => pixel !== null)) return;
    this.context.moveTo(pixels[0].x, pixels[0].y);
    for (const { x, y } of pixels) this.context.lineTo(x, y);
    this.context.closePath();
  }

  /**
   * Draws `text` centered on `pixel`, unless it would overlap an earlier label.
   * @param {string} text
   * @param {Pixel | null} pixel
   */
  #drawLabel(text, pixel, tone = "neutral") {
    const { context, rem } = this;
    const halfWidth = text.length * 0.24 * rem;
    if (!pixel || !this.#isVisible(pixel)) return;
    const { x, y } = pixel;
    if (
      this.#labels.some((other) => Math.abs(other.x - x) < other.halfWidth + halfWidth && Math.abs(other.y - y) < rem)
    )
      return;
    this.#labels.push({ x, y, halfWidth });
    context.font = `600 ${0.75 * rem}px ${this.colors.fontFamily}`;
    context.strokeStyle = this.colors.surface;
    context.lineWidth = 3;
    context.strokeText(text, x, y);
    context.fillStyle = this.colors[tone];
    context.fillText(text, x, y);
  }

  /** @param {Pixel} pixel */
  #isVisible({ x, y }) {
    return x >= 0 && y >= 0 && x <= this.projection.width && y <= this.projection.height;
  }

  /**
   * The grid is anchored to `anchor`, so that it moves with the ground.
   * @param {Point} anchor
   */
  drawGrid(anchor) {
    const { target } = this.projection.camera;
    const step = (this.gridStep_nm * FEET_PER_NM) / getGroundScale(anchor);
    const x = anchor.x + Math.round((target.x - anchor.x) / step) * step;
    const y = anchor.y + Math.round((target.y - anchor.y) / step) * step;
    const radius = GRID_RADIUS_CELLS * step;
    const lines = [];
    for (let index = -GRID_RADIUS_CELLS; index <= GRID_RADIUS_CELLS; index++) {
      lines.push([-radius, radius].map((along) => ({ x: x + index * step, y: y + along, z: 0 })));
      lines.push([-radius, radius].map((along) => ({ x: x + along, y: y + index * step, z: 0 })));
    }
    this.#strokeLines(lines, { tone: "line" });
  }

  /** @param {Scene["runways"]} runways */
  drawRunways(runways) {
    const { context } = this;
    context.beginPath();
    for (const { start, true_course_deg, length_ft } of runways) {
      // biome-ignore format: one shape
      const corners = [[0, -0.5], [1, -0.5], [1, 0.5], [0, 0.5]];
      this.#tracePolygon(
        corners.map(([along, right]) => movePoint(start, true_course_deg, along * length_ft, right * RUNWAY_WIDTH_FT)),
      );
    }
    context.fillStyle = context.strokeStyle = this.colors.neutral;
    context.lineWidth = 2;
    context.fill();
    context.stroke();
  }

  /** @param {Scene["runways"]} runways */
  drawRunwayLabels(runways) {
    const { projection, rem } = this;
    const { span_ft } = projection.camera;
    for (const [airport, ends] of Map.groupBy(runways, (runway) => runway.airport)) {
      const pixels = ends.map((runway) => projection.project(runway.start)).filter((pixel) => pixel !== null);
      const x = pixels.reduce((sum, pixel) => sum + pixel.x, 0) / pixels.length;
      this.#drawLabel(airport, { x, y: Math.max(...pixels.map((pixel) => pixel.y)) + 1.7 * rem }, "text");
    }
    if (span_ft > MAX_DETAIL_LABEL_SPAN_FT) return;
    for (const { name, start, true_course_deg, isUsed } of runways.toSorted(
      (a, b) => Number(b.isUsed) - Number(a.isUsed),
    )) {
      if (!isUsed && span_ft > MAX_RUNWAY_LABEL_SPAN_FT) continue;
      const pixel = projection.project(movePoint(start, true_course_deg, -span_ft * 0.035));
      this.#drawLabel(
        name,
        pixel && { x: pixel.x, y: pixel.y + (isUsed ? 0.7 * rem : 0) },
        isUsed ? "text" : "neutral",
      );
    }
  }

  /** @param {Scene["approaches"][number]} approach */
  drawGlidePath({ glidePath }) {
    if (!glidePath) return;
    if (!this.isPlan)
      this.#strokeLines([glidePath.map((point) => ({ ...point, z: 0 }))], {
        tone: "neutral",
        alpha: 0.45,
        dash: [2, 4],
      });
    this.#strokeLines([glidePath], { tone: "good", width: 1.5, dash: [7, 5] });
  }

  /**
   * @param {TrackPoint[]} track
   * @param {Scene["approaches"][number]} approach
   */
  drawGates(track, { gates }) {
    for (const [height_ft, t_s] of /** @type {[number, number][]} */ (gates).toReversed()) {
      const point = interpolateTrack(track, t_s);
      const pixel = point && this.projection.project(point);
      if (!pixel || this.projection.camera.span_ft > MAX_DETAIL_LABEL_SPAN_FT) continue;
      this.context.fillStyle = this.colors.text;
      this.context.fillRect(pixel.x - 0.5, pixel.y - 1.1 * this.rem, 1, 1.1 * this.rem);
      this.#drawLabel(`${height_ft.toLocaleString("en")} ft`, { x: pixel.x, y: pixel.y - 1.6 * this.rem }, "text");
    }
  }

  /**
   * The part of `track` within `focus` is emphasised, and drawn strongest up to the playhead at `t_s`.
   * @param {TrackPoint[]} track
   * @param {Span} focus
   * @param {number} t_s
   */
  drawTrack(track, focus, t_s) {
    const split_s = Math.min(Math.max(t_s, focus.start_s), focus.end_s);
    const outside = [sliceTrack(track, -Infinity, focus.start_s), sliceTrack(track, focus.end_s, Infinity)];
    this.#strokeLines(outside, { tone: "neutral", alpha: 0.35 });
    if (!this.isPlan) this.#drawCurtain(sliceTrack(track, focus.start_s, focus.end_s));
    this.#strokeLines([sliceTrack(track, split_s, focus.end_s)], { tone: "info", width: 1.5, alpha: 0.7 });
    this.#strokeLines([sliceTrack(track, focus.start_s, split_s)], { tone: "info", width: 2.5 });
  }

  /**
   * Fills the wall between `points` and the ground, which shows their height.
   * @param {TrackPoint[]} points
   */
  #drawCurtain(points) {
    const { context, projection } = this;
    const shadow = points.map((point) => ({ ...point, z: 0 }));
    context.beginPath();
    for (let [start, index] = [0, 1]; index < points.length; index++) {
      const top = points[index].isAfterGap ? null : projection.projectSegment(points[start], points[index]);
      if (top && index < points.length - 1 && Math.abs(top[0].x - top[1].x) + Math.abs(top[0].y - top[1].y) < 4)
        continue;
      if (!points[index].isAfterGap && (top || projection.projectSegment(shadow[start], shadow[index]))) {
        const corners = [points[start], points[index], shadow[index], shadow[start]];
        // With one winding direction, walls that overlap do not cancel out.
        this.#tracePolygon(top && top[0].x > top[1].x ? corners.reverse() : corners);
      }
      start = index;
    }
    context.fillStyle = this.colors.info;
    context.globalAlpha = 0.12;
    context.fill();
    this.#strokeLines([shadow], { tone: "info", alpha: 0.35 });
  }

  /**
   * Where marks are too close to tell apart, only the first is drawn.
   * @param {TrackMark[]} marks
   * @param {Span} focus
   */
  drawMarks(marks, focus) {
    const { context, rem } = this;
    for (const mark of marks) {
      if (mark.point.t_s < focus.start_s || mark.point.t_s > focus.end_s) continue;
      const pixel = this.projection.project(mark.point);
      if (!pixel || !this.#isVisible(pixel)) continue;
      const spacing = (mark.sign ? 0.95 : 0.6) * rem;
      const isCovered = this.drawnMarks.some(
        ({ x, y }) => Math.abs(x - pixel.x) < spacing && Math.abs(y - pixel.y) < spacing,
      );
      if (!isCovered) this.drawnMarks.push({ x: pixel.x, y: pixel.y, mark });
    }
    context.font = `700 ${0.7 * rem}px ${this.colors.fontFamily}`;
    context.strokeStyle = this.colors.surface;
    context.lineWidth = 1;
    for (const { x, y, mark } of this.drawnMarks.toReversed()) {
      context.beginPath();
      context.arc(x, y, (mark.sign ? 0.52 : 0.24) * rem, 0, 2 * Math.PI);
      context.fillStyle = this.colors[mark.tone];
      context.fill();
      context.stroke();
      context.fillStyle = this.colors.surface;
      if (mark.sign) context.fillText(mark.sign, x, y + 0.5);
    }
  }

  /** @param {Pose} pose */
  drawAircraft({ position, course_deg, pitch_deg, roll_deg }) {
    const { context, projection } = this;
    const { span_ft, heightScale } = projection.camera;
    const size_ft = ((this.isPlan ? 0.85 : 1.25) * this.rem * span_ft) / projection.pixelsPerSpan;
    const [pitch, roll] = this.isPlan ? [0, 0] : [toRadians(pitch_deg), toRadians(roll_deg)];
    /** @param {number[]} vertex (forward, right, up) in the aircraft's axes */
    const locateVertex = ([forward, right, up = 0]) => {
      const rolledUp = up * Math.cos(roll) - right * Math.sin(roll);
      return movePoint(
        position,
        course_deg,
        size_ft * (forward * Math.cos(pitch) - rolledUp * Math.sin(pitch)),
        size_ft * (right * Math.cos(roll) + up * Math.sin(roll)),
        (size_ft * (forward * Math.sin(pitch) + rolledUp * Math.cos(pitch))) / (heightScale || 1),
      );
    };
    this.#strokeLines([[position, { ...position, z: 0 }]], { tone: "text", alpha: 0.5 });
    const outline = [...AIRCRAFT_OUTLINE, ...AIRCRAFT_OUTLINE.map(([forward, right]) => [forward, -right]).reverse()];
    // biome-ignore format: one shape
    const fin = [[-0.5, 0, 0], [-0.9, 0, 0.5], [-1.05, 0, 0.5], [-0.95, 0, 0]];
    context.strokeStyle = this.colors.surface;
    context.fillStyle = this.colors.text;
    context.lineWidth = 3;
    for (const paint of /** @type {const} */ (["stroke", "fill"])) {
      for (const shape of [outline, fin]) {
        context.beginPath();
        this.#tracePolygon(shape.map(locateVertex));
        context[paint]();
      }
    }
  }

  drawCompass() {
    const { context, projection, rem } = this;
    const [x, y] = [projection.width - 1.7 * rem, 1.7 * rem];
    const [dx, dy] = [-projection.bearingSine, -projection.bearingCosine];
    context.beginPath();
    for (const [along, across] of [
      [0.45, 0],
      [-0.6, 0.35],
      [-0.35, 0],
      [-0.6, -0.35],
    ]) {
      context.lineTo(x + (along * dx - across * dy) * rem, y + (along * dy + across * dx) * rem);
    }
    context.fillStyle = this.colors.neutral;
    context.fill();
    this.#drawLabel("N", { x: x + dx * rem, y: y + dy * rem });
  }
}
