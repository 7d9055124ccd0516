"""Readings of a gyro and an accelerometer, along a device's right, forward and up."""

import math
from collections import deque
from typing import NamedTuple

from haptic_arcade.physics import EARTH_M_S2, Vec3

# The MPU-6050's steps at ±500 °/s and ±4 g.
TURN_STEP_RAD_S = math.radians(1 / 65.5)
PULL_STEP_M_S2 = EARTH_M_S2 / 8192
# Two frames' worth at 1 kHz, so that what is read after a pause is recent.
MAX_WAITING = 16


class Motion(NamedTuple):
    turn_rad_s: Vec3
    """Anticlockwise about each axis."""
    pull_m_s2: Vec3
    """With gravity: at rest it points up."""


def _mean(readings: deque[Vec3]) -> Vec3:
    x, y, z = (sum(axis) / len(readings) for axis in zip(*readings, strict=True))
    readings.clear()
    return x, y, z


class MotionSensors:
    """Gathers readings that come at a device's own pace, for a reader with a fixed one."""

    def __init__(self) -> None:
        self.turn_rates: deque[Vec3] = deque(maxlen=MAX_WAITING)
        self.pulls: deque[Vec3] = deque(maxlen=MAX_WAITING)

    def take(self) -> Motion | None:
        """The mean of what has come since the last one that was taken."""
        if not (self.turn_rates and self.pulls):
            return None
        return Motion(_mean(self.turn_rates), _mean(self.pulls))
