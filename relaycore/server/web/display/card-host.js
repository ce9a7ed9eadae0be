// The host's side of the MCP Apps protocol: one card at a time, in a sandbox with no origin and no network.
import { darkScheme, el } from "../dom.js";
import { questionIn } from "../review.js";

const PROTOCOL = "2026-01-26";
const MODES = ["inline", "fullscreen"];
const TEARDOWN_MS = 500;
// On top of the page's policy, which the frame inherits.
const NO_NETWORK =
  "<meta http-equiv='Content-Security-Policy' " +
  `content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">`;

export class CardHost {
  #slot;
  #page;
  #card = null;

  /** `page` has `link()`, `zone()`, `mode()`, `setMode(mode)`, `log(direction, message)`, `ask(question)`, `onUse()` and `onChange()`. */
  constructor(slot, page) {
    this.#slot = slot;
    this.#page = page;
    addEventListener(
      "message",
      (event) => event.source === this.#card?.frame?.contentWindow && this.#receive(event.data),
    );
    addEventListener("resize", () => this.updateContext());
    darkScheme.addEventListener("change", () => this.updateContext());
  }

  get isShowing() {
    return Boolean(this.#card);
  }

  /** `call` is a tool call with its result, and the `uri` of the card that the tool names. */
  async show(call) {
    this.clear();
    const card = (this.#card = { call });
    this.#page.onChange();
    const { contents } = await this.#askServer("resources/read", { uri: call.uri }, "read", { name: call.uri }).catch(
      () => ({}),
    );
    if (card !== this.#card) return;
    if (!contents) return this.clear();
    const title = `Card: ${call.params.name.replaceAll("_", " ")}`;
    card.frame = el("iframe", { title, sandbox: "allow-scripts", srcdoc: NO_NETWORK + contents[0].text });
    this.#slot.append(card.frame);
  }

  clear() {
    const frame = this.#card?.frame;
    if (frame) {
      this.#post({ id: "teardown", method: "ui/resource-teardown", params: {} });
      frame.hidden = true;
      setTimeout(() => frame.remove(), TEARDOWN_MS);
    }
    this.#card = null;
    this.#page.onChange();
  }

  updateContext() {
    if (this.#card?.isReady) this.#post({ method: "ui/notifications/host-context-changed", params: this.#context() });
  }

  #context() {
    return {
      theme: darkScheme.matches ? "dark" : "light",
      displayMode: this.#page.mode(),
      availableDisplayModes: MODES,
      containerDimensions: { width: this.#slot.clientWidth, maxHeight: this.#slot.clientHeight },
      locale: navigator.language,
      timeZone: this.#page.zone(),
      platform: "web",
      styles: { variables: { "--font-text-md-size": getComputedStyle(document.documentElement).fontSize } },
    };
  }

  #post(message) {
    const whole = { jsonrpc: "2.0", ...message };
    this.#page.log("host → card", whole);
    this.#card.frame.contentWindow.postMessage(whole, "*");
  }

  async #receive(message) {
    const { id, method, params } = message;
    const card = this.#card;
    this.#page.log("card → host", message);
    if (id === undefined) return this.#notice(method, params);
    if (!method) return;
    const answer = await this.#answer(method, params).then(
      (result) => (result ? { result } : { error: { code: -32601, message: "Method not found" } }),
      (error) => ({ error: { code: -32000, message: error.message } }),
    );
    if (card === this.#card) this.#post({ id, ...answer });
  }

  #notice(method, params) {
    const card = this.#card;
    if (method === "ui/notifications/initialized") {
      card.isReady = true;
      this.#post({ method: "ui/notifications/tool-input", params: { arguments: card.call.params.arguments } });
      this.#post({ method: "ui/notifications/tool-result", params: card.call.result });
    } else if (method === "ui/notifications/size-changed") {
      card.frame.style.height = `${params.height}px`;
    }
  }

  async #answer(method, params) {
    switch (method) {
      case "ui/initialize":
        return {
          protocolVersion: PROTOCOL,
          hostInfo: { name: "family-relay-display", version: "1" },
          hostCapabilities: { serverTools: {} },
          hostContext: this.#context(),
        };
      case "ui/request-display-mode":
        this.#page.onUse();
        if (MODES.includes(params.mode)) this.#page.setMode(params.mode);
        return { mode: this.#page.mode() };
      case "tools/call": {
        this.#page.onUse();
        const result = await this.#askServer(method, params, "call", {
          name: params.name,
          arguments: params.arguments,
        });
        // The page shows what comes of a question in a new card.
        return questionIn(result) ? this.#page.ask(questionIn(result)).then(() => ({ content: [] })) : result;
      }
      case "ping":
        return {};
      default:
        return null;
    }
  }

  async #askServer(method, params, type, fields) {
    const card = this.#card;
    this.#page.log("host → server", { jsonrpc: "2.0", method, params });
    const result = await this.#page.link().request(type, fields);
    if (card === this.#card) this.#page.log("server → host", { jsonrpc: "2.0", result });
    return result;
  }
}
