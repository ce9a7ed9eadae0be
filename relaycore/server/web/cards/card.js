// A card's side of the MCP Apps protocol, and the parts that the cards share.
import { surface } from "../controls/surface.js";
import { el, messageOf, setTheme, withoutCode } from "../dom.js";
import { patch } from "../patch.js";
import { holdingTap, redrawSafely } from "../taps.js";
import { locale, t } from "../translate.js";

/** @import { Arguments, Children, Content, Pending, ToolResult } from "../types.js" */
/** @import { CardRequest, CardRequests, DisplayMode, FromCard, FromHost, HostCapabilities, HostContext } from "./types.js" */

const PROTOCOL = "2026-01-26";
/** @type {DisplayMode[]} */
const MODES = ["inline", "fullscreen"];
const OUTCOME_MS = 8000;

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

const formats = () => ({ locale: locale ?? host.context.locale, timeZone: host.context.timeZone });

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
  Object.assign(surface, { canCallTools, call: callTool, changed, report, redraw, link, formats });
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
  else if (method === "ui/notifications/tool-cancelled") report(t("That was cancelled."), { hasFailed: true });
  else if (method === "ui/notifications/host-context-changed") Object.assign(host.context, params);
  else if (method === "ui/resource-teardown") result = null;
  redraw();
  if (id === undefined) return;
  const isKnown = ["ping", "ui/resource-teardown"].includes(method);
  post(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
}

/** @param {Content} content A tool's result, which holds only what it changed. */
async function changed(content) {
  /** @type {(Content & { is_whole?: boolean }) | undefined} */
  const shown = result?.structuredContent;
  const newer = shown?.is_whole ? await callTool("get_board", {}, { isQuiet: true }) : content;
  // The host may have closed the card meanwhile.
  if (newer && result) result = { structuredContent: newer };
  redraw();
}

export function redraw() {
  const { theme, styles, displayMode } = host.context;
  setTheme(theme);
  document.documentElement.dataset.mode = displayMode ?? "inline";
  document.documentElement.style.fontSize = styles?.variables?.["--font-text-md-size"] ?? "";
  const content = result && !result.isError && result.structuredContent;
  const parts = content ? view(content) : result && el("p", { class: "lead" }, withoutCode(textOf(result)));
  redrawSafely(() => patch(drawn, el("div", {}, modeButton(), parts)));
}

/**
 * Shows a line about what just happened, for a few seconds.
 * @param {string} text
 */
function report(text, { hasFailed = false } = {}) {
  outcome.textContent = text;
  outcome.classList.toggle("alert", hasFailed);
  // The line is at the top of the card, and the button that failed may be far below.
  if (hasFailed) outcome.scrollIntoView({ block: "nearest" });
  clearTimeout(outcomeTimer);
  if (text) outcomeTimer = setTimeout(() => report(""), OUTCOME_MS);
}

const canCallTools = () => Boolean(host.capabilities.serverTools);

/**
 * Gives the structured content, or says why there is none and gives null.
 * @param {string} name
 * @param {Arguments} args
 * @param {{ isQuiet?: boolean }} options
 */
async function callTool(name, args, { isQuiet = false } = {}) {
  const call = { name, arguments: args };
  try {
    const answer = await request("tools/call", call);
    if (!answer.isError) return answer.structuredContent ?? null;
    if (!isQuiet) report(withoutCode(textOf(answer)), { hasFailed: true });
  } catch (error) {
    if (!isQuiet) report(messageOf(error), { hasFailed: true });
  }
  return null;
}

/**
 * A link. A sandbox cannot follow one, so the host is asked to.
 * @param {string} url
 */
function link(url) {
  /** @param {Event} event */
  const click = (event) => {
    event.preventDefault();
    request("ui/open-link", { url }).catch((error) => report(error.message, { hasFailed: true }));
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
  return el("button", { id: "mode", "aria-label": mode === "inline" ? t("Shrink") : t("Enlarge"), click });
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
  return el(
    "button",
    { class: "withdraw", "aria-label": t("Withdraw the message to {name}", { name: recipient }), click },
    t("Withdraw"),
  );
}

/**
 * A heading such as "Dad → Hannah".
 * @param {string | null} sender
 * @param {string | null} recipient
 */
export function route(sender, recipient) {
  const to = [
    el("span", { class: "arrow", "aria-hidden": "true" }, " → "),
    el("span", { class: "unseen" }, ` ${t("to|between a sender and a recipient")} `),
  ];
  return el("h2", {}, el("bdi", {}, sender ?? t("Someone")), to, el("bdi", {}, recipient));
}
