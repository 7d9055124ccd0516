// Hands sound to capture.js in blocks, with the wall time at which each was complete.

const BLOCK_SAMPLES = 512;

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    #samples = new Float32Array(BLOCK_SAMPLES);
    #count = 0;

    process([[mono]]) {
      if (!mono) return true;
      for (const sample of mono) {
        this.#samples[this.#count++] = sample;
        if (this.#count < BLOCK_SAMPLES) continue;
        this.port.postMessage({ samples: this.#samples, wallMs: Date.now() });
        this.#count = 0;
      }
      return true;
    }
  },
);
