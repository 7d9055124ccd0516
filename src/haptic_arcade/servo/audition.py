"""Plays vibration on the gamepads outside a match, so that a player can get to know it."""

import time
from collections.abc import Iterable

from haptic_arcade.devices.device import Shaker
from haptic_arcade.devices.pads import Pad
from haptic_arcade.tracks import Cue

LONGEST_S = 5.0
TRIAL_LEVEL = 0.6


def try_pad(pad: Pad, motor: int | None, strength: float) -> None:
    """Both motors at the user's strength, or else the one named at its threshold."""
    if motor is not None:
        drives = (each.threshold * (n == motor) for n, each in enumerate(pad.motor_ranges))
    else:
        drives = (each.drive(TRIAL_LEVEL * strength * pad.strength) for each in pad.motor_ranges)
    pad.vibrate(tuple(drives), 0.0)


class Audition:
    """One cue. Each level that it sends expires, as in a match."""

    def __init__(self, cue: Cue, pads: Iterable[Pad]) -> None:
        self._cue, self._start_s = cue, time.monotonic()
        self._shakers = [Shaker(pad) for pad in pads if pad.abilities.motors]

    def go_on(self, strength: float) -> bool:
        """Send the present levels, and say whether there are more to come."""
        time_s = time.monotonic() - self._start_s
        if time_s > min(self._cue.duration_s, LONGEST_S):
            self.stop()
            return False
        for shaker in self._shakers:
            shaker.shake(self._cue.levels_at(time_s), strength, time_s)
        return True

    def stop(self) -> None:
        for shaker in self._shakers:
            shaker.device.stop()
