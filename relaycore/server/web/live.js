// A page's live connection to the hub. `relaycore/server/live.py` is its other end.
import { Connection } from "./connection.js";
import { withoutCode } from "./dom.js";
import { t } from "./translate.js";

/** @import { Reach } from "./connection.js" */
/** @import { Pending, Timestamp } from "./types.js" */

/**
 * @template State
 * @typedef {object} LiveHandlers
 * @property {(state: State) => void} state The whole state, on each connection and whenever it has changed.
 * @property {() => void} lost The hub cannot be reached. It goes on trying.
 * @property {() => void} signedOut
 */

const SIGNED_OUT = 4401;
const HEARTBEAT_MS = 2000;

/** The connection ended before the answer came, so the request may or may not have been carried out. */
export class Unanswered extends Error {}

/** @template State */
export class Live {
  #handlers;
  #connection;
  /** @type {Map<number, Pending>} */
  #awaited = new Map();
  #nextId = 0;
  #hubAheadMs = 0;
  /**
   * Null while there is no connection.
   * @type {State | null}
   */
  #state = null;

  /**
   * Connects at once, and again whenever the connection is lost.
   * @param {string} path
   * @param {LiveHandlers<State>} handlers
   */
  constructor(path, handlers) {
    this.#handlers = handlers;
    this.#connection = new Connection(path, {
      heartbeatMs: HEARTBEAT_MS,
      receive: (data) => this.#receive(JSON.parse(data)),
      change: (reach, closeCode) => this.#change(reach, closeCode),
      unauthorized: () => this.#signedOut(),
    });
  }

  get isConnected() {
    return this.#state !== null && this.#connection.reach === "up";
  }

  /** The hub's time, in milliseconds. A device's own clock may be wrong. */
  get now() {
    return Date.now() + this.#hubAheadMs;
  }

  /**
   * Requests are carried out in order. The state that one leads to is given to the handler before its result is.
   * @param {unknown} body
   * @returns {Promise<unknown>}
   */
  request(body) {
    return new Promise((resolve, reject) => {
      if (!this.isConnected) throw new Unanswered(t("The hub cannot be reached."));
      this.#awaited.set(this.#nextId, { resolve, reject });
      this.#connection.send(JSON.stringify({ id: this.#nextId++, body }));
    });
  }

  /** @param {{ now: Timestamp, changed?: Partial<State>, id?: number, result?: unknown, error?: string }} message */
  #receive({ now, changed, id = -1, result, error }) {
    this.#hubAheadMs = Date.parse(now) - Date.now();
    const pending = this.#awaited.get(id);
    this.#awaited.delete(id);
    if (error) pending?.reject(new Error(withoutCode(error)));
    else pending?.resolve(result);
    if (!changed) return;
    this.#state = /** @type {State} */ ({ ...this.#state, ...changed });
    this.#handlers.state(this.#state);
  }

  /**
   * @param {Reach} reach
   * @param {number} [closeCode]
   */
  #change(reach, closeCode) {
    if (reach === "down") {
      this.#state = null;
      for (const { reject } of this.#awaited.values()) reject(new Unanswered(t("The hub did not answer.")));
      this.#awaited.clear();
    }
    if (closeCode === SIGNED_OUT) this.#signedOut();
    else if (reach !== "up") this.#handlers.lost();
    // The same socket has come back from a silence, with nothing lost.
    else if (this.#state) this.#handlers.state(this.#state);
  }

  #signedOut() {
    this.#connection.close();
    this.#handlers.signedOut();
  }
}
