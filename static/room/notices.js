// What stands between this page and a full debrief: work still running, failures, and doubts.
import { api, button, fill, h, notice } from "../kit.js";
import { baselineActions } from "./baseline.js";

const link = (label, href) => h("a.button.small", { href }, label);

function jobNotice(room, job) {
  if (job.state !== "failed") {
    const stage = job.state === "queued" ? "Waiting its turn." : job.stage !== job.title && job.stage;
    return notice([h("strong", {}, `${job.title}. `), stage], "info", h("progress", { value: job.progress || null, "aria-label": job.title }));
  }
  const retry = () => api("POST", `/api/v1/jobs/${job.id}/retry`).then(() => room.refresh());
  const remedy = job.kind === "import" ? link("Files", `/sessions/${room.sessionId}/files`) : button("Retry", retry, { kind: "small" });
  return notice([h("strong", {}, `${job.title} failed. `), job.error], "bad", room.canEdit && remedy);
}

function baselineNotice(room, body, place) {
  const doubt = body.rule ? body.notices.find((one) => one.warning)?.text : body.rule_reason;
  if (!doubt || (body.rule && body.baseline.fits)) return null;
  const who = room.hasTwoPilots && h("strong", {}, `${room.nameOf(body.participant_id)}. `);
  return notice([who, doubt], "warn", baselineActions(room, body, place));
}

export function noticeBoard(room) {
  const [jobs, doubts, choosing] = [h(".room-notices"), h(".room-notices"), h(".room-notices")];
  let shownJobs = "";

  room.addEventListener("jobs", () => {
    if (JSON.stringify(room.jobs) === shownJobs) return;
    shownJobs = JSON.stringify(room.jobs);
    fill(jobs, room.jobs.map((job) => jobNotice(room, job)));
  });

  room.addEventListener("model", () => {
    const { notices, bodies } = room.model;
    const general = notices.map(({ text, label, page }) => notice(text, "warn", page && link(label, `/sessions/${room.sessionId}/${page}`)));
    fill(doubts, general, bodies.map((body) => baselineNotice(room, body, choosing)));
  });

  return { elements: [jobs, doubts, choosing], choosing };
}
