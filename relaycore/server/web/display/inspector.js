// The inspector, a panel that shows what happened in each turn.
// Words are shown only to their own speaker, and only until the conversation ends.
import { $, el } from "../dom.js";
import { t } from "../translate.js";

/** @import { Direction, Logged, Trace, TurnTrace } from "./types.js" */

const KEPT = 20;
const LONGEST = 200;
// The keys whose strings are safe to show. Any other may hold somebody's words, including those of a tool that is added later.
const HARMLESS = new Set(
  `jsonrpc id method uri mimeType type resultType state reason outcome key sender recipient known_voices
  message_id message_ids at now left_at saved_at fades_at replied_at deliver_after deliver_after_local
  protocolVersion version theme mode displayMode availableDisplayModes locale timeZone platform`.split(/\s+/),
);

/**
 * @param {unknown} value
 * @returns {unknown}
 */
function withoutWords(value, key = "") {
  if (typeof value === "string") return HARMLESS.has(key) ? value : "•••";
  if (Array.isArray(value)) return value.map((each) => withoutWords(each, key));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, withoutWords(each, name)]));
}

/**
 * @param {string} _key
 * @param {unknown} value
 */
const shortened = (_key, value) =>
  typeof value === "string" && value.length > LONGEST ? `${value.slice(0, LONGEST)}…` : value;

/**
 * The latest turn. `isOwn` says whether the person who is looking is the one who spoke.
 * @type {{ isOwn: boolean, messages: HTMLElement } | null}
 */
let current = null;
/**
 * For each piece of text that holds words: the function that takes them out.
 * @type {(() => void)[]}
 */
let hiders = [];

/**
 * An element that shows `value`, with its words masked unless the viewer spoke them.
 * @param {"dd" | "pre"} tag
 * @param {(value: unknown) => string} draw
 * @param {unknown} value
 */
function guarded(tag, draw, value) {
  const hidden = draw(withoutWords(value));
  const element = el(tag, {}, current?.isOwn ? draw(value) : hidden);
  if (current?.isOwn) hiders.push(() => (element.textContent = hidden));
  return element;
}

/** @param {TurnTrace} trace */
function decision({ answer, calls }) {
  const made = calls.length ? t("Called {tools}", { tools: calls.join(", ") }) : t("No tool");
  return guarded("dd", (said) => (said ? `${made}. ${t("Answer: {answer}", { answer: String(said) })}` : made), answer);
}

/**
 * @param {string} kind
 * @param {Trace} trace
 * @param {HTMLElement} llm
 * @param {HTMLElement} [messages]
 */
function add(kind, { timings_ms, speaker, error }, llm, messages) {
  const longest = Math.max(...Object.values(timings_ms), 1);
  const entry = el(
    "li",
    {},
    el("h3", {}, `${$("small-clock").textContent}: ${kind}`),
    el(
      "dl",
      {},
      el("dt", {}, t("Speaker")),
      el("dd", {}, [speaker.name, speaker.state, speaker.reason?.replaceAll("_", " ")].filter(Boolean).join(" · ")),
      el("dt", {}, "LLM"),
      llm,
      error && [el("dt", {}, t("Error")), el("dd", { class: "alert" }, error)],
      Object.entries(timings_ms).flatMap(([stage, ms]) => [
        el("dt", {}, stage),
        el("dd", { class: "time", "--share": ms / longest }, `${ms} ms`),
      ]),
    ),
    messages,
  );
  $("traces").prepend(entry);
  $("traces").children[KEPT]?.remove();
}

/** @param {Trace} trace */
export function addOverheard(trace) {
  add(t("overheard"), trace, el("dd", {}, t("Not asked")));
}

/**
 * @param {TurnTrace} trace
 * @param {string | null | undefined} viewer
 */
export function addTurn(trace, viewer) {
  current = { isOwn: Boolean(viewer) && viewer === trace.speaker.name, messages: el("div") };
  add(t("a request"), trace, decision(trace), current.messages);
  for (const { method, params, result } of trace.traffic) {
    log("host → server", { jsonrpc: "2.0", method, params });
    log("server → host", { jsonrpc: "2.0", result });
  }
}

/**
 * Adds a JSON-RPC message to the latest turn.
 * @param {Direction} direction
 * @param {Logged} message
 */
export function log(direction, message) {
  if (!current) return;
  const tool = message.params && "name" in message.params ? message.params.name : "";
  const title = [direction, message.method ?? (message.error ? "error" : "result"), tool].join(" ");
  const body = guarded("pre", (value) => JSON.stringify(value, shortened, 1), message);
  current.messages.append(el("details", {}, el("summary", {}, title), body));
}

export function hideWords() {
  for (const hide of hiders) hide();
  hiders = [];
  current = null;
}

/** @param {boolean} isOpen */
export function setOpen(isOpen) {
  $("inspector").hidden = !isOpen;
  $(isOpen ? "close-inspector" : "open-menu").focus();
}

/** @param {boolean} isAllowed */
export function allow(isAllowed) {
  $("open-inspector").hidden = !isAllowed;
  if (isAllowed) return;
  hideWords();
  $("inspector").hidden = true;
  $("traces").replaceChildren();
}
