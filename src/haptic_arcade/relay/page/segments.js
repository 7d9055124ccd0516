// Cues fetched as WebVTT segments, which a CDN can cache.

import { get, sleep } from "./network.js";
import { spansOfWebVtt } from "./webvtt.js";

const SEGMENT_MS = 4000;
// By then the relay has the segment's last cues.
const SETTLED_MS = 3000;
const POLL_MS = 250;
const RETRY_MS = 2000;
const ABOUT_LASTS_MS = 10_000;
const CLOCK_READINGS = 3;
const CLOCK_LASTS_MS = 300_000;

export class SegmentFeed {
  leastDelayS = 10;
  #session;
  // For each segment that has been fetched, when to fetch it again: never, once it is finished.
  #refetchMs = new Map();
  #clockDueMs = 0;
  #aboutDueMs = 0;
  #isRunning = false;

  constructor(session) {
    this.#session = session;
  }

  /** What to fetch follows from the playhead. */
  setDelay() {
    if (!this.#isRunning) this.#run();
  }

  followDelay() {}

  checkClock() {
    this.#clockDueMs = 0;
  }

  async #run() {
    this.#isRunning = true;
    for (;;) {
      const state = await this.#fetchDue().catch(() => "lost");
      this.#session.onState(state);
      if (state === "gone") return;
      await sleep(state === "live" ? POLL_MS : RETRY_MS);
    }
  }

  async #fetchDue() {
    const { address, clock, playhead, timeline, onState, onCues } = this.#session;
    if (performance.now() >= this.#clockDueMs) await this.#readClock();
    if (performance.now() >= this.#aboutDueMs) {
      this.#aboutDueMs = performance.now() + ABOUT_LASTS_MS;
      this.#session.refreshAbout();
    }
    const first = Math.floor(playhead.positionMs / SEGMENT_MS);
    for (const number of this.#refetchMs.keys()) if (number < first) this.#refetchMs.delete(number);
    // Cues from an outage may yet come for an unfinished segment, and for none after it till then.
    let isPastUnfinished = false;
    for (let number = first; (number + 1) * SEGMENT_MS + SETTLED_MS <= clock.nowMs; number++) {
      const dueMs = this.#refetchMs.get(number);
      if (dueMs !== undefined && (isPastUnfinished || performance.now() < dueMs)) {
        isPastUnfinished ||= dueMs < Infinity;
        continue;
      }
      const response = await get(new URL(`segments/${number}.vtt`, address));
      if (response.status === 404) return "gone";
      if (!response.ok) return "lost";
      timeline.addSpans(spansOfWebVtt(await response.text()), number * SEGMENT_MS);
      const isFinished = response.headers.get("Cache-Control")?.includes("immutable");
      this.#refetchMs.set(number, isFinished ? Infinity : performance.now() + RETRY_MS);
      isPastUnfinished ||= !isFinished;
      onState("live");
      onCues();
    }
    return "live";
  }

  async #readClock() {
    for (let count = 0; count < CLOCK_READINGS; count++) {
      const askedMs = performance.now();
      const { now } = await (await get("../healthz", { cache: "no-store" })).json();
      if (!Number.isFinite(now)) throw new Error("The relay did not give its time.");
      this.#session.clock.read(askedMs, now);
    }
    this.#clockDueMs = performance.now() + CLOCK_LASTS_MS;
  }
}
