// Starts and stops each page's widgets, and handles the links and buttons that any page may have.
import "./audit-plays.js";
import { isRecording, restoreDeviceState } from "./device.js";
import { ApiError, api, ask, go, h, reload, toast } from "./kit.js";
import { outbox } from "./outbox.js";

outbox.start();
restoreDeviceState();

const running = new Map();

async function start(element) {
  const life = new AbortController();
  running.set(element, life);
  const script = await import(`./${element.dataset.widget}.js`);
  if (!life.signal.aborted) await script.default(element, life.signal);
}

let shownPage = null;
let shownPath = location.pathname;

function followPage() {
  const page = document.querySelector("#page > .page");
  if (!page || page === shownPage) return;
  shownPage = page;
  document.title = `${page.dataset.title} · Crosscheck`;
  document.body.classList.remove("navigating");
  const tab = page.querySelector(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft + tab.offsetWidth / 2 - innerWidth / 2;
  if (location.pathname === shownPath) return;
  shownPath = location.pathname;
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  scrollTo(0, 0);
  page.parentElement.focus({ preventScroll: true });
}

function followWidgets() {
  for (const [element, life] of running) {
    if (element.isConnected) continue;
    running.delete(element);
    life.abort();
  }
  for (const element of document.querySelectorAll("[data-widget]")) if (!running.has(element)) start(element);
}

new MutationObserver((changes) => {
  const elements = changes.flatMap((change) => [...change.addedNodes, ...change.removedNodes]);
  if (!elements.some((node) => node.nodeType === Node.ELEMENT_NODE)) return;
  followPage();
  followWidgets();
}).observe(document.body, { childList: true, subtree: true });
followPage();
followWidgets();

function switchTheme() {
  const root = document.documentElement;
  const dark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  root.dataset.theme = localStorage.theme = dark ? "light" : "dark";
  dispatchEvent(new Event("themechange"));
}

async function sendRequest(button) {
  const { method, url, body } = JSON.parse(button.dataset.request);
  const { confirm, then } = button.dataset;
  const submit = () => api(method, url, body);
  if (confirm) {
    const action = button.textContent;
    const kind = method === "DELETE" ? "danger" : "primary";
    if (!(await ask(`${action}?`, h("p", {}, confirm), { action, kind, submit }))) return;
  } else {
    button.disabled = true;
    await submit().finally(() => (button.disabled = false));
  }
  if (then) go(then);
  else reload();
}

function isPageLink(link, event) {
  const plainClick = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey);
  const ours = link.origin === location.origin && !/^\/(api|static|sign-|link)/.test(link.pathname);
  return plainClick && ours && !link.target && !link.hash && !link.hasAttribute("download");
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a[href], [data-request], [data-theme-switch]");
  if (!target) return;
  if (target.matches("[data-theme-switch]")) return switchTheme();
  if (target.matches("[data-request]")) return sendRequest(target);
  if (!isPageLink(target, event)) return;
  event.preventDefault();
  document.body.classList.add("navigating");
  if (target.href === location.href) reload();
  else go(target.pathname + target.search);
});

// Dash drops a callback that fails to arrive without a word, which would look like a button that does nothing.
const plainFetch = window.fetch;
window.fetch = async (url, options) => {
  if (!String(url).includes("/_dash-update-component")) return plainFetch(url, options);
  const complain = (message) => {
    document.body.classList.remove("navigating");
    toast(message, "bad");
  };
  const response = await plainFetch(url, options).catch((error) => {
    complain(new ApiError(0).message);
    throw error;
  });
  if (response.status === 401 && document.body.matches(".navigating") && !isRecording()) location.reload();
  else if (response.status === 401) complain("You have been signed out. Sign in again in another tab, then retry here.");
  else if (!response.ok) complain(new ApiError(response.status, await response.clone().json().catch(() => null)).message);
  return response;
};

// Any script may let a refused request go uncaught: its message is written for the user.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ApiError) toast(event.reason.message, "bad");
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
