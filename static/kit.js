// What every script shares: building elements, calling the API, messages and dialogs.

/** h("a.button.quiet", {href, onclick}, ...children). Strings become text, never markup. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children. Lists are flattened; false, null and undefined are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const TONE_ICONS = { neutral: "dash", info: "info", good: "check", warn: "alert", bad: "cross" };

export const icon = (name) => h(`span.icon.icon-${name}`, { "aria-hidden": "true" });

export const badge = (text, tone = "neutral", symbol = null) =>
  h(`span.badge.tone-${tone}`, {}, symbol && icon(symbol), text);

export function button(label, onclick, { kind = "plain", symbol, ...attributes } = {}) {
  const selector = `button.button.${kind.replaceAll(" ", ".")}`;
  return h(selector, { type: "button", onclick, ...attributes }, symbol && icon(symbol), label);
}

export const iconButton = (symbol, label, onclick, attributes = {}) =>
  button(null, onclick, { kind: "quiet small", symbol, title: label, "aria-label": label, ...attributes });

export const notice = (message, tone = "info", ...actions) =>
  h(`.notice.tone-${tone}`, { role: tone === "bad" ? "alert" : "status" },
    icon(TONE_ICONS[tone]), h(".notice-text", {}, message), actions);

export const field = (label, control, hint) =>
  h("label.field", {}, h("span.label", {}, label), control, hint && h("span.hint", {}, hint));

/** `options` is a list of [value, label]. */
export const select = (attributes, options, chosen) =>
  h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

export function toast(message, tone = "good") {
  document.querySelector("body > .toasts")?.remove();
  const toasts = h("section.toasts", { "aria-label": "Messages" }, h(".toast", {}, notice(message, tone)));
  document.body.append(toasts);
}

export class ApiError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(status, body) {
    const fallback = status ? `The server answered ${status}.` : "The server cannot be reached. Check the connection.";
    super(body?.message ?? fallback);
    this.status = status;
  }
}

/** Calls the HTTP API with JSON both ways. Throws ApiError, whose message is written for the user. */
export async function api(method, url, body, signal, headers = {}) {
  const sent = body == null ? { headers } : { headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, text;
  try {
    response = await fetch(url, { method, signal, ...sent });
    text = await response.text();
  } catch (error) {
    throw signal?.aborted ? error : new ApiError(0);
  }
  const answer = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

/** Asks in a modal dialog, which stays open with the message if `submit(values)` throws. Resolves to whether it ran. */
export function ask(title, content, { action = "Save", kind = "primary", submit = () => {} } = {}) {
  const problem = h("div");
  const confirm = h(`button.button.${kind}`, { type: "submit" }, action);
  const onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      dialog.close("done");
    } catch (error) {
      fill(problem, notice(error.message, "bad"));
    }
    confirm.disabled = false;
  };
  const buttons = h(".row.end", {}, action !== "Close" && button("Cancel", () => dialog.close(), { kind: "quiet" }), confirm);
  const form = h("form.stack", { onsubmit }, h("h2", {}, title), content, problem, buttons);
  const dialog = h("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    });
  });
}

export const go = (href) => window.dash_clientside.set_props("location", { href });

export const reload = () => window.dash_clientside.set_props("reloads", { data: Math.random() });

/** 4:01, or 1:04:01 from an hour on; a minus sign before the scenario's start. */
export function clock(seconds) {
  const whole = Math.floor(Math.abs(seconds));
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${seconds <= -1 ? "−" : ""}${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** Chosen by the sender, so that sending twice stores once. `randomUUID` is missing on plain HTTP. */
export const newId = () => [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
