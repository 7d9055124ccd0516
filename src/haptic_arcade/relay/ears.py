"""The relay's side of listening: it limits each listener, and keeps the searcher supplied."""

import asyncio
import contextlib
import itertools
import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from haptic_arcade.relay.holdings import Holdings
from haptic_arcade.relay.protocol import Reel, RefusedError
from haptic_arcade.relay.searcher import Searcher
from haptic_arcade.relay.store import StoreError
from haptic_arcade.relay.worker import Worker, WorkerError
from haptic_arcade.sync.bands import BANDS, ROW_MS
from haptic_arcade.sync.follower import Place

MAX_LISTENERS = 500
# The searcher holds this much of films, and holds each for a while after its last listener.
MAX_FILMS_MS, KEPT_S = 48 * 3_600_000, 60.0
MAX_HEARD_BYTES = 5000 // ROW_MS * BANDS
# A listener may send sound this much faster than it is made, and this much at once after a stall.
# A short message counts as this long, so that a flood of them is no cheaper.
SPEED, BURST_S, LEAST_S = 1.1, 30.0, 0.25


@dataclass
class _Source:
    """What the searcher has been taught of one session."""

    holdings: Holdings
    listeners: int = 0
    left_s: float = 0.0
    film: Reel | None = None
    sound_count: int = 0
    teaching: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def name(self) -> str:
        return self.holdings.name + (self.film.id if self.film else "")

    @property
    def film_ms(self) -> int:
        return film.count * film.segment_ms if (film := self._held_film) else 0

    @property
    def _held_film(self) -> Reel | None:
        reel = self.holdings.about.reel
        return reel if reel and reel.kind == "film" else None

    async def teach(self, worker: Worker[Searcher]) -> None:
        """Bring the searcher up to date: with the film if there is one, and else the live sound."""
        async with self.teaching:
            if (film := self._held_film) != self.film:
                await self._change_film(worker, film)
            count = self.holdings.sound_count
            if film is None and self.holdings.about.sound and count > self.sound_count:
                if sounds := await self.holdings.sounds(self.sound_count, count):
                    await worker.call(Searcher.learn_sounds, self.name, sounds)
                self.sound_count = count

    async def _change_film(self, worker: Worker[Searcher], film: Reel | None) -> None:
        rows = await self._rows_of(film) if film else b""
        await worker.call(Searcher.forget_source, self.name)
        self.film, self.sound_count = film, 0
        if film:
            await worker.call(Searcher.learn_film, self.name, rows)

    async def _rows_of(self, film: Reel) -> bytes:
        try:
            return b"".join([await self.holdings.part(film, n, "bands") for n in range(film.count)])
        except RefusedError as error:
            raise StoreError("the film has just been replaced") from error


class Ear:
    def __init__(
        self,
        number: int,
        source: _Source,
        worker: Worker[Searcher],
        counts: Counter[str],
    ) -> None:
        self._number, self._source = number, source
        self._worker, self._counts = worker, counts
        self._paid_until_s = 0.0
        self._heard_ms = self._origin_ms = 0
        self._followed = ""

    def allows(self, rows: bytes) -> bool:
        now_s, length_s = time.monotonic(), len(rows) / BANDS * ROW_MS / 1000
        self._paid_until_s = max(self._paid_until_s, now_s) + max(length_s, LEAST_S) / SPEED
        return len(rows) % BANDS == 0 and self._paid_until_s < now_s + BURST_S

    async def locate(self, rows: bytes) -> Place | None:
        await self._source.teach(self._worker)
        name = self._source.name
        if name != self._followed:  # the searcher then starts afresh
            self._followed, self._origin_ms = name, self._heard_ms
        self._heard_ms += len(rows) // BANDS * ROW_MS
        place, searches, cost_s = await self._worker.call(Searcher.locate, self._number, name, rows)
        self._counts["searches_total"] += searches
        self._counts["matching_microseconds_total"] += round(1e6 * cost_s)
        return place and place._replace(heard_ms=place.heard_ms + self._origin_ms)


class Ears:
    def __init__(self, counts: Counter[str]) -> None:
        self._counts = counts
        self._worker = Worker(Searcher)
        self._sources: dict[str, _Source] = {}
        self._numbers = itertools.count()

    @contextlib.asynccontextmanager
    async def lent(self, holdings: Holdings) -> AsyncIterator[Ear]:
        if self._worker.has_failed:  # its listeners are hung up on, and come back to this one
            self._worker, self._sources = Worker(Searcher), {}
        worker, number = self._worker, next(self._numbers)
        source = self._sources.setdefault(holdings.name, _Source(holdings))
        source.holdings = holdings  # its room may have closed and opened meanwhile
        source.listeners += 1
        self._counts["listeners"] += 1
        try:
            is_new = source.listeners == 1 and source.film is None
            if is_new and sum(each.film_ms for each in self._sources.values()) > MAX_FILMS_MS:
                del self._sources[holdings.name]
                raise WorkerError("the relay holds too many films")
            yield Ear(number, source, worker, self._counts)
        finally:
            source.listeners, source.left_s = source.listeners - 1, time.monotonic()
            self._counts["listeners"] -= 1
            with contextlib.suppress(WorkerError):
                await worker.call(Searcher.forget_listener, number)

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(KEPT_S / 4)
            for name, source in list(self._sources.items()):
                if not source.listeners and time.monotonic() - source.left_s > KEPT_S:
                    self._sources.pop(name, None)
                    with contextlib.suppress(WorkerError):
                        await self._worker.call(Searcher.forget_source, source.name)

    async def close(self) -> None:
        await self._worker.close()
