// People let go of the talk button during their last syllable, so it goes on listening until that is over.
import { measure } from "./sound.js";

const LONGEST_MS = 250;
// Longer than the silence inside a word, before a "t" or a "k".
const QUIET_MS = 160;
// A chunk is quiet if it is below this level, and below this share of the loudest, which allows for a soft voice.
const QUIET = 0.005;
const QUIET_SHARE = 0.05;

export class Tail {
  #loudest = 0;
  #quietMs = 0;
  #onQuiet = () => {};

  /** @param {ArrayBuffer} pcm Each chunk that is sent. */
  hear(pcm) {
    const { level, ms } = measure(pcm);
    this.#loudest = Math.max(this.#loudest, level);
    this.#quietMs = level < Math.min(QUIET, QUIET_SHARE * this.#loudest) ? this.#quietMs + ms : 0;
    if (this.#quietMs >= QUIET_MS) this.#onQuiet();
  }

  /**
   * Resolves at once if the speaker has already stopped.
   * @returns {Promise<void>}
   */
  over() {
    return new Promise((resolve) => {
      if (this.#quietMs >= QUIET_MS) return resolve();
      this.#onQuiet = resolve;
      setTimeout(resolve, LONGEST_MS);
    });
  }
}
