// A card's side of the MCP Apps protocol, and the parts that the cards share.
import { el, followSystemTheme, setTheme, withoutCode } from "../dom.js";
import { endReview, putToPerson, questionIn } from "../review.js";
import { holdingTap, redrawSafely } from "../taps.js";

const PROTOCOL = "2026-01-26";
const MODES = ["inline", "fullscreen"];
const OUTCOME_MS = 8000;

/** True for a card that is a page of the server's own, with no host. */
export const isOnItsOwn = parent === window;

const awaited = new Map();
const outcome = el("p", { class: "report", role: "status" });
const drawn = el("div");
const root = document.body.appendChild(el("main", {}, outcome, drawn));
let nextId = 0;
let host = { context: {}, capabilities: {} };
let result = null;
let view = null;
let outcomeTimer;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function request(method, params) {
  return new Promise((resolve, reject) => {
    awaited.set(nextId, { resolve, reject });
    post({ id: nextId++, method, params });
  });
}

const textOf = ({ content = [] }) => content.map((part) => part.text).join(" ");

/** `draw` turns a tool's structured content into elements. */
export async function runCard(name, draw) {
  view = draw;
  if (isOnItsOwn) {
    host.context.displayMode = "page";
    // A question that is left open would hold up the next one.
    addEventListener("pagehide", () => endReview("cancel"));
    return followSystemTheme();
  }
  setTheme();
  addEventListener("message", (event) => event.source === parent && receive(event.data));
  const { hostContext = {}, hostCapabilities = {} } = await request("ui/initialize", {
    appInfo: { name, version: "1" },
    appCapabilities: { availableDisplayModes: MODES },
    protocolVersion: PROTOCOL,
  });
  host = { context: hostContext, capabilities: hostCapabilities };
  redraw();
  post({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(() => {
    post({
      method: "ui/notifications/size-changed",
      params: { height: Math.ceil(root.getBoundingClientRect().height) },
    });
  }).observe(root);
}

function receive({ id, method, params, result: answer, error }) {
  if (!method) {
    if (error) awaited.get(id)?.reject(new Error(error.message));
    else awaited.get(id)?.resolve(answer);
    awaited.delete(id);
    return;
  }
  if (method === "ui/notifications/tool-result") result = params;
  else if (method === "ui/notifications/tool-cancelled") report("That was cancelled.", true);
  else if (method === "ui/notifications/host-context-changed") Object.assign(host.context, params);
  else if (method === "ui/resource-teardown") result = null;
  redraw();
  if (id === undefined) return;
  const isKnown = ["ping", "ui/resource-teardown"].includes(method);
  post(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
}

export const showing = () => result?.structuredContent;

/** Draws newer content, unless only its time differs: drawing closes an open menu. */
export function show(content) {
  const gist = (each) => JSON.stringify({ ...each, now: null });
  if (gist(content) === gist(showing())) return;
  result = { structuredContent: content };
  redraw();
}

export function redraw() {
  const { theme, styles, displayMode } = host.context;
  setTheme(theme);
  document.documentElement.dataset.mode = displayMode ?? "inline";
  document.documentElement.style.fontSize = styles?.variables?.["--font-text-md-size"] ?? "";
  const content = result && !result.isError && result.structuredContent;
  const parts = content ? view(content) : result && el("p", { class: "lead" }, withoutCode(textOf(result)));
  redrawSafely(() => keepingWhatWasTyped(() => drawn.replaceChildren(el("div", {}, modeButton(), parts))));
}

function keepingWhatWasTyped(draw) {
  const { id: focused, selectionStart, selectionEnd } = document.activeElement ?? {};
  const typed = [...drawn.querySelectorAll("[data-initial]")].filter((each) => each.value !== each.dataset.initial);
  const opened = [...drawn.querySelectorAll("details[open]")];
  draw();
  const twin = (id) => (id && document.getElementById(id)) || {};
  for (const { id, value } of typed) twin(id).value = value;
  for (const { id } of opened) twin(id).open = true;
  twin(focused).focus?.({ preventScroll: true });
  if (selectionStart != null) twin(focused).setSelectionRange?.(selectionStart, selectionEnd);
}

export function report(text, hasFailed = false) {
  outcome.textContent = text;
  outcome.classList.toggle("alert", hasFailed);
  clearTimeout(outcomeTimer);
  if (text) outcomeTimer = setTimeout(() => report(""), OUTCOME_MS);
}

export const canCallTools = () => isOnItsOwn || Boolean(host.capabilities.serverTools);

async function callOwnServer(call) {
  const keepalive = "inputResponses" in call;
  const response = await fetch("/board/call", { method: "POST", body: JSON.stringify(call), keepalive }).catch(
    () => null,
  );
  if (response?.status === 401) location.reload();
  if (!response?.ok) throw new Error("The hub cannot be reached, so this may be out of date.");
  const answer = await response.json();
  if (!questionIn(answer)) return answer;
  const action = (await putToPerson(questionIn(answer))) ?? "cancel";
  const confirm = { action, content: action === "accept" ? { confirm: true } : undefined };
  return callOwnServer({ ...call, inputResponses: { confirm }, requestState: answer.requestState });
}

/** Gives the structured content, or says why there is none and gives null. */
export async function callTool(name, args, { isQuiet = false } = {}) {
  const call = { name, arguments: args };
  try {
    const answer = await (isOnItsOwn ? callOwnServer(call) : request("tools/call", call));
    if (!answer.isError) return answer.structuredContent;
    if (!isQuiet || !result) report(withoutCode(textOf(answer)), true);
  } catch (error) {
    if (!isQuiet || isOnItsOwn) report(error.message, true);
  }
  return null;
}

/** A sandbox cannot follow a link, so the host is asked to. */
export function openLink(url) {
  const click = (event) => {
    event.preventDefault();
    request("ui/open-link", { url }).catch((error) => report(error.message, true));
  };
  return host.capabilities.openLinks ? el("a", { href: url, click }, url) : el("b", {}, url);
}

function modeButton() {
  const mode = host.context.displayMode === "fullscreen" ? "inline" : "fullscreen";
  if (!host.context.availableDisplayModes?.includes(mode)) return null;
  const click = async () => {
    host.context.displayMode = (await request("ui/request-display-mode", { mode })).mode;
    redraw();
  };
  return el("button", { id: "mode", "aria-label": mode === "inline" ? "Shrink" : "Enlarge", click });
}

/** `onWithdrawn` may change the content, which is then drawn again. */
export function withdrawButton(messageId, recipient, onWithdrawn) {
  if (!canCallTools()) return null;
  const click = async () => {
    if (await holdingTap(callTool("cancel_message", { message_id: messageId }))) onWithdrawn();
    redraw();
  };
  return el("button", { class: "withdraw", "aria-label": `Withdraw the message to ${recipient}`, click }, "Withdraw");
}

/** The time, with its weekday unless that is the day of `beside`. */
export function moment(iso, beside = iso) {
  const { locale, timeZone } = host.context;
  const day = (each) => new Date(each).toLocaleDateString(locale, { timeZone });
  const weekday = day(iso) === day(beside) ? undefined : "short";
  return new Date(iso).toLocaleString(locale, { timeZone, weekday, hour: "numeric", minute: "2-digit" });
}

export function route(sender, recipient) {
  const to = [el("span", { class: "arrow", "aria-hidden": "true" }, " → "), el("span", { class: "unseen" }, " to ")];
  return el("h2", {}, el("bdi", {}, sender ?? "Someone"), to, el("bdi", {}, recipient));
}
