// Judges a recorded session by the lesson after each change, and lists what would differ.
import { api, ask, button, field, fill, h, notice, select } from "../kit.js";
import { renderVerdict } from "../scenario/trial.js";
import { formatCount } from "./controls.js";
import { getErrorMessage } from "./state.js";

/** @import { ResponseBody } from "#api" */
/** @import { LessonState } from "./state.js" */
/** @typedef {ResponseBody<"/api/v1/sessions/{session_id}/scenario-trials", "post">} Preview */

const SESSION_STORAGE_KEY = "lesson-trial-session";
const SEARCH_DEBOUNCE_MS = 200;

/**
 * Returns the card, and a button that shows its result and scrolls to it, for single-column layouts.
 * @param {LessonState} state
 */
export function renderTrialCard(state) {
  const { signal } = state;
  const search = h("input", { type: "search", maxlength: 200, placeholder: "Title or trainee" });
  const searchField = field("Find a session", search);
  const [picker, result] = [h("div"), h(".stack")];
  const applyButton = button("Use for this session", () => applyLesson());
  const shortcut = button("", () => card.scrollIntoView(), { kind: "quiet lesson-trial-shortcut" });
  let sessionId = "";
  let requestKey = "";
  let searchTimer = 0;

  /** @param {unknown} error */
  const showError = (error) => signal.aborted || fill(result, notice(getErrorMessage(error), "bad"));

  async function loadSessions() {
    const query = search.value;
    const { sessions, has_more: hasMore } = /** @type {ResponseBody<"/api/v1/sessions">} */ (
      await api("GET", `/api/v1/sessions?search=${encodeURIComponent(query)}`, null, signal)
    );
    if (query !== search.value) return;
    searchField.hidden = !hasMore && !query;
    const options = sessions.map(({ id, title, day, crew }) => [
      id,
      [title, day, ...crew.map(({ name }) => name)].join(" · "),
    ]);
    const sessionSelect = select({}, options, sessionStorage.getItem(SESSION_STORAGE_KEY) ?? "");
    sessionSelect.addEventListener("change", () => {
      sessionId = sessionSelect.value;
      sessionStorage.setItem(SESSION_STORAGE_KEY, sessionId);
      runTrial();
    });
    sessionId = sessionSelect.value;
    fill(picker, sessionId ? field("Session", sessionSelect) : h("p.muted", {}, "There is no session to try it on."));
    await runTrial();
  }

  async function runTrial() {
    const text = state.draft.trial_text;
    const key = `${sessionId}:${text}`;
    updateApplyButton();
    if (key === requestKey) return;
    requestKey = key;
    if (!sessionId || !text) fill(shortcut);
    result.ariaBusy = String(Boolean(sessionId && text));
    if (!sessionId || !text)
      return fill(result, sessionId && h("p.muted", {}, "Correct the marked fields to see the findings."));
    if (!result.querySelector("[role=status]")) fill(result, h(".loading", {}, h("span.spinner"), "Judging"));
    try {
      const preview = /** @type {Preview} */ (
        await api("POST", `/api/v1/sessions/${sessionId}/scenario-trials`, { text }, signal)
      );
      if (key !== requestKey) return;
      fill(result, renderPreview(preview));
      fill(shortcut, `Trial: ${formatCount(preview.changed_count, "change")}`);
    } catch (error) {
      if (key !== requestKey) return;
      requestKey = "";
      showError(error);
    }
    result.ariaBusy = "false";
  }

  function updateApplyButton() {
    applyButton.hidden = !sessionId || !state.basedOn || state.isDirty || Boolean(location.search);
  }

  async function applyLesson() {
    const message =
      "The session's findings will follow the latest version of this lesson. Signed records do not change. You can choose another scenario under the session's Details.";
    const submit = () => api("PATCH", `/api/v1/sessions/${sessionId}`, { scenario: state.draft.name });
    if (await ask("Use this lesson for the session?", h("p", {}, message), { action: "Use it", submit })) {
      location.assign(`/sessions/${sessionId}`);
    }
  }

  searchField.hidden = true;
  search.addEventListener("input", () => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => loadSessions().catch(showError), SEARCH_DEBOUNCE_MS);
  });
  state.addEventListener("validate", runTrial);
  state.addEventListener("edit", updateApplyButton);
  updateApplyButton();
  loadSessions().catch(showError);
  const heading = h("h2", {}, "Try on a recorded session");
  const card = h(
    "section.card.lesson-trial",
    { "aria-label": "Trial", tabindex: 0 },
    heading,
    searchField,
    picker,
    applyButton,
    result,
  );
  return { card, shortcut };
}

/** @param {Preview} preview */
function renderPreview({ items, unlisted, changed_count: changedCount, never_due: neverDue, notes, agenda }) {
  const changedItems = items.filter((item) => item.was !== item.outcome);
  const unchangedItems = items.filter((item) => item.was === item.outcome);
  const remarks = [...notes, ...(neverDue.length ? [`Never due in this session: ${neverDue.join("; ")}.`] : [])];
  /** @param {string} title @param {number} count @param {HTMLElement} list */
  const renderDetails = (title, count, list) =>
    count > 0 && h("details", {}, h("summary", {}, `${title} (${count})`), list);
  return [
    notice(changedCount ? `${formatCount(changedCount, "finding")} would change.` : "No finding would change."),
    changedCount > 0 && h("ul.lesson-findings", { "aria-label": "Changed findings" }, changedItems.map(renderVerdict)),
    h(
      "div",
      {},
      renderDetails(
        "Agenda",
        agenda.length,
        h(
          "ol",
          {},
          agenda.map((title) => h("li", {}, title)),
        ),
      ),
      renderDetails("Unchanged", unchangedItems.length, h("ul.lesson-findings", {}, unchangedItems.map(renderVerdict))),
      renderDetails(
        "Notes",
        remarks.length,
        h(
          "ul.muted.small",
          {},
          remarks.map((remark) => h("li", {}, remark)),
        ),
      ),
    ),
    unlisted > 0 && h("p.muted", {}, `And ${unlisted} more.`),
  ];
}
