"""A session's past as WebVTT: all of it, or in segments that a CDN can keep."""

import contextlib
import datetime
from collections.abc import AsyncGenerator, Iterator, Sequence

import numpy as np

from haptic_arcade.relay.protocol import CHANNELS, HISTORY_MS, LEASE_MS, RETENTION_MS, Cue, now_ms
from haptic_arcade.relay.room import Room, cues_of
from haptic_arcade.relay.store import Batch, Store
from haptic_arcade.tracks.formats import webvtt
from haptic_arcade.tracks.spans import Spans

SEGMENT_MS = 4000
# A long track is made a stretch at a time, so that it takes little memory and holds nobody up.
BATCHES_AT_ONCE = 1000


def cache_headers(*, is_finished: bool) -> dict[str, str]:
    age = f"{RETENTION_MS // 1000}, immutable" if is_finished else "1"
    return {"Cache-Control": f"public, max-age={age}", "Access-Control-Allow-Origin": "*"}


def _cues_text(cues: Sequence[Cue], start_ms: int, end_ms: int, origin_ms: int) -> Iterator[bytes]:
    times_ms, channels, levels, lengths_ms = np.array(cues, np.int64).reshape(-1, 4).T
    ends_ms = times_ms + lengths_ms
    for channel in range(CHANNELS):
        own = np.flatnonzero(channels == channel)
        ends_ms[own[:-1]] = np.minimum(ends_ms[own[:-1]], times_ms[own[1:]])
    spans = Spans()
    edges_ms = (
        (each.clip(start_ms, end_ms) - start_ms).astype("i4") for each in (times_ms, ends_ms)
    )
    spans.add(next(edges_ms), next(edges_ms), channels, levels)
    return webvtt.write_cues(spans.mixed(), start_ms - origin_ms)


def _head(origin_ms: int) -> bytes:
    origin = datetime.datetime.fromtimestamp(origin_ms / 1000, datetime.UTC)
    return f"{webvtt.HEADER}\n\nNOTE time 0 is {origin.isoformat('T', 'milliseconds')}\n".encode()


async def whole(room: Room, store: Store) -> AsyncGenerator[bytes, None]:
    """Time 0 is the session's creation or, once that is past the retention, its first cue."""
    end_ms, origin_ms = now_ms(), room.session.created_ms
    start_ms = max(origin_ms, end_ms - RETENTION_MS)
    ruling: list[Cue] = []
    part: list[Batch] = []
    has_head = origin_ms == start_ms
    if has_head:
        yield _head(origin_ms)
    async with contextlib.aclosing(store.read(room.name, start_ms, end_ms + 1)) as batches:
        async for batch in batches:
            if not has_head:
                origin_ms = start_ms = max(start_ms, batch.first_ms)
                has_head = True
                yield _head(origin_ms)
            if len(part) == BATCHES_AT_ONCE:
                cues, stop_ms = ruling + cues_of(part), max(batch.first_ms, start_ms)
                yield b"".join(_cues_text(cues, start_ms, stop_ms, origin_ms))
                ruling, part, start_ms = (
                    list({cue.channel: cue for cue in cues}.values()),
                    [],
                    stop_ms,
                )
            part.append(batch)
    if not has_head:
        yield _head(end_ms)
    # A level that was set this very moment has yet to last, but is part of it.
    yield b"".join(_cues_text(ruling + cues_of(part), start_ms, end_ms + 1, origin_ms))


async def segment(room: Room, store: Store, number: int) -> tuple[bytes, bool]:
    """Its text, and whether it is finished: a later cue has come, so no earlier one can."""
    start_ms, end_ms = number * SEGMENT_MS, (number + 1) * SEGMENT_MS
    is_finished, since_ms = room.last.last_ms >= end_ms, start_ms - LEASE_MS
    if since_ms > now_ms() - HISTORY_MS:
        batches = [batch for batch in room.since(since_ms) if batch.first_ms < end_ms]
    else:
        batches = [batch async for batch in store.read(room.name, since_ms, end_ms)]
    cues = _cues_text(cues_of(batches), start_ms, end_ms, start_ms)
    return b"".join([_head(start_ms), *cues]), is_finished
