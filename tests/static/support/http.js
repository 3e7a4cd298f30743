import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const WAIT_TIMEOUT_MS = 30_000;

/**
 * Start an HTTP server that records `requests` and closes when the test `context` ends.
 * `server.handleRequest(request)` resolves to `{status, json}`, or to null to drop the connection.
 */
export async function startServer(context, handleRequest = () => ({ status: 204 })) {
  const server = { requests: [], handleRequest };
  const listener = createServer(async (incoming, outgoing) => {
    const request = {
      method: incoming.method,
      path: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
    };
    server.requests.push(request);
    const response = await server.handleRequest(request);
    if (!response) return incoming.socket.destroy();
    outgoing.writeHead(response.status, { "Content-Type": "application/json" }).end(JSON.stringify(response.json));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  context.after(() => listener.close().closeAllConnections());
  return Object.assign(server, { url: `http://127.0.0.1:${listener.address().port}` });
}

export async function waitUntil(predicate) {
  const deadlineMs = performance.now() + WAIT_TIMEOUT_MS;
  while (!predicate()) {
    if (performance.now() > deadlineMs) throw new Error(`${predicate} is still false after ${WAIT_TIMEOUT_MS} ms.`);
    await sleep(5);
  }
}
