"""Plays a track by the clock."""

import heapq
import time
from collections.abc import Callable

from haptic_arcade.broadcast.outputs import Output
from haptic_arcade.relay.protocol import CONTROLLERS
from haptic_arcade.tracks.track import Track

# A pad holds its last pulse back until its link is ready for it, which takes up to 50 ms.
LINGER_S = 0.12


def play_track(
    track: Track, output: Output, delay_s: float, progress: Callable[[float], None]
) -> None:
    changes = ((time_ms / 1000, False) for time_ms in track.moments_ms().data)
    taps = ((time_s, True) for time_s in track.taps_s)
    start_s, duration_s = time.perf_counter() + delay_s, track.duration_s

    def wait_until(due_s: float) -> None:
        while (now_s := time.perf_counter() - start_s) < due_s:
            output.tend(now_s)
            progress(max(now_s, 0.0) / duration_s)
            time.sleep(max(min(output.period_s, due_s - (time.perf_counter() - start_s)), 0.0))

    for due_s, is_tap in heapq.merge(changes, taps):
        wait_until(due_s)
        if is_tap:
            output.tap(due_s)
        else:
            output.change([track.levels_at(due_s, n) for n in range(CONTROLLERS)], due_s)
    wait_until(duration_s + LINGER_S)
