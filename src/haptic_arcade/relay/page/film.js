// A film that plays elsewhere in the room. It is a source that is still until the ear finds it.

import { Playhead } from "./clock.js";
import { ReelTrack } from "./reel-track.js";

export class Film {
  rate = 1;
  #playhead;
  #track;
  #isFound = false;

  constructor(session, onCues) {
    this.id = session.about.reel.id;
    this.#playhead = new Playhead(session.clock);
    this.#track = new ReelTrack(session, () => this.positionMs, onCues);
  }

  get timeline() {
    return this.#track.timeline;
  }

  get positionMs() {
    return this.#isFound ? this.#playhead.positionMs : null;
  }

  follow(lock) {
    this.#isFound = true;
    this.#playhead.follow(lock);
    this.#track.fetchDue();
  }

  close() {
    this.#track.close();
  }
}
