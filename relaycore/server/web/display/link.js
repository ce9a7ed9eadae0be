// The WebSocket to the server. `relaycore/server/screen.py` is its other end.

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
  #socket = null;
  #timer = null;
  #retryMs = FIRST_RETRY_MS;
  #awaited = new Map();
  #nextId = 0;

  /** `handlers` has a function for each type of message, and `lost(why)`, which returns whether to connect again. */
  constructor(path, handlers) {
    this.#path = path;
    this.#handlers = handlers;
    this.#connect();
  }

  /** Returns whether it was sent. */
  send(type, fields = {}) {
    return this.#transmit(JSON.stringify({ type, ...fields }));
  }

  sendAudio(pcm) {
    if (this.#socket?.bufferedAmount > BACKLOG_BYTES) this.#lose();
    this.#transmit(pcm);
  }

  request(type, fields) {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      if (this.send(type, { id, ...fields })) this.#awaited.set(id, { resolve, reject });
      else reject(new Error("The server cannot be reached."));
    });
  }

  close() {
    this.#handlers = {};
    this.#hangUp();
  }

  #transmit(data) {
    const isOpen = this.#socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(data);
    return isOpen;
  }

  #connect() {
    this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.#path);
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = (event) => this.#lose(event.code);
    this.#after(SILENT_MS, () => this.#lose());
  }

  #receive(message) {
    this.#retryMs = FIRST_RETRY_MS;
    this.#after(SILENT_MS, () => this.#lose());
    if (message.type !== "answer") return this.#handlers[message.type]?.(message);
    const { resolve, reject } = this.#awaited.get(message.id);
    this.#awaited.delete(message.id);
    return message.error ? reject(new Error(message.error)) : resolve(message.result);
  }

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
    this.#awaited.forEach(({ reject }) => reject(new Error("The server cannot be reached.")));
    this.#awaited.clear();
  }

  #after(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
