// The drop zone of the session list, which opens the new session form with the dropped files.
import { fill, go } from "../kit.js";
import { createDropZone } from "./drop-zone.js";
import { pendingFiles } from "./pending-files.js";

/**
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export default function initialiseSessionStart(element, signal) {
  const openForm = (/** @type {File[]} */ files) => {
    for (const file of files) pendingFiles.add(file);
    go("/sessions/new");
  };
  const hint = "Flight data, sound or video, the simulator's log, sensor data.";
  fill(element, createDropZone("Drop a lesson's files to start a session", hint, openForm, signal));
  signal.addEventListener("abort", () => {
    if (location.pathname !== "/sessions/new") pendingFiles.clear();
  });
}
