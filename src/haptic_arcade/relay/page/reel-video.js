// A session's own video in a video element, and where in the reel that element is.
//
// A browser does not tell which part of a live playlist it is playing, so the relay is asked for
// one that starts at a known segment. After a pause or a long stall Chromium may leap ahead, and
// its clock is then off by a frame or so. Whenever that may have happened, it is loaded afresh.

import { Backoff, sleep } from "./network.js";
import { ReelTrack } from "./reel-track.js";

// A browser starts this many segments from the end of a live playlist, and fails with fewer.
const LIVE_SEGMENTS = 3;
const LONGEST_STALL_MS = 2000;
const LEAST_LEAP_MS = 250;
const FIRST_POLL_MS = 400;
const MOST_FAILURES = 3;
// A load that has played this long was not a failure, whatever happens to it later.
const PROVEN_MS = 2000;

export class ReelVideo {
  /** Whether it is waiting for the broadcaster or the relay. */
  isWaiting = false;
  /** Until the viewer asks for more, a live video plays with no sound, and is not felt. */
  isPreview = true;
  #video;
  #session;
  #listeners;
  #track;
  #closing = new AbortController();
  #isLive = true;
  #isLoading = false;
  #wantsToPlay = !matchMedia("(prefers-reduced-motion)").matches;
  // The reel's time at the element's zero, or null while that cannot be trusted.
  #startMs = null;
  #reachedMs = 0;
  #stall = null;
  #failures = 0;

  /** `onFailure` is called when this browser turns out to be unable to play it. */
  constructor(video, session, listeners) {
    this.#video = video;
    this.#session = session;
    this.#listeners = listeners;
    this.id = session.about.reel.id;
    video.muted = true;
    this.#track = new ReelTrack(session, () => this.placeMs, listeners.onCues);
    const handlers = {
      play: () => video.paused || this.#resume(),
      volumechange: () => this.#noteVolume(),
      pause: () => this.#notePause(),
      seeking: () => this.#track.fetchDue(),
      timeupdate: () => this.#noteProgress(),
      waiting: () => this.#noteStall(),
      playing: () => this.#noteResumption(),
      error: () => this.#recover(),
    };
    for (const [type, handler] of Object.entries(handlers)) {
      video.addEventListener(type, handler, { signal: this.#closing.signal });
    }
    queueMicrotask(() => this.#load()); // it reports to listeners, which must first have this
  }

  get timeline() {
    return this.#track.timeline;
  }

  /** The element's time in the reel, or null while that is unknown. */
  get placeMs() {
    return this.#startMs === null ? null : this.#startMs + 1000 * this.#video.currentTime;
  }

  get isReplay() {
    return !this.#isLive;
  }

  play() {
    this.#endPreview();
    this.#resume();
  }

  pause() {
    this.#wantsToPlay = false;
    this.#video.pause();
  }

  /** One that is still playing runs to its end first. */
  noteFinished() {
    if (this.#isLive && !this.#wantsToPlay) this.#load();
  }

  close() {
    this.#closing.abort();
    this.#track.close();
    this.#endStall();
    this.#endPreview();
  }

  #resume() {
    this.#wantsToPlay = true;
    if (this.#startMs === null) return this.#load();
    // If it is refused, the video's own controls remain.
    this.#video.play().catch(({ name }) => name === "NotAllowedError" && this.#notePause());
  }

  #endPreview() {
    if (this.isPreview) this.isPreview = this.#video.muted = false;
  }

  #noteVolume() {
    if (!this.isPreview || this.#video.muted) return;
    this.play();
    this.#listeners.onPlay();
  }

  #notePause() {
    if (this.#isLoading || this.#video.error) return; // not the viewer's doing
    this.#wantsToPlay = false;
    if (!this.#isLive) return;
    this.#startMs = null;
    this.#endStall();
    if (this.#video.ended) this.#reachedMs = 0;
    if (this.#video.ended || this.#session.about.reel?.is_finished) this.#load();
  }

  #noteProgress() {
    if (this.#video.paused || this.placeMs === null) return;
    if (this.placeMs - this.#startMs > PROVEN_MS && this.placeMs > this.#reachedMs) {
      this.#failures = 0;
    }
    this.#reachedMs = this.placeMs;
  }

  #noteStall() {
    // The wait for the first frame is not a stall.
    if (!this.#isLive || this.#stall || this.placeMs === this.#startMs) return;
    const timer = setTimeout(() => this.#load(), LONGEST_STALL_MS);
    this.#stall = { aheadMs: this.placeMs - performance.now(), timer };
  }

  #noteResumption() {
    const hasLeapt = this.placeMs - performance.now() > this.#stall?.aheadMs + LEAST_LEAP_MS;
    this.#endStall();
    if (hasLeapt) this.#load();
  }

  #endStall() {
    clearTimeout(this.#stall?.timer);
    this.#stall = null;
  }

  #recover() {
    if (++this.#failures < MOST_FAILURES) this.#load();
    else this.#listeners.onFailure();
  }

  async #load() {
    this.#video.pause();
    if (this.#isLoading) return;
    this.#isLoading = true;
    this.#startMs = null;
    this.#endStall();
    const reel = await this.#playableReel();
    if (!reel) return;
    this.#isLoading = this.isWaiting = false;
    this.#isLive = !reel.is_finished;
    const address = this.#session.reelAddress(this.id, "index.m3u8");
    if (this.#isLive) {
      const from = reel.count - LIVE_SEGMENTS;
      address.search = new URLSearchParams({ from, viewer: nonce() });
      this.#video.src = address;
      // One that is left paused goes stale.
      if (this.#wantsToPlay) this.#startMs = from * reel.segment_ms;
    } else {
      if (this.isPreview) this.#wantsToPlay = false;
      this.#endPreview();
      this.#video.src = address;
      if (this.#reachedMs) this.#video.currentTime = this.#reachedMs / 1000;
      this.#startMs = 0;
    }
    this.#track.fetchDue();
    if (this.#wantsToPlay) this.#resume();
    this.#listeners.onChange();
  }

  /** Waits for segments that have not been played, or a dead broadcast would loop. Null if closed. */
  async #playableReel() {
    const backoff = new Backoff(FIRST_POLL_MS);
    let knownCount = null;
    while (!this.#closing.signal.aborted) {
      const isFresh = await this.#session.refreshAbout();
      if (this.#closing.signal.aborted) break;
      const { reel } = this.#session.about;
      const played = Math.floor(this.#reachedMs / reel.segment_ms);
      if (isFresh && (reel.is_finished || reel.count - LIVE_SEGMENTS >= played)) return reel;
      if (reel.count !== knownCount) backoff.reset();
      knownCount = reel.count;
      this.isWaiting = true;
      this.#listeners.onChange();
      await sleep(backoff.nextWaitMs());
    }
    return null;
  }
}

function nonce() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
