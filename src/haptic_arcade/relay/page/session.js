// A live session: what it offers, the cues that a feed has brought, and where in them the viewer is.

import { Playhead, RelayClock } from "./clock.js";
import { get } from "./network.js";
import { SegmentFeed } from "./segments.js";
import { StreamFeed } from "./stream.js";
import { Timeline } from "./timeline.js";

const HISTORY_MS = 125_000;

export class Session {
  timeline = new Timeline();
  rate = 1;
  clock = new RelayClock();
  /** `{sound, secure_port, reel}`, less whatever is false. A reel's `count` may be out of date. */
  about = {};
  #playhead = new Playhead(this.clock);
  #feed;
  #onAbout;

  /** `onState` is given "live", "lost", "gone" or "outdated". */
  constructor(id, { bySegments, onState, onCues, onAbout }) {
    this.address = new URL(`../api/sessions/${id}/`, location.href);
    this.#onAbout = onAbout;
    this.#feed = new (bySegments ? SegmentFeed : StreamFeed)({
      address: this.address,
      timeline: this.timeline,
      playhead: this.#playhead,
      clock: this.clock,
      onState,
      onCues: () => {
        this.timeline.forgetBefore(this.clock.nowMs - HISTORY_MS);
        onCues();
      },
      onAbout: (about) => this.#takeAbout(about),
      refreshAbout: () => this.refreshAbout(),
    });
  }

  get leastDelayS() {
    return this.#feed.leastDelayS;
  }

  get positionMs() {
    return this.#playhead.positionMs;
  }

  /** The first call connects. */
  setDelay(delayS) {
    this.#playhead.setDelay(1000 * delayS);
    this.#feed.setDelay(delayS);
  }

  /** For a delay that is found by itself, and corrected again and again. */
  follow(lock) {
    this.#playhead.follow(lock);
    this.#feed.followDelay(lock.delayMs / 1000);
  }

  checkClock() {
    this.#feed.checkClock();
  }

  /** Gives whether the relay answered. */
  async refreshAbout() {
    const known = this.about;
    const about = await get(new URL("about", this.address), { cache: "no-store" })
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    // One that was pushed meanwhile may be the newer.
    if (about && this.about === known) this.#takeAbout(about);
    return about !== null;
  }

  /** The address of a file of the reel with that id. */
  reelAddress(id, name) {
    return new URL(`reels/${encodeURIComponent(id)}/${name}`, this.address);
  }

  #takeAbout(about) {
    this.about = about;
    this.#onAbout();
  }
}
