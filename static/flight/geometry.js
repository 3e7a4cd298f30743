// The geometry of the track view: map coordinates, the camera's projection, and searches along the track.

export const FEET_PER_NM = 6076.12;
const EARTH_RADIUS_FT = 20_902_000;
const MAX_LATITUDE_DEG = 89;
/** The camera's distance from its target, in multiples of `Camera.span_ft`. */
const CAMERA_DISTANCE = 2.4;
const NEAR_PLANE = 0.2;

/**
 * A position: `x` (east) and `y` (north) in Mercator feet, which are true feet at the equator; `z` in feet above ground.
 * @typedef {{x: number, y: number, z: number}} Point
 * @typedef {Point & {t_s: number, isAfterGap: boolean}} TrackPoint
 * @typedef {{x: number, y: number, depth: number}} ViewPoint Relative to the camera's axis, in spans.
 * @typedef {{x: number, y: number}} Pixel
 */

/**
 * @typedef {object} Camera
 * @property {Point} target The position at the center of the viewport.
 * @property {number} span_ft The distance across the shorter side of the viewport, at `target`.
 * @property {number} bearing_deg The true direction in which the camera looks.
 * @property {number} tilt_deg From the vertical.
 * @property {number} heightScale The factor applied to heights. With 0 and no tilt, the view is a plan.
 */

/** @param {number} degrees */
export const toRadians = (degrees) => (degrees * Math.PI) / 180;

/**
 * @param {number} value
 * @param {number} minimum
 * @param {number} maximum
 */
export const clamp = (value, minimum, maximum) => Math.max(minimum, Math.min(maximum, value));

/**
 * Returns true feet per Mercator foot at `point`.
 * @param {Point} point
 */
export const getGroundScale = (point) => 1 / Math.cosh(point.y / EARTH_RADIUS_FT);

/**
 * Longitudes are unwrapped around `centralLongitude_deg`, so that a track can cross the antimeridian.
 * @param {number} latitude_deg
 * @param {number} longitude_deg
 * @param {number} centralLongitude_deg
 * @returns {Point}
 */
export function toMapPoint(latitude_deg, longitude_deg, centralLongitude_deg) {
  const east_deg = ((longitude_deg - centralLongitude_deg + 540) % 360) - 180;
  const latitude = toRadians(clamp(latitude_deg, -MAX_LATITUDE_DEG, MAX_LATITUDE_DEG));
  return { x: EARTH_RADIUS_FT * toRadians(east_deg), y: EARTH_RADIUS_FT * Math.asinh(Math.tan(latitude)), z: 0 };
}

/**
 * Returns `origin` moved by true feet along `course_deg`, to the right of it, and up.
 * @param {Point} origin
 * @param {number} course_deg
 * @param {number} forward_ft
 * @returns {Point}
 */
export function movePoint(origin, course_deg, forward_ft, right_ft = 0, up_ft = 0) {
  const [sine, cosine] = [Math.sin(toRadians(course_deg)), Math.cos(toRadians(course_deg))];
  const scale = getGroundScale(origin);
  return {
    x: origin.x + (forward_ft * sine + right_ft * cosine) / scale,
    y: origin.y + (forward_ft * cosine - right_ft * sine) / scale,
    z: origin.z + up_ft,
  };
}

/**
 * Returns the position at `fraction` of the way from `start` to `end`.
 * @param {Point} start
 * @param {Point} end
 * @param {number} fraction
 * @returns {Point}
 */
export function blendPoints(start, end, fraction) {
  /** @param {"x" | "y" | "z"} axis */
  const blend = (axis) => start[axis] + (end[axis] - start[axis]) * fraction;
  return { x: blend("x"), y: blend("y"), z: blend("z") };
}

/** A perspective projection of map positions onto a viewport. */
export class Projection {
  /**
   * @param {Camera} camera
   * @param {number} width
   * @param {number} height
   */
  constructor(camera, width, height) {
    this.camera = camera;
    this.width = width;
    this.height = height;
    this.pixelsPerSpan = Math.min(width, height);
    this.spansPerUnit = getGroundScale(camera.target) / camera.span_ft;
    this.bearingSine = Math.sin(toRadians(camera.bearing_deg));
    this.bearingCosine = Math.cos(toRadians(camera.bearing_deg));
    this.tiltSine = Math.sin(toRadians(camera.tilt_deg));
    this.tiltCosine = Math.cos(toRadians(camera.tilt_deg));
  }

  /**
   * @param {Point} point
   * @returns {ViewPoint}
   */
  toView(point) {
    const { target, heightScale, span_ft } = this.camera;
    const east = (point.x - target.x) * this.spansPerUnit;
    const north = (point.y - target.y) * this.spansPerUnit;
    const up = ((point.z - target.z) * heightScale) / span_ft;
    const forward = east * this.bearingSine + north * this.bearingCosine;
    return {
      x: east * this.bearingCosine - north * this.bearingSine,
      y: forward * this.tiltCosine + up * this.tiltSine,
      depth: CAMERA_DISTANCE + forward * this.tiltSine - up * this.tiltCosine,
    };
  }

  /** @param {ViewPoint} point */
  #toPixel({ x, y, depth }) {
    const scale = (this.pixelsPerSpan * CAMERA_DISTANCE) / depth;
    return { x: this.width / 2 + x * scale, y: this.height / 2 - y * scale };
  }

  /**
   * Returns null if `point` is behind the camera.
   * @param {Point} point
   * @returns {Pixel | null}
   */
  project(point) {
    const viewPoint = this.toView(point);
    return viewPoint.depth < NEAR_PLANE ? null : this.#toPixel(viewPoint);
  }

  /**
   * Returns the ends of the part of a segment that is in front of the camera, or null if it is out of view.
   * @param {Point} start
   * @param {Point} end
   * @returns {[Pixel, Pixel] | null}
   */
  projectSegment(start, end) {
    const [first, second] = [this.toView(start), this.toView(end)];
    if (first.depth < NEAR_PLANE && second.depth < NEAR_PLANE) return null;
    const [a, b] = [this.#toPixel(clipToNearPlane(first, second)), this.#toPixel(clipToNearPlane(second, first))];
    const isOutside =
      (a.x < 0 && b.x < 0) ||
      (a.y < 0 && b.y < 0) ||
      (a.x > this.width && b.x > this.width) ||
      (a.y > this.height && b.y > this.height);
    return isOutside ? null : [a, b];
  }
}

/**
 * Moves `point` towards `other` until it is in front of the camera.
 * @param {ViewPoint} point
 * @param {ViewPoint} other
 */
function clipToNearPlane(point, other) {
  if (point.depth >= NEAR_PLANE) return point;
  const fraction = (NEAR_PLANE - point.depth) / (other.depth - point.depth);
  return {
    x: point.x + (other.x - point.x) * fraction,
    y: point.y + (other.y - point.y) * fraction,
    depth: NEAR_PLANE,
  };
}

/**
 * Returns the `target` and the smallest `span_ft` with which all `points` are within `fill` of the viewport.
 * @param {Point[]} points At least one.
 * @param {Omit<Camera, "target" | "span_ft">} orientation
 * @param {number} aspectRatio Width over height.
 */
export function fitCamera(points, orientation, aspectRatio, fill = 0.8) {
  /** @param {"x" | "y" | "z"} axis */
  const findMiddle = (axis) => {
    const values = points.map((point) => point[axis]);
    return (Math.min(...values, axis === "z" ? 0 : Infinity) + Math.max(...values)) / 2;
  };
  const target = { x: findMiddle("x"), y: findMiddle("y"), z: findMiddle("z") };
  const unitProjection = new Projection({ ...orientation, target, span_ft: 1 }, aspectRatio, 1);
  const [halfWidth, halfHeight] = [Math.max(aspectRatio, 1), Math.max(1 / aspectRatio, 1)].map(
    (side) => (side * fill) / 2,
  );
  let span_ft = FEET_PER_NM / 2;
  for (const point of points) {
    for (const z of [0, point.z]) {
      const { x, y, depth } = unitProjection.toView({ x: point.x, y: point.y, z });
      const perspective_ft = (CAMERA_DISTANCE - depth) / CAMERA_DISTANCE;
      span_ft = Math.max(span_ft, Math.max(Math.abs(x) / halfWidth, Math.abs(y) / halfHeight) + perspective_ft);
    }
  }
  return { target, span_ft };
}

/**
 * Returns the index of the last point at or before `t_s`, or -1.
 * @param {{t_s: number}[]} track
 * @param {number} t_s
 */
export function findIndexAt(track, t_s) {
  let [low, high] = [0, track.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (track[middle].t_s <= t_s) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * Returns the position at `t_s`, or null outside the track and in its gaps.
 * @param {TrackPoint[]} track
 * @param {number} t_s
 * @returns {TrackPoint | null}
 */
export function interpolateTrack(track, t_s) {
  const index = findIndexAt(track, t_s);
  const [before, after] = [track[index], track[index + 1]];
  if (before?.t_s === t_s) return before;
  if (!before || !after || after.isAfterGap) return null;
  const { x, y, z } = blendPoints(before, after, (t_s - before.t_s) / (after.t_s - before.t_s));
  return { x, y, z, t_s, isAfterGap: false };
}

/**
 * Returns the part of `track` from `start_s` to `end_s`, with interpolated ends.
 * @param {TrackPoint[]} track
 * @param {number} start_s
 * @param {number} end_s
 */
export function sliceTrack(track, start_s, end_s) {
  if (end_s < start_s) return [];
  const inner = track.slice(findIndexAt(track, start_s) + 1, findIndexAt(track, end_s) + 1);
  const last = inner.at(-1)?.t_s === end_s ? null : interpolateTrack(track, end_s);
  return [interpolateTrack(track, start_s), ...inner, last].filter((point) => point !== null);
}

/**
 * Returns the true course around `t_s`. While the aircraft stands still, it is the course on which it last moved.
 * @param {TrackPoint[]} track
 * @param {number} t_s
 */
export function computeCourse(track, t_s) {
  for (const radius_s of [2, 8, 60, 600]) {
    const points = sliceTrack(track, t_s - radius_s, t_s + 2);
    const [first, last] = [points[0], points.at(-1)];
    if (!last || Math.hypot(last.x - first.x, last.y - first.y) < 40) continue;
    return (Math.atan2(last.x - first.x, last.y - first.y) * 180) / Math.PI;
  }
  return null;
}

/**
 * Returns the time of the position of `track` that is drawn nearest to `pixel`, or null beyond `maxDistance` pixels.
 * @param {TrackPoint[]} track
 * @param {Projection} projection
 * @param {Pixel} pixel
 * @param {number} maxDistance
 */
export function findNearestTime(track, projection, pixel, maxDistance) {
  let [nearest_s, nearestDistance] = [/** @type {number | null} */ (null), maxDistance];
  for (let index = 1; index < track.length; index++) {
    const [start, end] = [track[index - 1], track[index]];
    const ends = end.isAfterGap ? null : projection.projectSegment(start, end);
    if (!ends) continue;
    const [a, b] = ends;
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const along = clamp(((pixel.x - a.x) * dx + (pixel.y - a.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const distance = Math.hypot(a.x + along * dx - pixel.x, a.y + along * dy - pixel.y);
    if (distance >= nearestDistance) continue;
    // Perspective shortens the far half of the segment.
    const [startDepth, endDepth] = [start, end].map((point) => Math.max(projection.toView(point).depth, NEAR_PLANE));
    const fraction = (along * startDepth) / (along * startDepth + (1 - along) * endDepth);
    [nearest_s, nearestDistance] = [start.t_s + fraction * (end.t_s - start.t_s), distance];
  }
  return nearest_s;
}
