// What happened in each turn. Words are shown only to their own speaker, and only until the conversation ends.
import { $, el } from "../dom.js";

const KEPT = 20;
const LONGEST = 200;
// Any other string may hold somebody's words, including those of a tool that is added later.
const HARMLESS = new Set(
  `jsonrpc id method uri mimeType type resultType state reason outcome key sender recipient known_voices
  message_id message_ids at now left_at saved_at fades_at replied_at deliver_after deliver_after_local
  protocolVersion version theme mode displayMode availableDisplayModes locale timeZone platform`.split(/\s+/),
);

function withoutWords(value, key) {
  if (typeof value === "string") return HARMLESS.has(key) ? value : "•••";
  if (Array.isArray(value)) return value.map((each) => withoutWords(each, key));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, withoutWords(each, name)]));
}

const shortened = (key, value) =>
  typeof value === "string" && value.length > LONGEST ? `${value.slice(0, LONGEST)}…` : value;

let current = null;
// For each piece of text that holds words: the function that takes them out.
let hiders = [];

function guarded(tag, draw, value) {
  const hidden = draw(withoutWords(value));
  const element = el(tag, {}, current.isOwn ? draw(value) : hidden);
  if (current.isOwn) hiders.push(() => (element.textContent = hidden));
  return element;
}

function decision({ answer, calls }) {
  const made = calls.length ? `Called ${calls.join(", ")}` : "No tool";
  return guarded("dd", (said) => (said ? `${made}. Answer: ${said}` : made), answer);
}

function add(kind, { timings_ms, speaker, error }, llm, messages) {
  const longest = Math.max(...Object.values(timings_ms), 1);
  const entry = el(
    "li",
    {},
    el("h3", {}, `${$("small-clock").textContent}: ${kind}`),
    el(
      "dl",
      {},
      el("dt", {}, "Speaker"),
      el("dd", {}, [speaker.name, speaker.state, speaker.reason?.replaceAll("_", " ")].filter(Boolean).join(" · ")),
      el("dt", {}, "LLM"),
      llm,
      error && [el("dt", {}, "Error"), el("dd", { class: "alert" }, error)],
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

export function addOverheard(trace) {
  add("overheard", trace, el("dd", {}, "Not asked"));
}

export function addTurn(trace, viewer) {
  current = { isOwn: Boolean(viewer) && viewer === trace.speaker.name, messages: el("div") };
  add("a request", trace, decision(trace), current.messages);
  for (const { method, params, result } of trace.traffic) {
    log("host → server", { jsonrpc: "2.0", method, params });
    log("server → host", { jsonrpc: "2.0", result });
  }
}

/** Adds a JSON-RPC message to the latest turn. */
export function log(direction, message) {
  if (!current) return;
  const title = [direction, message.method ?? (message.error ? "error" : "result"), message.params?.name].join(" ");
  const body = guarded("pre", (value) => JSON.stringify(value, shortened, 1), message);
  current.messages.append(el("details", {}, el("summary", {}, title), body));
}

export function hideWords() {
  hiders.forEach((hide) => hide());
  hiders = [];
  current = null;
}

export function setOpen(isOpen) {
  $("inspector").hidden = !isOpen;
  $(isOpen ? "close-inspector" : "open-menu").focus();
}

export function allow(isAllowed) {
  $("open-inspector").hidden = !isAllowed;
  if (isAllowed) return;
  hideWords();
  $("inspector").hidden = true;
  $("traces").replaceChildren();
}
