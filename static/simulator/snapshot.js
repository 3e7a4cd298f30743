// The last marker board that this tab received. It is in sessionStorage, so no crew names outlive the tab.

const KEY_PREFIX = "simulator:";

/** @import { ResponseBody } from "#api" */
/** @typedef {ResponseBody<"/api/v1/sessions/{session_id}/markers">} MarkerBoard */

/**
 * `offsetS` is the server's clock minus the device's. `knownSwapIds` maps the id of each role swap made in this
 * tab to the ids of the swaps that the tab had seen by then.
 * @typedef {{userId: string, title: string, board: MarkerBoard, offsetS: number, knownSwapIds: Record<string, string[]>}} Snapshot
 */

/**
 * @param {string} sessionId
 * @returns {Snapshot | null}
 */
export const loadSnapshot = (sessionId) => JSON.parse(sessionStorage.getItem(KEY_PREFIX + sessionId) ?? "null");

/**
 * @param {string} sessionId
 * @param {Snapshot} snapshot
 */
export const saveSnapshot = (sessionId, snapshot) =>
  sessionStorage.setItem(KEY_PREFIX + sessionId, JSON.stringify(snapshot));

/**
 * Delete the snapshot of `sessionId`, or by default every snapshot.
 * @param {string} sessionId
 */
export function deleteSnapshots(sessionId = "") {
  for (const key of Object.keys(sessionStorage))
    if (key.startsWith(KEY_PREFIX + sessionId)) sessionStorage.removeItem(key);
}
