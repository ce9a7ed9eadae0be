// A card's side of the MCP Apps protocol, and the parts that the cards share.
import { el, setTheme } from "../dom.js";

const PROTOCOL = "2026-01-26";
const MODES = ["inline", "fullscreen"];

const awaited = new Map();
const root = document.body.appendChild(el("main"));
let nextId = 0;
let host = { context: {}, capabilities: {} };
let result = null;
let problem = "";
let view = null;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function request(method, params) {
  return new Promise((resolve, reject) => {
    awaited.set(nextId, { resolve, reject });
    post({ id: nextId++, method, params });
  });
}

const textOf = ({ content = [] }) => content.map((part) => part.text).join(" ");
const withoutCode = (refusal) => refusal.replace(/^[a-z_]+: /, "");

/** `draw` turns a tool's structured content into elements. */
export async function runCard(name, draw) {
  view = draw;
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
    post({ method: "ui/notifications/size-changed", params: { height: Math.ceil(root.getBoundingClientRect().height) } });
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
  else if (method === "ui/notifications/tool-cancelled") problem = "That was cancelled.";
  else if (method === "ui/notifications/host-context-changed") Object.assign(host.context, params);
  else if (method === "ui/resource-teardown") result = null;
  redraw();
  if (id === undefined) return;
  const isKnown = ["ping", "ui/resource-teardown"].includes(method);
  post(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
}

export function redraw() {
  const { theme, styles, displayMode } = host.context;
  const focused = document.activeElement?.id;
  setTheme(theme);
  document.documentElement.dataset.mode = displayMode ?? "inline";
  document.documentElement.style.fontSize = styles?.variables?.["--font-text-md-size"] ?? "";
  const content = result && !result.isError && result.structuredContent;
  const parts = content ? view(content) : result && el("p", { class: "lead" }, withoutCode(textOf(result)));
  root.replaceChildren(el("div", {}, modeButton(), problem && el("p", { class: "alert", role: "alert" }, problem), parts));
  if (focused) document.getElementById(focused)?.focus();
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
  if (!host.capabilities.serverTools) return null;
  const click = async () => {
    try {
      const answer = await request("tools/call", { name: "cancel_message", arguments: { message_id: messageId } });
      problem = answer.isError ? withoutCode(textOf(answer)) : "";
      if (!answer.isError) onWithdrawn();
    } catch (error) {
      problem = error.message;
    }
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
