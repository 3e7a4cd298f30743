// Serves the offline page when the Simulator tab cannot be loaded from the server. cache.js fills the cache.

const SIMULATOR_PATH = /^\/sessions\/[^/]+\/simulator\/?$/;
const CACHED_PATH_PREFIX = "/offline-cache/";
const NAVIGATION_TIMEOUT_MS = 8000; // Wi-Fi with no route to the server hangs rather than fails

const scope = /** @type {ServiceWorkerGlobalScope & typeof self} */ (self);

/** @param {Request} request */
async function fetchSimulatorPage(request) {
  const networkResponse = fetch(request);
  /** @type {Promise<null>} */
  const timeout = new Promise((resolve) => setTimeout(resolve, NAVIGATION_TIMEOUT_MS, null));
  const response = await Promise.race([networkResponse.catch(() => null), timeout]);
  if (response && response.status < 500) return response;
  return (await caches.match(`${CACHED_PATH_PREFIX}offline/simulator.html`)) ?? networkResponse;
}

scope.addEventListener("install", () => scope.skipWaiting());

scope.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  if (pathname.startsWith(CACHED_PATH_PREFIX)) {
    event.respondWith(caches.match(pathname).then((response) => response ?? Response.error()));
  } else if (event.request.mode === "navigate" && SIMULATOR_PATH.test(pathname)) {
    event.respondWith(fetchSimulatorPage(event.request));
  }
});
