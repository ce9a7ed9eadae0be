// An audio worklet, which posts the microphone's samples as 16-bit PCM, 40 ms at a time. An answer can be that much
// later for it, and shorter chunks would cost an old tablet and the hub more than they save.

const SIZE = Math.round(sampleRate * 0.04);

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    pcm = new Int16Array(SIZE);
    filled = 0;

    /** @param {(Float32Array | number[])[][]} inputs The samples of each channel of each input. */
    process([[samples = []]]) {
      for (const sample of samples) {
        this.pcm[this.filled++] = Math.min(Math.max(sample, -1), 1) * 32767;
        if (this.filled === SIZE) {
          this.port.postMessage(this.pcm.buffer);
          this.filled = 0;
        }
      }
      return true;
    }
  },
);
