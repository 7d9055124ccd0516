"""Keeps one listener's place in a reference, as rows of what they hear arrive."""

from typing import NamedTuple

import numpy as np

from haptic_arcade.sync.bands import BANDS, ROW_MS, ROWS_PER_S, Bands
from haptic_arcade.sync.lock import Lock
from haptic_arcade.sync.reference import LONGEST_SCAN_ROWS, Reference
from haptic_arcade.sync.search import search

# The first is all new within 10 s of any change. The others are for sound with little in it.
_SEARCHED_ROWS = (950, 1400, LONGEST_SCAN_ROWS)
# After a loss, this comes before them, since it is clear of a stall or an advert sooner.
_FRESH_ROWS = 600
# Hardly anything shorter could be sure, so searching it would be wasted.
_FEWEST_SEARCHED_ROWS = 4 * ROWS_PER_S
# Half a minute of checks.
_KEPT_READINGS = 60
# A place that is lost may come back, as after a shout or an advert laid over the programme.
_REMEMBERED_ROWS = 60 * ROWS_PER_S


class Place(NamedTuple):
    """The sound heard `heard_ms` after the listener's first row is the reference's at `at_ms`."""

    heard_ms: float
    at_ms: float
    rate: float
    """The reference's milliseconds in each of the listener's."""


class Follower:
    def __init__(self) -> None:
        self.searches = 0
        self._heard: Bands = np.zeros((0, BANDS), np.uint8)
        self._end_row = 0
        self._lock: Lock | None = None

    def hear(self, rows: Bands) -> None:
        self._heard = np.concatenate([self._heard, rows[-LONGEST_SCAN_ROWS:]])[-LONGEST_SCAN_ROWS:]
        self._end_row += len(rows)

    def locate(self, reference: Reference, *, may_search: bool) -> Place | None:
        """None is "not sure". Only a search, which is costly, can find a new place."""
        end_row = self._end_row
        if self._lock and end_row - self._lock.confirmed_row > _REMEMBERED_ROWS:
            self._lock = None
        is_held = self._lock and self._lock.check(reference, self._heard, end_row)
        if may_search and not is_held:
            self._lock = self._search(reference) or self._lock
        if not (self._lock and self._lock.is_held):
            return None
        line = self._lock.line
        return Place(ROW_MS * end_row, ROW_MS * (end_row + line.offset_at(end_row)), 1 + line.drift)

    def _search(self, reference: Reference) -> Lock | None:
        # What was heard before a place was lost would only lead back to that place.
        heard, counts = self._heard, [*_SEARCHED_ROWS]
        if self._lock:
            counts.append(_FRESH_ROWS)
            heard = heard[max(len(heard) - self._end_row + self._lock.confirmed_row, 0) :]
        is_worth_it = len(heard) >= _FEWEST_SEARCHED_ROWS and len(reference) > 0
        if not (is_worth_it and heard[-_FEWEST_SEARCHED_ROWS:].any()):
            return None
        self.searches += 1
        for count in sorted({min(count, len(heard)) for count in counts}):
            finding = search(reference, heard[-count:])
            if finding.is_sure():
                lock = Lock(reference, finding.best, self._end_row - count, _KEPT_READINGS)
                # Most of the clip may be from before a jump, so its end has to agree as well.
                return lock if lock.check(reference, self._heard, self._end_row) else None
            if finding.is_refuted and count > _FRESH_ROWS:
                break
        return None
