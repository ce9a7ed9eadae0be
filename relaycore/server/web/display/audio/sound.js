// The page's one audio context, and how loud the sound in it is.

export const context = new AudioContext();

// Browsers allow sound only after a tap or a key press.
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => context.resume());

/**
 * The root mean square of a microphone's chunk, from 0 to 1, and its length.
 * @param {ArrayBuffer} pcm
 */
export function measure(pcm) {
  const samples = new Int16Array(pcm);
  const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
  return { level: Math.sqrt(power) / 32767, ms: (1000 * samples.length) / context.sampleRate };
}

export class Meter {
  input = new AnalyserNode(context, { fftSize: 1024 });
  #samples = new Float32Array(1024);

  /** From 0, for a quiet room, to 1. */
  level() {
    this.input.getFloatTimeDomainData(this.#samples);
    const power = this.#samples.reduce((sum, sample) => sum + sample * sample, 0) / this.#samples.length;
    return Math.min(Math.max((10 * Math.log10(power) + 45) / 32, 0), 1);
  }
}
