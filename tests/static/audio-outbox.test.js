import "fake-indexeddb/auto";
import assert from "node:assert/strict";
import { test } from "node:test";
import { addChunk, deleteChunk, getNextChunk } from "../../static/live/chunk-store.js";
import { flush, outbox, post } from "../../static/live/outbox.js";
import { startServer, waitUntil } from "./support/http.js";

const ACCEPTED = { status: 200, json: { stopped: false } };
const EIGHT_DAYS_MS = 8 * 24 * 3600 * 1000;

const getBodies = (server) => server.requests.map(({ body }) => body);

async function postChunks(server, ...bodies) {
  for (const body of bodies) await post(server.url, new Blob([body]));
}

for (const status of [null, 401, 503]) {
  test(`chunks stay stored and in order after ${status ?? "a dropped connection"}`, async (context) => {
    const server = await startServer(context, () => status && { status });
    await postChunks(server, "a", "b", "c");
    await waitUntil(() => outbox.trouble);
    assert.equal(new TextDecoder().decode((await getNextChunk(0)).wav), "a");

    server.requests = [];
    server.handleRequest = () => ACCEPTED;
    await flush();
    assert.deepEqual(getBodies(server), ["a", "b", "c"]);
    assert.deepEqual([await getNextChunk(0), outbox.trouble], [undefined, null]);
  });
}

test("a malformed chunk is discarded and blocks no other", async (context) => {
  const server = await startServer(context, ({ body }) => (body === "a" ? { status: 422 } : ACCEPTED));
  await postChunks(server, "a", "b");
  await flush();
  assert.deepEqual(getBodies(server), ["a", "b"]);
  assert.equal(await getNextChunk(0), undefined);
});

test("another account's chunk is kept until it expires", async (context) => {
  const server = await startServer(context, () => ({ status: 403 }));
  await addChunk({ url: `${server.url}/expired`, madeMs: Date.now() - EIGHT_DAYS_MS });
  await addChunk({ url: `${server.url}/recent`, madeMs: Date.now() });
  await flush();
  const chunk = await getNextChunk(0);
  await deleteChunk(chunk);
  assert.equal(chunk.url, `${server.url}/recent`);
  assert.equal(server.requests.length, 2);
});

test("chunks are sent from memory when IndexedDB is full", async (context) => {
  context.mock.method(IDBObjectStore.prototype, "add", () => {
    throw new DOMException("The quota is exceeded.", "QuotaExceededError");
  });
  const server = await startServer(context, () => null);
  await postChunks(server, "a", "b");
  await waitUntil(() => outbox.trouble);
  assert.equal(outbox.isVolatile, true);

  server.requests = [];
  server.handleRequest = () => ACCEPTED;
  await flush();
  assert.deepEqual(getBodies(server), ["a", "b"]);
  assert.equal(outbox.isVolatile, false);
});
