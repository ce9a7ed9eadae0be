// The app's calls of tools. Each takes effect once, however often it has to be sent.
import { redraw, report } from "../controls/surface.js";
import { messageOf, randomId, withoutCode } from "../dom.js";
import { Unanswered } from "../live.js";
import { endReview, putToPerson, questionIn } from "../review.js";
import { t } from "../translate.js";
import { connectedBy, live, viewer } from "./hub.js";
import { kept, QUEUED } from "./storage.js";

/** @import { Arguments, Content, ToolCall, ToolResult } from "../types.js" */
/** @import { Call } from "./types.js" */

// A person is waiting for these, and must not find them done long after they have given up.
const PATIENCE_MS = 15_000;
// For this long, making a call again that went unanswered counts as another try, and not as a second call.
const TRY_AGAIN_MS = 10 * 60_000;

/**
 * Gives null if the hub takes longer, as one that is stuck may while its connection stays alive.
 * @param {Promise<unknown>} answer
 * @param {number} patienceMs
 */
const within = (answer, patienceMs) =>
  patienceMs < Infinity
    ? Promise.race([answer, new Promise((resolve) => setTimeout(resolve, patienceMs, null))])
    : answer;

/**
 * Sends it until it is answered. Gives the content, and throws the refusal.
 * @param {ToolCall & Partial<Call>} call
 * @param {number} patienceMs
 * @returns {Promise<Content>}
 */
async function deliver(call, patienceMs) {
  const deadline = Date.now() + patienceMs;
  let wasSent = false;
  while (await connectedBy(deadline)) {
    wasSent = true;
    try {
      const body = { ...call, viewer: viewer().id, is_late: Date.now() > (call.sendBy ?? Infinity) };
      const result = /** @type {ToolResult | null} */ (await within(live.request(body), patienceMs));
      if (!result) break;
      return await contentOf(call, result);
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
    }
  }
  if (wasSent)
    throw new Unanswered(t("The hub did not answer, so that may not have been done. It is safe to try again."));
  throw new Error(t("The hub cannot be reached, so that was not done."));
}

/**
 * @param {ToolCall & Partial<Call>} call
 * @param {ToolResult} result
 */
async function contentOf(call, result) {
  const question = questionIn(result);
  // An answer counts once without a key. With the question's, a no would make asking again look like a repeat.
  if (question) return answer({ ...call, key: undefined, requestState: result.requestState }, putToPerson(question));
  const text = (result.content ?? []).map((each) => each.text).join(" ");
  if (result.isError && !text.startsWith("already_done:")) throw new Error(withoutCode(text));
  return result.structuredContent ?? { text: withoutCode(text) };
}

/**
 * @param {ToolCall & Partial<Call>} call
 * @param {ReturnType<typeof putToPerson>} asked
 */
async function answer(call, asked) {
  // A question that is left open would hold up the next one. The socket goes with the page, but a beacon outlives it.
  const abandon = () => {
    navigator.sendBeacon("/board/call", JSON.stringify({ ...call, inputResponses: { confirm: { action: "cancel" } } }));
    endReview(null);
  };
  addEventListener("pagehide", abandon);
  const action = (await asked) ?? "cancel";
  removeEventListener("pagehide", abandon);
  const content = action === "accept" ? /** @type {const} */ ({ confirm: true }) : undefined;
  return deliver({ ...call, inputResponses: { confirm: { action, content } } }, PATIENCE_MS).catch((error) => {
    // Whoever asked must not send the question again.
    throw new Error(messageOf(error));
  });
}

/**
 * The latest call, while it is under way.
 * @type {{ what: string, outcome: Promise<Content | null> } | null}
 */
let latest = null;

/**
 * For what needs the hub's answer now. The same call made twice running, as by a double tap, is made once.
 * @param {string} name
 * @param {Arguments} args
 */
export function call(name, args, { isQuiet = false } = {}) {
  if (isQuiet) return deliver({ name, arguments: args, key: randomId() }, PATIENCE_MS).catch(() => null);
  const what = JSON.stringify([name, args]);
  if (latest?.what !== what) latest = { what, outcome: callOnce(name, args, what) };
  return latest.outcome;
}

/**
 * @param {string} name
 * @param {Arguments} args
 * @param {string} what
 */
async function callOnce(name, args, what) {
  const earlier = /** @type {{ what: string, key: string } | undefined} */ (kept.get("unanswered"));
  const isRetry = earlier?.what === what;
  const key = isRetry ? earlier.key : randomId();
  kept.set("unanswered", { what, key }, TRY_AGAIN_MS);
  let isSettled = true;
  try {
    return await deliver({ name, arguments: args, key }, PATIENCE_MS);
  } catch (error) {
    isSettled = !(error instanceof Unanswered || (isRetry && !live.isConnected));
    report(messageOf(error), { hasFailed: true });
    return null;
  } finally {
    if (latest?.what === what) {
      latest = null;
      if (isSettled) kept.delete("unanswered");
    }
  }
}

/** The calls that have not yet reached the hub, oldest first. */
export const queued = () => kept.keys(QUEUED).map((key) => /** @type {Call} */ (kept.get(key)));

/** @type {(call: Call, reason: string) => boolean} */
let onRefused = () => false;
/** @type {Promise<unknown>} */
let sending = Promise.resolve();

/** @param {string} place The call's key in the storage. */
function sendInTurn(place) {
  const call = /** @type {Call} */ (kept.get(place));
  const outcome = sending.then(async () => {
    try {
      return await deliver({ ...call, note: undefined }, Infinity);
    } catch (error) {
      if (!onRefused(call, messageOf(error))) report(messageOf(error), { hasFailed: true });
      return null;
    } finally {
      kept.delete(place);
      redraw();
    }
  });
  sending = outcome;
  return outcome;
}

let lastQueuedAt = 0;

/**
 * For what may wait for a network. The parts' `predict` show it at once, it outlasts a reload, and it is sent in order.
 * Gives the result once the hub has it, or null if it was refused. Only a refusal is reported.
 * @param {string} name
 * @param {Arguments} args
 * @param {unknown} [note]
 * @param {{ key?: string, sendBy?: number }} options With an earlier call's `key`, it is another try of that call.
 */
export function enqueue(name, args, note, { key = randomId(), sendBy } = {}) {
  lastQueuedAt = Math.max(Date.now(), lastQueuedAt + 1);
  const place = `${QUEUED}${lastQueuedAt}`;
  kept.set(place, { name, arguments: args, key, note, sendBy });
  redraw();
  return sendInTurn(place);
}

/**
 * Sends what was still queued when the app was last closed. Call it once, before anything is queued.
 * @param {typeof onRefused} refused
 */
export function resumeQueue(refused) {
  onRefused = refused;
  for (const place of kept.keys(QUEUED)) {
    lastQueuedAt = Number(place.slice(QUEUED.length));
    sendInTurn(place);
  }
}
