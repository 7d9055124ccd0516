// What every connection to the relay shares.

export const VERSION = 1;
export const NO_SUCH_SESSION = 4404;

const PATIENCE_MS = 5000;
const LONGEST_RETRY_MS = 8000;

export function get(address, options = {}) {
  return fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
}

export function sleep(waitMs) {
  return new Promise((resolve) => setTimeout(resolve, waitMs));
}

export function openSocket(address, handlers) {
  return Object.assign(new WebSocket(String(address).replace("http", "ws")), handlers);
}

/** Its handlers hear no more. */
export function closeSocket(socket) {
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
}

export class Backoff {
  #firstMs;
  #failures = 0;

  constructor(firstMs) {
    this.#firstMs = firstMs;
  }

  /** Partly at random, so that a whole audience does not come back in one instant. */
  nextWaitMs() {
    const longestMs = Math.min(this.#firstMs * 2 ** this.#failures++, LONGEST_RETRY_MS);
    return longestMs * (0.5 + Math.random() / 2);
  }

  reset() {
    this.#failures = 0;
  }
}
