"""The boxes that an MP4 file is made of. Nothing here recurses, so nesting costs nothing."""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.phrases import quoted
from haptic_arcade.tracks.formats.payloads import NoHapticsError
from haptic_arcade.tracks.limits import TrackError

MAX_INDEX_BYTES = 256 << 20
MAX_TOP_BOXES = 1_000_000
MAX_CHILDREN = 10_000
_FIRST_KINDS = (b"ftyp", b"styp", b"sidx", b"moov", b"moof", b"mdat", b"free", b"skip", b"wide")


class Extent(NamedTuple):
    """Where a box lies in its file."""

    kind: bytes
    start: int
    body_start: int
    end: int

    def fault(self, what: str) -> TrackError:
        return TrackError(
            f"byte {self.start:,}: the {quoted(self.kind.decode('latin-1'))} box {what}"
        )

    def load(self, file: BinaryIO) -> Box:
        if self.end - self.start > MAX_INDEX_BYTES:
            raise self.fault(f"is over the limit of {MAX_INDEX_BYTES >> 20} MB")
        file.seek(self.start)
        file.readinto(whole := memoryview(bytearray(self.end - self.start)))  # type: ignore[attr-defined]
        return Box(self, whole)


def _extent(head: bytes | memoryview, start: int, limit: int) -> Extent:
    size, kind, wide_size = struct.unpack(">I4sQ", bytes(head).ljust(16, b"\0"))
    body_start = start + (16 if size == 1 else 8)
    size = {0: limit - start, 1: wide_size}.get(size, size)
    extent = Extent(kind, start, body_start, start + size)
    if not body_start <= extent.end <= limit:
        raise extent.fault("is cut off" if max(extent.end, body_start) > limit else "is damaged")
    return extent


def top_boxes(file: BinaryIO) -> list[Extent]:
    size, start = file.seek(0, io.SEEK_END), 0
    file.seek(4)
    if file.read(4) not in _FIRST_KINDS:
        raise NoHapticsError("it is not an MP4 file")
    extents: list[Extent] = []
    while start < size:
        file.seek(start)
        extents.append(_extent(file.read(16), start, size))
        start = extents[-1].end
        if len(extents) > MAX_TOP_BOXES:
            raise extents[-1].fault(f"is past the limit of {MAX_TOP_BOXES:,} boxes")
    return extents


def movie_of(file: BinaryIO, extents: list[Extent]) -> Box:
    for extent in extents:
        if extent.kind == b"moov":
            return extent.load(file)
    raise TrackError("it has no index (a 'moov' box), so it is unfinished or only a segment")


class Box(NamedTuple):
    """One that is in memory. Writing to it changes the boxes around it too."""

    extent: Extent
    whole: memoryview

    @property
    def kind(self) -> bytes:
        return self.extent.kind

    @property
    def body(self) -> memoryview:
        return self.whole[self.extent.body_start - self.extent.start :]

    @property
    def version(self) -> int:
        return int(self.unpack("B")[0])

    @property
    def flags(self) -> int:
        return int(self.unpack("I")[0]) & 0xFFFFFF

    def children(self, skip: int = 0) -> Iterator[Box]:
        """`skip` is the bytes of its own fields, which come first."""
        _, start, at, end = self.extent
        at += skip
        for _ in range(MAX_CHILDREN):
            if end - at < 8:  # QuickTime may close a list with four zeros
                return
            extent = _extent(self.whole[at - start :][:16], at, end)
            yield Box(extent, self.whole[at - start : extent.end - start])
            at = extent.end
        raise self.extent.fault(f"holds over {MAX_CHILDREN:,} boxes")

    def each(self, kind: bytes) -> list[Box]:
        return [child for child in self.children() if child.kind == kind]

    def find(self, *path: bytes) -> Box | None:
        found: Box | None = self
        for kind in path:
            found = found and next(iter(found.each(kind)), None)
        return found

    def get(self, *path: bytes) -> Box:
        if (found := self.find(*path)) is None:
            raise self.extent.fault(f"has no {b'/'.join(path).decode()!r}")
        return found

    def unpack(self, layout: str, at: int = 0) -> tuple[Any, ...]:
        try:
            return struct.unpack_from(">" + layout, self.body, at)
        except struct.error:
            raise self.extent.fault("is too short") from None

    def table(self, dtype: Any, at: int = 8, count: int | None = None) -> NDArray[Any]:
        """Rows from `at`, whose count comes just before them unless it is given."""
        count = self.unpack("I", at - 4)[0] if count is None else count
        if at + count * np.dtype(dtype).itemsize > len(self.body):
            raise self.extent.fault(f"is too short for its {count:,} rows")
        return np.frombuffer(self.body, dtype, count, at)

    def after_dates(self) -> int:
        """Of a header box: the field that follows its two dates, which is a timescale or an id."""
        if not (value := self.unpack("I", 20 if self.version else 12)[0]):
            raise self.extent.fault("has a timescale or id of 0")
        return int(value)


def box(kind: bytes, *parts: bytes | memoryview) -> bytes:
    return b"".join([(8 + sum(map(len, parts))).to_bytes(4), kind, *parts])


def fields(kind: bytes, layout: str, *values: object, version: int = 0, flags: int = 0) -> bytes:
    return box(kind, struct.pack(">I" + layout, version << 24 | flags, *values))


def rows(kind: bytes, table: NDArray[Any], dtype: str = ">u4") -> bytes:
    return box(kind, len(table).to_bytes(8), table.astype(dtype).tobytes())
