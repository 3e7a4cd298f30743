// Loads the flight parameters around the playhead in chunks, and turns them into the display's state.

const MAX_CACHED_CHUNKS = 8;
const PREFETCH_FRACTION = 0.5;
const RETRY_DELAY_MS = 2000;
const ANGLE_KINDS = ["heading", "true_heading", "track", "roll"];
/** A higher maximum is neither degrees nor detents, but raw counts or a percentage. */
const MAX_SURFACE_DEG = 60;

/**
 * @typedef {import("#api").ResponseBody<"/api/v1/sessions/{session_id}/replay">} Overview
 * @typedef {import("#api").ResponseBody<"/api/v1/sessions/{session_id}/replay/samples">} Chunk
 * @typedef {Record<string, number | null | undefined>} Readings By kind. Null is a gap.
 * @typedef {Record<string, string | null | undefined>} Modes The annunciations by kind. Null is a gap.
 * @typedef {import("./display.js").SystemIndicator} SystemIndicator
 */

/**
 * @param {Chunk} chunk
 * @param {Overview["parameters"]} parameters
 * @param {number} t_s
 * @returns {Readings}
 */
export function interpolateChunk(chunk, parameters, t_s) {
  const position = (t_s - chunk.start_s) * chunk.rate_hz;
  const [index, fraction] = [Math.floor(position), position % 1];
  /** @type {Readings} */
  const readings = {};
  for (const [kind, { is_stepped, sign }] of Object.entries(parameters)) {
    const before = chunk.columns[kind]?.[index] ?? null;
    if (before === null) {
      readings[kind] = null;
      continue;
    }
    const change = is_stepped ? 0 : (chunk.columns[kind][index + 1] ?? before) - before;
    readings[kind] = sign * (before + fraction * (ANGLE_KINDS.includes(kind) ? ((change + 540) % 360) - 180 : change));
  }
  return readings;
}

/**
 * @param {Chunk} chunk
 * @param {number} t_s
 * @returns {Modes}
 */
export function findModes(chunk, t_s) {
  const position = (t_s - chunk.start_s) * chunk.rate_hz;
  const modes = /** @type {Record<string, [number, string | null][]>} */ (chunk.modes);
  return Object.fromEntries(
    Object.entries(modes).map(([kind, changes]) => [kind, changes.findLast(([index]) => index <= position)?.[1]]),
  );
}

export class SampleCache {
  /** A pending request has the value null. @type {Map<number, Chunk | null>} */
  #chunks = new Map();
  #pendingCount = 0;

  /**
   * @param {Overview} overview
   * @param {(start_s: number) => Promise<Chunk>} fetchChunk
   * @param {() => void} onChange Called when a request has ended.
   */
  constructor(overview, fetchChunk, onChange) {
    this.overview = overview;
    this.fetchChunk = fetchChunk;
    this.onChange = onChange;
  }

  /**
   * Returns null while the chunk that holds `t_s` is loading.
   * @param {number} t_s
   */
  getSample(t_s) {
    const position = t_s / this.overview.chunk_duration_s;
    const index = Math.floor(position);
    const chunk = this.#chunks.get(index);
    this.#loadChunk(chunk && position - index > PREFETCH_FRACTION ? index + 1 : index);
    if (!chunk) return null;
    return { readings: interpolateChunk(chunk, this.overview.parameters, t_s), modes: findModes(chunk, t_s) };
  }

  /** @param {number} index */
  async #loadChunk(index) {
    // Scrubbing crosses many chunks: those that it has left by the time of a response are never requested.
    if (this.#chunks.has(index) || this.#pendingCount > 1) return;
    this.#chunks.set(index, null);
    this.#pendingCount++;
    try {
      this.#chunks.set(index, await this.fetchChunk(index * this.overview.chunk_duration_s));
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
      this.#chunks.delete(index);
    }
    this.#pendingCount--;
    const byDistance = [...this.#chunks.keys()].sort((a, b) => Math.abs(a - index) - Math.abs(b - index));
    for (const distantIndex of byDistance.slice(MAX_CACHED_CHUNKS)) this.#chunks.delete(distantIndex);
    this.onChange();
  }
}

/**
 * @param {Readings} readings
 * @param {Overview["parameters"]} parameters
 */
function listSystems(readings, parameters) {
  /** @type {SystemIndicator[]} */
  const systems = [];
  /**
   * @param {string} kind
   * @param {string} label
   * @param {(value: number, range: Overview["parameters"][string]) => Omit<SystemIndicator, "label">} format
   */
  const addSystem = (kind, label, format) => {
    const value = readings[kind];
    if (value !== undefined)
      systems.push({ label, ...(value === null ? { text: null } : format(value, parameters[kind])) });
  };
  /** @type {Parameters<typeof addSystem>[2]} */
  const formatSurface = (value, { minimum, maximum }) => {
    if (maximum <= 1) return { text: `${Math.round(value * 100)}%`, fraction: value };
    if (maximum <= MAX_SURFACE_DEG) return { text: String(Math.round(value) + 0), fraction: value / maximum };
    const fraction = (value - minimum) / (maximum - minimum || 1);
    return { text: `${Math.round(fraction * 100)}%`, fraction };
  };
  addSystem("gear_down", "GEAR", (value) => ({ text: value > 0.5 ? "DOWN" : "UP", isActive: value > 0.5 }));
  addSystem("flaps", "FLAPS", formatSurface);
  addSystem("speedbrake", "SPD BRK", formatSurface);
  for (const [prefix, label] of [
    ["n1", "N1"],
    ["power", "POWER"],
    ["rpm", "RPM"],
  ]) {
    const engines = [1, 2, 3, 4].filter((engine) => `${prefix}_${engine}` in parameters);
    for (const engine of engines) {
      addSystem(`${prefix}_${engine}`, engines.at(-1) === 1 ? label : `${label} · ${engine}`, (value, { maximum }) =>
        prefix === "rpm"
          ? { text: String(Math.round(value / 10) * 10), fraction: value / maximum }
          : { text: `${Math.round(value)}%`, fraction: value / 100 },
      );
    }
    if (prefix === "n1" && engines.length) break;
  }
  return systems;
}

/**
 * @param {Readings} readings
 * @param {Modes} modes
 */
function listAnnunciations(readings, modes) {
  /**
   * @param {number | null | undefined} value
   * @param {string} label
   */
  const formatSwitch = (value, label) => (typeof value === "number" ? (value > 0.5 ? label : "") : value);
  return [
    modes.thrust_mode,
    modes.lateral_mode,
    modes.vertical_mode,
    formatSwitch(readings.autopilot, "AP"),
    formatSwitch(readings.autothrottle, "A/THR"),
  ].filter((text) => text !== undefined);
}

/**
 * @param {{readings: Readings, modes: Modes}} sample
 * @param {Overview["parameters"]} parameters
 * @returns {import("./display.js").FlightState}
 */
export function buildFlightState({ readings, modes }, parameters) {
  return {
    pitch_deg: readings.pitch,
    roll_deg: readings.roll,
    airspeed_kt: readings.speed,
    ground_speed_kt: readings.ground_speed,
    altitude_ft: readings.altitude,
    gps_altitude_ft: readings.gps_altitude,
    radio_height_ft: readings.height,
    vertical_speed_fpm: readings.vertical_speed,
    heading_deg: readings.heading,
    true_heading_deg: readings.true_heading,
    track_deg: readings.track,
    localizer_dots: readings.localizer,
    glideslope_dots: readings.glideslope,
    selected_speed_kt: readings.selected_speed,
    selected_altitude_ft: readings.selected_altitude,
    selected_heading_deg: readings.selected_heading,
    selected_vertical_speed_fpm: readings.selected_vertical_speed,
    modes: listAnnunciations(readings, modes),
    systems: listSystems(readings, parameters),
  };
}
