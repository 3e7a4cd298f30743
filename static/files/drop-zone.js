// A file input that also accepts files dropped anywhere on the page.
import { h, icon } from "../kit.js";

/**
 * @param {string} title
 * @param {string} hint
 * @param {(files: File[]) => void} onFiles
 * @param {AbortSignal} signal
 */
export function createDropZone(title, hint, onFiles, signal) {
  const emitFiles = (/** @type {FileList | null | undefined} */ files) => files?.length && onFiles([...files]);
  const onchange = () => {
    emitFiles(input.files);
    input.value = "";
  };
  const input = h("input.visually-hidden", { type: "file", multiple: true, onchange });
  const zone = h("label.drop-zone", {}, input, icon("upload"), h("strong", {}, title), h("span.muted", {}, hint));
  const handleDrag = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") emitFiles(event.dataTransfer?.files);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, handleDrag, { signal });
  }
  return zone;
}
