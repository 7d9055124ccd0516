// One unbroken stretch of sound, as rows of band energies, and when each moment of it was heard.

import { BandMeter, BANDS, ROW_MS } from "./bands.js";

const SEND_MS = 500;
// The relay takes at most 4 s of rows at once.
const LONGEST_BACKLOG_MS = 3000;
const LEAST_BREAK_MS = 300;
// Long enough to hold a block that was not late, and too short for the two clocks to drift apart.
const CLOCK_WINDOW_MS = 500;

export class Hearing {
  #meter = null;
  #sampleHz = null;
  #heardMs = 0;
  #rows = [];
  #sentMs = performance.now();
  // When the first sample was heard, going by each recent block. The earliest comes first.
  #origins = [];

  get isIdle() {
    return performance.now() - this.#sentMs > LONGEST_BACKLOG_MS;
  }

  /** Takes a block from capture.js. Gives false if it does not follow on from the last. */
  add({ samples, sampleHz, startMs }) {
    this.#sampleHz ??= sampleHz;
    const originMs = startMs - this.#heardMs;
    const isBroken =
      sampleHz !== this.#sampleHz ||
      originMs - this.#origins[0]?.originMs > LEAST_BREAK_MS ||
      performance.now() - startMs > LONGEST_BACKLOG_MS;
    if (isBroken) return false;
    this.#origins = this.#origins.filter(
      (earlier) => earlier.originMs < originMs && earlier.startMs > startMs - CLOCK_WINDOW_MS,
    );
    this.#origins.push({ originMs, startMs });
    this.#heardMs += (1000 * samples.length) / sampleHz;
    this.#meter ??= new BandMeter(sampleHz);
    this.#rows.push(...this.#meter.push(samples));
    return true;
  }

  /** Gives the rows that are due to be sent, or null. */
  takeRows() {
    const nowMs = performance.now();
    if (nowMs - this.#sentMs < SEND_MS || !this.#rows.length) return null;
    this.#sentMs = nowMs;
    return Uint8Array.from(this.#rows.splice(0, (BANDS * LONGEST_BACKLOG_MS) / ROW_MS));
  }

  /** When the sound `heardMs` after the first sample was heard, by `performance.now()`. */
  timeOf(heardMs) {
    return this.#origins[0].originMs + heardMs;
  }
}
