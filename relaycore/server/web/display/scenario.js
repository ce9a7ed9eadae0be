// The controls of the family scenario, a scripted demonstration. The server takes one step each time that it is asked.
import { $ } from "../dom.js";
import { t } from "../translate.js";

/** @import { ServerMessages, Step } from "./types.js" */

const BETWEEN_STEPS_MS = 2000;
// The display hears nobody while the scenario is open, so one that has been left alone closes.
const ABANDONED_MS = 180_000;

export class Scenario {
  #takeStep;
  #leave;
  /** @type {number | undefined} */
  #abandoned;
  #isPlaying = true;
  #isReady = false;
  #isOver = false;
  /** @type {number | undefined} */
  #timer;
  #total = 0;

  /**
   * @param {() => void} takeStep
   * @param {() => void} restart
   * @param {() => void} leave
   */
  constructor(takeStep, restart, leave) {
    this.#takeStep = takeStep;
    this.#leave = $("leave").onclick = leave;
    $("play").onclick = () => (this.#isOver ? restart() : this.#setPlaying(!this.#isPlaying));
    $("step").onclick = () => {
      this.#setPlaying(false);
      this.#step();
    };
    this.#narrate(t("Getting ready"), "");
    this.#draw();
  }

  /**
   * The server is making the voices, or has finished a step.
   * @param {ServerMessages["scenario"]} message
   */
  progressed({ made, done, total }) {
    this.#total = total;
    if (made !== undefined)
      return this.#narrate(
        t("Making the voices"),
        t("{number} of {total}. This is slow only the first time.", { number: made, total }),
      );
    if (done === total) return this.finish();
    this.#isReady = true;
    if (done === 0) this.#narrate(t("Ready"), t("A made-up family, in a household of its own."));
    if (this.#isPlaying) this.#timer = setTimeout(() => this.#step(), done ? BETWEEN_STEPS_MS : 0);
    this.#draw();
  }

  /** @param {Step} step */
  began({ number, note }) {
    this.#narrate(t("{number} of {total}", { number, total: this.#total }), note);
  }

  finish() {
    clearTimeout(this.#timer);
    this.#isOver = true;
    this.#isReady = false;
    this.#draw();
  }

  close() {
    clearTimeout(this.#timer);
    clearTimeout(this.#abandoned);
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    clearTimeout(this.#timer);
    this.#isPlaying = isPlaying;
    if (isPlaying) this.#step();
    this.#draw();
  }

  #step() {
    if (!this.#isReady) return;
    this.#isReady = false;
    this.#takeStep();
    this.#draw();
  }

  /**
   * @param {string} count
   * @param {string} note
   */
  #narrate(count, note) {
    $("step-count").textContent = count;
    $("step-note").textContent = note;
  }

  #draw() {
    clearTimeout(this.#abandoned);
    if (this.#isReady || this.#isOver) this.#abandoned = setTimeout(this.#leave, ABANDONED_MS);
    $("play").textContent = this.#isOver ? t("Again") : this.#isPlaying ? t("Pause") : t("Play");
    // Not `disabled`, which would drop the keyboard's focus at every step.
    $("step").setAttribute("aria-disabled", String(!this.#isReady));
  }
}
