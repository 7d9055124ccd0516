// Listens, sends band energies to the relay, and learns from it where in the sound the viewer is.

import { BANDS } from "./bands.js";
import { capture, CaptureError } from "./capture.js";
import { Hearing } from "./hearing.js";
import { Backoff, closeSocket, NO_SUCH_SESSION, openSocket, VERSION } from "./network.js";

const BUSY = 1013;
const FIRST_RETRY_MS = 1000;
const DEAD_SILENCE_MS = 15_000;

export class Ear {
  /** "off", "asking", "searching", "sure", "unsure", "busy" or "lost". */
  state = "off";
  /** Why it is off, as a sentence, unless the viewer stopped it. */
  fault = "";
  #session;
  #listeners;
  #stopping = null;
  #socket = null;
  #hearing = null;
  #backoff = new Backoff(FIRST_RETRY_MS);
  #timer;

  /** `onLock` is given what a playhead follows. */
  constructor(session, listeners) {
    this.#session = session;
    this.#listeners = listeners;
  }

  get isOn() {
    return this.state !== "off";
  }

  /** Takes "microphone" or "tab". Browsers allow it only after a tap. */
  async start(source) {
    const { signal } = (this.#stopping = new AbortController());
    this.fault = "";
    this.#enter("asking");
    try {
      await capture(source, {
        signal,
        onBlock: (block) => this.#hear(block),
        onEnd: () => this.stop(`Listening stopped, as the ${source} is no longer available.`),
      });
    } catch (error) {
      const isExplained = error instanceof CaptureError;
      if (!signal.aborted) this.stop(isExplained ? error.message : "This browser cannot listen.");
    }
    if (signal.aborted) return;
    this.#backoff.reset();
    this.#connect();
    this.#enter("searching");
  }

  stop(fault = "") {
    this.#stopping?.abort();
    this.#hangUp();
    this.fault = fault;
    this.#enter("off");
  }

  #enter(state) {
    if (state === this.state) return;
    this.state = state;
    this.#listeners.onChange();
  }

  #connect() {
    this.#hangUp();
    this.#socket = openSocket(new URL("listen", this.#session.address), {
      onmessage: ({ data }) => this.#receive(JSON.parse(data)),
      onclose: ({ code }) => {
        if (code === NO_SUCH_SESSION) this.stop("Listening stopped, as the session is gone.");
        else this.#retry(code === BUSY ? "busy" : "lost");
      },
    });
    this.#expectMessage();
  }

  #expectMessage() {
    clearTimeout(this.#timer);
    // The relay has nothing to answer while the microphone gives nothing, as during a call.
    const retry = () => this.#retry(this.#hearing?.isIdle ? "unsure" : "lost");
    this.#timer = setTimeout(retry, DEAD_SILENCE_MS);
  }

  #hear(block) {
    if (!this.#hearing) return;
    if (!this.#hearing.add(block)) {
      // The relay takes a connection's rows to be continuous.
      this.#connect();
      return this.#enter("unsure");
    }
    const rows = this.#hearing.takeRows();
    if (rows) this.#socket.send(rows);
  }

  #receive(message) {
    this.#expectMessage();
    if ("version" in message) return this.#greet(message);
    this.#backoff.reset();
    const relayMs = this.#session.clock.nowMs;
    if (!("heard_ms" in message) || relayMs === null) return this.#enter("unsure");
    const { heard_ms: heardMs, at_ms: atMs = 0, rate = 1 } = message;
    const sinceMs = relayMs - (performance.now() - this.#hearing.timeOf(heardMs));
    this.#listeners.onLock({ delayMs: sinceMs - atMs, sinceMs, rate });
    this.#enter("sure");
  }

  #greet({ version, bands }) {
    if (version !== VERSION || bands !== BANDS) {
      return this.stop("The relay is newer than this page. Reload it.");
    }
    this.#hearing = new Hearing();
  }

  #retry(state) {
    this.#hangUp();
    this.#timer = setTimeout(() => this.#connect(), this.#backoff.nextWaitMs());
    this.#enter(state);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    closeSocket(this.#socket);
    this.#socket = this.#hearing = null;
  }
}
