// The files of the new session form. The Files page uploads them once the session has been created.
import { fill, h, icon, iconButton } from "../kit.js";
import { createDropZone } from "./drop-zone.js";
import { pendingFiles } from "./pending-files.js";

/**
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export default function initialiseNewSessionFiles(element, signal) {
  const list = h("ul.pending-files", { "aria-label": "Files to upload" });
  const createRow = (/** @type {File} */ file) => {
    const removeFile = () => {
      pendingFiles.delete(file);
      renderList();
    };
    return h(
      "li.row",
      {},
      icon("file"),
      h("span", {}, file.name),
      iconButton("trash", `Remove ${file.name}`, removeFile),
    );
  };
  const renderList = () => fill(list, [...pendingFiles].map(createRow));
  const addFiles = (/** @type {File[]} */ files) => {
    for (const file of files) pendingFiles.add(file);
    renderList();
  };
  fill(
    element,
    createDropZone("Drop its files now, or later", "They are sent when you create the session.", addFiles, signal),
    renderList(),
  );

  // The files must not reach another session, so any other way out of the form discards them.
  let isSubmitted = false;
  document.getElementById("new-create")?.addEventListener("click", () => (isSubmitted = true), { signal });
  signal.addEventListener("abort", () => {
    if (!isSubmitted || !location.pathname.endsWith("/files")) pendingFiles.clear();
  });
}
