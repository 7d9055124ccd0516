// What the Test button plays: the heavy motor, the light one, then both, from faint to full.

import { Timeline } from "./timeline.js";

const BEAT_MS = 300;
const BEATS = [
  [1, 0],
  [0, 0],
  [0, 1],
  [0, 0],
  [0.25, 0.25],
  [0.5, 0.5],
  [1, 1],
];

export class Trial {
  timeline = new Timeline();
  rate = 1;
  durationMs = BEATS.length * BEAT_MS;
  #startMs = performance.now();

  constructor(controller) {
    BEATS.forEach((levels, beat) => {
      levels.forEach((level, motor) => {
        this.timeline.add(2 * controller + motor, beat * BEAT_MS, (beat + 1) * BEAT_MS, level);
      });
    });
  }

  get positionMs() {
    return performance.now() - this.#startMs;
  }
}
