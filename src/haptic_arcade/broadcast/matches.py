"""Broadcasts our own games, with each player as a controller."""

from haptic_arcade.broadcast.live import Broadcast
from haptic_arcade.broadcast.sources.source import Setting
from haptic_arcade.servo.messages import Begun, Failed, Held, Report
from haptic_arcade.servo.records import Frame, Result

# Each frame renews its levels for this long, so that a servo that hangs leaves none running.
FRAME_LASTS_S = 1.5


class MatchCapture:
    """Call it with every report."""

    def __init__(self, broadcast: Broadcast) -> None:
        self._broadcast, self._is_match = broadcast, False

    def __call__(self, report: Report) -> None:
        if isinstance(report, Frame) and self._is_match:
            for player, seat in enumerate(report.seats):
                for motor, level in enumerate(seat.motors):
                    self._broadcast.apply(Setting(player, motor, level, FRAME_LASTS_S))
        elif isinstance(report, Begun | Held | Result | Failed):
            self._broadcast.stop()
            if isinstance(report, Begun):  # bots behind the menu are nobody's match
                self._is_match = report.request.purpose == "match"
