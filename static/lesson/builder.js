// The lesson builder: a form that the server converts to and from a scenario file.
import { field, fill, h, notice } from "../kit.js";
import { renderOptionGroup, renderProblemSlot, showProblems } from "./controls.js";
import { renderLimitsCard } from "./limits.js";
import { renderRulesCard } from "./rules.js";
import { renderSaveBar } from "./saving.js";
import { getErrorMessage, LessonState } from "./state.js";
import { renderTrialCard } from "./trial.js";

/** @import { Choices } from "./state.js" */

// The controls that a user is likely to be in when a change of procedures replaces the form.
const FOCUS_SELECTORS = ["[name=Procedures]:checked", "[data-field=title]"];

/**
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export default async function startLessonBuilder(element, signal) {
  const { text = "", basedOn } = element.dataset;
  fill(element, h(".loading", { role: "status" }, h("span.spinner"), "Loading"));
  try {
    renderBuilder(element, await LessonState.load(text, Number(basedOn) || null, signal));
  } catch (error) {
    if (!signal.aborted) fill(element, notice(getErrorMessage(error), "bad"));
  }
}

/**
 * @param {HTMLElement} element
 * @param {LessonState} state
 */
function renderBuilder(element, state) {
  const form = h(".stack");
  let formController = new AbortController();
  let hasSaveAttempt = false;

  // A title that is still empty is not marked before the first attempt to save.
  const updateProblems = () =>
    showProblems(
      form,
      state.draft.problems.filter(({ field }) => field !== "title" || state.draft.choices.title || hasSaveAttempt),
    );

  function renderForm() {
    formController.abort();
    formController = new AbortController();
    const { signal } = formController;
    const focusSelector = FOCUS_SELECTORS.find((selector) => document.activeElement?.matches(selector));
    const rulesCard = state.draft.form.rules.length > 0 && renderRulesCard(state, signal);
    fill(form, renderOutlineCard(state), rulesCard, renderLimitsCard(state, signal));
    // Added last, so that it runs after the cards have rendered their new fields.
    state.addEventListener("validate", updateProblems, { signal });
    updateProblems();
    const focusTarget = focusSelector && form.querySelector(focusSelector);
    if (focusTarget instanceof HTMLElement) focusTarget.focus();
  }

  const trial = renderTrialCard(state);
  const saveBar = renderSaveBar(state, trial.shortcut, () => {
    hasSaveAttempt = true;
  });
  fill(element, h(".lesson-builder", {}, form, trial.card), saveBar);
  state.addEventListener("replace", renderForm);
  renderForm();
}

/** @param {LessonState} state */
function renderOutlineCard(state) {
  const { form } = state.draft;
  /** @param {Partial<Choices>} changes */
  const updateChoices = (changes) => {
    Object.assign(state.choices, changes);
    state.recordEdit();
  };
  const title = h("input", { value: state.choices.title, maxlength: 300, autocomplete: "off" });
  title.addEventListener("input", () => updateChoices({ title: title.value }));
  const description = h("textarea", { rows: 2, maxlength: 2000 }, state.choices.description);
  description.addEventListener("input", () => updateChoices({ description: description.value }));

  /** @param {string[]} selectedNames */
  const updateExercises = (selectedNames) => {
    const hiddenNames = state.choices.exercises.filter(
      (name) => !form.exercise_options.some(({ value }) => value === name),
    );
    updateChoices({ exercises: /** @type {Choices["exercises"]} */ ([...hiddenNames, ...selectedNames]) });
  };
  const exercisesHint = "Calls are expected only for these. The flight path is always judged.";
  const focusHint = "Optional. Their evidence leads the debrief's agenda.";
  return h(
    "section.card",
    {},
    h("h2", {}, "Lesson"),
    h("div", {}, field("Name", title), renderProblemSlot("title", title)),
    field("Description (optional)", description),
    renderProcedures(state),
    form.exercise_options.length > 0 &&
      renderOptionGroup(
        "checkbox",
        "Exercises",
        form.exercise_options,
        state.choices.exercises,
        updateExercises,
        exercisesHint,
      ),
    renderOptionGroup(
      "checkbox",
      "Competencies in focus",
      form.competency_options,
      state.choices.focus,
      (focus) => updateChoices({ focus }),
      focusHint,
    ),
  );
}

/**
 * A saved lesson's procedures are read-only, because other procedures would replace all of its calls.
 * @param {LessonState} state
 */
function renderProcedures(state) {
  const { procedures, procedure_options: options } = state.draft.form;
  if (!state.draft.form.can_switch_procedures) {
    const label = options.find(({ value }) => value === procedures)?.label;
    return label && h(".field", {}, h("span.label", {}, "Procedures"), label);
  }
  let pendingSwitch = Promise.resolve();
  return renderOptionGroup("radio", "Procedures", options, [procedures ?? ""], ([name]) => {
    pendingSwitch = pendingSwitch.then(() =>
      state.switchProcedures(name).catch((error) => {
        state.dispatchEvent(new Event("replace"));
        state.reportError(error);
      }),
    );
  });
}
