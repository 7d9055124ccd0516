"""What a session has beside its cues: the latest fingerprint of its sound, and one reel."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Annotated

import msgspec
from msgspec import structs

from haptic_arcade.relay.protocol import (
    KEPT_SOUNDS,
    MAX_FILM_HOURS,
    MAX_REEL_BYTES,
    RETENTION_MS,
    SOUND_MS,
    About,
    Reel,
    RefusedError,
    Sound,
    Upload,
    now_ms,
)
from haptic_arcade.relay.store import FORMAT_VERSION, Store, StoreError
from haptic_arcade.sync import bands

# A video whose broadcaster has been silent for this long is over, so that it can be downloaded.
ABANDONED_MS = 60_000
SUFFIXES = {"video": "ts", "film": "bands"}
_LIVE = "live"


class _Index(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=FORMAT_VERSION, le=FORMAT_VERSION)] = FORMAT_VERSION
    revision: int = 0
    secure_port: int = 0
    sound_count: int = 0
    sound_ms: int = 0
    reel: Reel | None = None
    reel_bytes: int = 0
    reel_began_ms: int = 0
    saved_ms: int = 0


def _uncounted(about: About) -> About:
    return structs.replace(about, reel=about.reel and structs.replace(about.reel, count=0))


def _check_rows(upload: Upload) -> None:
    prints = [sound.rows for sound in upload.sounds]
    if upload.reel and upload.reel.kind == "film":
        prints += [segment.media for segment in upload.segments]
        if upload.reel.count * upload.reel.segment_ms > MAX_FILM_HOURS * 3_600_000:
            raise RefusedError(400, "the film is too long")
        most_bytes = upload.reel.segment_ms // bands.ROW_MS * bands.BANDS
        if any(len(segment.media) > most_bytes for segment in upload.segments):
            raise RefusedError(400, "a film's segment has more rows than its length")
    if prints and upload.bands_version != bands.VERSION:
        raise RefusedError(400, f"this relay matches fingerprints of version {bands.VERSION}")
    if any(len(rows) % bands.BANDS for rows in prints):
        raise RefusedError(400, f"a fingerprint is whole rows of {bands.BANDS} bytes")


class Holdings:
    """`tell` is called when `about` changes in more than its count of segments."""

    def __init__(self, name: str, store: Store, tell: Callable[[About], None]) -> None:
        self.name = name
        self.about = About()
        self._store, self._tell = store, tell
        self._index, self._is_loaded = _Index(), False
        self._taking = asyncio.Lock()

    @property
    def sound_count(self) -> int:
        return self._index.sound_count

    async def refresh(self) -> None:
        """With what other relays have taken, and with the time that has passed."""
        index = self._index
        if self._store.is_shared or not self._is_loaded:
            with contextlib.suppress(msgspec.DecodeError):  # as after a power cut. Cues must go on
                data = await self._store.load(self.name, _LIVE, "index")
                index = msgspec.json.decode(data or b"", type=_Index)
            self._is_loaded = True
        self._adopt(index if index.revision > self._index.revision else self._index)

    def _adopt(self, index: _Index) -> None:
        reel, time_ms = index.reel, now_ms()
        if reel is None or index.reel_began_ms < time_ms - RETENTION_MS:
            reel = None
        elif reel.kind == "film":
            reel = reel if reel.is_finished else None
        elif index.saved_ms < time_ms - ABANDONED_MS:
            reel = structs.replace(reel, is_finished=True)
        if reel and reel.is_finished and not reel.count:
            reel = None
        has_sound = index.sound_ms > time_ms - KEPT_SOUNDS * SOUND_MS
        before, self.about = self.about, About(has_sound, index.secure_port, reel)
        self._index = index
        if _uncounted(self.about) != _uncounted(before):
            self._tell(self.about)

    async def take(self, upload: Upload) -> int:
        """Give the number of the segment to send next, once all of this is stored."""
        _check_rows(upload)
        try:
            async with self._taking:
                await self._keep(upload)
        except StoreError as error:
            raise RefusedError(503, str(error), upload.first_segment) from error
        return upload.first_segment + len(upload.segments)

    async def _keep(self, upload: Upload) -> None:
        await self.refresh()
        index, earlier = structs.replace(self._index), self._index.reel
        await self._take_segments(upload, index)
        for sound in upload.sounds:  # a ring, so that nothing older than a search needs stays
            key = str(index.sound_count % KEPT_SOUNDS)
            await self._store.save(self.name, _LIVE, key, msgspec.msgpack.encode(sound))
            index.sound_count, index.sound_ms = index.sound_count + 1, now_ms()
        index.revision, index.saved_ms = index.revision + 1, now_ms()
        index.secure_port = upload.secure_port
        await self._store.save(self.name, _LIVE, "index", msgspec.json.encode(index))
        self._adopt(index)
        if earlier and earlier.id != (upload.reel and upload.reel.id):
            await self._store.clear(self.name, earlier.id)

    async def _take_segments(self, upload: Upload, index: _Index) -> None:
        reel, held, index.reel = upload.reel, index.reel, None
        if reel is None:
            return
        is_held = held is not None and held.id == reel.id
        is_held &= index.reel_began_ms > now_ms() - RETENTION_MS
        count = held.count if held and is_held else 0
        if upload.first_segment > count:
            raise RefusedError(409, f"segment {count} has to come first", count)
        if upload.first_segment + len(upload.segments) > reel.count:
            raise RefusedError(400, "there are more segments than the reel's count")
        if upload.first_segment == 0:  # a film is sent again before it would expire
            index.reel_began_ms, index.reel_bytes = now_ms(), 0
        for number, segment in enumerate(upload.segments, upload.first_segment):
            index.reel_bytes += len(segment.media) + len(segment.track)
            if index.reel_bytes > MAX_REEL_BYTES:
                raise RefusedError(413, f"a video may have up to {MAX_REEL_BYTES >> 30} GB")
            for suffix, data in ((SUFFIXES[reel.kind], segment.media), ("vtt", segment.track)):
                await self._store.save(self.name, reel.id, f"{number}.{suffix}", data)
            count = max(count, number + 1)
        is_finished = reel.is_finished and count >= reel.count
        index.reel = structs.replace(reel, count=min(count, reel.count), is_finished=is_finished)

    async def part(self, reel: Reel, number: int, suffix: str) -> bytes:
        data = await self._store.load(self.name, reel.id, f"{number}.{suffix}")
        if data is None:
            raise RefusedError(404, "the relay has no such segment")
        return data

    async def sounds(self, first: int, end: int) -> list[Sound]:
        """Of those with these numbers, the ones that are still kept."""
        found = []
        for number in range(max(first, end - KEPT_SOUNDS), end):
            with contextlib.suppress(msgspec.DecodeError):
                data = await self._store.load(self.name, _LIVE, str(number % KEPT_SOUNDS))
                found.append(msgspec.msgpack.decode(data or b"", type=Sound))
        return found
