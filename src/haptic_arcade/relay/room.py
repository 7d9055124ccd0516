"""One session as a relay holds it in memory: the end of its log, its levels and its viewers."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence

import msgspec
from aiohttp import web

from haptic_arcade.relay.audience import (
    MAX_BUFFER_BYTES,
    Audience,
    Lane,
    about_field,
    cue_list,
    frame,
)
from haptic_arcade.relay.holdings import Holdings
from haptic_arcade.relay.protocol import (
    HISTORY_MS,
    LEASE_MS,
    NO_SESSION_REASON,
    RENEW_MS,
    VERSION,
    About,
    Cue,
    RefusedError,
    now_ms,
    still_cues,
)
from haptic_arcade.relay.store import Batch, OvertakenError, Session, Store, StoreError

MAX_AHEAD_MS = 2000
# These are counted in the cues' own time, so that a backlog from an outage is not held up.
CUES_PER_MS, BURST_CUES, LEAST_BATCH_CUES = 2, 2000, 4
CATCH_UP_S = 2.0
_CUES = msgspec.json.Decoder(list[Cue])


def cues_of(batches: Sequence[Batch]) -> list[Cue]:
    return _CUES.decode(cue_list(batches))


class Room:
    def __init__(self, name: str, session: Session, store: Store, counts: Counter[str]) -> None:
        self.name, self.session = name, session
        self.audience = Audience(counts)
        self.holdings = Holdings(name, store, self.audience.tell)
        self.sockets: set[web.WebSocketResponse] = set()
        self.publisher: web.WebSocketResponse | None = None
        self.viewers_elsewhere = 0
        self.is_deleted = False
        self.wanted_s = time.monotonic()
        self.last = Batch(0, 0, 0, b"")
        self.recent: deque[Batch] = deque()
        self._store, self._counts = store, counts
        self._writing = asyncio.Lock()
        self._allowance = float(BURST_CUES)

    async def open(self) -> None:
        self.last = await self._store.last(self.name) or self.last
        async for batch in self._store.read(self.name, now_ms() - HISTORY_MS, 1 << 62):
            if batch.seq <= self.last.seq:
                self.recent.append(batch)
        with contextlib.suppress(StoreError):  # cues can do without
            await self.holdings.refresh()
        self.close = await self._store.follow(self.name, self.last.position, self._take)

    def tend(self) -> None:
        since_ms = now_ms() - HISTORY_MS
        while self.recent and self.recent[0].last_ms < since_ms:
            self.recent.popleft()
        self.audience.tend()

    def since(self, time_ms: float) -> list[Batch]:
        newest = itertools.takewhile(lambda batch: batch.last_ms >= time_ms, reversed(self.recent))
        return list(newest)[::-1]

    def ruling(self, time_ms: int) -> list[Cue]:
        """For each motor, its latest cue."""
        cues = still_cues()
        for cue in cues_of(self.since(time_ms - LEASE_MS)):
            if cue.time_ms <= time_ms:
                cues[cue.channel] = cue
        return cues

    def seat(self, viewer: asyncio.Transport, delay_s: float, after: int) -> Lane:
        """Send its history up to where its lane has got to, and leave the rest to the lane."""
        lane, time_ms = self.audience.lane_for(delay_s, self.last.seq), now_ms()
        if not 0 < after <= self.last.seq:
            after, since_ms = 0, time_ms - 1000 * delay_s - LEASE_MS
        else:
            since_ms = time_ms - HISTORY_MS
        if after > lane.seq:  # another lane or relay had sent it more than this one has
            lane.send()
        history = cue_list(batch for batch in self.since(since_ms) if after < batch.seq <= lane.seq)
        about = self.holdings.about
        head = (VERSION, time_ms, lane.seq, history, about_field(about) * (about != About()))
        viewer.write(frame(b'{"version":%d,"now":%d,"seq":%d,"cues":%b%b}' % head))
        lane.viewers[viewer] = MAX_BUFFER_BYTES + len(history)
        return lane

    async def catch_up(self) -> None:
        """With what other relays have taken."""
        last = await self._store.last(self.name)
        if last is None:  # all of it is past its retention
            self.last = self.last._replace(position=0)
            return
        for _ in range(round(CATCH_UP_S / 0.005)):
            if self.last.seq >= last.seq:
                return
            await asyncio.sleep(0.005)
        raise StoreError("the relay is behind the others")

    async def publish(self, seq: int, make_cues: Callable[[], list[Cue]]) -> None:
        """Return once it is stored. One that has been already is not applied again."""
        async with self._writing:
            for _ in range(3):
                if self.is_deleted:
                    raise RefusedError(404, NO_SESSION_REASON)
                if seq <= self.last.seq:
                    return
                if seq == self.last.seq + 1:
                    with contextlib.suppress(OvertakenError):
                        batch = self._batch_of(seq, make_cues())
                        self._take(await self._store.append(self.name, batch, self.last.position))
                        return
                await self.catch_up()
            expected = self.last.seq + 1
            raise RefusedError(409, f"seq {expected} has to come first", expected)

    def state_cues(self, levels: Mapping[int, int]) -> list[Cue]:
        """For levels as of now. Those that are not named carry on, so any state is also a ping."""
        time_ms, cues = max(now_ms(), self.last.last_ms), []
        for cue in self.ruling(time_ms):
            level = levels.get(cue.channel, before := cue.level_at(time_ms))
            is_ageing = level and cue.time_ms + cue.length_ms - time_ms < LEASE_MS - RENEW_MS / 2
            if level != before or is_ageing:
                cues.append(Cue(time_ms, cue.channel, level, LEASE_MS if level else 0))
        return cues

    def _batch_of(self, seq: int, cues: list[Cue]) -> Batch:
        """Times are raised so that they never fall, which lets a stretch be known as finished."""
        times_ms = [cue.time_ms for cue in cues] or [now_ms()]
        times_ms = list(itertools.accumulate(times_ms, max, initial=self.last.last_ms))[1:]
        if times_ms[-1] > now_ms() + MAX_AHEAD_MS:
            raise RefusedError(400, f"a cue is over {MAX_AHEAD_MS} ms ahead of the relay's clock")
        earned = CUES_PER_MS * (times_ms[-1] - self.last.last_ms)
        allowance = min(self._allowance + earned, BURST_CUES) - max(len(cues), LEAST_BATCH_CUES)
        if allowance < 0:
            raise RefusedError(429, f"over the limit of {1000 * CUES_PER_MS} cues a second")
        self._allowance = allowance
        self._counts["cues_total"] += len(cues)
        timed = [(time_ms, *cue[1:]) for time_ms, cue in zip(times_ms, cues, strict=False)]
        return Batch(seq, times_ms[0], times_ms[-1], msgspec.json.encode(timed)[1:-1])

    def _take(self, batch: Batch) -> None:
        if batch.seq > self.last.seq:
            self.last = batch
            if batch.last_ms >= now_ms() - HISTORY_MS:
                self.recent.append(batch)
                self.audience.add(batch)
