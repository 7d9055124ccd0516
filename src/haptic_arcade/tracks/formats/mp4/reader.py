"""Finds the haptic track among a movie's text tracks, by what its samples say."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from haptic_arcade.phrases import counted
from haptic_arcade.tracks.formats.mp4.boxes import Box, Extent, movie_of, top_boxes
from haptic_arcade.tracks.formats.mp4.samples import Samples, samples_of, times_ms, track_id
from haptic_arcade.tracks.formats.mp4.writer import wvtt_sample
from haptic_arcade.tracks.formats.payloads import CueReader, NoHapticsError, check_version
from haptic_arcade.tracks.formats.pulses import IS_PATTERN
from haptic_arcade.tracks.formats.text import MAX_BYTES, MAX_LINE
from haptic_arcade.tracks.limits import TrackError
from haptic_arcade.tracks.track import BATCH, Track, Whole

MAX_TRACKS = 256
# FFmpeg calls tx3g by its QuickTime name in a .mov file.
_FORMS = {b"tx3g": "tx3g", b"text": "tx3g", b"wvtt": "wvtt"}


def _form_of(trak: Box) -> str:
    descriptions = trak.find(b"mdia", b"minf", b"stbl", b"stsd")
    entry = descriptions and next(descriptions.children(skip=8), None)
    return _FORMS.get(entry.kind, "") if entry else ""


def is_ours(trak: Box) -> bool:
    """By its name."""
    handler = trak.find(b"mdia", b"hdlr")
    return handler is not None and check_version(str(handler.body[24:100], "latin-1"))


def _contents(file: BinaryIO, offsets: Whole, sizes: Whole) -> Iterator[bytes]:
    """Samples that lie end to end are read at once."""
    ends = offsets + sizes
    firsts = np.flatnonzero(np.append(True, offsets[1:] != ends[:-1])).tolist()
    starts, stops = offsets.tolist(), ends.tolist()
    for first, last in zip(firsts, [*firsts[1:], len(starts)], strict=True):
        base = file.seek(starts[first])
        data = file.read(stops[last - 1] - base)
        for index in range(first, last):
            yield data[starts[index] - base : stops[index] - base]


def _wvtt_text(sample: bytes, offset: int) -> bytes:
    """The payloads of its cues, with a NUL between them."""
    if sample == wvtt_sample(sample[16:]):
        return sample[16:]
    cues = Box(Extent(b"wvtt", offset, offset, offset + len(sample)), memoryview(sample))
    return b"\0".join(bytes(cue.get(b"payl").body) for cue in cues.each(b"vttc"))


def _texts(file: BinaryIO, form: str, offsets: Whole, sizes: Whole) -> list[str]:
    contents = _contents(file, offsets, sizes)
    if form == "wvtt":
        texts = map(_wvtt_text, contents, offsets.tolist())
        return [text.decode(errors="replace").strip() for text in texts]
    return [
        sample[2 : 2 + int.from_bytes(sample[:2])].decode(errors="replace").strip()
        for sample in contents
    ]


class _Overlaps:
    """`wvtt` cuts overlapping cues into pieces. A pattern's are joined, to keep its phase."""

    def __init__(self) -> None:
        self.cues: list[tuple[int, int, str]] = []
        self._open: dict[str, int] = {}
        self._was_shared = False

    def add(self, start_ms: int, end_ms: int, text: str) -> str:
        """Keep the patterns, and give back the rest."""
        payloads = [payload.strip() for payload in text.split("\0")]
        is_shared, before, self._open = len(payloads) > 1, self._open, {}
        for pattern in filter(IS_PATTERN.search, payloads):
            index = before.get(pattern) if is_shared or self._was_shared else None
            if index is None or self.cues[index][1] != start_ms:
                index = len(self.cues)
                self.cues.append((start_ms, end_ms, pattern))
            self.cues[index], self._open[pattern] = (self.cues[index][0], end_ms, pattern), index
        self._was_shared = is_shared
        return "\n".join(payload for payload in payloads if payload not in self._open)


def _check_places(samples: Samples, file_bytes: int, name: str) -> None:
    for faulty, fault in (
        ((samples.offsets < 0) | (samples.offsets > file_bytes - samples.sizes), "is cut off"),
        (samples.sizes > MAX_LINE, f"is over the limit of {MAX_LINE >> 20} MB"),
        (samples.sizes.cumsum() > MAX_BYTES, f"is past the limit of {MAX_BYTES >> 20} MB in all"),
    ):
        if faulty.any():
            raise TrackError(f"{name}: sample {faulty.argmax() + 1} {fault}")


def _read_text_track(file: BinaryIO, extents: list[Extent], movie: Box, trak: Box) -> Track | None:
    """None if it is subtitles. One without our name is, unless it is haptics throughout."""
    form, name, is_named = _form_of(trak), f"track {track_id(trak)}", is_ours(trak)
    samples = samples_of(file, extents, movie, trak)
    _check_places(samples, extents[-1].end, name)
    starts_ms, ends_ms = times_ms(samples, movie, trak)
    reader, overlaps = CueReader(), _Overlaps()

    def place(times_ms: Whole, index: int) -> str:
        return f"{times_ms[index] / 1000} s in {name}"

    for first in range(0, len(starts_ms), BATCH):
        rows = slice(first, first + BATCH)
        texts = _texts(file, form, samples.offsets[rows], samples.sizes[rows])
        if "\0" in (joined := "".join(texts)) or "[" in joined:
            texts = list(map(overlaps.add, starts_ms[rows].tolist(), ends_ms[rows].tolist(), texts))
        reader.add(starts_ms[rows], ends_ms[rows], texts, functools.partial(place, starts_ms[rows]))
        if reader.text_count and not is_named:
            return None
    if overlaps.cues:
        starts_ms, ends_ms = np.array([cue[:2] for cue in overlaps.cues]).T
        patterns = [cue[2] for cue in overlaps.cues]
        reader.add(starts_ms, ends_ms, patterns, functools.partial(place, starts_ms))
    if reader.is_subtitles or not (is_named or reader.haptic_count):
        return None
    return replace(reader.track(), source=f"MP4 ({form})")


def text_tracks(movie: Box) -> list[Box]:
    if len(traks := movie.each(b"trak")) > MAX_TRACKS:
        raise movie.extent.fault(f"has over {MAX_TRACKS} tracks")
    return list(filter(_form_of, traks))


def read(file: BinaryIO) -> Track:
    extents = top_boxes(file)
    movie = movie_of(file, extents)
    traks = text_tracks(movie)
    tracks: list[Track] = []
    fault = None
    for trak in sorted(traks, key=is_ours, reverse=True):
        try:
            tracks += filter(None, [_read_text_track(file, extents, movie, trak)])
        except TrackError as error:
            if is_ours(trak):
                raise
            fault = fault or error
    if not tracks:
        why = "its text is subtitles or chapters, or is empty" if traks else "it has no text track"
        raise fault or NoHapticsError(why)
    dropped = [f"Dropped {counted(len(tracks) - 1, 'haptic track')} after the first."]
    return replace(tracks[0], notes=(*tracks[0].notes, *dropped[: len(tracks) - 1]))


def has_other_tracks(file: BinaryIO) -> bool:
    return not all(map(is_ours, movie_of(file, top_boxes(file)).each(b"trak")))
