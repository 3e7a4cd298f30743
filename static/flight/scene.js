// Converts the replay's overview and the debrief's speech and evidence into map coordinates.
import { FEET_PER_NM, interpolateTrack, movePoint, toMapPoint, toRadians } from "./geometry.js";

const GLIDE_PATH_LENGTH_FT = 6 * FEET_PER_NM;
/** Where marks overlap, the one whose tone comes first is drawn. */
const TONE_PRIORITY = ["bad", "warn", "info", "good", "neutral"];

/**
 * @typedef {import("./geometry.js").Point} Point
 * @typedef {import("./geometry.js").TrackPoint} TrackPoint
 * @typedef {ReturnType<typeof buildScene>} Scene
 * @typedef {object} TrackMark
 * @property {TrackPoint} point
 * @property {string} label
 * @property {string} tone
 * @property {string} sign Empty for speech.
 * @property {{start_s: number, end_s?: number}} replay
 * @property {string} [key] The evidence key.
 */

/** @param {import("./samples.js").Overview} overview */
export function buildScene({ track: columns, runways, approaches, glide_path_deg, threshold_height_ft }) {
  const centralLongitude_deg = columns.longitude_deg[columns.t_s.length >> 1] ?? 0;
  const gapIndices = new Set(columns.gap_indices);
  const track = columns.t_s.map((t_s, index) => {
    const { x, y } = toMapPoint(columns.latitude_deg[index], columns.longitude_deg[index], centralLongitude_deg);
    return { x, y, z: columns.height_ft[index], t_s, isAfterGap: gapIndices.has(index) };
  });
  /** @param {(typeof runways)[number]} runway */
  const locateRunway = (runway) => toMapPoint(runway.latitude_deg, runway.longitude_deg, centralLongitude_deg);
  /** @param {(typeof runways)[number]} runway */
  const buildGlidePath = (runway) => {
    const { true_course_deg, displaced_threshold_ft } = runway;
    const slope = Math.tan(toRadians(glide_path_deg));
    const aimingPoint = movePoint(
      locateRunway(runway),
      true_course_deg,
      displaced_threshold_ft + threshold_height_ft / slope,
    );
    return [
      movePoint(aimingPoint, true_course_deg, -GLIDE_PATH_LENGTH_FT, 0, GLIDE_PATH_LENGTH_FT * slope),
      aimingPoint,
    ];
  };
  return {
    track,
    runways: runways.map((runway) => ({
      ...runway,
      start: locateRunway(runway),
      isUsed: approaches.some(
        (approach) => approach.runway?.airport === runway.airport && approach.runway.name === runway.name,
      ),
    })),
    approaches: approaches.map((approach) => ({
      ...approach,
      glidePath: approach.runway ? buildGlidePath(approach.runway) : null,
    })),
  };
}

/**
 * Returns the marks of the evidence, then those of speech. What happened off the track has none.
 * @param {TrackPoint[]} track
 * @param {import("../room/room.js").Room} room
 * @returns {TrackMark[]}
 */
export function listTrackMarks(track, room) {
  const { debrief, looks, transcript } = room.model;
  const evidence = debrief.evidence
    .filter((item) => item.status !== "rejected" && !item.is_routine)
    .map(({ key, t_s, title, replay }) => {
      const [label, tone, sign] = /** @type {string[]} */ (looks[key]);
      return { key, t_s, replay, tone, sign, label: `${title}: ${label.toLowerCase()}` };
    })
    .sort((a, b) => TONE_PRIORITY.indexOf(a.tone) - TONE_PRIORITY.indexOf(b.tone));
  const speech = transcript.map(({ start_s, speaker, text, doubtful }) => ({
    t_s: start_s,
    replay: { start_s: start_s - 0.25 },
    tone: "series-3",
    sign: "",
    label: `${room.nameOf(speaker)}: “${text}”${doubtful ? " (doubtful)" : ""}`,
  }));
  return [...evidence, ...speech].flatMap(({ t_s, ...mark }) => {
    const point = interpolateTrack(track, t_s);
    return point ? [{ ...mark, point }] : [];
  });
}
