// Caches the offline page with its scripts and styles, and registers the service worker that serves them.
// /static/NAME is cached as /offline-cache/NAME, so that a page loaded from the server never gets a cached file.

const CACHE_NAME = "crosscheck-offline";
const CACHED_PATH_PREFIX = "/offline-cache/";
const DEPENDENCY_PATTERN = /(?:from |@import |href=|src=|new URL\()"([\w./-]+\.(?:js|css|svg))"/g;

/** @type {Promise<boolean> | null} */
let installation = null;

/**
 * Add the file for `cachedPath`, and every file that it references, to `responses`.
 * @param {string} cachedPath
 * @param {Map<string, Response>} responses
 */
async function fetchWithDependencies(cachedPath, responses) {
  const response = await fetch(cachedPath.replace(CACHED_PATH_PREFIX, "/static/"));
  if (!response.ok) throw new Error(`Cannot cache ${response.url}: status ${response.status}.`);
  const source = await response.text();
  // A new Response has no URL, so relative imports resolve against `cachedPath`.
  responses.set(cachedPath, new Response(source, { headers: response.headers }));
  for (const [, reference] of source.matchAll(DEPENDENCY_PATTERN)) {
    const { pathname } = new URL(reference, location.origin + cachedPath);
    if (!responses.has(pathname)) await fetchWithDependencies(pathname, responses);
  }
}

async function installOfflinePage() {
  const { installing, waiting } = await navigator.serviceWorker.register("/static/offline/service-worker.js", {
    scope: "/sessions/",
  });
  /** @type {Map<string, Response>} */
  const responses = new Map();
  await fetchWithDependencies(`${CACHED_PATH_PREFIX}offline/simulator.html`, responses);
  const cache = await caches.open(CACHE_NAME);
  await Promise.all([...responses].map(([path, response]) => cache.put(path, response)));
  const worker = installing ?? waiting;
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return worker?.state !== "redundant";
}

/** Resolve to whether the Simulator tab can now be reloaded offline. Service workers need a trusted certificate. */
export function enableOfflineReload() {
  if (!navigator.serviceWorker) return Promise.resolve(false);
  if (new URL(import.meta.url).pathname.startsWith(CACHED_PATH_PREFIX)) return Promise.resolve(true);
  installation ??= installOfflinePage().catch((/** @type {Error} */ error) => {
    if (error.name !== "SecurityError") installation = null; // an untrusted certificate fails on every attempt
    return false;
  });
  return installation;
}
