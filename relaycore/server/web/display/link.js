// The WebSocket to the server. `relaycore/server/display/socket.py` is its other end.

/** @import { Pending } from "../types.js" */
/** @import { Commands, Handlers, MessageHandlers, Requests, ServerMessage, ServerMessages } from "./types.js" */

const OPENED_ELSEWHERE = 4001;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;
// The server sends something more often than this. A sleeping router ends a connection without telling either side.
const SILENT_MS = 30_000;
// Audio that has waited this long to be sent is no longer worth answering.
const BACKLOG_BYTES = 2 ** 20;

export class Link {
  #path;
  #handlers;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {number | undefined} */
  #timer;
  #retryMs = FIRST_RETRY_MS;
  /** @type {Map<number, Pending>} */
  #awaited = new Map();
  #nextId = 0;

  /**
   * Connects at once, and again whenever the connection is lost.
   * @param {string} path
   * @param {Handlers} handlers
   */
  constructor(path, handlers) {
    this.#path = path;
    this.#handlers = handlers;
    this.#connect();
  }

  /**
   * Returns whether it was sent.
   * @template {keyof Commands} Type
   * @param {Type} type
   * @param {Commands[Type]} fields
   */
  send(type, ...[fields]) {
    return this.#transmit(JSON.stringify({ type, ...fields }));
  }

  /** @param {ArrayBuffer} pcm */
  sendAudio(pcm) {
    if (this.#socket && this.#socket.bufferedAmount > BACKLOG_BYTES) this.#lose();
    this.#transmit(pcm);
  }

  /**
   * @template {keyof Requests} Type
   * @param {Type} type
   * @param {Requests[Type]["fields"]} fields
   * @returns {Promise<Requests[Type]["result"]>}
   */
  request(type, fields) {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      if (this.#transmit(JSON.stringify({ type, id, ...fields }))) this.#awaited.set(id, { resolve, reject });
      else reject(new Error("The server cannot be reached."));
    });
  }

  close() {
    this.#handlers = {};
    this.#hangUp();
  }

  /** @param {string | ArrayBuffer} data */
  #transmit(data) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(data);
    return true;
  }

  #connect() {
    this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.#path);
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = (event) => this.#lose(event.code);
    this.#after(SILENT_MS, () => this.#lose());
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#retryMs = FIRST_RETRY_MS;
    this.#after(SILENT_MS, () => this.#lose());
    if (message.type !== "answer") return this.#handle(message.type, message);
    const pending = this.#awaited.get(message.id);
    this.#awaited.delete(message.id);
    return message.error ? pending?.reject(new Error(message.error)) : pending?.resolve(message.result);
  }

  /**
   * @template {keyof ServerMessages} Type
   * @param {Type} type
   * @param {ServerMessages[Type]} message
   */
  #handle(type, message) {
    /** @type {MessageHandlers} */
    const handlers = this.#handlers;
    handlers[type]?.(message);
  }

  /** @param {number} [code] */
  async #lose(code) {
    this.#hangUp();
    if (!this.#handlers.lost?.(code === OPENED_ELSEWHERE ? "elsewhere" : "unreachable")) return;
    this.#after(this.#retryMs, () => this.#connect());
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    // A browser does not say why a WebSocket was refused.
    const page = await fetch("/", { method: "HEAD" }).catch(() => null);
    if (page?.status === 401) location.reload();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const { reject } of this.#awaited.values()) reject(new Error("The server cannot be reached."));
    this.#awaited.clear();
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
