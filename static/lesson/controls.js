// Form controls that the lesson builder's sections share.
import { h } from "../kit.js";

/** @import { Draft } from "./state.js" */

/**
 * @param {string} label
 * @param {boolean} isChecked
 * @param {(isChecked: boolean) => void} onChange
 */
export function renderCheckbox(label, isChecked, onChange) {
  const input = h("input", { type: "checkbox", checked: isChecked });
  input.addEventListener("change", () => onChange(input.checked));
  return h("label.lesson-check", {}, input, h("span", {}, label));
}

/**
 * Renders checkboxes or radio buttons. `onChange` receives the selected values.
 * @param {"checkbox" | "radio"} type
 * @param {string} legend
 * @param {readonly {value: string, label: string}[]} options
 * @param {readonly string[]} selectedValues
 * @param {(values: string[]) => void} onChange
 * @param {string} [hint]
 */
export function renderOptionGroup(type, legend, options, selectedValues, onChange, hint) {
  const inputs = options.map(({ value }) =>
    h("input", { type, name: legend, value, checked: selectedValues.includes(value) }),
  );
  const onchange = () => onChange(inputs.filter((input) => input.checked).map((input) => input.value));
  const labels = options.map(({ label }, index) => h("label", {}, inputs[index], label));
  return h(
    "fieldset.field",
    { onchange },
    h("legend", {}, legend),
    h(".choices", {}, labels),
    hint && h("span.hint", {}, hint),
  );
}

/**
 * Returns the element that shows the problem of `fieldPath`, and links `control` to it.
 * @param {string} fieldPath
 * @param {HTMLElement} control
 */
export function renderProblemSlot(fieldPath, control) {
  const id = `problem-${fieldPath}`;
  control.dataset.field = fieldPath;
  control.setAttribute("aria-describedby", id);
  return h("span.lesson-problem", { id });
}

/**
 * Shows each of `problems` beside its control, and clears the others.
 * @param {HTMLElement} root
 * @param {Draft["problems"]} problems
 */
export function showProblems(root, problems) {
  for (const control of root.querySelectorAll("[data-field]")) {
    const fieldPath = control.getAttribute("data-field");
    const message = problems.find((problem) => problem.field === fieldPath)?.message;
    control.setAttribute("aria-invalid", String(Boolean(message)));
    document.getElementById(`problem-${fieldPath}`)?.replaceChildren(message ?? "");
  }
}

/**
 * Expands the sections around the control of `fieldPath`, and focuses it.
 * @param {string} fieldPath
 */
export function focusField(fieldPath) {
  const control = document.querySelector(`[data-field="${CSS.escape(fieldPath)}"]`);
  if (!(control instanceof HTMLElement)) return;
  for (const details of document.querySelectorAll("details")) details.open ||= details.contains(control);
  control.scrollIntoView({ block: "center" });
  control.focus({ preventScroll: true });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Renders a collapsed section whose summary has `title` and the live element `status`.
 * @param {string} title
 * @param {HTMLElement} status
 * @param {...(HTMLElement | false)} children
 */
export const renderSection = (title, status, ...children) =>
  h("details.lesson-section", { "data-title": title }, h("summary", {}, h("strong", {}, title), status), ...children);
