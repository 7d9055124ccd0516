// The relay's clock as seen from here, and the point in its stream that is being felt.

const KEPT_READINGS = 8;
const ROUNDING_MS = 2;
const SHORTEST_SLEEP_MS = 1000;

const LEAST_LAG_MS = 40;
const LATENESS_WINDOW_MS = 10_000;
// Anything later is an outage rather than jitter, and is not worth waiting for.
const WORST_JITTER_MS = 500;
// Lag that is no longer needed is given up this gently, so that rhythms survive.
const CATCH_UP_SHARE = 0.1;
// A measured rate is trusted for this long. Carried further, its error would outgrow the drift.
const DRIFT_LASTS_MS = 30_000;

export class RelayClock {
  #readings = [];
  #offsetMs = null;
  #wallOffsetMs = 0;

  /** The relay's time, or null before the first reading. */
  get nowMs() {
    if (this.#offsetMs === null) return null;
    // The steady clock stops while a phone sleeps. Until the next reading the wall clock makes up
    // for it, or the cues from before the sleep would be played.
    const sleptMs = Date.now() - performance.now() - this.#wallOffsetMs;
    return performance.now() + this.#offsetMs + (sleptMs > SHORTEST_SLEEP_MS ? sleptMs : 0);
  }

  /** Takes the answer, just received, to a question asked at `askedMs` of `performance.now()`. */
  read(askedMs, relayMs) {
    const errorMs = (performance.now() - askedMs) / 2;
    const offsetMs = relayMs - askedMs - errorMs;
    this.#wallOffsetMs = Date.now() - performance.now();
    // Readings that cannot both be true mean that a clock has jumped.
    const agrees = (old) =>
      Math.abs(old.offsetMs - offsetMs) <= old.errorMs + errorMs + ROUNDING_MS;
    this.#readings = [...this.#readings.filter(agrees), { offsetMs, errorMs }].slice(
      -KEPT_READINGS,
    );
    this.#offsetMs = this.#readings.reduce((a, b) => (b.errorMs < a.errorMs ? b : a)).offsetMs;
  }
}

export class Playhead {
  #clock;
  #lock = { delayMs: LEAST_LAG_MS, sinceMs: 0, rate: 1 };
  #arrivals = [];
  #last = null;

  constructor(clock) {
    this.#clock = clock;
  }

  setDelay(delayMs) {
    this.follow({ delayMs: Math.max(delayMs, LEAST_LAG_MS), sinceMs: 0, rate: 1 });
    this.#last = null;
  }

  /**
   * Takes `{delayMs, sinceMs, rate}`: the delay at the relay's time `sinceMs`, and how fast the
   * position moves from then. A small change is eased in, so that no cue is repeated or skipped.
   */
  follow(lock) {
    this.#lock = lock;
  }

  /** Call when cues are to be pushed at another pace, so that their old lateness does not count. */
  forgetArrivals() {
    this.#arrivals = [];
  }

  /** Takes the time of the oldest cue in a message that has just come. */
  noteArrival(cueMs) {
    const atMs = this.#clock.nowMs;
    const latenessMs = atMs - cueMs;
    if (latenessMs > WORST_JITTER_MS) return;
    // One that is both older and less late can never again be the worst.
    this.#arrivals = this.#arrivals.filter((earlier) => earlier.latenessMs > latenessMs);
    this.#arrivals.push({ atMs, latenessMs });
  }

  /** In the relay's time, or null while that is unknown. */
  get positionMs() {
    const nowMs = this.#clock.nowMs;
    if (nowMs === null) return null;
    while (this.#arrivals[0]?.atMs < nowMs - LATENESS_WINDOW_MS) this.#arrivals.shift();
    const jitterMs = this.#arrivals[0]?.latenessMs ?? -Infinity;
    const { delayMs, sinceMs, rate } = this.#lock;
    const driftMs = (rate - 1) * Math.min(nowMs - sinceMs, DRIFT_LASTS_MS);
    let positionMs = nowMs - Math.max(delayMs - driftMs, jitterMs);
    const last = this.#last;
    if (last && Math.abs(positionMs - last.positionMs) <= WORST_JITTER_MS) {
      const furthestMs = last.positionMs + (nowMs - last.nowMs) * (1 + CATCH_UP_SHARE);
      // When the lag grows it waits, since going back would play a cue twice.
      positionMs = Math.max(last.positionMs, Math.min(positionMs, furthestMs));
    }
    this.#last = { nowMs, positionMs };
    return positionMs;
  }
}
