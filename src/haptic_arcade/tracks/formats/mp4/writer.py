"""Makes the boxes of a haptic track: a sample for each change."""

import struct
from collections.abc import Iterator
from typing import Literal

import numpy as np

from haptic_arcade.tracks.formats.mp4.boxes import box, fields, rows
from haptic_arcade.tracks.formats.payloads import NAME, states
from haptic_arcade.tracks.formats.webvtt import HEADER
from haptic_arcade.tracks.track import Track, Whole

Form = Literal["tx3g", "wvtt"]

_UNCHANGED = struct.pack(">9i", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
"""The matrix that leaves a picture as it is."""
# In the movie but not enabled, so that no player shows it unasked.
_IN_MOVIE = 0x2
_NO_LANGUAGE = sum(
    (letter - 0x60) << shift for letter, shift in zip(b"zxx", (10, 5, 0), strict=True)
)
# As FFmpeg's own text tracks have. It aborts when it fragments one whose clock is the coarsest.
_TICKS_PER_MS = 1000
# A sample's length in ticks has to fit in 31 bits.
_LONGEST_SAMPLE_MS = 1_800_000
_NO_CUE = box(b"vtte")


def wvtt_sample(text: bytes) -> bytes:
    size = len(text)
    return struct.pack(">I4sI4s", size + 16, b"vttc", size + 8, b"payl") + text if text else _NO_CUE


def _tx3g_sample(text: bytes) -> bytes:
    return len(text).to_bytes(2) + text


def _description(form: Form) -> bytes:
    in_this_file = (1).to_bytes(8)
    if form == "wvtt":
        return box(b"wvtt", in_this_file, box(b"vttC", HEADER.encode()))
    # Centred at the bottom, in font 1, and clear on clear.
    style = struct.pack(">Ibb4x8x4xHBB4x", 0, 1, -1, 1, 0, 12)
    return box(b"tx3g", in_this_file, style, box(b"ftab", struct.pack(">HH6p", 1, 1, b"Serif")))


class TextTrack:
    def __init__(self, track: Track, form: Form) -> None:
        self._form = form
        make = wvtt_sample if form == "wvtt" else _tx3g_sample
        parts, sizes, durations_ms = [], [], []
        for edges_ms, payloads in _states(track):
            samples = [make(payload[1:]) for payload in payloads]
            parts.append(b"".join(samples))
            sizes.append(np.fromiter(map(len, samples), ">u4"))
            durations_ms.append(np.diff(edges_ms))
        self.data = box(b"mdat", *parts)
        self._sizes, self._durations_ms = np.concatenate(sizes), np.concatenate(durations_ms)
        self.duration_ms = int(self._durations_ms.sum())

    def trak(self, number: int, movie_duration: int, data_at: int) -> bytes:
        """`data_at` is where `data` will lie in the file. The size does not depend on it."""
        firsts = np.flatnonzero(np.diff(self._durations_ms, prepend=0))
        runs = np.column_stack(
            [np.diff(firsts, append=len(self._sizes)), _TICKS_PER_MS * self._durations_ms[firsts]]
        )
        tables = box(
            b"stbl",
            box(b"stsd", (1).to_bytes(8), _description(self._form)),
            rows(b"stts", runs),
            rows(b"stsc", np.array([[1, len(self._sizes), 1]])),
            box(b"stsz", len(self._sizes).to_bytes(12), self._sizes.astype(">u4").tobytes()),
            rows(b"co64", np.array([data_at + 8]), ">u8"),
        )
        source = box(b"dinf", box(b"dref", (1).to_bytes(8), fields(b"url ", "", flags=1)))
        handler = b"text" if self._form == "wvtt" else b"sbtl"
        name = NAME.encode() + b"\0"
        clock = (1000 * _TICKS_PER_MS, self.duration_ms * _TICKS_PER_MS)
        header = (number, movie_duration, _UNCHANGED)
        return box(
            b"trak",
            fields(b"tkhd", "16xI4xQ16x36s8x", *header, version=1, flags=_IN_MOVIE),
            box(
                b"mdia",
                fields(b"mdhd", "16xIQH2x", *clock, _NO_LANGUAGE, version=1),
                fields(b"hdlr", f"4x4s12x{len(name)}s", handler, name),
                box(b"minf", fields(b"nmhd", ""), source, tables),
            ),
        )


def _states(track: Track) -> Iterator[tuple[Whole, list[bytes]]]:
    """The change to stillness at the end has its sample too."""
    yield from states(track, _LONGEST_SAMPLE_MS)
    yield np.arange(2), [b""]


def write(track: Track, form: Form) -> Iterator[bytes]:
    """A movie with nothing else in it."""
    text = TextTrack(track, form)
    yield (brands := box(b"ftyp", b"isom", bytes(4), b"isomiso2mp41"))
    yield text.data
    header = (1000, text.duration_ms, 1 << 16, 1 << 8, _UNCHANGED, 2)
    movie = fields(b"mvhd", "8xIIIH10x36s24xI", *header)
    yield box(b"moov", movie, text.trak(1, text.duration_ms, len(brands)))
