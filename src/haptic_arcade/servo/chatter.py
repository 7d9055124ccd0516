"""Notices a wall that buzzes, whatever the cause.

Passivity counts only the delay that we know of. A slow motor or a slack cable adds more.
"""

from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, dot, subtract

WINDOW_S = 0.25
# No hand keeps up 10 Hz, and no impact rings through two windows.
FASTEST_HAND_HZ = 10
# Smaller swings than this are a sensor's noise, or a vibration motor.
SWING_STEPS, LEAST_SWING_M = 3, 1e-4
CUT, WEAKEST = 0.6, 0.02
# Doubling again takes about 9 s.
REGAIN = 1.02


class Chatter:
    def __init__(self, sensor_step_m: float) -> None:
        self.calm = 1.0
        """The share of their stiffness that walls may keep."""
        self._swing_m2 = max(SWING_STEPS * sensor_step_m, LEAST_SWING_M) ** 2
        self._mark = self._heading = ZERO
        self._turns = 0
        self._window_s = 0.0
        self._has_touched = self._was_buzzing = False

    def note(self, position_m: Vec3) -> None:
        moved = subtract(position_m, self._mark)
        if dot(moved, moved) > self._swing_m2:
            self._turns += dot(moved, self._heading) < 0
            self._mark, self._heading = position_m, moved

    def review(self, time_s: float, *, is_touching: bool) -> None:
        self._has_touched |= is_touching
        if time_s - self._window_s < WINDOW_S:
            return
        is_buzzing = self._has_touched and self._turns >= 2 * FASTEST_HAND_HZ * WINDOW_S
        if is_buzzing and self._was_buzzing:
            self.calm = max(self.calm * CUT, WEAKEST)
        elif not is_buzzing:
            self.calm = min(self.calm * REGAIN, 1.0)
        self._window_s, self._turns = time_s, 0
        self._has_touched, self._was_buzzing = False, is_buzzing
