// Requests that must arrive, whatever the Wi-Fi does. Each waits in this browser's storage until the
// server has taken it, so it outlives a reload. Only requests that are safe to repeat belong here.
import { api, toast } from "./kit.js";

const RETRY_MS = 3000;
const PATIENCE_MS = 8000;
const PREFIX = "outbox:";
const RETRYABLE_CLIENT_ERRORS = [408, 429];

/** Returns the id of the user for whom this page was rendered, or undefined until it is rendered. */
export const getPageUserId = () => document.querySelector("[data-signed-in-user]")?.dataset.signedInUser;

class Outbox extends EventTarget {
  /** Why nothing is getting through, or null. */
  problem = null;
  #sending = false;

  /** Whichever page is open, what was left waiting goes out. */
  start() {
    setInterval(() => this.flush(), RETRY_MS);
    addEventListener("online", () => this.flush());
    addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && this.dispatchEvent(new Event("change")));
    this.flush();
  }

  /** [{key, method, url, body, userId, refusal}] of every user. Release 0.1.0 stored no `userId`. */
  get entries() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => ({ userId: getPageUserId(), ...JSON.parse(localStorage[key]), key }));
  }

  /** The entries of this page's user that the server has not refused. */
  get waiting() {
    return this.entries.filter(({ userId, refusal }) => userId && userId === getPageUserId() && !refusal);
  }

  /** A later request to the same address replaces one that is still waiting. */
  put({ method, url, body }) {
    const userId = getPageUserId();
    localStorage[`${PREFIX}${userId}:${url}`] = JSON.stringify({ method, url, body, userId });
    this.dispatchEvent(new Event("change"));
    this.flush();
  }

  /** Removes `entry` without sending it. */
  discardEntry(entry) {
    localStorage.removeItem(entry.key);
    this.dispatchEvent(new Event("change"));
  }

  /** Queues the refused `entry` again. */
  retryEntry(entry) {
    localStorage.removeItem(entry.key);
    this.put(entry);
  }

  async flush() {
    if (this.#sending || !this.waiting.length) return;
    this.#sending = true;
    let problem = null;
    for (const { key } of this.waiting) problem = (await this.#send(key)) ?? problem;
    [this.#sending, this.problem] = [false, problem];
    this.dispatchEvent(new Event("change"));
    if (!this.problem) await this.flush();
  }

  /** Resolves to the reason why the entry `key` must be retried, or to null. */
  async #send(key) {
    const request = this.waiting.find((entry) => entry.key === key);
    if (!request) return null;
    const storedJson = localStorage[key];
    try {
      // The cookie may be another user's by now, after a sign-in in another tab. The server then answers 401.
      await api(request.method, request.url, request.body, AbortSignal.timeout(PATIENCE_MS), { "X-Expected-User": request.userId });
    } catch (error) {
      if (!error.status) return "No connection.";
      if (error.status === 401) return "You have been signed out. Sign in again.";
      if (error.status >= 500 || RETRYABLE_CLIENT_ERRORS.includes(error.status)) return error.message;
      if (localStorage[key] === storedJson) localStorage[key] = JSON.stringify({ ...request, refusal: error.message });
      const isUnhandled = this.dispatchEvent(new CustomEvent("refused", { detail: request, cancelable: true }));
      if (isUnhandled) toast(`A change made on the Simulator tab was not saved. ${error.message}`, "bad");
      return null;
    }
    if (localStorage[key] === storedJson) localStorage.removeItem(key);
    this.dispatchEvent(new CustomEvent("sent", { detail: request }));
    return null;
  }
}

export const outbox = new Outbox();
