"""Takes the noise out of one of a tap's inputs, at the cost of one reading's delay."""

from collections import deque

# A pad's motors are not felt below these. The gap keeps a level near them from chattering.
STARTS_AT, STOPS_BELOW = 0.05, 0.035
SMALLEST_CHANGE = 0.02
# An input with no wire drifts, or swings with the mains, and does not rest for this long.
READINGS_TO_TRUST = 10
# A pad that has lost its power reads as full rumble, and no game keeps that up for 20 s.
FULL_ABOVE, MOST_FULL_READINGS = 0.95, 2000


class InputFilter:
    def __init__(self) -> None:
        self._recent = deque([0.0] * 3, maxlen=3)
        self._rested_readings = self._full_readings = 0
        self._level = 0.0

    @property
    def is_trusted(self) -> bool:
        return self._rested_readings >= READINGS_TO_TRUST

    def __call__(self, raw_level: float) -> float:
        self._full_readings = self._full_readings + 1 if self._level > FULL_ABOVE else 0
        if self._full_readings > MOST_FULL_READINGS:
            self._rested_readings, self._level = 0, 0.0
            self._recent.extend([0.0] * 3)
        if not self.is_trusted:
            self._rested_readings = self._rested_readings + 1 if raw_level < STOPS_BELOW else 0
            return 0.0
        self._recent.append(raw_level)
        median = sorted(self._recent)[1]
        if self._level == 0:
            # Two in a row, since a median alone would pass two spikes with a gap between them.
            has_moved = min(self._recent[-2], raw_level) >= STARTS_AT
        else:
            has_moved = abs(median - self._level) > SMALLEST_CHANGE
        if median < STOPS_BELOW:
            self._level = 0.0
        elif has_moved:
            self._level = round(median, 2)
        return self._level
