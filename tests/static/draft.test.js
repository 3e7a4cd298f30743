import "./support/dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../static/records/draft.js";
import { startServer, waitUntil } from "./support/http.js";

/** Return a Draft, and a server that rejects a PUT whose stamp is not that of `stored`. */
async function openDraft(context) {
  const stored = { sheet: { summary: "", grades: { COM: 3 } }, stamp: 1, locked: false };
  const server = await startServer(context, ({ method, body }) => {
    if (method === "PUT") {
      const { sheet, stamp } = JSON.parse(body);
      if (stamp !== stored.stamp) return { status: 409 };
      Object.assign(stored, { sheet, stamp: stamp + 1 });
    }
    return { status: 200, json: stored };
  });
  const controller = new AbortController();
  const draft = new Draft(server.url, structuredClone(stored), { nameOf: (path) => path, signal: controller.signal });
  return { draft, server, stored, controller };
}

/** Return a Draft whose edit of `summary` conflicts with another tab's edit of `grades`. */
async function openConflictingDraft(context, { locked = false } = {}) {
  const fixture = await openDraft(context);
  Object.assign(fixture.stored, { sheet: { summary: "", grades: { COM: 5 } }, stamp: 2, locked });
  fixture.draft.set("summary", "Mine");
  assert.equal(await fixture.draft.save(), false);
  return fixture;
}

const getConflictButtons = (draft) => [...draft.conflict.querySelectorAll("button")];
const clickConflictButton = (draft, label) =>
  getConflictButtons(draft)
    .find((button) => button.textContent === label)
    .click();

test("consecutive edits are saved automatically in one request", async (context) => {
  const { draft, server, stored } = await openDraft(context);
  draft.set("summary", "Good");
  draft.set("grades/COM", undefined);
  draft.set("grades/SAW", 4);
  await waitUntil(() => draft.status.textContent === "Draft saved");
  assert.deepEqual(stored.sheet, { summary: "Good", grades: { SAW: 4 } });
  assert.equal(server.requests.length, 1);
});

test("an edit made during a save is sent with the new stamp", async (context) => {
  const { draft, stored } = await openDraft(context);
  draft.set("summary", "First");
  const pendingSave = draft.save();
  draft.set("summary", "Second");
  assert.equal(await pendingSave, true);
  assert.deepEqual([stored.sheet.summary, stored.stamp], ["Second", 3]);
});

test("a save is retried automatically after a dropped connection", async (context) => {
  const { draft, server, stored } = await openDraft(context);
  const { handleRequest } = server;
  server.handleRequest = () => null;
  draft.set("summary", "Good");
  assert.equal(await draft.save(), false);
  assert.match(draft.status.textContent, /^Not saved/);

  server.handleRequest = handleRequest;
  await waitUntil(() => draft.status.textContent === "Draft saved");
  assert.equal(stored.sheet.summary, "Good");
});

test("closing the page saves pending edits", async (context) => {
  const { draft, stored, controller } = await openDraft(context);
  draft.sheet.summary = "Good"; // `set` would start the autosave timer
  controller.abort();
  await waitUntil(() => draft.status.textContent === "Draft saved");
  assert.equal(stored.sheet.summary, "Good");
});

test("a conflict lists the differences and blocks further saves", async (context) => {
  const { draft, server } = await openConflictingDraft(context);
  const lines = [...draft.conflict.querySelectorAll("li")].map((item) => item.textContent);
  assert.deepEqual(lines, ["grades/COM: “5” there, “3” here", "summary: nothing there, “Mine” here"]);
  server.requests = [];
  assert.equal(await draft.save(), false);
  assert.deepEqual(server.requests, []);
});

for (const [label, summary] of [
  ["Keep my changes too", "Mine"],
  ["Use the other version", ""],
]) {
  test(`“${label}” resolves a conflict and keeps the other tab's grade`, async (context) => {
    const { draft, stored } = await openConflictingDraft(context);
    clickConflictButton(draft, label);
    assert.equal(await draft.save(), true);
    const expected = { summary, grades: { COM: 5 } };
    assert.deepEqual([draft.sheet, stored.sheet], [expected, expected]);
  });
}

test("a draft locked elsewhere offers no merge", async (context) => {
  const { draft } = await openConflictingDraft(context, { locked: true });
  assert.deepEqual(
    getConflictButtons(draft).map((button) => button.textContent),
    ["Show it"],
  );
});

test("confirmation fails once the server's copy differs from the tab's", async (context) => {
  const { draft, stored } = await openDraft(context);
  assert.deepEqual(await draft.confirmed(), stored);
  Object.assign(stored, { sheet: { summary: "Theirs", grades: {} }, stamp: 2 });
  assert.equal(await draft.confirmed(), false);
});
