// Resolves a save that was refused because a newer version of the scenario exists.
import { button, h, notice } from "../kit.js";

/** @import { ResponseBody } from "#api" */

/**
 * @param {ResponseBody<"/api/v1/scenarios/{name}">} latest The newest version.
 * @param {string} draftText The text in the editor.
 * @param {() => void} saveDraft Saves the editor's text on top of `latest`.
 * @param {() => void} discardDraft Replaces the editor's text with that of `latest`.
 */
export function renderConflict(latest, draftText, saveDraft, discardDraft) {
  const { text, versions } = latest;
  const version = versions[0].number;
  const author = versions[0].author_name ?? "Someone";
  return h(
    ".stack.scenario-conflict",
    {},
    notice(
      `${author} saved version ${version} while you were editing. Copy what you need from it into your text, then press “Save mine as version ${version + 1}”. Version ${version} stays in the history.`,
      "warn",
    ),
    renderUniqueLines(`Only in version ${version}`, text, draftText),
    renderUniqueLines("Only in your text", draftText, text),
    h(
      ".row",
      {},
      button(`Save mine as version ${version + 1}`, saveDraft),
      button(`Discard mine and open version ${version}`, discardDraft, { kind: "quiet" }),
    ),
  );
}

/**
 * Lists the lines of `text` that `otherText` lacks, with their line numbers.
 * @param {string} title
 * @param {string} text
 * @param {string} otherText
 */
function renderUniqueLines(title, text, otherText) {
  const unmatchedLines = otherText.split(/\r?\n/);
  const uniqueLines = text.split(/\r?\n/).flatMap((line, index) => {
    const matchIndex = unmatchedLines.indexOf(line);
    if (matchIndex >= 0) unmatchedLines.splice(matchIndex, 1);
    return matchIndex >= 0 || !line.trim() ? [] : `${String(index + 1).padStart(4)}  ${line}`;
  });
  return (
    uniqueLines.length > 0 &&
    h(
      "div",
      {},
      h("strong", {}, title),
      h("pre.scenario-conflict-lines", { tabindex: 0, role: "group", "aria-label": title }, uniqueLines.join("\n")),
    )
  );
}
