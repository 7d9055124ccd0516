// The track of a session's video or film, of which only the segments near the playhead are held.

import { get } from "./network.js";
import { Timeline } from "./timeline.js";
import { spansOfWebVtt } from "./webvtt.js";

// The meters show this much of the past.
const BEHIND_MS = 4000;
const AHEAD_MS = 8000;
// A live video plays three segments from its end, so little more than this exists yet.
const LIVE_AHEAD_MS = 1500;
const POLL_MS = 200;
const RETRY_MS = 500;

export class ReelTrack {
  timeline = new Timeline();
  #session;
  #id;
  #placeMs;
  #onCues;
  // By number. A segment that is on its way has no spans yet.
  #segments = new Map();
  #timer = setInterval(() => this.fetchDue(), POLL_MS);

  /** `placeMs()` gives the time in the reel that is wanted, or null. */
  constructor(session, placeMs, onCues) {
    this.#session = session;
    this.#id = session.about.reel.id;
    this.#placeMs = placeMs;
    this.#onCues = onCues;
  }

  fetchDue() {
    const [placeMs, { reel }] = [this.#placeMs(), this.#session.about];
    if (placeMs === null || reel?.id !== this.#id) return;
    const numberAt = (timeMs) => Math.max(Math.floor(timeMs / reel.segment_ms), 0);
    const last = reel.is_finished
      ? Math.min(numberAt(placeMs + AHEAD_MS), (reel.count ?? 0) - 1)
      : numberAt(placeMs + LIVE_AHEAD_MS);
    for (const number of this.#segments.keys()) {
      if (number < numberAt(placeMs - BEHIND_MS) || number > last) this.#segments.delete(number);
    }
    for (let number = numberAt(placeMs); number <= last; number++) {
      if (!this.#segments.has(number)) this.#fetch(number);
    }
  }

  close() {
    clearInterval(this.#timer);
    this.#segments.clear();
  }

  async #fetch(number) {
    const segment = { spans: [] };
    const isWanted = () => this.#segments.get(number) === segment;
    this.#segments.set(number, segment);
    try {
      const response = await get(this.#session.reelAddress(this.#id, `${number}.vtt`));
      segment.spans = spansOfWebVtt(await response.text());
    } catch {
      // No answer, or a refusal, which is not WebVTT.
      setTimeout(() => isWanted() && this.#segments.delete(number), RETRY_MS);
      return;
    }
    if (!isWanted()) return;
    this.timeline = new Timeline();
    this.timeline.addSpans([...this.#segments.values()].flatMap(({ spans }) => spans));
    this.#onCues();
  }
}
