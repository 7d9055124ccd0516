// What each motor does through time. A channel is twice the controller's index, plus the motor's.

export const CHANNELS = 16;

export class Timeline {
  // For each channel, cues in order of time. Each rules until it ends or the next begins.
  #channels = Array.from({ length: CHANNELS }, () => []);

  get isEmpty() {
    return this.#channels.every((cues) => cues.length === 0);
  }

  /** The indexes of the controllers that have cues. */
  get controllers() {
    const used = this.#channels.flatMap((cues, channel) => (cues.length ? [channel >> 1] : []));
    return [...new Set(used)];
  }

  /** Levels are from 0 to 1. A cue replaces one of the same time, so a repeat changes nothing. */
  add(channel, startMs, endMs, level) {
    const cues = this.#channels[channel];
    const index = countBegun(cues, startMs);
    const replaced = cues[index - 1]?.startMs === startMs ? 1 : 0;
    cues.splice(index - replaced, replaced, { startMs, endMs, level: endMs > startMs ? level : 0 });
  }

  /** Adds `{channel, startMs, endMs, level}` spans. Where they overlap, the strongest wins. */
  addSpans(spans, offsetMs = 0) {
    const edges = Array.from({ length: CHANNELS }, () => []);
    for (const { channel, startMs, endMs, level } of spans) {
      if (endMs > startMs && level > 0)
        edges[channel].push([startMs, level, 1], [endMs, level, -1]);
    }
    edges.forEach((ownEdges, channel) => {
      const countsByLevel = new Map();
      let sinceMs = 0;
      for (const [timeMs, level, change] of ownEdges.sort((a, b) => a[0] - b[0])) {
        if (timeMs > sinceMs && countsByLevel.size) {
          const strongest = Math.max(...countsByLevel.keys());
          this.add(channel, offsetMs + sinceMs, offsetMs + timeMs, strongest);
        }
        const count = (countsByLevel.get(level) ?? 0) + change;
        if (count) countsByLevel.set(level, count);
        else countsByLevel.delete(level);
        sinceMs = timeMs;
      }
    });
  }

  forgetBefore(timeMs) {
    for (const cues of this.#channels) cues.splice(0, countBegun(cues, timeMs) - 1);
  }

  /** The strongest of the level at `toMs` and of the cues that began after `fromMs`. */
  peak(channel, fromMs, toMs) {
    const cues = this.#channels[channel];
    let index = countBegun(cues, toMs) - 1;
    let level = cues[index]?.endMs > toMs ? cues[index].level : 0;
    for (; cues[index]?.startMs > fromMs; index--) level = Math.max(level, cues[index].level);
    return level;
  }

  nextChangeMs(channel, timeMs) {
    const cues = this.#channels[channel];
    const next = countBegun(cues, timeMs);
    const endMs = cues[next - 1]?.endMs > timeMs ? cues[next - 1].endMs : Infinity;
    return Math.min(endMs, cues[next]?.startMs ?? Infinity);
  }

  /** When the motor is next still, looking no further than `limitMs`. */
  stillAtMs(channel, timeMs, limitMs) {
    while (timeMs < limitMs && this.peak(channel, timeMs, timeMs)) {
      timeMs = this.nextChangeMs(channel, timeMs);
    }
    return Math.min(timeMs, limitMs);
  }
}

function countBegun(cues, timeMs) {
  let [low, high] = [0, cues.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (cues[middle].startMs <= timeMs) low = middle + 1;
    else high = middle;
  }
  return low;
}
