// The page's live connection, and its queue of changes. `relaycore/server/pages/settings.py` is the other end.
import { leave, signOut, unfinishedSignOut } from "../app/sign-out.js";
import { redraw, report } from "../controls/surface.js";
import { messageOf, randomId } from "../dom.js";
import { Live, Unanswered } from "../live.js";
import { t } from "../translate.js";

/** @import { Change, Fields, State } from "./types.js" */

/** @type {State | undefined} */
export let state;
/** False only once a try has failed, so that an ordinary start does not look like a fault. */
export let isReachable = true;

/**
 * The changes that the hub has yet to answer, oldest first.
 * @type {Change[]}
 */
export const unanswered = [];
/**
 * Why the last change from each control was refused, by the control's id.
 * @type {Map<string, string>}
 */
export const refusals = new Map();

/** Dispatches "change" when the connection or the queue has changed. */
export const hub = new EventTarget();

function changed() {
  redraw();
  hub.dispatchEvent(new Event("change"));
}

/**
 * @param {() => boolean} isSo
 * @returns {Promise<void>}
 */
export async function until(isSo) {
  while (!isSo()) await new Promise((resolve) => hub.addEventListener("change", resolve, { once: true }));
}

/** @type {Live<State>} */
const live = new Live("/settings/live", {
  state(newer) {
    if (unfinishedSignOut() === newer.sign_in) return signOut(newer.sign_in);
    // Somebody else has signed in here, and what is waiting was not their wish.
    if (state && state.sign_in !== newer.sign_in) return abandon(() => location.reload());
    [state, isReachable] = [newer, true];
    changed();
  },
  lost() {
    isReachable = false;
    changed();
  },
  async signedOut() {
    // Whoever is no longer a grown-up is still signed in to the app.
    const app = await fetch("/board", { method: "HEAD" }).catch(() => null);
    abandon(app?.status === 401 ? leave : () => location.replace("/board"));
  },
});

/**
 * Drops what has not been sent, and goes.
 * @param {() => unknown} go
 */
export function abandon(go) {
  unanswered.length = 0;
  go();
}

/** @param {unknown} error */
export const sentenceOf = (error) =>
  messageOf(error)
    .replace(/^\p{Ll}/u, (first) => first.toUpperCase())
    .replace(/[^.!?”“»«]$/u, "$&.");

/**
 * One at a time, so that a change which has to be sent again can never overtake a later one.
 * @param {Omit<Change, "outcome">} change
 * @param {string} done
 */
async function deliver({ name, fields, key, control }, done) {
  const isNext = () => unanswered[0]?.key === key && live.isConnected;
  try {
    while (true) {
      await until(isNext);
      try {
        await live.request({ change: name, form: fields, key });
        report(done);
        return true;
      } catch (error) {
        if (error instanceof Unanswered) continue;
        refusals.set(control, sentenceOf(error));
        report(sentenceOf(error), { hasFailed: true });
        return false;
      }
    }
  } finally {
    unanswered.shift();
    changed();
  }
}

/**
 * Makes a change once, as soon as the hub can be reached. Gives false if it is refused.
 * @param {string} control The id of what asked for it, which looks busy meanwhile and shows any refusal.
 * @param {string} name
 * @param {Fields} fields
 * @param {string} done What to say once it is made.
 * @returns {Promise<boolean>}
 */
export function change(control, name, fields, done = t("Saved.")) {
  const last = unanswered[unanswered.length - 1];
  if (last && JSON.stringify([last.name, last.fields]) === JSON.stringify([name, fields])) return last.outcome;
  const made = { control, name, fields, key: randomId() };
  const outcome = deliver(made, done);
  unanswered.push({ ...made, outcome });
  refusals.delete(control);
  changed();
  return outcome;
}

/**
 * The latest change from this control that is still on its way, if any.
 * @param {string} control
 */
export const pending = (control) => unanswered.filter((each) => each.control === control).pop()?.fields;
