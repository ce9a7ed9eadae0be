// The host's side of the MCP Apps protocol: one card at a time, in a sandbox with no origin and no network.
import { darkScheme, el } from "../dom.js";
import { locale, t } from "../translate.js";
import { whyTapFailed } from "./guidance.js";
import { changed, notify, state } from "./state.js";

/** @import { CardNotification, CardRequest, CardRequests, DisplayMode, FromCard, FromHost, HostContext } from "../cards/types.js" */
/** @import { ToolCall } from "../types.js" */
/** @import { CardCall, Direction, Logged, Mode, OpenQuestion, Requests } from "./types.js" */

/**
 * What `CardHost` needs of the display.
 * @typedef {object} Page
 * @property {() => string} turnId The turn for whose speaker a card acts.
 * @property {() => Mode} mode
 * @property {(mode: Mode) => void} setMode
 * @property {(direction: Direction, message: Logged) => void} log
 * @property {(question: OpenQuestion) => Promise<void>} ask
 * @property {(caption: string) => void} tell Called when a card has changed something.
 * @property {() => void} onUse Called when somebody uses the card.
 */

/** @typedef {{ call: CardCall, frame?: HTMLIFrameElement, isReady?: boolean }} Card */

const PROTOCOL = "2026-01-26";
/** @type {DisplayMode[]} */
const MODES = ["inline", "fullscreen"];
const TEARDOWN_MS = 500;
// A content security policy that is added to the page's own, which the frame inherits.
const NO_NETWORK =
  "<meta http-equiv='Content-Security-Policy' " +
  `content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">`;

/** @param {string} html Only its title is parsed, since the page's policy would object to a style. */
const titleOf = (html) =>
  new DOMParser().parseFromString(html.match(/<title>.*?<\/title>/)?.[0] ?? "", "text/html").title;

export class CardHost {
  #slot;
  #page;
  /** @type {Card | null} */
  #card = null;

  /**
   * @param {HTMLElement} slot Where the card's frame goes.
   * @param {Page} page
   */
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

  /**
   * Shows a tool's result in the card that the tool names.
   * @param {CardCall} call
   */
  async show(call) {
    this.clear();
    /** @type {Card} */
    const card = { call };
    this.#card = card;
    changed();
    const resource = await this.#askServer("resources/read", { uri: call.uri }, "read", { name: call.uri }).catch(
      () => null,
    );
    if (card !== this.#card) return;
    if (!resource) return this.clear();
    const { text } = resource.contents[0];
    const title = t("Card: {title}", { title: titleOf(text) });
    card.frame = el("iframe", { title, sandbox: "allow-scripts", srcdoc: NO_NETWORK + text });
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
    changed();
  }

  updateContext() {
    if (this.#card?.isReady) this.#post({ method: "ui/notifications/host-context-changed", params: this.#context() });
  }

  /** @returns {HostContext} */
  #context() {
    return {
      theme: darkScheme.matches ? "dark" : "light",
      displayMode: this.#page.mode(),
      availableDisplayModes: MODES,
      containerDimensions: { width: this.#slot.clientWidth, maxHeight: this.#slot.clientHeight },
      locale: locale ?? navigator.language,
      timeZone: state.setup?.zone,
      platform: "web",
      styles: { variables: { "--font-text-md-size": getComputedStyle(document.documentElement).fontSize } },
    };
  }

  /** @param {FromHost} message */
  #post(message) {
    const whole = { jsonrpc: "2.0", ...message };
    this.#page.log("host → card", whole);
    this.#card?.frame?.contentWindow?.postMessage(whole, "*");
  }

  /** @param {FromCard} message */
  async #receive(message) {
    const card = this.#card;
    this.#page.log("card → host", message);
    if (message.id === undefined) return this.#notice(message);
    if (!message.method) return;
    const answer = await this.#answer(message).then(
      (result) => (result ? { result } : { error: { code: -32601, message: "Method not found" } }),
      (error) => ({ error: { code: -32000, message: error.message } }),
    );
    if (card === this.#card) this.#post({ id: message.id, ...answer });
  }

  /** @param {CardNotification} notification */
  #notice({ method, params }) {
    const card = this.#card;
    if (!card?.frame) return;
    if (method === "ui/notifications/initialized") {
      card.isReady = true;
      this.#post({ method: "ui/notifications/tool-input", params: { arguments: card.call.params.arguments } });
      this.#post({ method: "ui/notifications/tool-result", params: card.call.result });
    } else if (method === "ui/notifications/size-changed") {
      card.frame.style.height = `${params.height}px`;
    }
  }

  /**
   * Gives null for a method that this host does not have.
   * @param {CardRequest} request
   * @returns {Promise<CardRequests[keyof CardRequests]["result"] | null>}
   */
  async #answer({ method, params }) {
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
      case "tools/call":
        this.#page.onUse();
        return this.#call({ name: params.name, arguments: params.arguments });
      case "ping":
        return {};
      default:
        return null;
    }
  }

  /** @param {ToolCall} call */
  async #call(call) {
    const [card, turnId] = [this.#card, this.#page.turnId()];
    const asked = this.#askServer("tools/call", call, "call", { ...call, turn_id: turnId });
    changed();
    const { result, question, caption } = await asked.catch((error) => {
      // After a long cut, the card is no longer there to say so.
      if (card !== this.#card) notify(whyTapFailed(error));
      throw new Error(whyTapFailed(error));
    });
    if (turnId !== this.#page.turnId()) return result;
    if (caption) this.#page.tell(caption);
    if (!question) return result;
    // The page shows what comes of the answer in a new card, so this one gets an empty result.
    await this.#page.ask(question);
    return { content: [] };
  }

  /**
   * Sends `type` and `fields` to the server. The inspector shows it as the MCP request `method` with `params`.
   * @template {keyof Requests} Type
   * @param {string} method
   * @param {object} params
   * @param {Type} type
   * @param {Requests[Type]["fields"]} fields
   */
  async #askServer(method, params, type, fields) {
    const card = this.#card;
    this.#page.log("host → server", { jsonrpc: "2.0", method, params });
    const { result } = await state.link.request(type, fields);
    if (card === this.#card) this.#page.log("server → host", { jsonrpc: "2.0", result });
    return result;
  }
}
