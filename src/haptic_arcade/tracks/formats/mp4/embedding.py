"""Adds a haptic track to a movie. All else is copied byte for byte, with its offsets moved."""

import math
import struct
from collections.abc import Callable
from typing import BinaryIO

import numpy as np

from haptic_arcade.phrases import counted
from haptic_arcade.tracks.formats.mp4.boxes import (
    Box,
    Extent,
    box,
    fields,
    movie_of,
    rows,
    top_boxes,
)
from haptic_arcade.tracks.formats.mp4.reader import is_ours, text_tracks
from haptic_arcade.tracks.formats.mp4.samples import BASE_OFFSET, chunk_offsets, track_id
from haptic_arcade.tracks.formats.mp4.writer import Form, TextTrack
from haptic_arcade.tracks.track import Track

COPY_BYTES = 1 << 20
NARROW_LIMIT = 1 << 32
"""Past this, an offset needs 64 bits."""
_TABLES = (b"mdia", b"minf", b"stbl")


def _changed(parent: Box, path: tuple[bytes, ...], change: Callable[[Box], bytes]) -> bytes:
    if not path:
        return change(parent)
    parts = (
        _changed(child, path[1:], change) if child.kind == path[0] else child.whole
        for child in parent.children()
    )
    return box(parent.kind, *parts)


class Embedding:
    """The new index takes the old one's place, and the haptic samples follow it."""

    def __init__(self, video: BinaryIO, track: Track, form: Form) -> None:
        self._video, self._extents = video, top_boxes(video)
        self._movie = movie = movie_of(video, self._extents)
        self._text = TextTrack(track, form)
        old = list(filter(is_ours, text_tracks(movie)))
        self._old_ids = set(map(track_id, old))
        self._kept = [trak for trak in movie.each(b"trak") if track_id(trak) not in self._old_ids]
        self._skipped = self._data_of(old)
        self._gap_end = (self._skipped or movie.extent).end
        self.notes = [f"Replaced {counted(len(old), 'earlier haptic track')}."] * bool(old)

        header = movie.get(b"mvhd")
        self._length_at, self._length_layout = (24, "Q") if header.version else (16, "I")
        ticks_per_s = header.after_dates()
        (self._video_ticks,) = header.unpack(self._length_layout, self._length_at)
        self._ticks = math.ceil(self._text.duration_ms * ticks_per_s / 1000)
        over_s = track.duration_s - self._video_ticks / ticks_per_s
        if over_s > 0.1 and not movie.find(b"mvex"):  # its header leaves out any fragments
            self.notes.append(f"The track runs {over_s:.1f} s past the end of the video.")

    def _data_of(self, old: list[Box]) -> Extent | None:
        """The samples of an earlier embedding, which would otherwise pile up."""
        after = next((e for e in self._extents if e.start == self._movie.extent.end), None)
        if after is None or after.kind != b"mdat":
            return None

        def lies_there(trak: Box) -> bool:
            offsets = chunk_offsets(trak.get(*_TABLES))
            return bool(((offsets >= after.start) & (offsets < after.end)).any())

        return after if any(map(lies_there, old)) and not any(map(lies_there, self._kept)) else None

    def _index(self, shift: int, size: int, is_wide: bool) -> bytes:
        def moved(table: Box) -> bytes:
            if shift and table.find(b"saio"):
                raise table.extent.fault("is of encrypted video, which cannot be moved")
            offsets = chunk_offsets(table)
            offsets[offsets >= self._gap_end] += shift
            others = (
                each.whole for each in table.children() if each.kind not in (b"stco", b"co64")
            )
            new = rows(b"co64", offsets, ">u8") if is_wide else rows(b"stco", offsets)
            return box(b"stbl", *others, new)

        number = max(map(track_id, self._kept), default=0) + 1
        if self._movie.find(b"mvex"):  # an old track's id may still be named in what is copied
            number = max([number, *(each + 1 for each in self._old_ids)])
        if number >= NARROW_LIMIT - 1:
            raise self._movie.extent.fault("has no track id left")
        traks = [_changed(trak, _TABLES, moved) for trak in self._kept]
        traks.append(self._text.trak(number, self._ticks, self._movie.extent.start + size))
        header = self._movie.get(b"mvhd")
        if self._video_ticks:  # a fragmented movie leaves it at 0
            most = 256 ** struct.calcsize(self._length_layout) - 1
            ticks = min(max(self._video_ticks, self._ticks), most)
            struct.pack_into(">" + self._length_layout, header.body, self._length_at, ticks)
        header.body[-4:] = (number + 1).to_bytes(4)
        others = [
            self._extended(child, number) if child.kind == b"mvex" else child.whole
            for child in self._movie.children()
            if child.kind not in (b"mvhd", b"trak")
        ]
        return box(b"moov", header.whole, *traks, *others)

    def _extended(self, extends: Box, number: int) -> bytes:
        """A fragmented movie lists each of its tracks here too."""
        kept = (
            child.whole
            for child in extends.children()
            if child.kind not in (b"trex", b"trep") or child.unpack("I", 4)[0] not in self._old_ids
        )
        return box(b"mvex", *kept, fields(b"trex", "II12x", number, 1))

    def _moved_fragments(self, parent: Box, shift: int) -> memoryview:
        """A fragment, or the list of fragments at the end of the file."""
        for part in (*parent.each(b"traf"), *parent.each(b"tfra")):
            header = part if part.kind == b"tfra" else part.get(b"tfhd")
            if header.unpack("I", 4)[0] in self._old_ids:
                part.whole[4:8] = b"free"
            elif part.kind == b"tfra":
                (widths,), number = part.unpack("B", 11), ">u8" if part.version else ">u4"
                rest = sum((widths >> bits & 3) + 1 for bits in (4, 2, 0))
                offsets = part.table(f"{number},{number},V{rest}", 16)["f1"]
                offsets[:] = offsets.astype(np.int64) + shift
            elif header.flags & BASE_OFFSET:
                (offset,) = header.unpack("Q", 8)
                struct.pack_into(">Q", header.body, 8, (offset + shift) % (1 << 64))
        return parent.whole

    def write(self, out: BinaryIO) -> None:
        growth = len(self._index(0, 0, is_wide=True)) + len(self._text.data)
        is_wide = self._extents[-1].end + growth >= NARROW_LIMIT
        size, start = len(self._index(0, 0, is_wide)), self._movie.extent.start
        shift = start + size + len(self._text.data) - self._gap_end
        for extent in self._extents:
            if extent.start == start:
                out.write(
                    self._index(shift * (self._gap_end < self._extents[-1].end), size, is_wide)
                )
                out.write(self._text.data)
            elif extent.kind in (b"moof", b"mfra"):
                out.write(self._moved_fragments(extent.load(self._video), shift))
            elif extent != self._skipped:
                self._video.seek(extent.start)
                for at in range(extent.start, extent.end, COPY_BYTES):
                    out.write(self._video.read(min(COPY_BYTES, extent.end - at)))
