"""A board that is turned and shaken every way, and what two methods make of its sensor."""

from typing import NamedTuple

import numpy as np

from haptic_arcade.devices.fusion import REST_S, TiltFusion
from haptic_arcade.devices.motion import Motion
from haptic_arcade.devices.virtual_tilt import SimulatedImu
from haptic_arcade.physics import EARTH_M_S2

STILL_S = 2.0


class Errors(NamedTuple):
    times_s: np.ndarray
    fused_deg: np.ndarray
    integrated_deg: np.ndarray


def _wobble(chance, times_s, size, low_hz, high_hz):
    """Three axes of mixed sines, which ease in once the board has rested."""
    hz = chance.uniform(low_hz, high_hz, (4, 3, 1))
    waves = np.sin(2 * np.pi * hz * times_s + chance.uniform(0, 7, hz.shape))
    onset = np.clip((times_s - STILL_S) / 2, 0, 1)
    return size / 2 * waves.sum(axis=0) * onset**3 * (10 - 15 * onset + 6 * onset**2)


def _into_board(angles, vector):
    """The board is yawed about z, rolled about its y, then pitched about its x."""
    (x, y, z), (pitch, roll, yaw) = vector, angles
    x, y = x * np.cos(yaw) + y * np.sin(yaw), y * np.cos(yaw) - x * np.sin(yaw)
    z, x = z * np.cos(roll) + x * np.sin(roll), x * np.cos(roll) - z * np.sin(roll)
    y, z = y * np.cos(pitch) + z * np.sin(pitch), z * np.cos(pitch) - y * np.sin(pitch)
    return np.stack([x, y, z])


def shaken(rate_hz, seed, seconds=600):
    """Turns of about 15° at up to 2 Hz, and shakes of about 1 cm at up to 4 Hz."""
    chance, step_s = np.random.default_rng(seed), 1 / rate_hz
    fine_s = np.arange(2 * round((STILL_S + seconds) * rate_hz) + 1) * step_s / 2
    angles = _wobble(chance, fine_s, np.radians(15), 0.1, 2)
    shake_m = _wobble(chance, fine_s, 0.01, 0.5, 4)
    pitching, rolling, yawing = np.gradient(angles, step_s / 2, axis=1)
    zero, (pitch, roll, _) = np.zeros_like(fine_s), angles
    turns = np.stack([pitching, zero, zero]) + _into_board(
        (pitch, zero, zero), (zero, rolling, zero)
    )
    turns += _into_board((pitch, roll, zero), (zero, zero, yawing))
    pulls = np.gradient(np.gradient(shake_m, step_s / 2, axis=1), step_s / 2, axis=1)
    pulls = _into_board(angles, pulls + np.array([[0], [0], [EARTH_M_S2]]))

    # A reading stands for the middle of the period that it ends.
    imu, fusion, fused, measured = SimulatedImu(seed), TiltFusion(step_s), [], []
    times_s, true_rad = fine_s[2::2], roll[2::2]
    readings = zip(times_s.tolist(), turns.T[1::2].tolist(), pulls.T[2::2].tolist(), strict=True)
    for time_s, turn, pull in readings:
        motion = imu.measure(Motion(turn, pull), time_s)
        fused.append(fusion.update(motion)[0])
        measured.append(motion.turn_rad_s[1])
    # Plain integration is given the same calibration at rest.
    integrated = np.cumsum(measured - np.mean(measured[: round(REST_S * rate_hz)])) * step_s
    shaking = times_s >= STILL_S
    errors_deg = (np.degrees(each - true_rad)[shaking] for each in (fused, integrated))
    return Errors(times_s[shaking] - STILL_S, *errors_deg)
