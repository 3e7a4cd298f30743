// The trainee's self-assessment and NASA-TLX. Nothing starts with a value.
import { api, ask, button, fill, h, reload, toast } from "../kit.js";
import { Draft } from "./draft.js";
import { card, link, show } from "./parts.js";
import { createRatingSlider } from "./rating-slider.js";

const NOT_OBSERVED = { grade: "not_observed", name: "Did not come up", word_picture: "This session gave no chance to show it." };

function competency(draft, { code, name, levels }) {
  const all = [...levels, NOT_OBSERVED];
  const picture = h("p.hint");
  const describe = (grade) => {
    const level = all.find((one) => one.grade === grade);
    fill(picture, level ? [h("strong", {}, `${level.name}. `), level.word_picture] : `For scale, a 3 means: ${levels[2].word_picture}`);
  };
  const option = (level) => {
    const onchange = () => {
      draft.set(`grades/${code}`, level.grade);
      describe(level.grade);
    };
    const input = h("input", { type: "radio", name: `own-${code}`, checked: draft.sheet.grades[code] === level.grade, onchange });
    return h("label.check", { title: level.word_picture }, input, level === NOT_OBSERVED ? level.name : [level.grade, h("span.level-name", {}, level.name)]);
  };
  describe(draft.sheet.grades[code]);
  return h(".own-rating", { role: "radiogroup", "aria-label": name, "data-path": `grades/${code}` }, h("h3", {}, name), h(".choices", {}, all.map(option)), picture);
}

function workloadScale(draft, { id, name, question, low, high }) {
  const reading = h("span.number.reading", { "aria-hidden": "true" }, draft.sheet.workload[id] ?? "Not rated");
  const slider = createRatingSlider(`tlx-${id}`, draft.sheet.workload[id], (rating) => {
    draft.set(`workload/${id}`, rating);
    fill(reading, rating);
  });
  return h(".field.tlx", { "data-path": `workload/${id}` },
    h(".card-head", {}, h("span", { id: `tlx-${id}` }, h("strong", {}, name), " ", h("span.muted", {}, question)), reading),
    slider, h(".card-head.hint", {}, h("span", {}, low), h("span", {}, high)));
}

function drawForm(element, draft, form) {
  const unrated = () => [...element.querySelectorAll("[data-path]")].filter(({ dataset }) => {
    const [, part, key] = dataset.path.match(/^(\w+)\/(.*)$/);
    return !(key in draft.sheet[part]);
  });
  async function finish() {
    const [first, ...others] = unrated();
    if (first) {
      first.scrollIntoView({ block: "center" });
      first.querySelector("input, [role=slider]").focus({ preventScroll: true });
      return toast(others.length ? `${others.length + 1} ratings are still missing.` : "One rating is still missing.", "warn");
    }
    const submit = () => api("POST", `${draft.url}/submission`, { stamp: draft.stamp });
    const warning = h("p", {}, "Your ratings cannot be changed afterwards.");
    if ((await draft.confirmed()) && (await ask("Finish your self-assessment?", warning, { action: "Finish and see my report", submit }))) reload();
  }
  const words = (label, path) => h("label.field", {}, h("span.label", {}, label), draft.textBox(path));
  const who = form.solo ? "Only you can see it." : "Your instructor sees it only after signing their own grades, and nobody else does. You see their grades once you have finished.";
  return [
    card("First, how do you think it went?", h("p.muted", {}, `It takes about two minutes. ${who}`), form.competencies.map((one) => competency(draft, one))),
    card("How hard was it? (NASA-TLX)", h("p.muted", {}, "Tap each line where it fits."), h(".tlx-scales", {}, form.workload_scales.map((scale) => workloadScale(draft, scale)))),
    card("In your own words (optional)", words("What went well?", "went_well"), words("What will you do differently next time?", "next_time")),
    h(".sheet-bar", {}, draft.conflict, h(".row", {},
      link("Read the report first", `${location.pathname}?later=1`, { kind: "quiet" }),
      h(".row.sheet-end", {}, draft.status, button("Finish", finish, { kind: "primary", symbol: "check" })))),
  ];
}

export default function (element, signal) {
  const url = `/api/v1/sessions/${element.dataset.session}/self-assessment`;
  return show(element, signal, async () => {
    const form = await api("GET", url, null, signal);
    const nameOf = (path) => path.replace(/^\w+\//, "Rating for ").replace("went_well", "What went well").replace("next_time", "Next time");
    const draft = new Draft(url, form, { nameOf, signal });
    draft.addEventListener("replace", () => fill(element, drawForm(element, draft, form)));
    return drawForm(element, draft, form);
  });
}
