// Dictating into a box. The hub turns the recording into words: a browser's own recogniser would send it elsewhere.
import { hub, isReachable } from "../../../server/web/app/hub.js";
import { redraw } from "../../../server/web/controls/surface.js";
import { el, messageOf, withoutCode } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/**
 * @typedef {object} Dictation
 * @property {string} box The id of the box that its words go into.
 * @property {"starting" | "listening" | "writing" | "done" | "failed"} step
 * @property {string} note
 * @property {() => void} [stop]
 * @property {Blob} [recording] Kept, in memory alone, while the hub has yet to answer.
 */

const PATH = "/board/dictation";
const [ASK_MS, WRITE_MS] = [8000, 90_000];
const UNREACHABLE = t("The hub can’t be reached, and only it can turn speech into words.");
/** @type {Record<string, string | undefined>} */
const REASONS = {
  NotAllowedError: t("The microphone was refused. Allow it in the browser’s settings for this page, or type instead."),
  NotFoundError: t("This device has no microphone."),
  NotReadableError: t("Another app is using the microphone."),
};

/** @type {Dictation | null} */
let current = null;

class Unreachable extends Error {}

/**
 * @param {number} patienceMs
 * @param {Blob} [body]
 */
async function askHub(patienceMs, body) {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), patienceMs);
  // A request over a connection that was cut in silence would hang. The app's own notices within seconds.
  const abortIfCut = () => isReachable || limit.abort();
  hub.addEventListener("change", abortIfCut);
  abortIfCut();
  const answer = await fetch(PATH, { method: body ? "POST" : "GET", body, signal: limit.signal })
    .then((response) => response.json())
    .catch(() => null);
  clearTimeout(timer);
  hub.removeEventListener("change", abortIfCut);
  if (!answer) throw new Unreachable(UNREACHABLE);
  if (answer.error) throw new Error(withoutCode(answer.error));
  return answer;
}

/**
 * @param {Dictation} dictation
 * @param {Dictation["step"]} step
 * @param {string} note
 */
function show(dictation, step, note) {
  Object.assign(dictation, { step, note });
  redraw();
}

/**
 * Gives the recording once it is stopped, or has reached the limit. The microphone is then closed.
 * @param {Dictation} dictation
 * @returns {Promise<Blob | null>} Null if it was given up before it began.
 */
async function record(dictation) {
  if (!isSecureContext) throw new Error(t("A browser allows the microphone only on a secure (https) address."));
  if (!window.MediaRecorder) throw new Error(t("This browser can’t record sound."));
  const { is_cloud, most_seconds } = await askHub(ASK_MS);
  if (current !== dictation) return null;
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  try {
    if (current !== dictation) return null;
    const recorder = new MediaRecorder(stream);
    /** @type {Promise<BlobEvent>} */
    const ended = new Promise((resolve) => (recorder.ondataavailable = resolve));
    dictation.stop = () => recorder.state === "inactive" || recorder.stop();
    recorder.start();
    const timer = setTimeout(dictation.stop, most_seconds * 1000);
    const where = is_cloud ? ` ${t("This home uses an outside service to turn speech into words.")}` : "";
    show(dictation, "listening", t("Listening, for up to {count} seconds.", { count: most_seconds }) + where);
    return (await ended.finally(() => clearTimeout(timer))).data;
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

/**
 * @param {string} id
 * @param {string} words
 */
export function addTo(id, words) {
  const box = document.getElementById(id);
  if (!(box instanceof HTMLTextAreaElement)) return;
  box.value = `${box.value.trimEnd()} ${words}`.trim();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {string} box
 * @param {Blob} [recording] One that the hub did not get.
 */
async function dictate(box, recording) {
  cancelDictation();
  /** @type {Dictation} */
  const dictation = { box, step: "starting", note: t("Getting ready…"), recording };
  current = dictation;
  redraw();
  try {
    dictation.recording ??= (await record(dictation)) ?? undefined;
    if (current !== dictation) return;
    show(dictation, "writing", t("Writing it down…"));
    const { words } = await askHub(WRITE_MS, dictation.recording);
    dictation.recording = undefined;
    if (current !== dictation) return;
    if (!words) throw new Error(t("No words were heard. Try again, closer to the phone."));
    addTo(box, words);
    show(dictation, "done", t("Check the words before you send them."));
  } catch (error) {
    if (!(error instanceof Unreachable)) dictation.recording = undefined;
    show(dictation, "failed", (error instanceof Error && REASONS[error.name]) || messageOf(error));
  }
}

/** Closes the microphone, and drops what it has heard. */
export function cancelDictation() {
  const dictation = current;
  current = null;
  dictation?.stop?.();
}

/** @param {string} box */
export const isDictating = (box) => current?.box === box && !["done", "failed"].includes(current.step);

/** @param {string} box */
export function dictationButton(box) {
  const { step, stop, recording } = current?.box === box ? current : {};
  const id = `${box}-dictate`;
  if (step === "listening") return el("button", { id, class: "listening", click: stop }, t("Done"));
  if (isDictating(box)) return el("button", { id, "aria-disabled": "true" }, t("Dictate"));
  return el("button", { id, click: () => dictate(box, recording) }, recording ? t("Try again") : t("Dictate"));
}

/** @param {string} box */
export function dictationNote(box) {
  const { step, note, recording } = current?.box === box ? current : {};
  const giveUp = () => {
    cancelDictation();
    redraw();
    document.getElementById(`${box}-dictate`)?.focus();
  };
  return el(
    "div",
    { class: "dictation" },
    el("p", { class: step === "failed" ? "alert small" : "quiet small", "aria-live": "polite" }, note),
    (isDictating(box) || recording) && el("button", { class: "plain", click: giveUp }, t("Cancel")),
  );
}

/** The microphone is never left open behind another tab or app. */
function stopListening() {
  if (current?.step === "starting") cancelDictation();
  current?.stop?.();
}

addEventListener("hashchange", stopListening);
document.addEventListener("visibilitychange", () => document.hidden && stopListening());
