import assert from "node:assert/strict";
import { test } from "node:test";
import { describeFlightState } from "../../static/flight/display.js";
import * as geometry from "../../static/flight/geometry.js";
import { buildFlightState, findModes, interpolateChunk, SampleCache } from "../../static/flight/samples.js";

const ORIGIN = { x: 0, y: 0, z: 0 };
const PLAN = { target: ORIGIN, span_ft: 1000, bearing_deg: 0, tilt_deg: 0, heightScale: 0 };
const TILTED = { ...PLAN, tilt_deg: 60, heightScale: 3 };
const TRACK = [
  { t_s: 0, x: 0, y: -400, z: 100, isAfterGap: false },
  { t_s: 10, x: 0, y: 400, z: 0, isAfterGap: false },
  { t_s: 50, x: 300, y: 400, z: 0, isAfterGap: true },
  { t_s: 60, x: 400, y: 400, z: 0, isAfterGap: false },
];

function assertNear(actual, expected, tolerance = 1e-6) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

const buildParameters = (overrides) =>
  Object.fromEntries(
    Object.entries(overrides).map(([kind, fields]) => [
      kind,
      { minimum: 0, maximum: 1, is_stepped: false, sign: 1, ...fields },
    ]),
  );

test("a plan has north up, one scale on both axes, and no heights", () => {
  const projection = new geometry.Projection(PLAN, 400, 200);
  assert.deepEqual(projection.project({ x: 250, y: 250, z: 9000 }), { x: 250, y: 50 });
});

test("a minute of latitude is a nautical mile on screen at any latitude", () => {
  for (const latitude_deg of [0, 45, -70]) {
    const target = geometry.toMapPoint(latitude_deg, 10, 10);
    const projection = new geometry.Projection({ ...PLAN, target, span_ft: geometry.FEET_PER_NM }, 100, 100);
    assertNear(projection.project(geometry.toMapPoint(latitude_deg + 1 / 60, 10, 10)).y, -50, 0.2);
    assertNear(projection.project(geometry.movePoint(target, 90, geometry.FEET_PER_NM)).x, 150);
  }
});

test("a track across the antimeridian stays continuous", () => {
  const [west, east] = [179.99, -179.99].map((longitude_deg) => geometry.toMapPoint(0, longitude_deg, 179));
  assertNear(east.x - west.x, 1.2 * geometry.FEET_PER_NM, 10);
});

test("the 3D view looks along its bearing, with heights upwards and far objects smaller", () => {
  const projection = new geometry.Projection({ ...TILTED, bearing_deg: 90 }, 200, 200);
  const [ahead, above] = [projection.project({ x: 300, y: 0, z: 0 }), projection.project({ x: 0, y: 0, z: 50 })];
  assertNear(ahead.x, 100);
  assert.ok(ahead.y < 100 && above.y < 100);
  const [near, far] = [-500, 500].map((x) => projection.project({ x, y: -100, z: 0 }).x);
  assert.ok(near > far && far > 100);
});

test("a segment that passes behind the camera is clipped, not mirrored", () => {
  const projection = new geometry.Projection(TILTED, 200, 200);
  const behind = { x: 0, y: -50_000, z: 0 };
  assert.equal(projection.project(behind), null);
  assert.ok(projection.projectSegment(ORIGIN, behind)[1].y > 200);
});

test("a fitted camera shows every point and its shadow at any bearing and aspect ratio", () => {
  const points = [ORIGIN, { x: 30_000, y: 9000, z: 2000 }, { x: -4000, y: 20_000, z: 900 }];
  for (const [width, height] of [
    [300, 500],
    [900, 300],
  ]) {
    for (let bearing_deg = 0; bearing_deg < 360; bearing_deg += 45) {
      const orientation = { bearing_deg, tilt_deg: 62, heightScale: 3 };
      const camera = { ...orientation, ...geometry.fitCamera(points, orientation, width / height) };
      const shadows = points.map((point) => ({ ...point, z: 0 }));
      const pixels = [...points, ...shadows].map((point) =>
        new geometry.Projection(camera, width, height).project(point),
      );
      const extent = Math.max(...pixels.flatMap(({ x, y }) => [Math.abs(x / width - 0.5), Math.abs(y / height - 0.5)]));
      assert.ok(extent > 0.25 && extent <= 0.4001, `${extent} at ${bearing_deg}°`);
    }
  }
});

test("there is no position in a gap or outside the track", () => {
  assert.equal(geometry.interpolateTrack(TRACK, 2.5).y, -200);
  for (const t_s of [-1, 30, 61]) assert.equal(geometry.interpolateTrack(TRACK, t_s), null);
  assert.deepEqual(
    geometry.sliceTrack(TRACK, 5, 55).map((point) => [point.t_s, point.isAfterGap]),
    [5, 10, 50, 55].map((t_s) => [t_s, t_s === 50]),
  );
  assertNear(geometry.computeCourse(TRACK, 55), 90);
});

test("a click finds the time drawn under it, in perspective, and none in a gap", () => {
  const projection = new geometry.Projection(TILTED, 400, 400);
  const pixel = projection.project(geometry.interpolateTrack(TRACK, 3));
  assertNear(geometry.findNearestTime(TRACK, projection, pixel, 10), 3);
  assert.equal(geometry.findNearestTime(TRACK, projection, projection.project({ x: 150, y: 400, z: 0 }), 10), null);
});

test("samples wrap through north, hold selections, apply the needle's sign and keep gaps", () => {
  const columns = { heading: [358, 2], selected_speed: [140, 180], glideslope: [1, 2], speed: [null, 130] };
  const parameters = buildParameters({
    heading: {},
    selected_speed: { is_stepped: true },
    glideslope: { sign: -1 },
    speed: {},
  });
  assert.deepEqual(interpolateChunk({ start_s: 120, rate_hz: 1, columns }, parameters, 120.25), {
    heading: 359,
    selected_speed: 140,
    glideslope: -1.25,
    speed: null,
  });
});

test("the display names only what was recorded, and a gap as a gap", () => {
  const parameters = buildParameters({ ground_speed: {}, gps_altitude: {}, flaps: { minimum: 100, maximum: 3700 } });
  const state = buildFlightState(
    { readings: { ground_speed: 92.4, gps_altitude: null, flaps: 1900 }, modes: {} },
    parameters,
  );
  assert.equal(describeFlightState(state), "Ground speed 92 kt, Altitude no data, FLAPS 50%");
});

test("the cache requests a chunk once, and the next before it is needed", async () => {
  const requested_s = [];
  const { promise, resolve } = Promise.withResolvers();
  const fetchChunk = async (start_s) => {
    requested_s.push(start_s);
    return { start_s, rate_hz: 1 / 120, columns: { speed: [0, 120] }, modes: {} };
  };
  const cache = new SampleCache(
    { chunk_duration_s: 120, parameters: buildParameters({ speed: {} }) },
    fetchChunk,
    resolve,
  );
  assert.equal(cache.getSample(-110), null);
  assert.equal(cache.getSample(-109), null);
  await promise;
  assertNear(cache.getSample(-100).readings.speed, 20);
  assert.deepEqual(requested_s, [-120]);
  cache.getSample(-10);
  assert.deepEqual(requested_s, [-120, 0]);
});

test("autoflight modes hold until they change, in the order of an annunciator", () => {
  const changes = {
    vertical_mode: [
      [0, "ALT"],
      [10, "G/S"],
      [20, null],
    ],
    thrust_mode: [[0, "SPEED"]],
  };
  const listModes = (t_s) => {
    const modes = findModes({ start_s: 120, rate_hz: 5, modes: changes }, t_s);
    return buildFlightState({ readings: { autopilot: 1, autothrottle: 0 }, modes }, {}).modes;
  };
  assert.deepEqual(listModes(121.9), ["SPEED", "ALT", "AP", ""]);
  assert.deepEqual(listModes(122), ["SPEED", "G/S", "AP", ""]);
  assert.deepEqual(listModes(130), ["SPEED", null, "AP", ""]);
});
