"""The compiled firmware, running in simavr."""

import ctypes
import functools

from haptic_arcade.physics import STEP_HZ
from support import building

CYCLES_PER_STEP = 16_000_000 // STEP_HZ
_DOUBLE = ctypes.c_double


class Pins(ctypes.Structure):
    """As in native/chip.c."""

    _fields_ = (
        ("counts", _DOUBLE * 2),
        ("counts_per_s", _DOUBLE * 2),
        ("wrap_counts", _DOUBLE),
        ("flyback_s", _DOUBLE),
        ("noise_counts", _DOUBLE),
        ("levels", _DOUBLE * 6),
        ("has_encoders", _DOUBLE),
        ("grip", _DOUBLE),
        ("imu_address", _DOUBLE),
        ("stuck_bits", _DOUBLE),
        ("imu", _DOUBLE * 6),
        ("torques", _DOUBLE * 2),
        ("duties", _DOUBLE * 2),
        ("highs", _DOUBLE * 3),
        ("lows", _DOUBLE * 3),
        ("sleep_share", _DOUBLE),
    )


@functools.cache
def _simulator():
    simulator = ctypes.CDLL(str(building.library("chip", "libchip.so", "-lsimavr")))
    simulator.chip_new.restype = ctypes.POINTER(Pins)
    return simulator


class Chip:
    def __init__(self):
        self._native = _simulator()
        self._chip = self._native.chip_new(bytes(building.firmware()))
        self._sent = ctypes.create_string_buffer(256)
        self.pins = self._chip.contents
        self.pins.grip = -1  # not wired

    def step(self, received=b""):
        """Run for one step of the physics, and give what it sent."""
        if received:
            self._native.chip_send(self._chip, received, len(received))
        size = self._native.chip_run(self._chip, CYCLES_PER_STEP, self._sent)
        return self._sent[:size]

    def reset(self):
        self._native.chip_reset(self._chip)

    def restart_imu(self):
        self._native.chip_power_imu(self._chip)
