"""Says when something happened, from a steady count of its own and a jittery time of arrival."""

import math
import time

# The count may fall behind our clock by this share, and still be followed smoothly.
CREEP = 0.01
LONGEST_JITTER_S = 0.1


class Stamper:
    """The quickest arrival has the least delay in it. Stamps never fall."""

    def __init__(self) -> None:
        self._offset_s = math.inf
        self._arrived_s = self._stamp_s = 0.0

    def restart(self) -> None:
        """The count has stood still, or begun again."""
        self._offset_s = math.inf

    def stamp(self, count_s: float) -> float:
        """By time.perf_counter, for what has just arrived."""
        now_s = time.perf_counter()
        crept_s = self._offset_s + CREEP * (now_s - self._arrived_s)
        self._offset_s = min(max(crept_s, now_s - count_s - LONGEST_JITTER_S), now_s - count_s)
        self._arrived_s, self._stamp_s = now_s, max(self._stamp_s, count_s + self._offset_s)
        return self._stamp_s
