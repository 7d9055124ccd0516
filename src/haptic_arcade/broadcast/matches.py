"""Broadcasts our own games, with each player as a controller."""

import time
from collections.abc import Callable, Sequence

from haptic_arcade.broadcast.live import Broadcast
from haptic_arcade.broadcast.sources.source import Setting
from haptic_arcade.broadcast.stamper import Stamper
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.messages import Begun, Failed, Held, Report
from haptic_arcade.servo.records import Frame, Header, Result

# Each frame renews its levels for this long, so that a servo that hangs leaves none running.
FRAME_LASTS_S = 1.5

Aired = Header | Frame | Event | Held | Result | Failed
Outlet = Callable[[float, Aired], None]
"""It is also given the moment, by time.perf_counter, that the cues have."""


class MatchCapture:
    """Call it with every report."""

    def __init__(self, broadcast: Broadcast, outlets: Sequence[Outlet] = ()) -> None:
        self._broadcast, self._outlets = broadcast, outlets
        self._stamper, self._is_match = Stamper(), False

    @property
    def link(self) -> str:
        return self._broadcast.watch_url

    def __call__(self, report: Report) -> None:
        time_s = time.perf_counter()
        if isinstance(report, Begun | Held | Result | Failed):
            self._broadcast.stop()
            self._stamper.restart()
        if isinstance(report, Begun):  # bots behind the menu are nobody's match
            self._is_match = report.request.purpose == "match"
        if not (self._is_match and isinstance(report, Aired)):
            return
        if isinstance(report, Frame | Event):
            time_s = self._stamper.stamp(report.time_s)
        if isinstance(report, Frame):
            age_s = time.perf_counter() - time_s
            for player, seat in enumerate(report.seats):
                for motor, level in enumerate(seat.motors):
                    self._broadcast.apply(Setting(player, motor, level, FRAME_LASTS_S, age_s))
        for outlet in self._outlets:
            outlet(time_s, report)
