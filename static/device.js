// What this device carries from one page load to the next: its recording, and its snapshots of the Simulator tab.
import { ask, h } from "./kit.js";
import { recording, restoreRecording } from "./live/microphone.js";
import { disableAutoResume } from "./live/recording-store.js";
import { deleteSnapshots } from "./simulator/snapshot.js";

const STOP_TIMEOUT_MS = 10_000; // audio that is still unsent by then stays on the device

export const isRecording = () => recording !== null;

/** @param {SubmitEvent} event */
async function onSubmit(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.getAttribute("action") !== "/sign-out") return;
  if (recording) {
    event.preventDefault();
    const submit = () =>
      Promise.race([recording?.stop(), new Promise((resolve) => setTimeout(resolve, STOP_TIMEOUT_MS))]);
    const warning = h("p", {}, "This device is recording a session. Signing out ends that recording.");
    if (!(await ask("Sign out?", warning, { action: "End recording and sign out", submit }))) return;
    form.submit();
  }
  disableAutoResume();
  deleteSnapshots();
}

export function restoreDeviceState() {
  document.addEventListener("submit", onSubmit);
  restoreRecording();
}
