// The outputs that vibrate: a gamepad's motors, and a phone's.

// Short enough for a motor's inertia to blur the pulses into a level.
const PULSE_PERIOD_MS = 40;
// A shorter pulse would not start the motor.
const FAINTEST_PULSE = 0.15;

export class Pad {
  hasOneMotor = false;

  /** Browsers list a pad only after one of its buttons has been pressed. */
  get connected() {
    try {
      return [...navigator.getGamepads()].filter(Boolean);
    } catch {
      return []; // missing or forbidden, as on an insecure page in some browsers
    }
  }

  /** The first that can rumble. */
  get device() {
    return this.connected.find(
      (pad) => pad.vibrationActuator?.playEffect || pad.hapticActuators?.[0],
    );
  }

  play(levels, durationMs) {
    const device = this.device;
    if (!device) return;
    const stronger = Math.max(...levels);
    const [strongMagnitude, weakMagnitude] = this.hasOneMotor ? [stronger, stronger] : levels;
    const effect = { duration: durationMs, strongMagnitude, weakMagnitude };
    const result = device.vibrationActuator?.playEffect
      ? device.vibrationActuator.playEffect("dual-rumble", effect)
      : device.hapticActuators[0].pulse(stronger, durationMs);
    // It refuses when the page has just been hidden or the pad unplugged, and both are shown.
    Promise.resolve(result).catch(() => {});
  }

  stop() {
    this.play([0, 0], 0);
  }
}

export class Phone {
  // Firefox on Android has the function, and does nothing.
  isSupported = typeof navigator.vibrate === "function" && !navigator.userAgent.includes("Firefox");
  // So has Chrome on a computer, which has no motor.
  isLikely = this.isSupported && navigator.userAgent.includes("Android");
  #onsetMs = null;

  play(levels, durationMs) {
    const level = Math.max(...levels);
    if (level < FAINTEST_PULSE) return this.stop();
    // Pulses count from the onset: an impact is felt at once, and a new level keeps the beat.
    const nowMs = performance.now();
    this.#onsetMs ??= nowMs;
    navigator.vibrate(
      pulses(level, Math.round(nowMs - this.#onsetMs) % PULSE_PERIOD_MS, durationMs),
    );
  }

  stop() {
    if (this.#onsetMs !== null) navigator.vibrate(0);
    this.#onsetMs = null;
  }
}

/** Milliseconds on and off in turn, for a motor that has no strength to set. */
function pulses(level, phaseMs, durationMs) {
  const onMs = Math.round(level * PULSE_PERIOD_MS);
  if (onMs === PULSE_PERIOD_MS) return [durationMs];
  const pattern = [];
  let endMs = 0;
  for (let onsetMs = -phaseMs; onsetMs < durationMs; onsetMs += PULSE_PERIOD_MS) {
    const startMs = Math.max(onsetMs, 0);
    if (pattern.length) pattern.push(startMs - endMs);
    endMs = Math.min(Math.max(onsetMs + onMs, 0), durationMs);
    pattern.push(endMs - startMs);
  }
  return pattern;
}
