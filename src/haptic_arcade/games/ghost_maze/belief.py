"""Where a bot thinks that the marble is: a Kalman filter on place, velocity and its own lean."""

import math
from collections.abc import Iterable

from haptic_arcade.games.ghost_maze.board import (
    FASTEST_FALL_M_S,
    HALF_RUN_M,
    ROLLING_SHARE,
    TILT_RAD,
)
from haptic_arcade.physics import EARTH_M_S2
from haptic_arcade.physics.checks import within

_PULL_PER_RAD = ROLLING_SHARE * EARTH_M_S2
FULL_PULL_M_S2 = _PULL_PER_RAD * TILT_RAD
# What its model of rolling leaves out, as velocity gained in a second.
UNMODELLED_M_S = 0.06


class Belief:
    """The covariance is written out by element, which spares NumPy's cost for each call."""

    def __init__(self, step_s: float, lean_spread_rad: float, wander_s: float) -> None:
        self.x_m = self.speed_m_s = 0.0
        self.lean_rad = 0.0
        """How much further the board is tilted than it feels."""
        self._step_s = step_s
        self._kept = math.exp(-step_s / wander_s)
        self._lean_noise = lean_spread_rad**2 * (1 - self._kept**2)
        self._xx = self._xv = self._xl = self._vv = self._vl = 0.0
        self._ll = lean_spread_rad**2

    def roll(self, tilt_rad: float) -> None:
        self.x_m, self.speed_m_s = self.after([tilt_rad])
        step_s, gain, kept = self._step_s, _PULL_PER_RAD * self._step_s, self._kept
        self.lean_rad *= kept
        self._xx += step_s * (2 * self._xv + step_s * self._vv)
        self._xv += step_s * self._vv
        self._xl += step_s * self._vl
        self._xv += gain * self._xl
        self._vv += gain * (2 * self._vl + gain * self._ll) + UNMODELLED_M_S**2 * step_s
        self._xl, self._vl = kept * self._xl, kept * (self._vl + gain * self._ll)
        self._ll = kept * kept * self._ll + self._lean_noise

    def after(self, tilts_rad: Iterable[float]) -> tuple[float, float]:
        """The place and velocity that these tilts, one for each step, would lead to."""
        x, speed_m_s, step_s = self.x_m, self.speed_m_s, self._step_s
        for tilt_rad in tilts_rad:
            gained_m_s = _PULL_PER_RAD * (tilt_rad + self.lean_rad) * step_s
            x += (speed_m_s + gained_m_s / 2) * step_s
            speed_m_s += gained_m_s
            if abs(x) > HALF_RUN_M:
                x, speed_m_s = math.copysign(HALF_RUN_M, x), 0.0
        return x, speed_m_s

    def see_place(self, x_m: float, spread_m: float) -> None:
        self._correct(x_m - self.x_m, self._xx + spread_m**2, self._xx, self._xv, self._xl)

    def see_speed(self, speed_m_s: float, spread_m_s: float) -> None:
        surprise = speed_m_s - self.speed_m_s
        self._correct(surprise, self._vv + spread_m_s**2, self._xv, self._vv, self._vl)

    def meet_wall(self, side: int) -> None:
        self.x_m, self.speed_m_s = side * HALF_RUN_M, 0.0
        self._xx, self._vv = 0.01**2, 0.05**2
        self._xv = self._xl = self._vl = 0.0

    def fall(self) -> None:
        self.speed_m_s = within(self.speed_m_s, FASTEST_FALL_M_S)
        self._vv += 0.1**2  # tilt acts differently in the air and on landing

    def _correct(self, surprise: float, variance: float, x: float, v: float, lean: float) -> None:
        """`x`, `v` and `lean` are the covariances of each with what was measured."""
        weight = surprise / variance
        self.x_m += x * weight
        self.speed_m_s += v * weight
        self.lean_rad += lean * weight
        self._xx -= x * x / variance
        self._xv -= x * v / variance
        self._xl -= x * lean / variance
        self._vv -= v * v / variance
        self._vl -= v * lean / variance
        self._ll -= lean * lean / variance
