// The drop zone. Files go to the server one at a time, straight from the disk, and it says what each one is.
import { createDropZone } from "./files/drop-zone.js";
import { takePendingFiles } from "./files/pending-files.js";
import { ApiError, api, ask, button, field, fill, go, h, notice, select, toast } from "./kit.js";

const POLL_MS = 400;

const showFiles = () => document.getElementById("file-cards") && dash_clientside.set_props("files-changed", { data: Math.random() });

function send(url, file, bar, stop) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.open("POST", `${url}?${new URLSearchParams({ name: file.name })}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onload = () => (request.status < 300 ? resolve(request.response) : reject(new ApiError(request.status, request.response)));
    request.onerror = () => reject(new Error(`${file.name} was not sent: it cannot be read, or the connection broke. Try again.`));
    request.onabort = () => resolve(null);
    stop.addEventListener("abort", () => request.abort());
    if (stop.aborted) resolve(null);
    else request.send(file);
  });
}

async function askWhose(base, file) {
  const session = await api("GET", base);
  const crew = session.crew.map((member) => [member.id, member.name]);
  const isRest = file.purpose === "rest" || (!file.participant_id && /rest|baseline/i.test(file.name));
  const uses = [["flight", "The session itself, or a profile"], ["rest", "Rest, to use as the baseline"]];
  const agreement = session.own_participant_id
    ? "I agree to my physiology being analysed for this training. I can withdraw at any time."
    : "I have asked them, and they agree to their physiology being analysed for this training. They can withdraw at any time.";
  const content = [
    h("p", {}, h("strong", {}, file.name), " holds health data, so it has one owner and needs their consent."),
    field("Whose data is it?", select({ name: "participant_id", required: true }, crew.length > 1 ? [["", "Choose…"], ...crew] : crew, file.participant_id)),
    field("What does it hold?", select({ name: "purpose" }, uses, isRest ? "rest" : "flight")),
    h("label.check", {}, h("input", { type: "checkbox", name: "consent" }), agreement),
  ];
  const submit = (values) => api("PUT", `${base}/files/${file.id}/owner`, { ...values, consent: "consent" in values });
  if (await ask("Whose data is this?", content, { submit })) showFiles();
}

export default function (element, signal) {
  const base = `/api/v1/sessions/${element.dataset.session}`;
  const rows = h(".stack");
  let sending = Promise.resolve();
  let asking = Promise.resolve();
  const findFile = async (id) => (await api("GET", `${base}/files`)).find((file) => file.id === id);

  async function askOnceRead(file) {
    while (file?.state === "reading" && !signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      file = await findFile(file.id);
    }
    if (file?.state === "needs_owner" && !signal.aborted) await askWhose(base, file);
  }

  async function upload(file, row, bar, stop) {
    const warn = (event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    try {
      const stored = await send(`${base}/files`, file, bar, stop);
      row.remove();
      showFiles();
      asking = asking.catch(() => {}).then(() => askOnceRead(stored));
    } catch (error) {
      const refusal = notice(error.message, "bad", button("Dismiss", () => refusal.remove(), { kind: "quiet small" }));
      if (signal.aborted) toast(error.message, "bad");
      else row.replaceWith(refusal);
    }
    removeEventListener("beforeunload", warn);
  }

  function add(chosen) {
    for (const file of [...chosen].sort((a, b) => a.size - b.size)) {
      const cancel = new AbortController();
      const bar = h("progress", { value: 0, "aria-label": `Sending ${file.name}` });
      const head = h(".card-head", {}, h("strong", {}, `Sending ${file.name}`), button("Cancel", () => (cancel.abort(), row.remove()), { kind: "quiet small" }));
      const row = rows.appendChild(h(".card", {}, head, bar));
      sending = sending.then(() => upload(file, row, bar, cancel.signal));
    }
  }

  /** Upload the files chosen on the new session form, and open the debrief if none of them needs attention. */
  async function uploadInitialFiles(files) {
    add(files);
    await sending;
    await asking;
    if (signal.aborted) return;
    const isReady = (await api("GET", `${base}/files`)).every((file) => file.state === "ready");
    const needsAttention = rows.hasChildNodes() || document.querySelector("dialog[open], #file-cards .notice");
    if (isReady && !needsAttention && !signal.aborted) go(`/sessions/${element.dataset.session}`);
  }

  const kinds = "Flight data, sound or video, the simulator's log, heart rate and skin response, a rest recording or a profile.";
  fill(element, createDropZone("Drop files here, or choose them", kinds, add, signal), rows);
  const initialFiles = takePendingFiles();
  if (initialFiles.length) uploadInitialFiles(initialFiles);

  async function onClick(event) {
    const id = event.target.closest("[data-owner-of]")?.dataset.ownerOf;
    if (id) await askWhose(base, await findFile(id));
  }
  document.addEventListener("click", onClick, { signal });
}
