"""Finds each listener's place in a session's sound. It lives in a worker process."""

import time
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from haptic_arcade.relay.protocol import KEPT_SOUNDS, SOUND_MS, Sound
from haptic_arcade.sync.bands import BANDS, ROW_MS, Bands
from haptic_arcade.sync.follower import Follower, Place
from haptic_arcade.sync.matcher import Reference

# Wide searches may take this share of the time, so that those who are locked stay served.
SEARCH_SHARE, SEARCH_BURST_S = 0.5, 1.0
SEARCH_EVERY_S = 0.9
LIVE_ROWS = KEPT_SOUNDS * SOUND_MS // ROW_MS


class Finding(NamedTuple):
    place: Place | None
    searches: int
    cost_s: float


def _bands(rows: bytes) -> Bands:
    return np.frombuffer(rows, np.uint8).reshape(-1, BANDS)


class _Film:
    def __init__(self, rows: bytes) -> None:
        self.reference = Reference(_bands(rows))

    def timed(self, place: Place) -> Place:
        return place


class _Live:
    def __init__(self, sounds: Sequence[Sound]) -> None:
        first_row = max(sounds[-1].first_row - LIVE_ROWS, 0)
        recent = [each for each in sounds if first_row <= each.first_row <= sounds[-1].first_row]
        self.sounds = deque(sorted(recent, key=lambda each: each.first_row), KEPT_SOUNDS)
        first_row = self.sounds[0].first_row
        end_row = max(each.first_row + len(each.rows) // BANDS for each in self.sounds)
        bands = np.zeros((end_row - first_row, BANDS), np.uint8)
        for each in self.sounds:
            bands[each.first_row - first_row :][: len(each.rows) // BANDS] = _bands(each.rows)
        self.reference = Reference(bands, first_row)
        self._starts_ms = np.array([ROW_MS * each.first_row for each in self.sounds], np.float64)
        self._offsets_ms = np.array([each.start_ms for each in self.sounds]) - self._starts_ms

    def timed(self, place: Place) -> Place:
        """From the sound card's time to the relay's."""
        offset_ms = float(np.interp(place.at_ms, self._starts_ms, self._offsets_ms))
        return place._replace(at_ms=place.at_ms + offset_ms)


class _Listener:
    def __init__(self, source: str) -> None:
        self.source, self.follower = source, Follower()
        self.search_due_s = 0.0


class Searcher:
    def __init__(self) -> None:
        self._sources: dict[str, _Film | _Live] = {}
        self._listeners: dict[int, _Listener] = {}
        self._paid_until_s = 0.0

    def learn_film(self, source: str, rows: bytes) -> None:
        self._sources[source] = _Film(rows)

    def learn_sounds(self, source: str, sounds: list[Sound]) -> None:
        known = self._sources.get(source)
        self._sources[source] = _Live(
            [*known.sounds, *sounds] if isinstance(known, _Live) else sounds
        )

    def forget_source(self, source: str) -> None:
        self._sources.pop(source, None)

    def forget_listener(self, number: int) -> None:
        self._listeners.pop(number, None)

    def locate(self, number: int, source: str, rows: bytes) -> Finding:
        """The place's `heard_ms` counts from the listener's first row for this source."""
        listener = self._listeners.get(number)
        if listener is None or listener.source != source:
            listener = self._listeners[number] = _Listener(source)
        follower, began_s, began_cpu_s = listener.follower, time.monotonic(), time.process_time()
        follower.hear(_bands(rows))
        if (known := self._sources.get(source)) is None:
            return Finding(None, 0, 0.0)
        searches = follower.searches
        may_search = began_s >= max(listener.search_due_s, self._paid_until_s)
        place = follower.locate(known.reference, may_search=may_search)
        cost_s = time.process_time() - began_cpu_s
        if follower.searches > searches:
            listener.search_due_s = began_s + SEARCH_EVERY_S
            since_s = max(self._paid_until_s, began_s - SEARCH_BURST_S / SEARCH_SHARE)
            self._paid_until_s = since_s + cost_s / SEARCH_SHARE
        return Finding(place and known.timed(place), follower.searches - searches, cost_s)
