// Plays a source on outputs. A source has a `timeline`, a `rate`, and a `positionMs` that is null
// while it stands still. An output has `play(levels, durationMs)` and `stop()`.

// No call lasts longer, so a frozen page leaves nothing running.
const LONGEST_CALL_MS = 160;
const RENEW_MS = LONGEST_CALL_MS / 2;
// Bluetooth pads stick when told more often. It is also about the least that a motor can show.
const SHORTEST_CALL_MS = 20;
// A cue that a late timer passed over is still played, unless it is as stale as this.
const STALE_MS = 250;
const IDLE_MS = 100;

export class Player {
  #source = null;
  #outputs = [];
  #controller = 0;
  #gain = 1;
  #timer;
  #playedToMs = null;
  #call = null;

  /** Takes effect at once. With no source, all is still. */
  configure({ source, outputs, controller, gain }) {
    const dropped = this.#outputs.filter((output) => !outputs.includes(output));
    if (this.#call) dropped.forEach((output) => output.stop());
    if (source !== this.#source) this.#playedToMs = null;
    this.#source = source;
    this.#outputs = outputs;
    this.#controller = controller;
    this.#gain = gain;
    this.wake();
  }

  /** Call when the source has leapt, so that what it leapt over is not played. */
  jump() {
    this.#playedToMs = null;
    this.wake();
  }

  /** Call when the source has new cues. */
  wake() {
    clearTimeout(this.#timer);
    const waitMs = this.#step();
    if (this.#source) this.#timer = setTimeout(() => this.wake(), Math.ceil(waitMs));
  }

  /** Gives how long to wait before the next step. */
  #step() {
    const positionMs = this.#source?.positionMs ?? null;
    if (positionMs === null) {
      this.#playedToMs = null;
      this.#stop();
      return IDLE_MS;
    }
    const nowMs = performance.now();
    const sinceCallMs = nowMs - (this.#call?.atMs ?? -Infinity);
    if (sinceCallMs < SHORTEST_CALL_MS) return SHORTEST_CALL_MS - sinceCallMs;

    const { timeline, rate } = this.#source;
    const channels = [2 * this.#controller, 2 * this.#controller + 1];
    const fromMs = Math.max(this.#playedToMs ?? positionMs, positionMs - STALE_MS * rate);
    this.#playedToMs = positionMs;
    const levels = channels.map((channel) =>
      Math.min(timeline.peak(channel, fromMs, positionMs) * this.#gain, 1),
    );
    const changesMs = channels.map((channel) => timeline.nextChangeMs(channel, positionMs));
    const untilChangeMs = (Math.min(...changesMs) - positionMs) / rate;
    if (!levels.some(Boolean)) {
      this.#stop();
      return Math.min(untilChangeMs, IDLE_MS);
    }

    const limitMs = positionMs + LONGEST_CALL_MS * rate;
    const stillsMs = channels.map((channel) => timeline.stillAtMs(channel, positionMs, limitMs));
    const runsMs = Math.round((Math.max(...stillsMs) - positionMs) / rate);
    const call = this.#call;
    const isCovered =
      call?.levels.every((level, motor) => level === levels[motor]) &&
      call.durationMs - sinceCallMs > Math.min(runsMs - SHORTEST_CALL_MS / 4, RENEW_MS);
    if (isCovered) return Math.min(untilChangeMs, SHORTEST_CALL_MS);

    const durationMs = Math.max(runsMs, SHORTEST_CALL_MS);
    this.#call = { levels, durationMs, atMs: nowMs };
    for (const output of this.#outputs) output.play(levels, durationMs);
    return SHORTEST_CALL_MS;
  }

  #stop() {
    if (this.#call) this.#outputs.forEach((output) => output.stop());
    this.#call = null;
  }
}
