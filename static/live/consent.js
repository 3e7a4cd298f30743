// Warns that a seated participant's physiology has no consent, and records a consent that was omitted.
import { api, ask, button, h, notice } from "../kit.js";
import { consentTick } from "./dialogs.js";

/** @import { ResponseBody } from "#api" */
/** @typedef {ResponseBody<"/api/v1/sessions/{session_id}">} Session */
/** @typedef {Required<ResponseBody<"/api/v1/sessions/{session_id}/live">>["missing_consents"][number]} MissingConsent */

/**
 * @param {Session} session
 * @param {MissingConsent} missing
 */
const getName = (session, missing) =>
  session.crew.find(({ id }) => id === missing.participant_id)?.name ?? "This trainee";

/**
 * Return the warning text for `missing`.
 * @param {Session} session
 * @param {MissingConsent} missing
 */
export function formatConsentWarning(session, missing) {
  const name = getName(session, missing);
  if (missing.expires_utc_s === null)
    return `${name} has withdrawn consent, so their body signals are deleted as they arrive.`;
  const deadline = new Date(missing.expires_utc_s * 1000).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return `No consent is recorded for ${name}. Their body signals are held unanalysed and deleted after 24 hours. Deletion begins on ${deadline}.`;
}

/**
 * Create the warning for `missing`, with a button that records the consent.
 * @param {Session} session
 * @param {MissingConsent} missing
 * @param {() => void} onRecorded
 */
export function createConsentNotice(session, missing, onRecorded) {
  const subject =
    missing.participant_id === session.own_participant_id ? "I agree" : `${getName(session, missing)} agrees`;
  async function recordConsent() {
    const checkbox = consentTick(subject);
    checkbox.querySelector("input")?.setAttribute("required", "");
    const hint = !missing.withdrawn && h("p.hint", {}, "Everything held since the seat began is then analysed.");
    const submit = () => api("PUT", `/api/v1/sessions/${session.id}/seats/${missing.seat_id}/consent`);
    if (await ask("Record consent", [checkbox, hint], { action: "Save consent", submit })) onRecorded();
  }
  return notice(
    formatConsentWarning(session, missing),
    "warn",
    button("Record consent", recordConsent, { kind: "small" }),
  );
}
