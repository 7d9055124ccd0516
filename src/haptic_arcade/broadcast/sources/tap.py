"""An Arduino wired to the motors of up to three gamepads."""

import contextlib
import time
from collections.abc import Callable

from haptic_arcade.broadcast.sources.tap_filter import InputFilter
from haptic_arcade.broadcast.sources.tap_port import TunableLine, recognise
from haptic_arcade.broadcast.sources.watcher import Reading, Watcher
from haptic_arcade.errors import FaultError

READING_S = 0.01
LONGEST_SILENCE_S = 1.0
RESTS_WITHIN_S = 10.0
_ANY_BAUD = 9600


class Tap(Watcher):
    def __init__(self, port: str, clock: Callable[[], float] = time.monotonic) -> None:
        """It takes a few seconds, since opening the port resets the board."""
        with contextlib.ExitStack() as held:
            self._line = held.enter_context(contextlib.closing(TunableLine(port, _ANY_BAUD)))
            self._poll = recognise(self._line)
            super().__init__(held.pop_all())
        self.name = f"the tap on {port}"
        self._filters = [InputFilter() for _ in range(6)]
        self._clock, self._has_rested = clock, False
        self._opened_s = self._heard_s = self._dated_s = clock()

    def _watch(self, timeout_s: float) -> list[Reading]:
        if not (rows := self._poll()):
            self._line.wait(min(timeout_s, READING_S))
            rows = self._poll()
        now_s = self._clock()
        readings = []
        for index, row in enumerate(rows):
            # The last is one reading old, by the filter's delay. A burst must not undo the order.
            self._dated_s = max(self._dated_s, now_s - (len(rows) - index) * READING_S)
            levels = [clean(level) for clean, level in zip(self._filters, row, strict=False)]
            readings.append(Reading(levels, now_s - self._dated_s))
            self._heard_s = now_s
        self._check(now_s)
        return readings

    def _check(self, now_s: float) -> None:
        if now_s - self._heard_s > LONGEST_SILENCE_S:
            raise FaultError(f"{self.name} has fallen silent. Check its cable and its power.")
        is_overdue = self._heard_s - self._opened_s > RESTS_WITHIN_S
        self._has_rested |= any(each.is_trusted for each in self._filters)
        if is_overdue and not self._has_rested:
            raise FaultError(
                f"No input of {self.name} reads as a motor at rest, which is near 1023. Check "
                "that the pad is on, that the grounds are joined, and which terminal is wired."
            )
