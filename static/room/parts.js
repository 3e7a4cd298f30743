// Small pieces that the panels share.
import { h, icon, select } from "../kit.js";
import { foldText } from "../text-search.js";

const SIGN_ICONS = { "✓": "check", "✕": "cross", "!": "alert", "?": "question", "–": "dash" };

export const BEARINGS = [["for", "Went well"], ["against", "To work on"], ["doubt", "To discuss"], ["neutral", "Noted"]];

/** A look is [label, tone, sign], from app/charts/looks.py. */
export const sign = ([, tone, mark]) => h(`span.sign.tone-${tone}`, {}, icon(SIGN_ICONS[mark]));

export const verdict = ([label, tone]) => h(`span.verdict.tone-${tone}`, {}, label);

export const behaviors = (room, ids) =>
  ids.length > 0 && h("span.obs", {}, "OB", ids.map((id) => h("abbr", { title: room.behaviors.get(id) }, id)));

export const nothing = (title, text, ...actions) => h(".empty", {}, h("h3", {}, title), h("p.muted", {}, text), actions);

export const moment = (room, t, span = { start_s: t }) =>
  h("button.moment", { type: "button", onclick: () => room.replay(span), "aria-label": `Play from ${room.clock(t)}` }, room.clock(t));

/** A threat's response, step by step. Each step plays from just before it. */
export function chain(room, threat) {
  const step = ({ kind, t_s, after_s, label }) => {
    const when = kind === "onset" || after_s === null ? room.clock(t_s) : `${after_s < 0 ? "−" : "+"}${Math.round(Math.abs(after_s))} s`;
    const play = () => room.transport.play({ start_s: t_s - 2 });
    return h("li", {}, h("button", { type: "button", onclick: play }, h("time", {}, when), h("span", {}, label)));
  };
  return threat?.chain.length > 0 && h("ol.chain", {}, threat.chain.map(step));
}

/** Plays on a click anywhere in a row that is not on one of its controls. */
export const unlessOnControl = (act) => (event) => {
  if (!event.target.closest("button, a, summary") && getSelection().isCollapsed) act(event);
};

export function pilotSelect(room, chosen, crewLabel = "The crew") {
  const pilots = room.model.crew.map((member) => [member.id, member.name]);
  return select({ name: "participant_id" }, [["", crewLabel], ...pilots], chosen ?? "");
}

export const choices = (legend, name, options, chosen) =>
  h("fieldset.field", {}, h("legend", {}, legend), h(".choices", {}, options.map(([value, label]) =>
    h("label.check", {}, h("input", { type: "radio", name, value, checked: value === chosen }), label))));

/** Every OB of the framework, with a filter. `element.chosen()` gives the ticked ids. */
export function behaviorPicker(room, chosen) {
  const option = (ob, competency) =>
    h("label.check", { "data-words": foldText(`${ob.id} ${ob.label} ${competency.name}`) },
      h("input", { type: "checkbox", value: ob.id, checked: chosen.includes(ob.id) }), h("span", {}, h("strong", {}, ob.id), " ", ob.label));
  const options = room.model.debrief.competencies.flatMap((one) => one.behaviors.map((ob) => option(ob, one)));
  options.sort((a, b) => b.firstChild.checked - a.firstChild.checked);
  const oninput = ({ target }) => {
    const words = foldText(target.value).split(/\s+/);
    for (const one of options) one.hidden = !words.every((word) => one.dataset.words.includes(word));
  };
  const filter = h("input", { type: "search", placeholder: "Filter by number or word", "aria-label": "Filter the behaviors", oninput });
  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  const element = h("fieldset.field", {}, h("legend", {}, "Observable Behaviors"), filter, h(".picker", {}, options));
  element.chosen = () => options.map((one) => one.firstChild).filter((box) => box.checked).map((box) => box.value);
  return element;
}

/** Redraws with `draw`, then gives the focus back to the control that had it, found by its `data-focus`. */
export function keepingFocus(parent, draw) {
  const name = parent.contains(document.activeElement) && document.activeElement.dataset.focus;
  draw();
  if (name) parent.querySelector(`[data-focus="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
}
