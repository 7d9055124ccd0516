"""Tilt that does not drift, from a gyro and an accelerometer."""

import math
import struct

import numpy as np

from haptic_arcade.devices.motion import Motion
from haptic_arcade.errors import ArcadeError
from haptic_arcade.phrases import install_command
from haptic_arcade.physics.checks import within

REST_S = 1.0
# After this, a still spell may be a player holding a tilt on purpose.
REST_WITHIN_S = 3.0
# The tremor of a hand at rest stays within these of its mean.
REST_TURN_RAD_S = math.radians(6)
REST_PULL_M_S2 = 0.8
# No working gyro is further out than this, so a steadier, faster turn is a real one.
LARGEST_BIAS_RAD_S = math.radians(10)
# A larger lean at rest is the player's and not the sensor's, and stays a lean.
LARGEST_ROLL_OFFSET_RAD = math.radians(5)

_write_six = struct.Struct("6d").pack_into


class TiltFusion:
    """The first still second gives the gyro's bias and the level pose. VQF does the rest."""

    def __init__(self, period_s: float) -> None:
        try:
            from vqf import VQF  # noqa: PLC0415 - it is not installed with every Python
        except ModuleNotFoundError:
            raise ArcadeError(
                "Tilt sensors need the vqf package. From Python 3.14 on it takes a C++ compiler: "
                f"run {install_command('vqf')}, or use Python 3.13."
            ) from None
        self.calibrated = False
        self._period_s = period_s
        self._filter = VQF(period_s)
        self._reading = np.zeros(6)
        self._turn, self._pull = self._reading[:3], self._reading[3:]
        self._bias_rad_s = [0.0, 0.0, 0.0]
        self._level_rad = (0.0, 0.0)
        self._rest = np.zeros(6)
        self._rest_count = 0
        self._waited_s = 0.0

    def update(self, motion: Motion) -> tuple[float, float]:
        """Take one period's reading. Give how far the right edge dips, then the far edge."""
        if not self.calibrated and self._waited_s < REST_WITHIN_S:
            self._seek_rest(motion)
        (x, y, z), bias = motion.turn_rad_s, self._bias_rad_s
        _write_six(self._reading.data, 0, x - bias[0], y - bias[1], z - bias[2], *motion.pull_m_s2)
        self._filter.update(self._turn, self._pull)
        w, x, y, z = self._filter.getQuat6D().tolist()
        roll, pitch = _dips(2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y))
        return roll - self._level_rad[0], pitch - self._level_rad[1]

    def restart(self) -> None:
        """After a gap in the readings, find the tilt afresh. The calibration is kept."""
        self._filter.resetState()

    def _seek_rest(self, motion: Motion) -> None:
        self._waited_s += self._period_s
        reading = np.ravel(motion)
        change = reading - self._rest
        if (
            math.hypot(*change[:3]) > REST_TURN_RAD_S
            or math.hypot(*change[3:]) > REST_PULL_M_S2
            or math.hypot(*self._rest[:3]) > LARGEST_BIAS_RAD_S
        ):
            self._rest_count = 0
        self._rest_count += 1
        self._rest += change / self._rest_count
        if self._rest_count * self._period_s >= REST_S:
            self.calibrated = True
            self._bias_rad_s = self._rest[:3].tolist()
            roll, pitch = _dips(*self._rest[3:].tolist())
            self._level_rad = (within(roll, LARGEST_ROLL_OFFSET_RAD), pitch)
            self.restart()  # what it has learned so far includes the bias


def _dips(right: float, forward: float, up: float) -> tuple[float, float]:
    """From the world's up along the device's axes. Roll is the same at any pitch."""
    return math.atan2(-right, math.hypot(forward, up)), math.atan2(-forward, up)
