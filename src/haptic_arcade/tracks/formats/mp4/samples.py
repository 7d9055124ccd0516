"""Where a track's samples lie in the file and in time, from its tables and its fragments."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from haptic_arcade.tracks.formats.mp4.boxes import Box, Extent
from haptic_arcade.tracks.limits import MAX_CHANGES, MAX_MS
from haptic_arcade.tracks.track import Whole

# The flags that say which optional fields are present, in a 'tfhd' box and in a 'trun' box.
BASE_OFFSET, _DESCRIPTION, _DEFAULT_DURATION, _DEFAULT_SIZE = 0x1, 0x2, 0x8, 0x10
_BASE_IS_FRAGMENT = 0x20000
_DATA_OFFSET, _FIRST_FLAGS = 0x1, 0x4
_DURATION, _SIZE, _FLAGS, _TIME_OFFSET = 0x100, 0x200, 0x400, 0x800


class Samples(NamedTuple):
    offsets: Whole
    sizes: Whole
    starts: Whole
    """In the track's own ticks."""
    durations: Whole


def track_id(trak: Box) -> int:
    return trak.get(b"tkhd").after_dates()


def _check_count(count: float, box: Box) -> None:
    if count > MAX_CHANGES:
        raise box.extent.fault(f"is past the limit of {MAX_CHANGES:,} samples")


def _before(values: Whole) -> Whole:
    """The sum of those before each."""
    return np.append(0, values.cumsum())[:-1]


def _sizes(table: Box) -> Whole:
    if (compact := table.find(b"stz2")) is None:
        size, count = (plain := table.get(b"stsz")).unpack("II", 4)
        _check_count(count, plain)
        return np.full(count, size) if size else plain.table(">u4", 12).astype(np.int64)
    bits, count = compact.unpack("BI", 7)
    _check_count(count, compact)
    if bits in (8, 16):
        return compact.table(f">u{bits // 8}", 12).astype(np.int64)
    pairs = compact.table("u1", 12, (count + 1) // 2)
    return np.column_stack(np.divmod(pairs, 16)).ravel()[:count].astype(np.int64)


def chunk_offsets(table: Box) -> Whole:
    wide = table.find(b"co64")
    return (wide.table(">u8") if wide else table.get(b"stco").table(">u4")).astype(np.int64)


def _tabled(table: Box) -> Samples:
    sizes, chunks = _sizes(table), chunk_offsets(table)
    counts, durations = table.get(b"stts").table((">u4", 2)).astype(np.int64).T
    firsts, per_chunk, _ = table.get(b"stsc").table((">u4", 3)).astype(np.int64).T
    runs = np.diff(firsts, append=len(chunks) + 1)
    fits = (runs >= 0).all() and runs.sum() == len(chunks)
    if not fits or not counts.sum() == runs @ per_chunk.astype(float) == len(sizes):
        raise table.extent.fault("has tables that do not agree")
    per_chunk, durations = np.repeat(per_chunk, runs), np.repeat(durations, counts)
    bytes_before = np.append(0, sizes.cumsum())
    offsets = np.repeat(chunks - bytes_before[_before(per_chunk)], per_chunk) + bytes_before[:-1]
    return Samples(offsets, sizes, _before(durations), durations)


def _optional(box: Box, at: int, layouts: dict[int, str]) -> tuple[dict[int, int], int]:
    """Those of its fields that its flags name, and where they end."""
    flags, values = box.flags, {}
    for flag, layout in layouts.items():
        if flags & flag:
            values[flag], at = box.unpack(layout, at)[0], at + np.dtype(layout).itemsize
    return values, at


def _runs(
    fragment: Box, defaults: dict[int, tuple[int, int]]
) -> Iterator[tuple[int, Box, Samples]]:
    """For each run: its track's id, its part of the fragment, and its samples from time 0."""
    offset = fragment.extent.start
    for part in fragment.each(b"traf"):
        header = part.get(b"tfhd")
        (owner,) = header.unpack("I", 4)
        layouts = {BASE_OFFSET: "q", _DESCRIPTION: "I", _DEFAULT_DURATION: "I", _DEFAULT_SIZE: "I"}
        own, _ = _optional(header, 8, layouts)
        duration, size = defaults.get(owner, (0, 0))
        offset = fragment.extent.start if header.flags & _BASE_IS_FRAGMENT else offset
        offset = base = own.get(BASE_OFFSET, offset) % (1 << 62)
        for run in part.each(b"trun"):
            _check_count(count := run.unpack("I", 4)[0], run)
            first, at = _optional(run, 8, {_DATA_OFFSET: "i", _FIRST_FLAGS: "I"})
            offset = base + first[_DATA_OFFSET] if _DATA_OFFSET in first else offset
            named = [flag for flag in (_DURATION, _SIZE, _FLAGS, _TIME_OFFSET) if run.flags & flag]
            table = run.table(">u4", at, count * len(named)).astype(np.int64)
            columns = {
                _DURATION: np.broadcast_to(own.get(_DEFAULT_DURATION, duration), count),
                _SIZE: np.broadcast_to(own.get(_DEFAULT_SIZE, size), count),
            } | {flag: table[n :: len(named)] for n, flag in enumerate(named)}
            sizes, durations = columns[_SIZE], columns[_DURATION]
            yield (
                owner,
                part,
                Samples(offset + _before(sizes), sizes, _before(durations), durations),
            )
            offset += int(sizes.sum())


def samples_of(file: BinaryIO, extents: list[Extent], movie: Box, trak: Box) -> Samples:
    parts = [_tabled(trak.get(b"mdia", b"minf", b"stbl"))]
    wanted, count, clock = track_id(trak), 0, int(parts[0].durations.sum())
    extends = movie.find(b"mvex")
    described = (each.unpack("4I", 4) for each in extends.each(b"trex")) if extends else ()
    defaults = {owner: (duration, size) for owner, _, duration, size in described}
    timed = None
    for extent in extents:
        for owner, part, run in (
            _runs(extent.load(file), defaults) if extent.kind == b"moof" else ()
        ):
            # Other tracks' runs count for a tenth, so that they too bound the work.
            _check_count(count := count + len(run.sizes) // (1 if owner == wanted else 10), part)
            if owner != wanted:
                continue
            if part is not timed and (start := part.find(b"tfdt")):
                clock = start.unpack("Q" if start.version else "I", 4)[0] % (1 << 62)
            parts.append(run._replace(starts=run.starts + clock))
            timed, clock = part, clock + int(run.durations.sum())
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def times_ms(samples: Samples, movie: Box, trak: Box) -> tuple[Whole, Whole]:
    """When each starts and ends in the movie, after any delay or trim in its edit list."""
    tick_ms = 1000 / trak.get(b"mdia", b"mdhd").after_dates()
    movie_tick_ms = 1000 / movie.get(b"mvhd").after_dates()
    begin_ms, end_ms, skipped = 0.0, np.inf, None
    if edits := trak.find(b"edts", b"elst"):
        for length, first, _ in edits.table(">u8,>i8,>u4" if edits.version else ">u4,>i4,>u4")[:99]:
            if skipped is not None and length:
                raise edits.extent.fault("cuts the track into pieces, which cannot be read")
            if first < 0:
                begin_ms += int(length) * movie_tick_ms
            elif skipped is None:
                skipped = int(first)
                if length and movie.find(b"mvex") is None:
                    end_ms = begin_ms + int(length) * movie_tick_ms
    # Where a fragment closes before its last sample has, FFmpeg gives that one no duration.
    stops = np.where(
        samples.durations, samples.starts + samples.durations, np.roll(samples.starts, -1)
    )
    starts, ends = (
        np.rint(((ticks - float(skipped or 0)) * tick_ms + begin_ms).clip(begin_ms, end_ms))
        .clip(max=MAX_MS + 1)
        .astype(np.int32)
        for ticks in (samples.starts, np.maximum(stops, samples.starts))
    )
    return starts, ends
