// The controls for the delay, and for the nudge that goes on top of automatic timing.

import { element, on, say, showSlider } from "./dom.js";
import { MAX_DELAY_S } from "./settings.js";

const DELAY_NOTES = {
  hand: "If you feel a hit before you see it, add delay.",
  ear: "Set by ear. Change it to take over.",
  twitch: "Set from Twitch’s player. Change it to take over.",
};

export class TimingCard {
  #settings;
  #timing;

  /** With no session, `timing` is null. `choose` is given changes to the settings. */
  constructor({ settings, timing, leastDelayS, choose }) {
    this.#settings = settings;
    this.#timing = timing;
    const chooseDelay = (seconds) => {
      const allowedS = Math.min(Math.max(seconds, leastDelayS), MAX_DELAY_S);
      choose({ delayS: Math.round(1000 * allowedS) / 1000 });
    };
    element("delay").min = element("delay-slider").min = leastDelayS;
    on("delay-slider", "input", ({ target }) => chooseDelay(target.valueAsNumber));
    on("delay", "change", ({ target }) => {
      if (Number.isFinite(target.valueAsNumber)) chooseDelay(target.valueAsNumber);
      target.value = timing.delayS;
    });
    for (const button of element("delay-steps").children) {
      button.addEventListener("click", () => {
        chooseDelay(timing.delayS + Number(button.value));
        element("delay").value = timing.delayS;
        say("delay-spoken", `${timing.delayS} seconds`);
      });
    }
    on("nudge", "input", ({ target }) => choose({ nudgeMs: target.valueAsNumber }));
  }

  /** A track keeps its video's or film's time, so a delay meant for a stream would only spoil it. */
  show(hasTrack) {
    const { delayS, setBy } = this.#timing ?? {};
    const [hasDelay, hasNudge] = [setBy && !hasTrack, hasTrack || (setBy && setBy !== "hand")];
    element("timing-card").hidden = !hasDelay && !hasNudge;
    element("delay-part").hidden = !hasDelay;
    element("nudge-part").hidden = !hasNudge;

    const { nudgeMs } = this.#settings;
    const nudge = nudgeMs ? `${Math.abs(nudgeMs)} ms ${nudgeMs > 0 ? "later" : "sooner"}` : "0 ms";
    showSlider("nudge", nudgeMs, nudge);
    say("nudge-shown", nudge);
    if (!hasDelay) return;
    showSlider("delay-slider", delayS, `${delayS} seconds`);
    if (document.activeElement !== element("delay")) element("delay").value = delayS;
    say("delay-note", DELAY_NOTES[setBy]);
  }
}
