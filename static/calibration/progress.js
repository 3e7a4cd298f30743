// Persists the completed blocks of a calibration on this device until the server has its log.

/** @import { RequestBody } from "#api" */
/** @typedef {RequestBody<"/api/v1/sittings/{sitting_id}/log", "put">["blocks"][number]} Block */

/** @typedef {{savedMs: number, blocks: Block[]}} StoredProgress */

const KEY_PREFIX = "crosscheck.calibration.";
const RETENTION_MS = 24 * 3600 * 1000; // equals the server's retention of unassigned samples

/** @type {(json: string) => StoredProgress | null} */
const parseProgress = JSON.parse;

/**
 * Store `blocks`. Return false if storage is blocked or full, in which case they exist only in memory.
 * @param {string} sittingId
 * @param {Block[]} blocks
 */
export function saveBlocks(sittingId, blocks) {
  try {
    localStorage.setItem(KEY_PREFIX + sittingId, JSON.stringify({ savedMs: Date.now(), blocks }));
    return true;
  } catch {
    return false;
  }
}

/**
 * Return the stored blocks of `sittingId`, or an empty array.
 * @param {string} sittingId
 * @returns {Block[]}
 */
export function loadBlocks(sittingId) {
  try {
    return parseProgress(localStorage.getItem(KEY_PREFIX + sittingId) ?? "null")?.blocks ?? [];
  } catch {
    return [];
  }
}

/** @param {string} sittingId */
export function deleteBlocks(sittingId) {
  try {
    localStorage.removeItem(KEY_PREFIX + sittingId);
  } catch {
    // Storage is blocked, so nothing was stored.
  }
}

/** Delete every entry that is older than RETENTION_MS. */
export function purgeExpiredBlocks() {
  try {
    for (const [key, value] of Object.entries(localStorage)) {
      const progress = key.startsWith(KEY_PREFIX) && parseProgress(value);
      if (progress && progress.savedMs < Date.now() - RETENTION_MS) localStorage.removeItem(key);
    }
  } catch {
    // Storage is blocked, so nothing was stored.
  }
}
