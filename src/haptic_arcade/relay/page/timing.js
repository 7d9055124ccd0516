// Decides who sets the delay: the ear, else Twitch's player, else the viewer's hand. A hand that
// moves takes over from both.

import { Ear } from "./ear.js";
import { Film } from "./film.js";
import { MAX_DELAY_S } from "./settings.js";

// Twitch's figure wobbles by less than this from one report to the next.
const TWITCH_WOBBLE_S = 0.3;

export class Timing {
  /** The session's film, if it is one. */
  film = null;
  #session;
  #settings;
  #listeners;
  #earLock = null;
  #twitchS = null;
  #heedsTwitch = true;

  /** `onMove` is called when the position may have changed, and `onChange` for all else too. */
  constructor(session, settings, listeners) {
    this.#session = session;
    this.#settings = settings;
    this.#listeners = listeners;
    this.ear = new Ear(session, {
      onChange: listeners.onChange,
      onLock: (lock) => {
        this.#earLock = lock;
        this.apply();
        listeners.onChange();
      },
    });
  }

  /** "ear", "twitch" or "hand". */
  get setBy() {
    if (this.#earLock) return "ear";
    return this.#twitchS === null ? "hand" : "twitch";
  }

  /** Behind the live cues, and without the nudge. */
  get delayS() {
    if (this.#earLock) return Math.max(Math.round(this.#earLock.delayMs / 10) / 100, 0);
    return Math.max(this.#twitchS ?? this.#settings.delayS, this.#session.leastDelayS);
  }

  /** Call when the stored delay or nudge has changed. The first call connects. */
  apply() {
    if (this.setBy === "hand") {
      this.#session.setDelay(this.delayS);
    } else if (this.#earLock || !this.film) {
      const lock = this.#earLock ?? { delayMs: 1000 * this.delayS, sinceMs: 0, rate: 1 };
      const delayMs = lock.delayMs + this.#settings.nudgeMs;
      (this.film ?? this.#session).follow({ ...lock, delayMs });
    }
    this.#listeners.onMove();
  }

  giveToHand() {
    this.#earLock = this.#twitchS = null;
    this.#heedsTwitch = false;
    this.ear.stop();
    this.apply();
  }

  /** Takes seconds, or null when the player that reported them has gone. */
  noteTwitchLatency(latencyS) {
    if (latencyS === null) {
      this.#heedsTwitch = true;
      if (this.#twitchS === null) return;
      this.#twitchS = null;
    } else {
      const allowedS = Math.round(100 * Math.min(latencyS, MAX_DELAY_S)) / 100;
      const isNews = Math.abs(allowedS - (this.#twitchS ?? Infinity)) > TWITCH_WOBBLE_S;
      if (!this.#heedsTwitch || !isNews) return;
      this.#twitchS = allowedS;
    }
    this.apply();
    this.#listeners.onChange();
  }

  /** Call when what the session offers may have changed. */
  noteAbout() {
    const { reel } = this.#session.about;
    const filmId = reel?.kind === "film" ? reel.id : undefined;
    if (filmId === this.film?.id) return;
    // What the ear has found belongs to other sound.
    this.film?.close();
    this.film = filmId ? new Film(this.#session, this.#listeners.onCues) : null;
    this.#earLock = null;
    this.ear.stop();
    this.apply();
  }
}
