// The recordings that this device has started and not stopped, persisted so that a page load can resume them.

const KEY_PREFIX = "recording:";
const TAB_KEY = "active-recording";
const RECORD_TTL_MS = 24 * 3600 * 1000;
const AUTO_RESUME_WINDOW_MS = 60_000;
const LOCK_TIMEOUT_MS = 2000; // the document that a reload replaced releases its lock asynchronously

/**
 * `offsetS` is the server's clock minus the device's. `updatedMs` is when audio was last captured.
 * @typedef {object} RecordingState
 * @property {string} sessionId
 * @property {string} microphoneId
 * @property {number} startUtcS
 * @property {number} offsetS
 * @property {number} recordedS
 * @property {number} updatedMs
 * @property {boolean} isHeadset
 * @property {string} deviceLabel
 * @property {string} [deviceId]
 */

/** @param {RecordingState} state */
export function saveRecordingState(state) {
  try {
    localStorage.setItem(KEY_PREFIX + state.microphoneId, JSON.stringify(state));
  } catch {
    // Full storage must not interrupt the capture. The Live tab still reports a microphone that stops sending.
  }
}

/** @param {RecordingState} state */
export const deleteRecordingState = (state) => localStorage.removeItem(KEY_PREFIX + state.microphoneId);

/**
 * Return the stored states, the most recent first, and delete those older than RECORD_TTL_MS.
 * @returns {RecordingState[]}
 */
export function loadRecordingStates() {
  /** @type {RecordingState[]} */
  const states = Object.keys(localStorage)
    .filter((key) => key.startsWith(KEY_PREFIX))
    .map((key) => JSON.parse(localStorage[key]));
  const expiredStates = states.filter((state) => Date.now() - state.updatedMs > RECORD_TTL_MS);
  expiredStates.forEach(deleteRecordingState);
  return states.filter((state) => !expiredStates.includes(state)).sort((a, b) => b.updatedMs - a.updatedMs);
}

/** @param {RecordingState} state */
export const enableAutoResume = (state) => sessionStorage.setItem(TAB_KEY, state.microphoneId);

export const disableAutoResume = () => sessionStorage.removeItem(TAB_KEY);

/**
 * Only the tab that was recording a moment ago may open the microphone without being asked.
 * @param {RecordingState} state
 */
export const canAutoResume = (state) =>
  sessionStorage.getItem(TAB_KEY) === state.microphoneId && Date.now() - state.updatedMs < AUTO_RESUME_WINDOW_MS;

/**
 * Resolve to a function that releases the lock on `state`, or to null if another tab holds it.
 * @param {RecordingState} state
 * @returns {Promise<(() => void) | null>}
 */
export function acquireRecordingLock(state) {
  return new Promise((resolve) => {
    const holdLock = () => new Promise((release) => resolve(() => release(undefined)));
    const signal = AbortSignal.timeout(LOCK_TIMEOUT_MS);
    navigator.locks.request(KEY_PREFIX + state.microphoneId, { signal }, holdLock).catch(() => resolve(null));
  });
}
