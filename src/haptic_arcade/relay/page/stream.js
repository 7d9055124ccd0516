// Cues pushed over a WebSocket, resumed after any break with no gap or repeat.

import { Backoff, closeSocket, NO_SUCH_SESSION, openSocket, VERSION } from "./network.js";
import { MAX_DELAY_S } from "./settings.js";

const FULL_LEVEL = 1000;
// The relay speaks at least every 4 s.
const DEAD_SILENCE_MS = 10_000;
const FIRST_RETRY_MS = 250;
const DELAY_SETTLES_MS = 300;
// The relay hangs up on more than ten pings a second.
const QUICK_PINGS = 5;
const QUICK_PING_MS = 200;
const SLOW_PING_MS = 15_000;
// From each of these delays on, the relay pushes less often.
const SLOWER_FROM_S = [0.5, 2];
const PACE_MARGIN_S = 0.2;
// A greeting holds more than this much history beyond the delay that was asked for.
const SPARE_HISTORY_S = 1;

export class StreamFeed {
  leastDelayS = 0;
  #session;
  #socket = null;
  #delayS = null;
  #seq = null;
  #backoff = new Backoff(FIRST_RETRY_MS);
  #isOver = false;
  #timers = {};

  constructor(session) {
    this.#session = session;
  }

  setDelay(delayS) {
    if (this.#isOver || delayS === this.#delayS) return;
    const waitMs = this.#delayS === null ? 0 : DELAY_SETTLES_MS;
    this.#delayS = delayS;
    this.#after("delay", waitMs, () => {
      this.#seq = null; // a longer delay needs history from before what is held
      this.#session.playhead.forgetArrivals();
      this.#connect();
    });
  }

  /** Reconnects only for more history or another pace, so that small corrections cost nothing. */
  followDelay(delayS) {
    const paceOf = (seconds) => SLOWER_FROM_S.filter((fromS) => seconds >= fromS).length;
    const askedS = Math.min(Math.max(delayS - PACE_MARGIN_S, 0), MAX_DELAY_S);
    const isNearEnough =
      [delayS, askedS].map(paceOf).includes(paceOf(this.#delayS)) &&
      askedS < this.#delayS + SPARE_HISTORY_S;
    if (!isNearEnough) this.setDelay(Math.floor(10 * askedS) / 10);
  }

  checkClock() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#after("ping", QUICK_PING_MS, () => this.#ping(QUICK_PINGS));
  }

  #after(name, waitMs, action) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(action, waitMs);
  }

  #connect() {
    this.#hangUp();
    if (this.#isOver) return;
    const address = new URL("stream", this.#session.address);
    address.searchParams.set("delay", this.#delayS);
    if (this.#seq !== null) address.searchParams.set("after", this.#seq);
    const askedMs = performance.now();
    this.#socket = openSocket(address, {
      onopen: () => this.#ping(QUICK_PINGS),
      onmessage: ({ data }) => this.#receive(JSON.parse(data), askedMs),
      onclose: ({ code }) => (code === NO_SUCH_SESSION ? this.#end("gone") : this.#retry()),
    });
    this.#expectMessage();
  }

  #expectMessage() {
    this.#after("reconnect", DEAD_SILENCE_MS, () => this.#retry());
  }

  #ping(quickCount) {
    this.#socket.send(JSON.stringify({ ping: performance.now() }));
    const waitMs = quickCount > 1 ? QUICK_PING_MS : SLOW_PING_MS;
    this.#after("ping", waitMs, () => this.#ping(quickCount - 1));
  }

  #receive(message, askedMs) {
    const { clock, playhead, timeline, onState, onCues, onAbout } = this.#session;
    this.#expectMessage();
    if ("pong" in message) return clock.read(message.pong, message.now);
    if ("version" in message) {
      if (message.version !== VERSION) return this.#end("outdated");
      clock.read(askedMs, message.now);
      onState("live");
    } else {
      // Only now, so that a relay that greets and then hangs up is not hammered.
      this.#backoff.reset();
      if (message.cues.length) playhead.noteArrival(message.cues[0][0]);
    }
    for (const [timeMs, channel, level, lengthMs] of message.cues) {
      timeline.add(channel, timeMs, timeMs + lengthMs, level / FULL_LEVEL);
    }
    this.#seq = message.seq;
    if ("version" in message || "about" in message) onAbout(message.about ?? {});
    onCues();
  }

  #retry() {
    this.#hangUp();
    this.#session.onState("lost");
    this.#after("reconnect", this.#backoff.nextWaitMs(), () => this.#connect());
  }

  #end(state) {
    this.#isOver = true;
    this.#hangUp();
    this.#session.onState(state);
  }

  #hangUp() {
    clearTimeout(this.#timers.ping);
    clearTimeout(this.#timers.reconnect);
    closeSocket(this.#socket);
    this.#socket = null;
  }
}
