// A card's side of the MCP Apps protocol, and the parts that the cards share.
import { all, el, followSystemTheme, messageOf, setTheme, withoutCode } from "../dom.js";
import { endReview, putToPerson, questionIn } from "../review.js";
import { holdingTap, redrawSafely } from "../taps.js";

/** @import { Arguments, Children, Content, Pending, Timestamp, ToolCall, ToolResult } from "../types.js" */
/** @import { CardRequest, CardRequests, DisplayMode, FromCard, FromHost, HostCapabilities, HostContext } from "./types.js" */

const PROTOCOL = "2026-01-26";
/** @type {DisplayMode[]} */
const MODES = ["inline", "fullscreen"];
const OUTCOME_MS = 8000;

/** True for a card that is a page of the server's own, with no host. */
export const isOnItsOwn = parent === window;

/** @type {Map<number | string, Pending>} */
const awaited = new Map();
const outcome = el("p", { class: "report", role: "status" });
const drawn = el("div");
const root = document.body.appendChild(el("main", {}, outcome, drawn));
let nextId = 0;
/** @type {{ context: HostContext, capabilities: HostCapabilities }} */
let host = { context: {}, capabilities: {} };
/** @type {ToolResult | null} */
let result = null;
/** @type {(content: Content) => Children} */
let view = () => null;
/** @type {number | undefined} */
let outcomeTimer;

/** @param {FromCard} message */
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/**
 * @template {keyof CardRequests} Method
 * @param {Method} method
 * @param {CardRequests[Method]["params"]} params
 * @returns {Promise<CardRequests[Method]["result"]>}
 */
function request(method, params) {
  return new Promise((resolve, reject) => {
    awaited.set(nextId, { resolve, reject });
    post(/** @type {CardRequest} */ ({ id: nextId++, method, params }));
  });
}

/** @param {ToolResult} result */
const textOf = ({ content = [] }) => content.map((part) => part.text).join(" ");

/**
 * Starts the card. Each card calls this once.
 * @template {Content} Shown
 * @param {string} name
 * @param {(content: Shown) => Children} draw Turns a tool's structured content into elements.
 */
export async function runCard(name, draw) {
  // The server pairs each tool with the card that understands its result.
  view = (content) => draw(/** @type {Shown} */ (content));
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

/** @param {FromHost} message */
function receive(message) {
  if (!message.method) {
    const pending = awaited.get(message.id);
    awaited.delete(message.id);
    return message.error ? pending?.reject(new Error(message.error.message)) : pending?.resolve(message.result);
  }
  const { id, method, params } = message;
  if (method === "ui/notifications/tool-result") result = params;
  else if (method === "ui/notifications/tool-cancelled") report("That was cancelled.", true);
  else if (method === "ui/notifications/host-context-changed") Object.assign(host.context, params);
  else if (method === "ui/resource-teardown") result = null;
  redraw();
  if (id === undefined) return;
  const isKnown = ["ping", "ui/resource-teardown"].includes(method);
  post(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
}

/** The content that is drawn now, if there is any. */
export const showing = () => result?.structuredContent;

/**
 * Draws newer content, unless only its time differs: drawing closes an open menu.
 * @param {Content} content
 */
export function show(content) {
  /** @param {Content | undefined} each */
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

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement | HTMLSelectElement}
 */
export const isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLSelectElement;

/**
 * Draws, then gives each new element the text, focus and open state of the old one that had its id.
 * @param {() => void} draw
 */
function keepingWhatWasTyped(draw) {
  const focused = document.activeElement;
  const [start, end] =
    focused instanceof HTMLInputElement ? [focused.selectionStart, focused.selectionEnd] : [null, null];
  const typed = all("[data-initial]", drawn)
    .filter(isField)
    .filter((each) => each.value !== each.dataset.initial);
  const opened = all("details[open]", drawn);
  draw();
  /** @param {Element | null} old */
  const twinOf = (old) => (old?.id ? document.getElementById(old.id) : null);
  for (const field of typed) {
    const twin = twinOf(field);
    if (isField(twin)) twin.value = field.value;
  }
  for (const details of opened) twinOf(details)?.setAttribute("open", "");
  const refocused = twinOf(focused);
  refocused?.focus({ preventScroll: true });
  if (start !== null && refocused instanceof HTMLInputElement) refocused.setSelectionRange(start, end);
}

/**
 * Shows a line about what just happened, for a few seconds.
 * @param {string} text
 */
export function report(text, hasFailed = false) {
  outcome.textContent = text;
  outcome.classList.toggle("alert", hasFailed);
  clearTimeout(outcomeTimer);
  if (text) outcomeTimer = setTimeout(() => report(""), OUTCOME_MS);
}

export const canCallTools = () => isOnItsOwn || Boolean(host.capabilities.serverTools);

/**
 * Calls a tool with no host, so the page itself shows any question that the tool asks.
 * @param {ToolCall} call
 * @returns {Promise<ToolResult>}
 */
async function callOwnServer(call) {
  // An answer must reach the server even if the page is closing.
  const keepalive = "inputResponses" in call;
  const response = await fetch("/board/call", { method: "POST", body: JSON.stringify(call), keepalive }).catch(
    () => null,
  );
  if (response?.status === 401) location.reload();
  if (!response?.ok) throw new Error("The hub cannot be reached, so this may be out of date.");
  /** @type {ToolResult} */
  const answer = await response.json();
  const question = questionIn(answer);
  if (!question) return answer;
  const action = (await putToPerson(question)) ?? "cancel";
  return callOwnServer({
    ...call,
    inputResponses: { confirm: { action, content: action === "accept" ? { confirm: true } : undefined } },
    requestState: answer.requestState,
  });
}

/**
 * Gives the structured content, or says why there is none and gives null.
 * @param {string} name
 * @param {Arguments} args
 * @param {{ isQuiet?: boolean }} options A quiet call is one that nobody asked for, so most of its failures are not shown.
 */
export async function callTool(name, args, { isQuiet = false } = {}) {
  const call = { name, arguments: args };
  try {
    const answer = await (isOnItsOwn ? callOwnServer(call) : request("tools/call", call));
    if (!answer.isError) return answer.structuredContent ?? null;
    if (!isQuiet || !result) report(withoutCode(textOf(answer)), true);
  } catch (error) {
    if (!isQuiet || isOnItsOwn) report(messageOf(error), true);
  }
  return null;
}

/**
 * A link. A sandbox cannot follow one, so the host is asked to.
 * @param {string} url
 */
export function openLink(url) {
  /** @param {Event} event */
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

/**
 * A button that withdraws a message.
 * @param {string} messageId
 * @param {string} recipient
 * @param {() => void} onWithdrawn May change the content, which is then drawn again.
 */
export function withdrawButton(messageId, recipient, onWithdrawn) {
  if (!canCallTools()) return null;
  const click = async () => {
    if (await holdingTap(callTool("cancel_message", { message_id: messageId }))) onWithdrawn();
    redraw();
  };
  return el("button", { class: "withdraw", "aria-label": `Withdraw the message to ${recipient}`, click }, "Withdraw");
}

/**
 * The time, with its weekday unless that is the day of `beside`, and its date if that is over six days off.
 * @param {Timestamp | number} when
 * @param {Timestamp | number} beside
 */
export function moment(when, beside = when) {
  const { locale, timeZone } = host.context;
  /** @param {Timestamp | number} each */
  const day = (each) => new Date(each).toLocaleDateString(locale, { timeZone });
  const weekday = day(when) === day(beside) ? undefined : "short";
  const isFar = Math.abs(new Date(when).getTime() - new Date(beside).getTime()) > 6 * 86_400_000;
  const date = isFar ? /** @type {const} */ ({ month: "short", day: "numeric" }) : {};
  return new Date(when).toLocaleString(locale, { timeZone, weekday, ...date, hour: "numeric", minute: "2-digit" });
}

/**
 * A heading such as "Dad → Hannah".
 * @param {string | null} sender
 * @param {string | null} recipient
 */
export function route(sender, recipient) {
  const to = [el("span", { class: "arrow", "aria-hidden": "true" }, " → "), el("span", { class: "unseen" }, " to ")];
  return el("h2", {}, el("bdi", {}, sender ?? "Someone"), to, el("bdi", {}, recipient));
}
