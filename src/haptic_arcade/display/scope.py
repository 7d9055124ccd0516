"""Draws the force and the motor levels that each player is given."""

import numpy as np

from haptic_arcade.display.overlay import HOT, INK, SOFT, WARNING, Overlay
from haptic_arcade.games.scene import WHITE, Color
from haptic_arcade.servo.records import SAMPLE_WIDTH, Frame, SeatInfo

COLUMNS = 140
WIDTH, HEIGHT = 280, 214
_TOP = 0.73  # below a scene's scoreboard, and in its coordinates
_FORCE_HALF, _MOTOR_HALF = 48, 24
# For each axis of force: its name, the room that the name takes, and its colour.
_AXES = (("sideways", 68, WHITE), ("forward", 62, WARNING), ("up", 26, HOT))
_MOTOR_COLORS: tuple[Color, Color] = ((0.62, 0.45, 1.0), (0.4, 1.0, 0.6))


class Scope:
    """A column is one frame: the least and most of each force, then the two motor levels."""

    def __init__(self, player: int, seat: SeatInfo, color: Color) -> None:
        self._player, self._seat, self._color = player, seat, color
        self._columns = np.zeros((COLUMNS, 8))
        self._latest: Frame | None = None

    def draw(self, overlay: Overlay, past: list[Frame]) -> None:
        self._take(past)
        x = 16 if self._player == 0 else overlay.width - WIDTH - 36
        y = overlay.from_screen((0, _TOP))[1]
        overlay.panel(x, y, WIDTH + 20, HEIGHT, INK, 0.8)
        overlay.panel(x, y, WIDTH + 20, 2, self._color)
        x += 10
        overlay.text(f"Force, ±{self._seat.peak_force_n:g} N", x, y + 22, 14, SOFT)
        scaled = -np.clip(self._columns[:, :6] / self._seat.peak_force_n, -1, 1) * _FORCE_HALF
        right = x + WIDTH
        for axis in reversed(range(3 if self._seat.reach.is_pose else 2)):
            name, room, color = _AXES[axis]
            overlay.text(name, right, y + 22, 14, color, align="right")
            right -= room
            low, high = scaled[:, 2 * axis], scaled[:, 2 * axis + 1]
            overlay.bars(x, y + 80, WIDTH, high - 1, low + 1, color)
        overlay.text("Motors", x, y + 150, 14, SOFT)
        overlay.text("left", x + WIDTH - 42, y + 150, 14, _MOTOR_COLORS[0], align="right")
        overlay.text("right", x + WIDTH, y + 150, 14, _MOTOR_COLORS[1], align="right")
        for motor, sign in enumerate((-1, 1)):
            levels = sign * (1 + _MOTOR_HALF * np.clip(self._columns[:, 6 + motor], 0, 1))
            overlay.bars(x, y + 182, WIDTH, levels, np.zeros(COLUMNS), _MOTOR_COLORS[motor])

    def _take(self, past: list[Frame]) -> None:
        fresh = []
        for frame in reversed(past[-COLUMNS:]):
            if frame is self._latest:
                break
            seat = frame.seats[self._player]
            forces = (seat.samples[column::SAMPLE_WIDTH] or [0.0] for column in (4, 5, 6))
            fresh.append((*(end(force) for force in forces for end in (min, max)), *seat.motors))
        else:
            self._columns[:] = 0  # it was hidden, or the replay jumped
        if fresh:
            self._columns = np.concatenate([self._columns[len(fresh) :], fresh[::-1]])
            self._latest = past[-1]
