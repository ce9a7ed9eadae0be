// Decides when the microphone is open: hands-free unless it is muted, and while the talk button is held.
import { $, messageOf } from "../dom.js";
import { dictate, Microphone } from "./microphone.js";
import { context } from "./sound.js";

/** @import { Link } from "./link.js" */

/**
 * What `Listening` needs of the display.
 * @typedef {object} Page
 * @property {() => Link} link
 * @property {() => boolean} isDemo
 * @property {(text: string) => void} ask Sends words as if they had been typed.
 * @property {(text: string) => void} notify
 * @property {() => void} onHold Called when the talk button is pressed.
 * @property {() => void} onChange
 */

// People let go during their last syllable.
const TAIL_MS = 250;
const SHORTEST_HOLD_MS = 300;

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Listening {
  #page;
  #microphone;
  #isAllowed = false;
  #isStreaming = false;
  #isHolding = false;
  /**
   * Set while the talk button is held.
   * @type {(() => void) | null}
   */
  #letGo = null;
  #latestUpdate = 0;
  #serverExpectsAudio = false;
  /** Why the microphone could not be opened. */
  problem = "";

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.#microphone = new Microphone(
      (pcm) => (this.#serverExpectsAudio || this.#isHolding) && page.link().sendAudio(pcm),
      () => this.#update(),
    );
    this.meter = this.#microphone.meter;
    this.#wireTalkButton($("talk"));
    context.addEventListener("statechange", () => this.#tellServer());
  }

  get isMuted() {
    return localStorage.getItem("muted") === "true";
  }

  get isStreaming() {
    return this.#isStreaming;
  }

  /**
   * Whether there is a connection, and consent, to listen hands-free.
   * @param {boolean} isAllowed
   */
  allow(isAllowed) {
    if (isAllowed === this.#isAllowed) return;
    this.#isAllowed = isAllowed;
    this.#update();
  }

  /** @param {boolean} isMuted */
  mute(isMuted) {
    localStorage.setItem("muted", String(isMuted));
    this.#update();
  }

  async #update() {
    const update = ++this.#latestUpdate;
    this.problem = "";
    this.#stream(false);
    if (!this.#isAllowed || this.isMuted) return;
    const problem = await this.#microphone.open().then(() => "", messageOf);
    // The browser may have waited a long time for permission, and a later update may have overtaken this one.
    if (update !== this.#latestUpdate) return;
    this.problem = problem;
    this.#stream(!problem);
  }

  /** @param {boolean} on */
  #stream(on) {
    this.#isStreaming = on;
    if (!on && !this.#letGo) this.#microphone.close();
    this.#tellServer();
    this.#page.onChange();
  }

  // A phone call or a locked screen suspends the audio, and leaves the microphone open.
  #tellServer() {
    const on = this.#isStreaming && context.state === "running";
    if (on !== this.#serverExpectsAudio) this.#page.link().send("microphone", { on, rate: context.sampleRate });
    this.#serverExpectsAudio = on;
  }

  /** @param {HTMLElement} button */
  #wireTalkButton(button) {
    const press = async () => {
      if (this.#letGo) return;
      /** @type {Promise<void>} */
      const released = new Promise((resolve) => (this.#letGo = resolve));
      this.#page.onHold();
      try {
        await (this.#page.isDemo() ? this.#dictate(released) : this.#record(released));
      } catch (error) {
        this.#page.notify(`${messageOf(error)} You can still type.`);
        $("text").focus();
      }
      this.#letGo = null;
      if (!this.#isStreaming) this.#update();
    };
    button.addEventListener("pointerdown", press);
    button.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && !event.repeat && press());
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    for (const release of ["pointerup", "pointercancel", "keyup", "blur"])
      addEventListener(release, () => this.#letGo?.());
  }

  /** @param {Promise<void>} released */
  async #record(released) {
    await this.#microphone.open();
    const link = this.#page.link();
    this.#isHolding = link.send("hold", { rate: context.sampleRate });
    const wasLongEnough = await this.#whileHeld(released);
    await sleep(TAIL_MS);
    this.#isHolding = false;
    link.send("release", { on: wasLongEnough });
  }

  /** @param {Promise<void>} released */
  async #dictate(released) {
    const finish = dictate();
    this.#page.link().send("hush");
    await this.#whileHeld(released);
    const text = await finish();
    if (text) this.#page.ask(text);
  }

  /** @param {Promise<void>} released */
  async #whileHeld(released) {
    const began = performance.now();
    $("talk").classList.add("held");
    $("talk").textContent = "Let go to send";
    await released;
    $("talk").classList.remove("held");
    $("talk").textContent = "Hold to talk";
    const wasLongEnough = performance.now() - began >= SHORTEST_HOLD_MS;
    if (!wasLongEnough) this.#page.notify("Hold the button for as long as you speak.");
    return wasLongEnough;
  }
}
