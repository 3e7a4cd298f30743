import "./support/dom.js";
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { outbox } from "../../static/outbox.js";
import { startServer, waitUntil } from "./support/http.js";

function renderPageFor(userId) {
  document.body.innerHTML = `<main data-signed-in-user="${userId}"></main>`;
}

const putMarker = (server, id, note) => outbox.put({ method: "PUT", url: `${server.url}/${id}`, body: { note } });
const getNotes = (server) => server.requests.map(({ body }) => JSON.parse(body).note);
const waitUntilEmpty = () => waitUntil(() => outbox.entries.length === 0);

beforeEach(() => {
  localStorage.clear();
  outbox.problem = null;
  renderPageFor("alice");
});

test("a request is stored until the server accepts it, and names its user", async (context) => {
  const server = await startServer(context);
  putMarker(server, "m1", "first");
  assert.equal(localStorage.length, 1);
  await waitUntilEmpty();
  assert.deepEqual(getNotes(server), ["first"]);
  assert.equal(server.requests[0].headers["x-expected-user"], "alice");
});

for (const status of [null, 401, 408, 429, 503]) {
  test(`a request is retried after ${status ?? "a dropped connection"}`, async (context) => {
    const server = await startServer(context, () => status && { status });
    putMarker(server, "m1", "first");
    await waitUntil(() => outbox.problem);
    assert.equal(outbox.waiting.length, 1);

    server.handleRequest = () => ({ status: 204 });
    await outbox.flush();
    assert.deepEqual(getNotes(server), ["first", "first"]);
    assert.deepEqual([outbox.entries, outbox.problem], [[], null]);
  });
}

test("an edit made while its URL is in flight is sent afterwards", async (context) => {
  const response = Promise.withResolvers();
  const server = await startServer(context, () => response.promise);
  putMarker(server, "m1", "first");
  await waitUntil(() => server.requests.length === 1);
  putMarker(server, "m1", "second");
  putMarker(server, "m1", "third");
  response.resolve({ status: 204 });
  await waitUntilEmpty();
  assert.deepEqual(getNotes(server), ["first", "third"]);
});

test("a rejected request is kept with its message, blocks no other, and can be retried", async (context) => {
  const rejection = { status: 409, json: { message: "The session is signed." } };
  const server = await startServer(context, ({ path }) => (path === "/m1" ? rejection : { status: 204 }));
  putMarker(server, "m1", "first");
  putMarker(server, "m2", "second");
  await waitUntil(() => outbox.waiting.length === 0);
  assert.deepEqual(
    outbox.entries.map(({ refusal }) => refusal),
    ["The session is signed."],
  );
  assert.match(document.querySelector(".toast").textContent, /The session is signed/);

  server.handleRequest = () => ({ status: 204 });
  outbox.retryEntry(outbox.entries[0]);
  await waitUntilEmpty();
  assert.deepEqual(getNotes(server), ["first", "second", "first"]);
});

test("a request is sent only from a page of the user who made it", async (context) => {
  const server = await startServer(context, () => ({ status: 401 }));
  putMarker(server, "m1", "first");
  await waitUntil(() => outbox.problem);
  server.handleRequest = () => ({ status: 204 });

  renderPageFor("bob");
  await outbox.flush();
  assert.deepEqual([server.requests.length, outbox.entries.length], [1, 1]);

  renderPageFor("alice");
  await outbox.flush();
  assert.deepEqual([server.requests.length, outbox.entries.length], [2, 0]);
});
