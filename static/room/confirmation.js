// Asks the instructor to confirm or reject a finding that interprets free speech.
import { button, h } from "../kit.js";

/**
 * @param {{key: string, title: string}} item
 * @param {(action: "accept" | "reject") => Promise<unknown>} submitRuling
 */
export function buildRulingPrompt({ key, title }, submitRuling) {
  /** @param {string} label @param {"accept" | "reject"} action @param {string} kind */
  const buildButton = (label, action, kind) =>
    button(label, () => submitRuling(action), { kind, "aria-label": `${label} ${title}`, "data-focus": `rule ${key}` });
  return h(
    ".confirmation",
    {},
    h("span", {}, "Is this a fair reading?"),
    h("span.row", {}, buildButton("Confirm", "accept", "small"), buildButton("Reject", "reject", "quiet small")),
  );
}
