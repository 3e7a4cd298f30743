// Judges a recorded session by the text in the editor, beside what its own scenario gives.
import { api, badge, button, clock, field, fill, h, notice, select } from "../kit.js";

const SEARCH_AFTER_MS = 200;
const TONES = { for: "good", against: "bad", doubt: "warn", neutral: "neutral" };
const SYMBOLS = { for: "check", against: "cross", doubt: "question", neutral: "dash" };

export function trialCard(text, signal) {
  const choice = h("div");
  const result = h(".stack");
  const search = h("input", { type: "search", maxlength: 200, placeholder: "Title or trainee" });
  const searchField = field("Find a session", search);
  const failed = (error) => signal.aborted || fill(result, notice(error.message, "bad"));
  let timer;

  async function list() {
    const asked = search.value;
    const { sessions, has_more } = await api("GET", `/api/v1/sessions?search=${encodeURIComponent(asked)}`, null, signal);
    if (asked !== search.value) return;
    searchField.hidden = !has_more && !asked;
    tryButton.disabled = !sessions.length;
    const options = sessions.map(({ id, title, day, crew }) => [id, [title, day, ...crew.map((member) => member.name)].join(" · ")]);
    fill(choice, sessions.length ? field("Session", select({}, options)) : h("p.muted", {}, "There is no session to try it on."));
  }

  async function run() {
    fill(result, h(".loading", { role: "status" }, h("span.spinner"), "Judging"));
    const url = `/api/v1/sessions/${choice.querySelector("select").value}/scenario-trials`;
    fill(result, findings(await api("POST", url, { text: text() }, signal)));
  }

  const tryButton = button("Try it", () => run().catch(failed), { symbol: "play", disabled: true });
  searchField.hidden = true;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => list().catch(failed), SEARCH_AFTER_MS);
  });
  list().catch(failed);
  return h("section.card", {}, h("h2", {}, "Try on a recorded session"), searchField,
    h(".scenario-choice", {}, choice, tryButton), result);
}

function findings({ items, unlisted, never_due, notes, changed_count: changed }) {
  return [
    notice(`${changed ? `${changed} of ${items.length + unlisted} verdicts differ` : "No verdict differs"} from the session's own. Nothing was saved.`),
    notes.map((note) => h("p.muted.small", {}, note)),
    never_due.length > 0 && notice(`Never triggered or not judged: ${never_due.join("; ")}.`, "warn"),
    items.length > 0 && h("ul.scenario-findings", { tabindex: 0, "aria-label": "Verdicts" }, items.map(renderVerdict)),
    unlisted > 0 && h("p.muted", {}, `And ${unlisted} more.`),
  ];
}

export const renderVerdict = ({ title, outcome, was, bearing, sentence, at_s }) =>
  h("li", {},
    h(".row", {},
      h("time.muted", {}, at_s == null ? "–" : clock(at_s)),
      h("strong", {}, title),
      badge(outcome, TONES[bearing], SYMBOLS[bearing]),
      was !== outcome && badge(was ? `Was: ${was.toLowerCase()}` : "New", "info")),
    h("p.muted.small", {}, sentence));
