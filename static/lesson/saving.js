// Saves the lesson as a scenario version, and resolves a conflict with another user's version.
import { api, ask, button, fill, go, h, notice, reload, toast } from "../kit.js";
import { focusField } from "./controls.js";
import { getErrorMessage, requestScenario } from "./state.js";

/** @import { ResponseBody } from "#api" */
/** @import { LessonState } from "./state.js" */

const CONFLICT_STATUS = 409;

/**
 * @param {LessonState} state
 * @param {HTMLElement} trialButton
 * @param {() => void} onAttempt Called before each attempt to save.
 */
export function renderSaveBar(state, trialButton, onAttempt) {
  const status = h("span.small.lesson-status", { role: "status" });
  const refusal = h("div");
  const saveButton = button("Save lesson", () => saveLesson(), { kind: "primary", symbol: "check" });
  const discardButton = button("Discard changes", () => discardChanges(), { kind: "quiet" });

  function updateStatus() {
    const [problem] = state.draft.problems.filter(({ field }) => field !== "title" || state.draft.choices.title);
    const message = state.errorMessage || problem?.message;
    status.classList.toggle("lesson-problem", Boolean(message));
    status.textContent = message || (state.isDirty || !state.basedOn ? "Not saved yet" : "Saved");
    discardButton.hidden = !state.isDirty;
  }

  async function saveLesson() {
    saveButton.disabled = true;
    fill(refusal);
    onAttempt();
    try {
      const { text, problems } = await state.validateChoices();
      if (text) return await storeText(text);
      focusField(problems[0].field);
    } catch (error) {
      fill(refusal, notice(`${getErrorMessage(error)} Your changes are kept in this tab.`, "bad"));
    }
    saveButton.disabled = false;
  }

  /** @param {string} text */
  async function storeText(text) {
    try {
      const saved = /** @type {ResponseBody<"/api/v1/scenarios", "post">} */ (
        await api("POST", "/api/v1/scenarios", { text, based_on: state.basedOn })
      );
      return openLesson(`Saved as version ${saved.version}.`);
    } catch (error) {
      if (/** @type {{status?: number}} */ (error).status !== CONFLICT_STATUS) throw error;
    }
    const latest = await requestScenario(state.draft.name, state.signal);
    // An earlier attempt succeeded, and its response was lost.
    if (latest.text === text) return openLesson(`Saved as version ${latest.version}.`);
    if (state.basedOn) await showConflict(latest);
    else await state.validateChoices();
    saveButton.disabled = false;
  }

  /** @param {ResponseBody<"/api/v1/scenarios/{name}">} latest */
  async function showConflict(latest) {
    const requestMerge = async () =>
      /** @type {ResponseBody<"/api/v1/lesson-merges", "post">} */ (
        await api("POST", "/api/v1/lesson-merges", {
          text: state.text,
          choices: state.choices,
          latest_text: latest.text,
        })
      );
    const { latest_changes: changes, conflicts } = await requestMerge();
    const [{ number: version, author_name: author }] = latest.versions;
    const lines = [
      `${author ?? "Someone"} saved version ${version} while you were editing.`,
      changes.length
        ? `They changed: ${changes.join("; ")}.`
        : "They changed only settings that the builder does not show.",
      conflicts.length > 0 && `You both changed: ${conflicts.join("; ")}. Combining keeps your choice there.`,
    ];
    async function combineVersions() {
      await state.rebaseChoices(latest.text, version, (await requestMerge()).choices);
      fill(refusal, notice(`Your changes are combined with version ${version}. Check them, then save.`));
    }
    const actions = [
      button("Combine both", () => combineVersions().catch((error) => state.reportError(error))),
      button("Discard mine", () => discardChanges(), { kind: "quiet" }),
    ];
    fill(refusal, notice(lines.filter(Boolean).join("\n"), "warn", actions));
  }

  async function discardChanges() {
    const message = h("p", {}, "What you changed since the last save will be lost.");
    if (!(await ask("Discard your changes?", message, { action: "Discard", kind: "danger" }))) return;
    state.clearStorage();
    reload();
  }

  /** @param {string} message */
  function openLesson(message) {
    const path = `/scenarios/${state.draft.name}/builder`;
    state.clearStorage();
    toast(message);
    if (location.pathname + location.search === path) reload();
    else go(path);
  }

  for (const type of ["edit", "validate", "failure"]) state.addEventListener(type, updateStatus);
  updateStatus();
  return h(".lesson-save-bar", {}, refusal, h(".row", {}, status, trialButton, discardButton, saveButton));
}
