// The microphone. Closing it stops its tracks, so the browser's own recording light goes out too.
import { messageOf } from "../../dom.js";
import { t } from "../../translate.js";
import { context, Meter } from "./sound.js";

// Noise suppression reshapes a voice, and the voiceprint with it.
const WANTED = { channelCount: 1, echoCancellation: true, noiseSuppression: false, autoGainControl: true };
/** @type {Record<string, string | undefined>} */
const REASONS = {
  NotAllowedError: t("The microphone was refused. Allow it in the browser’s settings for this page."),
  NotFoundError: t("This device has no microphone."),
  NotReadableError: t("Another program is using the microphone."),
};

export class Microphone {
  meter = new Meter();
  #onAudio;
  #onLost;
  /** @type {Promise<AudioWorkletNode> | null} */
  #capture = null;
  /** @type {{ opened: Promise<void>, closing: AbortController } | null} */
  #use = null;

  /**
   * @param {(pcm: ArrayBuffer) => void} onAudio
   * @param {() => void} onLost Called if it is unplugged or taken away.
   */
  constructor(onAudio, onLost) {
    this.#onAudio = onAudio;
    this.#onLost = onLost;
  }

  /** Rejects with the reason, in words for the family. */
  async open() {
    if (!this.#use) {
      const closing = new AbortController();
      this.#use = { opened: this.#start(closing.signal), closing };
    }
    const use = this.#use;
    try {
      await use.opened;
    } catch (error) {
      if (this.#use === use) this.#use = null;
      throw new Error((error instanceof Error && REASONS[error.name]) || messageOf(error));
    }
  }

  /** At once. If the browser is still asking for permission, its answer is stopped before anything is connected. */
  close() {
    this.#use?.closing.abort();
    this.#use = null;
  }

  /** @param {AbortSignal} closed */
  async #start(closed) {
    if (!isSecureContext) throw new Error(t("A browser allows the microphone only over HTTPS."));
    this.#capture ??= this.#loadCapture();
    const capture = await this.#capture;
    if (closed.aborted) return;
    const stream = await navigator.mediaDevices.getUserMedia({ audio: WANTED });
    const [track] = stream.getAudioTracks();
    if (closed.aborted) return track.stop();
    const source = context.createMediaStreamSource(stream);
    track.onended = () => {
      this.close();
      this.#onLost();
    };
    source.connect(capture);
    source.connect(this.meter.input);
    // A page that is recording may play sound with no tap, so nobody has to touch it after a reload.
    context.resume();
    closed.addEventListener("abort", () => {
      source.disconnect();
      track.stop();
    });
  }

  async #loadCapture() {
    await context.audioWorklet.addModule(new URL("capture.js", import.meta.url)).catch((error) => {
      this.#capture = null;
      throw error;
    });
    const capture = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
    capture.port.onmessage = (event) => this.#onAudio(event.data);
    // It puts out silence. Safari runs only what is connected to the loudspeaker.
    capture.connect(context.destination);
    return capture;
  }
}

/** The demo has no speech model, so it uses the browser's. Returns a function that stops and gives the words. */
export function dictate() {
  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  if (!Recognition) throw new Error(t("This browser cannot take dictation."));
  const recognition = Object.assign(new Recognition(), { continuous: true });
  const ended = new Promise((resolve) => (recognition.onend = resolve));
  let text = "";
  /** @type {string | null} */
  let failure = null;
  recognition.onresult = (event) => (text = Array.from(event.results, ([best]) => best.transcript).join(" "));
  recognition.onerror = (event) => (failure = event.error === "no-speech" ? null : event.error);
  recognition.start();
  return async () => {
    recognition.stop();
    await ended;
    if (failure) throw new Error(t("The browser could not take dictation ({why}).", { why: failure }));
    return text;
  };
}
