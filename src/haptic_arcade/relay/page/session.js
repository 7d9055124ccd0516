// A live session: the cues that a feed has brought, and where in them the viewer is.

import { Playhead, RelayClock } from "./clock.js";
import { SegmentFeed } from "./segments.js";
import { StreamFeed } from "./stream.js";
import { Timeline } from "./timeline.js";

const HISTORY_MS = 125_000;

export class Session {
  timeline = new Timeline();
  rate = 1;
  #playhead;
  #feed;

  /** `onState` is given "live", "lost", "gone" or "outdated". */
  constructor(id, { bySegments, onState, onCues }) {
    const clock = new RelayClock();
    this.#playhead = new Playhead(clock);
    this.#feed = new (bySegments ? SegmentFeed : StreamFeed)({
      address: new URL(`../api/sessions/${id}/`, location.href),
      timeline: this.timeline,
      playhead: this.#playhead,
      clock,
      onState,
      onCues: () => {
        this.timeline.forgetBefore(clock.nowMs - HISTORY_MS);
        onCues();
      },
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

  checkClock() {
    this.#feed.checkClock();
  }
}
