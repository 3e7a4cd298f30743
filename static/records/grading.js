// The instructor's grade sheet for one pilot.
import { api, ask, button, fill, h, notice, reload, toast } from "../kit.js";
import { buildRulingPrompt } from "../room/confirmation.js";
import { Draft } from "./draft.js";
import { card, counts, episode, finding, findingList, folded, foldRoutine, gradeChip, itemsUnder, show } from "./parts.js";
import { Player } from "./player.js";

const SHOWN_AT_FIRST = 4;
const KINDS_FIRST = ["threat", "observation", "marker", "escalation", "consistency", "flight", "conversation", "radio", "procedure"];
const BEARINGS_FIRST = ["against", "doubt", "for", "neutral"];

class GradeSheet {
  #sections = new Map();
  #jumps = h("nav.jumps", { "aria-label": "Competencies" });
  #progress = h("span.number");

  constructor(element, url, form, signal) {
    Object.assign(this, { element, url, form, signal });
    const nameOf = (path) => path.replace("grades/", "Grade for ").replace("reasons/", "Reason for ").replace("summary", "Summary").replace("amendment_reason", "Reason for amending");
    this.draft = new Draft(url, form, { nameOf, signal });
    this.player = new Player({ sessionId: element.dataset.session, ...form.playback, signal });
    this.draft.addEventListener("change", () => this.#update());
    this.draft.addEventListener("replace", () => fill(element, this.draw()));
  }

  draw() {
    const { form, draft } = this;
    const loose = form.findings.items.filter((item) => !item.obs.length);
    const signing = button(form.version > 1 ? "Sign the amendment" : "Sign", () => this.#sign(), { kind: "primary", symbol: "lock" });
    const bar = h(".sheet-bar", {}, draft.conflict, this.player.element, h(".row", {}, this.#jumps, h(".row.sheet-end", {}, draft.status, this.#progress, signing)));
    const parts = [
      form.version > 1 && this.#amendment(),
      form.kind === "second" && notice("Yours is a second grading: you see the other instructor’s grades once you have signed. It measures agreement, and does not replace the record."),
      form.findings.incomplete && notice("Sound is still being recorded or transcribed, so the evidence is not complete yet.", "warn", button("Look again", reload, { kind: "small" })),
      h("p.muted.key-hint", {}, "Choose the word picture that fits. ", h("kbd", {}, "1"), " to ", h("kbd", {}, "5"), " or ", h("kbd", {}, "N"), " grades and moves on."),
      loose.length > 0 && card("Marked, and tied to no competency", this.#someOf(loose)),
      form.findings.competencies.map((competency) => this.#competency(competency)),
      card(null, h("label.field", {}, h("span.label", {}, "Summary for the trainee (optional)"), draft.textBox("summary", { rows: 3 }))),
      bar,
    ];
    this.#update();
    return parts;
  }

  #amendment() {
    const submit = () => api("DELETE", `${this.url}?stamp=${this.draft.stamp}`);
    const discard = async () => {
      const warning = h("p", {}, "The signed version stays as it is, and these changes are deleted.");
      if ((await this.draft.confirmed()) && (await ask("Discard the amendment?", warning, { action: "Discard", kind: "danger", submit }))) reload();
    };
    this.why = this.draft.textBox("amendment_reason");
    return card(`Amendment: version ${this.form.version}`,
      h("p.muted", {}, "It starts from the last signed version. That version stands until you sign this one, and stays on file afterwards."),
      h("label.field", {}, h("span.label", {}, "Why is the record being amended?"), this.why), button("Discard the amendment", discard, { kind: "quiet" }));
  }

  #competency(competency) {
    const { code, name } = competency;
    const option = (grade, ...words) => {
      const checked = this.draft.sheet.grades[code] === grade;
      const input = h("input", { type: "radio", name: `grade-${code}`, checked, onchange: () => this.draft.set(`grades/${code}`, grade) });
      return h("label.level", { "data-key": grade === "not_observed" ? "n" : grade }, input, gradeChip(grade), h("span.picture", {}, words));
    };
    const levels = this.form.levels[code].map((level) => option(level.grade, level.word_picture));
    const options = h("fieldset.levels", { onkeydown: (event) => this.#onKey(event, code) },
      h("legend", {}, h("h2", {}, name, " ", h("span.muted", {}, code))), levels, option("not_observed", "The session gave no chance to see it."));
    const [label, reason] = [h("span.label"), this.draft.textBox(`reasons/${code}`, { rows: 1 })];
    const section = h("section.card.competency", {}, h("div", {}, options, h("label.field", {}, label, reason)), this.#evidence(competency));
    this.#sections.set(code, { section, label, reason });
    return section;
  }

  #evidence(competency) {
    const items = itemsUnder(competency, this.form.findings);
    const ids = competency.behaviors.map((ob) => ob.id);
    const context = this.form.context.filter((one) => one.obs.some((ob) => ids.includes(ob)));
    const behavior = (ob) => h("li", {}, h("strong", {}, ob.id), ` ${ob.label} `, ob.evidence.length > 0 && h("span.muted", {}, `(${ob.evidence.length})`));
    return h(".beside", {},
      h(".row", {}, h("h3", {}, "Evidence"), counts(items)),
      items.length ? this.#someOf(items) : h("p.muted", {}, "Nothing recorded bears on this competency. Grade it from what you saw."),
      context.length > 0 && folded(`Physiology, as context only (${context.length})`, () =>
        h("div", {}, h("p.muted.small", {}, "Never for or against, and never part of the record."), findingList(context.map((one) => episode(one, this.player))))),
      folded(`Its ${ids.length} Observable Behaviors`, () => h("ul.plain-list.small.behavior-list", {}, competency.behaviors.map(behavior))));
  }

  #someOf(items) {
    const weight = (item) => (KINDS_FIRST.includes(item.kind) ? 0 : 10) + BEARINGS_FIRST.indexOf(item.bearing);
    const ordered = items.filter((item) => !item.is_routine).toSorted((a, b) => weight(a) - weight(b));
    const buildPrompt = (item) => item.needs_confirmation && this.form.kind === "record" && buildRulingPrompt(item, (action) => this.#submitRuling(item, action));
    const rows = (some) => findingList(some.map((item) => finding(item, this.player, { brief: true, action: buildPrompt(item) })));
    const rest = ordered.slice(SHOWN_AT_FIRST);
    return [rows(ordered.slice(0, SHOWN_AT_FIRST)), rest.length > 0 && folded(`${rest.length} more`, () => rows(rest)), foldRoutine(items, this.player)];
  }

  /** Redraws only the evidence, so that the grades and any text being typed stay as they are. */
  async #submitRuling({ key, bearing }, action) {
    await api("POST", `/api/v1/sessions/${this.element.dataset.session}/rulings`, [{ key, action, found_verdict: bearing }]);
    const { findings, evidence_digest } = await api("GET", this.url, null, this.signal);
    Object.assign(this.form, { findings, evidence_digest });
    for (const competency of findings.competencies) {
      const previous = this.#sections.get(competency.code).section.querySelector(".beside");
      const current = this.#evidence(competency);
      if (previous.querySelector("details")?.open) current.querySelector("details").open = true;
      previous.replaceWith(current);
    }
  }

  #needsReason = (code) => this.form.levels[code].some((level) => level.grade === this.draft.sheet.grades[code] && level.needs_reason);
  #lacksReason = (code) => this.#needsReason(code) && !this.draft.sheet.reasons[code]?.trim();
  #isDone = (code) => code in this.draft.sheet.grades && !this.#lacksReason(code);

  #onKey(event, code) {
    const key = event.key.toLowerCase();
    if (!/^[1-5n]$/.test(key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.currentTarget.querySelector(`[data-key="${key}"] input`).click();
    const codes = [...this.#sections.keys()];
    this.#goTo(this.#lacksReason(code) ? code : (codes[codes.indexOf(code) + 1] ?? code));
  }

  #goTo(code) {
    const { section, reason } = this.#sections.get(code);
    const target = this.#lacksReason(code) ? reason : (section.querySelector(":checked") ?? section.querySelector("input"));
    section.scrollIntoView({ block: "start" });
    target.focus();
  }

  #update() {
    const { grades } = this.draft.sheet;
    const codes = [...this.#sections.keys()];
    for (const [code, { label, reason }] of this.#sections) {
      reason.required = this.#needsReason(code);
      reason.classList.toggle("lacking", this.#lacksReason(code));
      label.textContent = reason.required ? `Reason for the ${grades[code]} in ${code} (required)` : `Note on ${code} (optional)`;
    }
    const jump = (code) => {
      const shown = { undefined: "·", not_observed: "–" }[grades[code]] ?? grades[code];
      return button([h("small", {}, code), h("b", {}, shown, this.#lacksReason(code) && "!")], () => this.#goTo(code), { kind: this.#isDone(code) ? "small done" : "small" });
    };
    fill(this.#jumps, codes.map(jump));
    this.#progress.textContent = `${codes.filter(this.#isDone).length} of ${codes.length} done`;
  }

  async #sign() {
    const { draft, form } = this;
    const open = [...this.#sections.keys()].find((code) => !this.#isDone(code));
    if (open) return this.#point(() => this.#goTo(open), this.#lacksReason(open) ? "Give your reason for this grade." : "Grade this competency, or choose “Not observed”.");
    if (this.why && !this.why.value.trim()) return this.#point(() => this.why.focus(), "Say why the record is being amended.");
    const current = await draft.confirmed();
    if (!current) return;
    if (current.evidence_digest !== form.evidence_digest) {
      toast("The evidence has changed since you opened this page. Look it over, then sign.", "warn");
      return reload();
    }
    const grades = h("dl.facts", {}, form.findings.competencies.map(({ code, name }) => [h("dt", {}, name), h("dd", {}, gradeChip(draft.sheet.grades[code]))]));
    const second = current.kind === "second" && notice("This is a second grading. It measures agreement, and is not the pilot’s record.");
    const unconfirmedCount = form.findings.items.filter((item) => item.needs_confirmation).length;
    const unconfirmed = unconfirmedCount > 0 && notice(`Findings that nobody has confirmed: ${unconfirmedCount}. The record labels them so, and trends leave them out.`, "neutral");
    const content = [grades, second, unconfirmed, h("p.muted", {}, "Signing locks these grades with a copy of the evidence. A later change is a new, logged version.")];
    const submit = () => api("POST", `${this.url}/signature`, { stamp: draft.stamp, evidence_digest: form.evidence_digest });
    if (await ask(`Sign for ${form.trainee}?`, h(".stack.signing", {}, content), { action: "Sign and lock", submit })) reload();
  }

  #point(focus, message) {
    focus();
    const control = document.activeElement;
    control.setCustomValidity(message);
    control.reportValidity();
    for (const type of ["input", "focusout"]) this.element.addEventListener(type, () => control.setCustomValidity(""), { once: true });
  }
}

export default async function (element, signal) {
  const url = `/api/v1/sessions/${element.dataset.session}/crew/${element.dataset.pilot}/grading`;
  await show(element, signal, async () => new GradeSheet(element, url, await api("GET", url, null, signal), signal).draw());
  if (!element.querySelector(":checked")) element.querySelector(".level input")?.focus({ preventScroll: true });
}
