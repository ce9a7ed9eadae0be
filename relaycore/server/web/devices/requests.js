// Calls to `relaycore/server/pages/devices.py`. Each is safe to repeat, so one that gets no answer is sent again.
import { report } from "../controls/surface.js";
import { messageOf } from "../dom.js";
import { insist } from "../insist.js";
import { holdingTap } from "../taps.js";
import { t } from "../translate.js";

const GIVE_UP_MS = 30_000;

/** The hub's own "no". */
class Refused extends Error {
  /** @param {string} coded Such as "too_long: That is too long." */
  constructor(coded) {
    const [code, ...reason] = coded.split(": ");
    super(reason.join(": "));
    this.code = code;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string>} fields
 * @returns {Promise<unknown>}
 */
export async function post(path, fields) {
  /** @param {AbortSignal} signal */
  const ask = (signal) =>
    fetch(path, { method: "POST", body: JSON.stringify(fields), signal })
      // A proxy answers for a hub that is down, but not in JSON.
      .then((response) => response.json())
      .catch(() => null);
  const answer = await insist(ask, { patienceMs: GIVE_UP_MS });
  if (!answer) throw new Error(t("The hub did not answer. Check the connection, and try again."));
  if (answer.error) throw new Refused(answer.error);
  return answer;
}

/**
 * Makes a change, says what came of it, and gives whether it was made. The new state comes by the page's own socket.
 * @param {string} path
 * @param {Record<string, string>} fields
 * @param {string} done
 */
export async function change(path, fields, done) {
  try {
    await holdingTap(post(path, fields));
  } catch (error) {
    // An earlier try, whose answer was lost, has removed it.
    if (!(/(revoke|disconnect)$/.test(path) && error instanceof Refused && error.code === "unknown_token")) {
      report(messageOf(error), { hasFailed: true });
      return false;
    }
  }
  report(done);
  return true;
}
