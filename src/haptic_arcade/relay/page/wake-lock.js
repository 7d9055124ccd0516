// Keeps the screen on, since a phone whose screen is off does not vibrate.

export class WakeLock {
  #film;
  #isWanted = false;
  #request = null;

  /** `film` is a video element that fills the window and cannot be seen. */
  constructor(film) {
    this.#film = film;
  }

  /** A hidden page loses its lock, so want it only while the page is visible. */
  want(isWanted) {
    if (isWanted === this.#isWanted) return;
    this.#isWanted = isWanted;
    if (isWanted) {
      this.#request = this.#lock().catch(() => this.#playFilm());
    } else {
      this.#request.then((lock) => lock?.release());
      this.#film.pause();
    }
  }

  async #lock() {
    return navigator.wakeLock.request("screen");
  }

  // A relay on the local network is plain HTTP, which gets no lock. But a browser also stays
  // awake while it plays a large video.
  #playFilm() {
    if (!this.#isWanted) return;
    const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
    const context = canvas.getContext("2d");
    this.#film.srcObject = canvas.captureStream();
    context.fillRect(0, 0, canvas.width, canvas.height);
    this.#film.play().catch(() => {}); // refused, or paused before it began
  }
}
