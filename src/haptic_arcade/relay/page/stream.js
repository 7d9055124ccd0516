// Cues pushed over a WebSocket, resumed after any break with no gap or repeat.

const VERSION = 1;
const FULL_LEVEL = 1000;
const NO_SUCH_SESSION = 4404;
// The relay speaks at least every 4 s.
const DEAD_SILENCE_MS = 10_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 8000;
const DELAY_SETTLES_MS = 300;
// The relay hangs up on more than ten pings a second.
const QUICK_PINGS = 5;
const QUICK_PING_MS = 200;
const SLOW_PING_MS = 15_000;

export class StreamFeed {
  leastDelayS = 0;
  #session;
  #socket = null;
  #delayS = null;
  #seq = null;
  #retryMs = FIRST_RETRY_MS;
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
      this.#connect();
    });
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
    address.protocol = address.protocol.replace("http", "ws");
    address.searchParams.set("delay", this.#delayS);
    if (this.#seq !== null) address.searchParams.set("after", this.#seq);
    const askedMs = performance.now();
    this.#socket = Object.assign(new WebSocket(address), {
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
    const { clock, playhead, timeline, onState, onCues } = this.#session;
    this.#expectMessage();
    if ("pong" in message) return clock.read(message.pong, message.now);
    if ("version" in message) {
      if (message.version !== VERSION) return this.#end("outdated");
      clock.read(askedMs, message.now);
      onState("live");
    } else {
      // Only now, so that a relay that greets and then hangs up is not hammered.
      this.#retryMs = FIRST_RETRY_MS;
      if (message.cues.length) playhead.noteArrival(message.cues[0][0]);
    }
    for (const [timeMs, channel, level, lengthMs] of message.cues) {
      timeline.add(channel, timeMs, timeMs + lengthMs, level / FULL_LEVEL);
    }
    this.#seq = message.seq;
    onCues();
  }

  #retry() {
    this.#hangUp();
    this.#session.onState("lost");
    // At random, so that a whole audience does not come back in one instant.
    this.#after("reconnect", this.#retryMs * (0.5 + Math.random() / 2), () => this.#connect());
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  #end(state) {
    this.#isOver = true;
    this.#hangUp();
    this.#session.onState(state);
  }

  #hangUp() {
    clearTimeout(this.#timers.ping);
    clearTimeout(this.#timers.reconnect);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}
