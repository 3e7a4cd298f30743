// The lesson builder's calls, grouped by exercise.
import { button, field, fill, h, select } from "../kit.js";
import { formatCount, renderCheckbox, renderProblemSlot, renderSection } from "./controls.js";

/** @import { Choices, Draft, LessonState } from "./state.js" */
/** @typedef {Draft["form"]["rules"][number]} Rule */
/** @typedef {Choices["rules"][string]} RuleChoice */

const ROLE_LABELS = { monitoring: "Pilot monitoring", flying: "Pilot flying", any: "Either pilot" };
const MAX_VISIBLE_LINES = 8;

/**
 * @param {LessonState} state
 * @param {AbortSignal} signal Aborts when the card is replaced.
 */
export function renderRulesCard(state, signal) {
  const { rules, exercise_options: options } = state.draft.form;
  const sections = [...options, { value: null, label: options.length ? "Other calls" : "All calls" }].flatMap(
    ({ value, label }) => {
      const members = rules.filter((rule) => rule.exercise === value);
      if (!members.length) return [];
      const status = h("span.muted.small");
      const section = renderSection(
        label,
        status,
        h(
          "ul.plain-list",
          {},
          members.map((rule) => renderRule(state, rule)),
        ),
      );
      const updateSection = () => {
        const judgedCount = members.filter((rule) => state.choices.rules[rule.key].judged).length;
        const changedCount = members.filter((rule) => isChanged(state.choices.rules[rule.key], rule.default)).length;
        section.hidden = value !== null && !state.choices.exercises.some((name) => name === value);
        status.textContent = formatCount(judgedCount, "call") + (changedCount ? ` · ${changedCount} changed` : "");
      };
      state.addEventListener("edit", updateSection, { signal });
      updateSection();
      return [section];
    },
  );
  return h(
    "section.card",
    {},
    h("h2", {}, "Calls"),
    h(
      "p.muted.small",
      {},
      "Put in the wording of your manuals, or switch off a call that you do not use. Readbacks, checklists, handovers and briefings are judged in every lesson.",
    ),
    h("div", {}, sections),
  );
}

/**
 * @param {LessonState} state
 * @param {Rule} rule
 */
function renderRule(state, rule) {
  const item = h("li.lesson-rule");
  const summary = h("span.muted.small.lesson-rule-summary");
  const getChoice = () => state.choices.rules[rule.key];
  const resetButton = button(
    "Restore default",
    () => {
      updateChoice(structuredClone(rule.default));
      renderContent(true);
      item.querySelector("textarea")?.focus();
    },
    { kind: "quiet small" },
  );

  function updateSummary() {
    const { judged, required, role, wordings } = getChoice();
    const standardWording = wordings.find((wording) => wording.trim()) ?? "";
    const parts = [`“${standardWording}”`, ROLE_LABELS[role], required ? "Required" : "Optional"];
    summary.textContent = judged ? parts.join(" · ") : "Switched off";
    resetButton.hidden = !isChanged(getChoice(), rule.default);
  }

  /** @param {Partial<RuleChoice>} changes */
  function updateChoice(changes) {
    Object.assign(getChoice(), changes);
    updateSummary();
    state.recordEdit();
  }

  /** @param {boolean} isOpen */
  function renderContent(isOpen) {
    const toggle = renderCheckbox(`Judge: ${rule.title}`, getChoice().judged, (judged) => updateChoice({ judged }));
    toggle.lastElementChild?.classList.add("visually-hidden");
    const heading = h("summary", {}, h("span.lesson-rule-title", {}, h("strong", {}, rule.title), summary));
    const editor = renderRuleEditor(rule, getChoice(), updateChoice, resetButton);
    fill(item, toggle, h("details", { open: isOpen }, heading, editor));
    updateSummary();
  }

  renderContent(false);
  return item;
}

/**
 * @param {Rule} rule
 * @param {RuleChoice} choice
 * @param {(changes: Partial<RuleChoice>) => void} updateChoice
 * @param {HTMLElement} resetButton
 */
function renderRuleEditor(rule, choice, updateChoice, resetButton) {
  const rows = Math.min(Math.max(choice.wordings.length + 1, 3), MAX_VISIBLE_LINES);
  const wordings = h("textarea", { rows, maxlength: 10_000, spellcheck: "false" }, choice.wordings.join("\n"));
  wordings.addEventListener("input", () => updateChoice({ wordings: wordings.value.split("\n") }));
  const slot = choice.wordings.join().match(/\{\w+\}/)?.[0];
  const wordingHint = `One per line. The first is the standard call.${slot ? ` ${slot} stands for a value.` : ""}`;

  const role = select({}, Object.entries(ROLE_LABELS), choice.role);
  role.addEventListener("change", () => updateChoice({ role: /** @type {RuleChoice["role"]} */ (role.value) }));

  const requiredHint = rule.is_conditional
    ? "Counts as missed only where the recording shows that it was due."
    : "An optional call is credited when made, and is never missed.";
  const requiredControl = renderCheckbox("Required", choice.required, (required) => updateChoice({ required }));
  return h(
    ".lesson-rule-editor",
    { role: "group", "aria-label": rule.title },
    h("div", {}, field("Wordings", wordings, wordingHint), renderProblemSlot(`rules.${rule.key}`, wordings)),
    h(
      ".stack",
      {},
      field("Said by", role),
      !rule.is_threat && h("div", {}, requiredControl, h("p.hint", {}, requiredHint)),
      resetButton,
    ),
  );
}

/**
 * @param {RuleChoice} choice
 * @param {RuleChoice} defaultChoice
 */
function isChanged(choice, defaultChoice) {
  /** @param {RuleChoice} entry */
  const serialise = ({ judged, required, role, wordings }) =>
    JSON.stringify([judged, required, role, wordings.map((wording) => wording.trim()).filter(Boolean)]);
  return serialise(choice) !== serialise(defaultChoice);
}
