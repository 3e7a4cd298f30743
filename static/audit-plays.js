// Reports each start of playback to the audit log. A GET of the media is no evidence of it: browsers preload.
import { api } from "./kit.js";

const MEDIA_PATH = /^\/api\/v1\/sessions\/[^/]+\/media\/[^/]+$/;

/** @param {Event} event */
function reportPlayback({ target }) {
  if (!(target instanceof HTMLMediaElement) || !target.currentSrc) return;
  const { pathname } = new URL(target.currentSrc);
  // A failed report must not interrupt playback. The server has already logged the GET.
  if (MEDIA_PATH.test(pathname)) api("POST", `${pathname}/plays`).catch(() => {});
}

// Media events do not bubble, so listen in the capture phase.
document.addEventListener("play", reportPlayback, { capture: true });
