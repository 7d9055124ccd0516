"""A simulated tilt board: an MPU-6050, two vibration motors and a solenoid."""

import math

import numpy as np

from haptic_arcade.devices.fusion import REST_S, TiltFusion
from haptic_arcade.devices.motion import PULL_STEP_M_S2, TURN_STEP_RAD_S, Motion
from haptic_arcade.devices.virtual import HandleState, VirtualHandle
from haptic_arcade.devices.virtual_kinds import TILT_MOTOR_RANGES, Mechanism
from haptic_arcade.physics import EARTH_M_S2, Vec3

# The sensor's noise and biases are estimates.
TURN_NOISE_RAD_S = math.radians(0.1)
PULL_NOISE_M_S2 = 0.05
COLD_BIAS_RAD_S = tuple(map(math.radians, (1.5, -2.0, 1.0)))
# The bias moves on as the chip warms, so a calibration at the start cannot remove it all.
WARMING_RAD_S = tuple(map(math.radians, (-0.2, 0.3, 0.2)))
WARMING_S = 200.0
PULL_BIAS_M_S2 = (0.15, -0.1, 0.2)


# Each of the six channels: the gyro's three, then the accelerometer's.
_COLD = np.array((*COLD_BIAS_RAD_S, *PULL_BIAS_M_S2))
_WARMING = np.array((*WARMING_RAD_S, 0, 0, 0))
_NOISES = np.repeat((TURN_NOISE_RAD_S, PULL_NOISE_M_S2), 3)
_ERRORS_AT_ONCE = 64


class SimulatedImu:
    def __init__(self, seed: int = 0) -> None:
        self._chance = np.random.default_rng(seed)
        self._errors: list[list[float]] = []

    def measure(self, true: Motion, time_s: float) -> Motion:
        if not self._errors:
            bias = _COLD + _WARMING * (1 - math.exp(-time_s / WARMING_S))
            self._errors = self._chance.normal(bias, _NOISES, (_ERRORS_AT_ONCE, 6)).tolist()
        errors = self._errors.pop()
        return Motion(
            _digitised(true.turn_rad_s, errors[:3], TURN_STEP_RAD_S),
            _digitised(true.pull_m_s2, errors[3:], PULL_STEP_M_S2),
        )


def _digitised(true: Vec3, errors: list[float], step: float) -> Vec3:
    x, y, z = true[0] + errors[0], true[1] + errors[1], true[2] + errors[2]
    return x - math.remainder(x, step), y - math.remainder(y, step), z - math.remainder(z, step)


def motion_of(state: HandleState, lever_m: float) -> Motion:
    roll, pitch = state.position.x / lever_m, state.position.y / lever_m
    rolling, pitching = state.velocity.x / lever_m, state.velocity.y / lever_m
    # It is rolled about the forward axis, then pitched about its own right axis.
    sin, cos, level_m_s2 = math.sin(pitch), math.cos(pitch), EARTH_M_S2 * math.cos(roll)
    return Motion(
        (-pitching, rolling * cos, rolling * sin),
        (-EARTH_M_S2 * math.sin(roll), -level_m_s2 * sin, level_m_s2 * cos),
    )


class VirtualTiltBoard(VirtualHandle):
    """The engine sees only what is fused from its sensor. It rests on a table before a match."""

    motor_ranges = TILT_MOTOR_RANGES

    def __init__(self, mechanism: Mechanism) -> None:
        super().__init__(mechanism)
        self.taps = 0
        self._period_s = 1 / self.abilities.rate_hz
        self._imu, self._fusion = SimulatedImu(), TiltFusion(self._period_s)
        self._samples = 0
        self._reading: Vec3 = (0.0, 0.0, 0.0)
        for _ in range(round(2 * REST_S / self._period_s)):
            self._sample()

    def read(self, time_s: float) -> Vec3:
        while self._samples < round(time_s / self._period_s, 6):
            self._samples += 1
            super().read(self._samples * self._period_s)
            self._sample()
        return self._reading

    def tap(self, time_s: float) -> None:
        self.taps += 1

    def _sample(self) -> None:
        lever_m = self.abilities.lever_m
        true = motion_of(self._state, lever_m)
        right, far = self._fusion.update(self._imu.measure(true, self._samples * self._period_s))
        self._reading = (right * lever_m, far * lever_m, 0.0)
