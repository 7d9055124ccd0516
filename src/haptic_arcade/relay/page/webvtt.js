// Haptics in WebVTT. A span is `{channel, startMs, endMs, level}`.

import { CHANNELS } from "./timeline.js";

// What a phone can hold. A short pattern in a long cue could otherwise fill its memory.
export const MAX_SPANS = 1_000_000;
export const MAX_TRACK_BYTES = 64 << 20;

const TIME = String.raw`(?:(\d+):)?([0-5]\d):([0-5]\d)\.(\d{3})`;
const TIMINGS = new RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}(?!\d)`);
const LEVEL_LINE = /^\s*(\d+)\s*,\s*(\d+)\s*,\s*(-?(?:\d+\.?\d*|\.\d+))\s*$/;

/** Its message completes "The track cannot be read: ". */
export class TrackError extends Error {}

export function spansOfWebVtt(text) {
  if (!/^WEBVTT(\s|$)/.test(text)) throw new TrackError("it is not WebVTT");
  const spans = [];
  const lines = text.split(/\r\n?|\n/);
  lines.forEach((line, index) => {
    if (!line.includes("-->")) return;
    const times = TIMINGS.exec(line);
    if (!times) throw new TrackError(`line ${index + 1} has faulty times`);
    let end = index + 1;
    while (lines[end] && !lines[end].includes("-->")) end++;
    const payload = lines.slice(index + 1, end).join("\n");
    addPayload(spans, payload, milliseconds(times.slice(1, 5)), milliseconds(times.slice(5)));
  });
  return spans;
}

/** Adds lines of levels or a `pulses` pattern. Other text, such as a subtitle, adds nothing. */
export function addPayload(spans, payload, startMs, endMs) {
  const fault = (what) => new TrackError(`the cue at ${startMs / 1000} s ${what}`);
  const add = (channel, level, fromMs, toMs) => {
    const isChannel = Number.isInteger(channel) && channel >= 0 && channel < CHANNELS;
    if (!isChannel || !(level >= 0 && level <= 1)) throw fault("has a motor or level out of range");
    if (spans.length >= MAX_SPANS) throw fault("is past the limit of a million changes");
    spans.push({ channel, level: Math.round(1000 * level) / 1000, startMs: fromMs, endMs: toMs });
  };

  if (/pulses\W*:/.test(payload)) {
    const steps = stepsOf(payload);
    if (!steps) throw fault("has a pattern that is faulty, or is not strict JSON");
    const periodMs = steps.reduce((sumMs, step) => sumMs + step.lengthMs, 0);
    const felt = steps.filter((step) => step.motors.length);
    for (let onsetMs = startMs; felt.length && onsetMs < endMs; onsetMs += periodMs) {
      for (const { offsetMs, lengthMs, motors } of felt) {
        const fromMs = onsetMs + offsetMs;
        const toMs = Math.min(fromMs + lengthMs, endMs);
        for (const motor of motors)
          add(motor?.id, motor?.value, Math.round(fromMs), Math.round(toMs));
      }
    }
    return;
  }
  const rows = payload
    .trim()
    .split("\n")
    .map((line) => LEVEL_LINE.exec(line));
  if (!rows.some(Boolean)) return;
  for (const row of rows) {
    if (!row) throw fault("has a line that is not controller,motor,intensity");
    const [controller, motor, level] = row.slice(1).map(Number);
    add(motor < 2 ? 2 * controller + motor : NaN, level, startMs, endMs);
  }
}

function stepsOf(payload) {
  let pulses;
  try {
    ({ pulses } = JSON.parse(payload));
  } catch {
    return null;
  }
  const isStep = (step) => Number.isFinite(step?.duration) && step.duration >= 0.001;
  if (
    !Array.isArray(pulses) ||
    !pulses.every((step) => isStep(step) && Array.isArray(step.pulse))
  ) {
    return null;
  }
  let endMs = 0;
  return pulses.map(({ duration, pulse }) => {
    const step = { offsetMs: endMs, lengthMs: 1000 * duration, motors: pulse };
    endMs += step.lengthMs;
    return step;
  });
}

function milliseconds([hours = 0, minutes, seconds, thousandths]) {
  return (
    ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(thousandths)
  );
}
