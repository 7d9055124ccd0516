"""A place that has been found, kept true by narrow checks as the two clocks drift."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.sync.bands import ROWS_PER_S, Bands
from haptic_arcade.sync.comparison import Comparison, spread
from haptic_arcade.sync.onsets import CONTEXT_ROWS, onsets_of
from haptic_arcade.sync.reference import Reference

_REACH_ROWS = 3
_RECENT_ROWS = 10 * ROWS_PER_S
_USUAL_FIT_GAIN = 0.05
# Sound heard across a room is this far ahead of a live reference, at most.
_MOST_AHEAD_ROWS = 4 * ROWS_PER_S
# A reading's error over the likely drift: over fewer rows than this, a slope is mostly noise.
_DRIFT_SHOWS_ROWS = 6 * ROWS_PER_S
# This many readings together, all this far to one side, are a small jump rather than noise.
_JUMP_READINGS, _JUMP_ROWS = 4, 1.2


class _Demands(NamedTuple):
    """The first two say how far back to look, and the others what has to be found there."""

    rows: int
    share_of_onsets: float
    share_of_usual_fit: float
    spread: float
    shortfall: float


# Where the newest sound is drowned out, a longer look will do, if nothing in it is missing.
_WAYS_TO_HOLD = (_Demands(200, 0.2, 0.35, 0.8, 0.6), _Demands(400, 0.8, 0.4, 1.2, 0.15))
_WAYS_TO_REGAIN = (_Demands(400, 0.5, 0.6, 1.6, 0.25),)


class Line(NamedTuple):
    """At the listener's `row`, the reference's row is `offset` greater, and gains `drift` a row."""

    row: float
    offset: float
    drift: float

    def offset_at(self, row: float) -> float:
        return self.offset + self.drift * (row - self.row)


class Lock:
    """Its rows are counted from the listener's first, and in the reference from `first_row`."""

    def __init__(
        self, reference: Reference, found: Comparison, start_row: int, kept_readings: int
    ) -> None:
        self.is_held = True
        self.confirmed_row = start_row + found.overlap.stop
        self._usual_fit = found.fit
        self._readings: deque[tuple[float, float]] = deque(maxlen=kept_readings)
        self.line = self._line_with(reference, found, start_row)

    @property
    def readings(self) -> list[tuple[float, float]]:
        """Each is a row, and the offset there."""
        return list(self._readings)

    def check(self, reference: Reference, heard: Bands, end_row: int) -> bool:
        """Whether the newest of `heard`, which ends at `end_row`, is still where it should be."""
        ways = _WAYS_TO_HOLD if self.is_held else _WAYS_TO_REGAIN
        self.is_held = any(self._confirm(reference, heard, end_row, way) for way in ways)
        return self.is_held

    def _confirm(self, reference: Reference, heard: Bands, end_row: int, demands: _Demands) -> bool:
        offset = round(self.line.offset_at(end_row)) - reference.first_row
        ahead = max(end_row + offset - len(reference), 0)
        available = min(len(heard) - ahead, _RECENT_ROWS)
        if ahead > _MOST_AHEAD_ROWS or available < demands.rows:
            return False
        stop_row = end_row - ahead
        recent = reference.onsets(stop_row + offset - available, available)
        energy = np.einsum("rb,rb->r", recent, recent)[::-1].cumsum()
        count = max(
            int(energy.searchsorted(demands.share_of_onsets * energy[-1])) + 1, demands.rows
        )
        start_row, rows = stop_row - count, slice(-ahead - count, -ahead or None)
        onsets = onsets_of(heard[rows.start - CONTEXT_ROWS :])[rows]
        seen = Comparison(reference, heard[rows], onsets, start_row + offset, _REACH_ROWS)
        if not (
            seen.is_peak
            and seen.fit >= demands.share_of_usual_fit * self._usual_fit
            and spread(seen.products) >= demands.spread
            and seen.shortfall() <= demands.shortfall
        ):
            return False
        self._usual_fit += _USUAL_FIT_GAIN * (seen.fit - self._usual_fit)
        self.confirmed_row = start_row + round(seen.middle_row)
        self.line = self._line_with(reference, seen, start_row)
        return True

    def _line_with(self, reference: Reference, seen: Comparison, start_row: int) -> Line:
        offset = reference.first_row - start_row + seen.place
        self._readings.append((start_row + seen.middle_row, offset))
        rows, offsets = np.array(self._readings).T
        line = _fit_line(rows, offsets)
        errors = (offsets - line.offset - line.drift * (rows - line.row))[-_JUMP_READINGS:]
        if max(errors.min(), -errors.max()) > _JUMP_ROWS:
            while len(self._readings) > _JUMP_READINGS:
                self._readings.popleft()
            return _fit_line(rows[-_JUMP_READINGS:], offsets[-_JUMP_READINGS:])
        return line


def _fit_line(rows: NDArray[np.float64], offsets: NDArray[np.float64]) -> Line:
    row, offset = float(rows.mean()), float(offsets.mean())
    drift = (rows - row) @ (offsets - offset) / ((rows - row) @ (rows - row) + _DRIFT_SHOWS_ROWS**2)
    return Line(row, offset, float(drift))
