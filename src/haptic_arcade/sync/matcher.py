"""Finds where one recording starts in another."""

import math
from collections.abc import Iterator

import numpy as np

from haptic_arcade.sync.bands import ROWS_PER_S, Bands
from haptic_arcade.sync.lock import Line, Lock
from haptic_arcade.sync.reference import LONGEST_SCAN_ROWS, Reference
from haptic_arcade.sync.search import SHORTEST_ROWS, search

__all__ = ["Reference", "align"]

_END_ROWS = 9 * ROWS_PER_S
# A listener can wait for more sound, and tries every second. A short file has only this one try.
_AS_IF_S = 8
# Drift is measured over ten minutes, or until an edit ends the match.
_CHECK_ROWS, _CHECKS, _LOST_ROWS = 2 * ROWS_PER_S, 300, 30 * ROWS_PER_S
_FEWEST_DRIFT_READINGS, _LEAST_DRIFT_ROWS, _DRIFT_STANDARD_ERRORS = 5, 0.5, 5


def _parts(count: int) -> Iterator[tuple[int, int]]:
    """Starts and stops, earliest first. The ends get short parts too, in case little overlaps."""
    yield 0, min(count, LONGEST_SCAN_ROWS)
    if count > _END_ROWS + SHORTEST_ROWS:
        yield 0, _END_ROWS
        for start in range(LONGEST_SCAN_ROWS // 2, count - _END_ROWS, LONGEST_SCAN_ROWS // 2):
            yield start, min(start + LONGEST_SCAN_ROWS, count)
        yield count - _END_ROWS, count


def _followed(lock: Lock, reference: Reference, clip: Bands, start_row: int) -> Line:
    """Drift counts only where it is plain, as a false one would grow all the way to the start."""
    for end_row in range(start_row + _CHECK_ROWS, len(clip) + 1, _CHECK_ROWS)[:_CHECKS]:
        lock.check(reference, clip[:end_row], end_row)
        if end_row - lock.confirmed_row > _LOST_ROWS:
            break
    rows, offsets = np.array(lock.readings).T
    if len(np.unique(rows.round())) >= _FEWEST_DRIFT_READINGS:
        (drift, _), covariance = np.polyfit(rows - rows[0], offsets - offsets[0], 1, cov=True)
        noise = _DRIFT_STANDARD_ERRORS * math.sqrt(covariance[0, 0])
        if abs(drift) > max(noise, _LEAST_DRIFT_ROWS / np.ptp(rows)):
            return lock.line._replace(drift=float(drift))
    return lock.line._replace(drift=0)


def _line_of(reference: Reference, clip: Bands) -> Line | None:
    if len(clip) < SHORTEST_ROWS:
        return None
    for start, stop in _parts(len(clip)):
        if clip[start:stop].any():
            finding = search(reference, clip[start:stop], either_way=True)
            if finding.is_sure(as_if_s=_AS_IF_S):
                lock = Lock(reference, finding.best, start, _CHECKS + 1)
                return _followed(lock, reference, clip, start)
    return None


def align(reference: Reference, clip: Bands) -> float | None:
    """The reference's time at the clip's start, in seconds, or None for "not sure"."""
    if len(clip) <= len(reference):
        line = _line_of(reference, clip)
        return None if line is None else line.offset_at(0) / ROWS_PER_S
    # Only by looking for the shorter in the longer would a second occurrence be seen.
    if (line := _line_of(Reference(clip), reference.bands)) is None:
        return None
    return (reference.first_row - line.offset_at(0) / (1 + line.drift)) / ROWS_PER_S
