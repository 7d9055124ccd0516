"""Wakes a loop on time, cheaply, and keeps count of how well that went."""

import contextlib
import itertools
import time
from collections.abc import Iterator

from haptic_arcade.priority import prompt_wake_ups
from haptic_arcade.servo.records import Timing

# A sleep always overruns, so the pacer sleeps short and spins for the rest. The spin is steered
# to cover nearly all overruns, within a share of the period that bounds its cost.
LONGEST_SPIN_SHARE = 0.22
LONGEST_SPIN_S = 60e-6
SPIN_UP_S = 1e-6
SPIN_DOWN_S = SPIN_UP_S / 200
# After a longer stall, such as a suspend, time is dropped: nobody could follow the catching up.
LONGEST_CATCH_UP_S = 0.1
LATENESS_BINS = 20_000


class Pacer:
    def __init__(self, rate_hz: int) -> None:
        self._period_s = 1 / rate_hz
        self._longest_spin_s = min(LONGEST_SPIN_SHARE * self._period_s, LONGEST_SPIN_S)
        self._spin_s = self._longest_spin_s
        self._most_periods = round(LONGEST_CATCH_UP_S * rate_hz)
        self.late_counts = [0] * LATENESS_BINS  # by microsecond, so that memory stays flat
        self._missed = 0
        self._busy_s = self._wall_s = self._cpu_s = 0.0
        self._due_s = self._woke_s = 0.0
        self._privileged = False

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        with prompt_wake_ups() as self._privileged:
            cpu_s = time.process_time()
            self._due_s = self._woke_s = started_s = time.perf_counter()
            try:
                yield
            finally:
                self._wall_s += time.perf_counter() - started_s
                self._cpu_s += time.process_time() - cpu_s

    def wait(self) -> int:
        """Return at the next tick, with the number of periods that have passed."""
        clock = time.perf_counter
        now_s = clock()
        self._busy_s += now_s - self._woke_s
        self._due_s = due_s = self._due_s + self._period_s
        sleep_s = due_s - now_s - self._spin_s
        if sleep_s > 0:
            time.sleep(sleep_s)
            now_s = clock()
            if now_s < due_s:
                self._spin_s -= SPIN_DOWN_S
            else:
                self._spin_s = min(self._spin_s + SPIN_UP_S, self._longest_spin_s)
        while now_s < due_s:
            now_s = clock()
        self._woke_s = now_s
        late_s = now_s - due_s
        if late_s < self._period_s:
            self.late_counts[int(late_s * 1e6)] += 1
            return 1
        self.late_counts[min(int(late_s * 1e6), LATENESS_BINS - 1)] += 1
        missed = int(late_s / self._period_s)
        self._missed += missed
        self._due_s += missed * self._period_s
        return min(1 + missed, self._most_periods)

    def timing(self) -> Timing:
        ticks, wall_s = sum(self.late_counts), self._wall_s or 1.0
        totals = enumerate(itertools.accumulate(self.late_counts))
        return Timing(
            rate_hz=round(ticks / wall_s, 1),
            # The upper edge of the bin, so that it never flatters.
            late_us_p99=float(next(late for late, total in totals if total >= 0.99 * ticks) + 1),
            missed=self._missed,
            tick_us=round(1e6 * self._busy_s / (ticks or 1), 2),
            cpu_share=round(self._cpu_s / wall_s, 3),
            real_time_priority=self._privileged,
        )
