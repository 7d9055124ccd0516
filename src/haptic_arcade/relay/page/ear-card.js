// The controls for listening, and the words for what the ear is doing.

import { canCapture } from "./capture.js";
import { element, on, say } from "./dom.js";

const DOINGS = {
  asking: "Waiting for your permission.",
  searching: "Listening…",
  sure: "Listening. In step.",
  unsure: "Listening. Not sure of the place.",
  busy: "Listening, but the relay is busy. Trying again soon.",
  lost: "Listening, but the relay cannot be reached. Trying again soon.",
};
const NEEDS_HTTPS = "Listening needs HTTPS, and this page came over plain HTTP.";
const TOO_SOON = "This sound is less than 10 s behind. Open the link without “?segments”.";

export class EarCard {
  #session;
  #timing;

  constructor(session, timing, onListen) {
    this.#session = session;
    this.#timing = timing;
    const listen = (source) => {
      timing.ear.start(source);
      onListen();
    };
    on("listen", "click", () => (timing.ear.isOn ? timing.ear.stop() : listen("microphone")));
    on("listen-to-tab", "click", () => {
      listen("tab");
      element("listen").focus(); // this button is gone now
    });
  }

  /** A video with its own track has no use for it. */
  show(hasVideoTrack) {
    const { ear, film, setBy } = this.#timing;
    const { sound, secure_port: securePort } = this.#session.about;
    const isOffered = sound || film || ear.isOn || ear.fault || setBy === "ear";
    element("ear-card").hidden = hasVideoTrack || !isOffered;
    element("ear-card").dataset.state = ear.state;
    element("ear-actions").hidden = !canCapture.microphone;
    element("listen-to-tab").hidden = ear.isOn || !canCapture.tab;
    say("listen", ear.isOn ? "Stop listening" : "Listen");
    say("ear-state", this.#describe());
    say("ear-fault", this.#fault());

    element("secure").hidden = isSecureContext || !securePort;
    const address = Object.assign(new URL(location), { protocol: "https:", port: securePort });
    element("secure-link").href = address;
  }

  #describe() {
    const { ear, film, setBy } = this.#timing;
    const doing = DOINGS[ear.state];
    const isHeld = setBy === "ear" && ear.state !== "sure";
    if (isHeld) return `${doing ?? "Not listening."} Keeping the last good timing.`;
    return doing ?? `Finds your place from the ${film ? "film" : "stream"}’s sound.`;
  }

  #fault() {
    const { ear, film, setBy, delayS } = this.#timing;
    if (!isSecureContext) return NEEDS_HTTPS;
    if (!canCapture.microphone) return "This browser cannot listen.";
    const isTooSoon = setBy === "ear" && !film && delayS < this.#session.leastDelayS;
    return ear.fault || (isTooSoon ? TOO_SOON : "");
  }
}
