// The lesson builder's flight path limits. An empty field keeps the default of the aircraft class.
import { ask, button, field, fill, h, select } from "../kit.js";
import { renderCheckbox, renderProblemSlot, renderSection } from "./controls.js";

/** @import { Draft, LessonState } from "./state.js" */
/** @typedef {Draft["form"]["limits"]["groups"][number]} Group */
/** @typedef {Group["rows"][number]} Row */

const CLASS_LABELS = { transport: "Transport", light: "Light", "": "From the speeds flown" };
const GATE_RANGE_FT = { min: 100, max: 3000 };

/**
 * @param {LessonState} state
 * @param {AbortSignal} signal Aborts when the card is replaced.
 */
export function renderLimitsCard(state, signal) {
  const classSelect = select({}, Object.entries(CLASS_LABELS), state.choices.limits.aircraft_class ?? "");
  classSelect.addEventListener("change", () => setLimit(state, "aircraft_class", classSelect.value));
  const decisionGate = h("select");
  decisionGate.addEventListener("change", () => {
    const isDefault = Number(decisionGate.value) === state.draft.form.limits.default_decision_gate_ft;
    setLimit(state, "decision_gate_ft", isDefault ? "" : decisionGate.value);
  });
  const [speedField, speedProblem] = renderNumberField(state, state.draft.form.limits.approach_speed);
  const [sections, hint] = [h("div"), h("p.muted.small")];
  let renderedForm = "";

  function updateSections() {
    const form = state.draft.form.limits;
    const { aircraft_class: className, decision_gate_ft: decisionGateText } = state.choices.limits;
    hint.textContent = `An empty field keeps the default, which is shown in grey${className ? "" : " for a transport"}. The defaults follow no operator's manual.`;
    if (renderedForm === JSON.stringify(form)) return;
    renderedForm = JSON.stringify(form);
    const decisionGateFt = Number(decisionGateText ?? form.default_decision_gate_ft);
    const options = form.gate_heights_ft.map((heightFt) => {
      const label = `${heightFt.toLocaleString("en")} ft${heightFt === form.default_decision_gate_ft ? " (default)" : ""}`;
      return h("option", { value: heightFt, selected: heightFt === decisionGateFt }, label);
    });
    fill(decisionGate, options);
    const openTitles = [...sections.querySelectorAll("details")]
      .filter(({ open }) => open)
      .map(({ dataset }) => dataset.title);
    fill(
      sections,
      form.groups.map((group) => renderGroup(state, group)),
    );
    for (const details of sections.querySelectorAll("details"))
      details.open = openTitles.includes(details.dataset.title);
    updateStatuses();
  }

  function updateStatuses() {
    const keys = Object.keys(state.choices.limits);
    for (const [index, { rows }] of state.draft.form.limits.groups.entries()) {
      const changedCount = rows.filter((row) => keys.some((key) => key.startsWith(`${row.key}.`))).length;
      sections.children[index]
        ?.querySelector("summary > span")
        ?.replaceChildren(changedCount ? `${changedCount} changed` : "Defaults");
    }
  }

  state.addEventListener("validate", updateSections, { signal });
  state.addEventListener("edit", updateStatuses, { signal });
  updateSections();
  speedField.append(h("span.hint", {}, "If none is recorded."), speedProblem);
  return h(
    "section.card",
    {},
    h("h2", {}, "Limits"),
    hint,
    h(
      ".lesson-limit-settings",
      {},
      field("Aircraft class", classSelect),
      field("Stable by", decisionGate, "Or else go around."),
      speedField,
    ),
    sections,
    button("Add a gate", () => promptForGate(state), { kind: "small", symbol: "plus" }),
  );
}

/**
 * @param {LessonState} state
 * @param {Group} group
 */
function renderGroup(state, group) {
  function removeGate() {
    const { limits } = state.choices;
    for (const key of Object.keys(limits)) if (`${key}.`.startsWith(`${group.key}.`)) delete limits[key];
    if (`gates.${limits.decision_gate_ft}` === group.key) delete limits.decision_gate_ft;
    state.recordEdit();
  }
  return renderSection(
    group.title,
    h("span.muted.small"),
    h(
      "div",
      {},
      group.rows.map((row) => renderRow(state, row, group.title)),
    ),
    group.is_removable && button("Remove this gate", removeGate, { kind: "quiet small", symbol: "trash" }),
  );
}

/**
 * @param {LessonState} state
 * @param {Row} row
 * @param {string} groupTitle
 */
function renderRow(state, row, groupTitle) {
  const { limits } = state.choices;
  const judgedKey = `${row.key}.judged`;
  const hasOverride = () => Object.keys(limits).some((key) => key.startsWith(`${row.key}.`));
  const isJudged = () => limits[judgedKey] !== "false" && (row.is_judged_by_default || hasOverride());
  const [fields, problems] = [h(".lesson-limit-fields"), h(".lesson-limit-problems")];

  function renderFields() {
    if (!isJudged()) {
      fill(problems);
      return fill(fields, h("span.muted.small", {}, "Not judged"));
    }
    const numberFields = row.fields.map((entry) => renderNumberField(state, entry));
    const advisoryKey = `${row.key}.advisory`;
    const isAdvisory = (limits[advisoryKey] ?? String(row.is_advisory_by_default)) === "true";
    const advisory =
      row.is_advisory_by_default !== null &&
      renderCheckbox("Only to discuss", isAdvisory, (isChecked) =>
        setLimit(state, advisoryKey, isChecked === row.is_advisory_by_default ? "" : String(isChecked)),
      );
    fill(
      problems,
      numberFields.map(([, problem]) => problem),
    );
    return fill(
      fields,
      numberFields.map(([control]) => control),
      advisory,
    );
  }

  const toggle = renderCheckbox(row.label, isJudged(), (isChecked) => {
    if (isChecked && !hasOverride()) Object.assign(limits, row.initial_values);
    // The fields are about to be hidden, so an invalid value in them could not be corrected.
    for (const { key } of isChecked ? [] : row.fields) {
      if (state.draft.problems.some((problem) => problem.field === `limits.${key}`)) delete limits[key];
    }
    setLimit(state, judgedKey, isChecked && row.is_judged_by_default ? "" : String(isChecked));
    renderFields();
  });
  renderFields();
  return h(".lesson-limit", { role: "group", "aria-label": `${groupTitle}: ${row.label}` }, toggle, fields, problems);
}

/**
 * Returns the labelled input and the element that shows its problem.
 * @param {LessonState} state
 * @param {Row["fields"][number]} limitField
 */
function renderNumberField(state, { key, label, unit, default: defaultValue, lowest }) {
  const input = h("input", {
    // The decimal keypad of iOS has no minus sign.
    inputmode: lowest < 0 ? "text" : "decimal",
    autocomplete: "off",
    maxlength: 12,
    placeholder: defaultValue ?? "–",
    value: state.choices.limits[key],
  });
  const defaultHint = h("span.hint.lesson-default", {}, defaultValue && `Default ${defaultValue}`);
  input.addEventListener("input", () => setLimit(state, key, input.value.trim()));
  const control = field(label, h("span.lesson-number", {}, input, h("span.muted.small", {}, unit)));
  control.append(defaultHint);
  return [control, renderProblemSlot(`limits.${key}`, input)];
}

/**
 * Sets the override at `key`. An empty `value` removes it.
 * @param {LessonState} state
 * @param {string} key
 * @param {string} value
 */
function setLimit(state, key, value) {
  if (value) state.choices.limits[key] = value;
  else delete state.choices.limits[key];
  state.recordEdit();
}

/** @param {LessonState} state */
function promptForGate(state) {
  const input = h("input", { type: "number", required: true, ...GATE_RANGE_FT });
  const submit = () => {
    const heightFt = input.valueAsNumber;
    if (state.draft.form.limits.gate_heights_ft.includes(heightFt))
      throw new Error(`There is a gate at ${heightFt} ft already.`);
    state.choices.limits[`gates.${heightFt}`] = "";
    state.recordEdit();
  };
  const content = field("Height above the runway, in feet", input, "It starts with the defaults of the nearest gate.");
  return ask("Add a gate", content, { action: "Add", submit });
}
