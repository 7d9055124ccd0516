// The haptic text track of a plain MP4 file. Only its index and that track's samples are read.

import { addPayload, MAX_SPANS, MAX_TRACK_BYTES, TrackError } from "./webvtt.js";

const TRACK_NAME = "Haptics";
const FIRST_KINDS = ["ftyp", "moov", "mdat", "free", "skip", "wide"];
const MAX_TOP_BOXES = 1000;
const LONGEST_HEADER_BYTES = 16;
const decoder = new TextDecoder();

/** Gives null if the file is not MP4 or has no such track. */
export async function spansOfMp4(file) {
  try {
    const movie = await readIndex(file);
    const track = movie && children(movie, "trak").find(isHaptic);
    if (!track) return null;
    if (children(movie, "mvex").length) throw new TrackError("the video is a fragmented MP4");
    return await readSpans(file, movie, track);
  } catch (error) {
    // A DataView checks every read, so a table that overstates its length ends here.
    throw error instanceof RangeError ? new TrackError("the video's index is damaged") : error;
  }
}

async function readSpans(file, movie, track) {
  const tables = child(track, "mdia", "minf", "stbl");
  const form = text(child(tables, "stsd"), 12, 4);
  const payloadsOf = { tx3g: tx3gPayloads, text: tx3gPayloads, wvtt: wvttPayloads }[form];
  if (!payloadsOf) throw new TrackError("it is neither tx3g nor wvtt");
  const sizes = sampleSizes(child(tables, "stsz"));
  const times = sampleTimesMs(movie, track, child(tables, "stts"));
  const spans = [];
  let sample = 0;
  for (const { offset, count } of chunks(tables)) {
    const ownSizes = sizes.slice(sample, (sample += count));
    const data = await read(
      file,
      offset,
      ownSizes.reduce((sum, size) => sum + size, 0),
    );
    let at = 0;
    for (const size of ownSizes) {
      const { value: range } = times.next();
      if (!range) throw new RangeError();
      for (const payload of payloadsOf(part(data, at, size))) addPayload(spans, payload, ...range);
      at += size;
    }
  }
  return spans;
}

function tx3gPayloads(sample) {
  return sample.byteLength ? [text(sample, 2, sample.getUint16(0))] : [];
}

function wvttPayloads(sample) {
  return children(sample, "vttc").map((cue) => text(child(cue, "payl"), 0));
}

function isHaptic(track) {
  const handler = child(track, "mdia", "hdlr");
  // QuickTime puts the name's length before it.
  return [24, 25].some((at) => handler.byteLength > at && text(handler, at).startsWith(TRACK_NAME));
}

function sampleSizes(table) {
  const [size, count] = [table.getUint32(4), table.getUint32(8)];
  if (count > MAX_SPANS) throw new TrackError("it is past the limit of a million changes");
  return Array.from({ length: count }, (_, index) => size || table.getUint32(12 + 4 * index));
}

function* chunks(tables) {
  const [wide] = children(tables, "co64");
  const offsets = wide
    ? rows(wide, 8).map((row) => Number(row.getBigUint64(0)))
    : rows(child(tables, "stco"), 4).map((row) => row.getUint32(0));
  const runs = rows(child(tables, "stsc"), 12);
  let run = 0;
  for (const [index, offset] of offsets.entries()) {
    if (runs[run + 1]?.getUint32(0) === index + 1) run++;
    if (!runs[run]) throw new RangeError();
    yield { offset, count: runs[run].getUint32(4) };
  }
}

/** Each sample's start and end in the movie. */
function* sampleTimesMs(movie, track, durations) {
  const ownTickMs = tickMs(child(track, "mdia", "mdhd"));
  const { beginMs, endMs, skippedTicks } = editOf(track, tickMs(child(movie, "mvhd")));
  let ticks = -skippedTicks;
  const timeMs = () => Math.round(Math.min(beginMs + Math.max(ticks, 0) * ownTickMs, endMs));
  for (const row of rows(durations, 8)) {
    for (let count = row.getUint32(0); count > 0; count--) {
      const startMs = timeMs();
      ticks += row.getUint32(4);
      yield [startMs, timeMs()];
    }
  }
}

/** The delay and trim in the track's edit list. */
function editOf(track, movieTickMs) {
  const [list] = children(track, "edts").flatMap((edits) => children(edits, "elst"));
  const isWide = list?.getUint8(0) === 1;
  let beginMs = 0;
  for (const row of list ? rows(list, isWide ? 20 : 12) : []) {
    const lengthMs = movieTickMs * (isWide ? Number(row.getBigUint64(0)) : row.getUint32(0));
    const skippedTicks = isWide ? Number(row.getBigInt64(8)) : row.getInt32(4);
    if (skippedTicks >= 0)
      return { beginMs, endMs: beginMs + (lengthMs || Infinity), skippedTicks };
    beginMs += lengthMs;
  }
  return { beginMs, endMs: Infinity, skippedTicks: 0 };
}

function tickMs(header) {
  const ticksPerS = header.getUint32(header.getUint8(0) ? 20 : 12);
  if (!ticksPerS) throw new RangeError();
  return 1000 / ticksPerS;
}

async function readIndex(file) {
  for (let at = 0, count = 0; at + 8 <= file.size && count < MAX_TOP_BOXES; count++) {
    const head = await read(file, at, Math.min(LONGEST_HEADER_BYTES, file.size - at));
    if (at === 0 && !FIRST_KINDS.includes(text(head, 4, 4))) break;
    const { kind, headerBytes, bytes } = boxHeader(head, 0, file.size - at);
    if (kind === "moov") return read(file, at + headerBytes, bytes - headerBytes);
    at += bytes;
  }
  return null;
}

async function read(file, at, bytes) {
  if (bytes > MAX_TRACK_BYTES) throw new TrackError("it is too large for a browser");
  if (at + bytes > file.size) throw new TrackError("the video is cut off");
  return new DataView(await file.slice(at, at + bytes).arrayBuffer());
}

function boxHeader(view, at, bytesLeft) {
  const size = view.getUint32(at);
  const headerBytes = size === 1 ? LONGEST_HEADER_BYTES : 8;
  const bytes = size === 1 ? Number(view.getBigUint64(at + 8)) : size || bytesLeft;
  if (bytes < headerBytes) throw new RangeError();
  return { kind: text(view, at + 4, 4), headerBytes, bytes };
}

/** The bodies of the boxes of one kind. */
function children(parent, wanted) {
  const bodies = [];
  for (let at = 0; at + 8 <= parent.byteLength;) {
    const { kind, headerBytes, bytes } = boxHeader(parent, at, parent.byteLength - at);
    if (kind === wanted) bodies.push(part(parent, at + headerBytes, bytes - headerBytes));
    at += bytes;
  }
  return bodies;
}

function child(parent, ...path) {
  return path.reduce((box, kind) => {
    const [found] = children(box, kind);
    if (!found) throw new TrackError(`the video's index has no "${kind}" box`);
    return found;
  }, parent);
}

function rows(table, rowBytes) {
  const count = table.getUint32(4);
  const body = part(table, 8, count * rowBytes);
  return Array.from({ length: count }, (_, index) => part(body, index * rowBytes, rowBytes));
}

function part(view, at, bytes) {
  if (at + bytes > view.byteLength) throw new RangeError();
  return new DataView(view.buffer, view.byteOffset + at, bytes);
}

function text(view, at, bytes = view.byteLength - at) {
  return decoder.decode(part(view, at, bytes));
}
