// The outputs that stand in for vibration: sound and light. Each call fades out by itself.

// Low for the heavy motor, yet within reach of a phone's speaker.
const PITCHES_HZ = [150, 450];
const LOUDEST_GAIN = 0.3;
const CLICKLESS_S = 0.004;
// A slow fade joins quick cues into one glow, where it would otherwise strobe.
const FADE_MS = 700;

export class Sound {
  #context = null;
  #gains = [];

  /** Browsers allow this only after a tap. */
  open() {
    if (!this.#context) {
      this.#context = new AudioContext();
      this.#gains = PITCHES_HZ.map((frequency) => {
        const tone = new OscillatorNode(this.#context, { type: "triangle", frequency });
        const volume = new GainNode(this.#context, { gain: 0 });
        tone.connect(volume).connect(this.#context.destination);
        tone.start();
        return volume.gain;
      });
    }
    this.#context.resume();
  }

  rest() {
    this.#context?.suspend();
  }

  play(levels, durationMs) {
    this.#gains.forEach((gain, motor) => {
      const nowS = this.#context.currentTime;
      gain.cancelScheduledValues(nowS);
      gain.setTargetAtTime(LOUDEST_GAIN * levels[motor], nowS, CLICKLESS_S);
      gain.setTargetAtTime(0, nowS + durationMs / 1000, CLICKLESS_S);
    });
  }

  stop() {
    this.play([0, 0], 0);
  }
}

export class Light {
  #lamps;

  /** Takes an element for each motor. */
  constructor(elements) {
    this.#lamps = elements.map((element) => ({ element, level: 0, litMs: 0, glow: null }));
  }

  play(levels, durationMs) {
    const nowMs = performance.now();
    this.#lamps.forEach((lamp, motor) => {
      const faded = lamp.level - Math.max(nowMs - lamp.litMs, 0) / FADE_MS;
      if (levels[motor] === 0 || levels[motor] < faded) return;
      lamp.level = levels[motor];
      lamp.litMs = nowMs + durationMs;
      const duration = durationMs + lamp.level * FADE_MS;
      const frames = {
        opacity: [lamp.level, lamp.level, 0],
        offset: [0, durationMs / duration, 1],
      };
      lamp.glow?.cancel();
      lamp.glow = lamp.element.animate(frames, duration);
    });
  }

  stop() {}
}
