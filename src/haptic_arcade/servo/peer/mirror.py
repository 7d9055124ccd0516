"""Copies bodies between machines, and hides the steps that this would make in the picture.

Between packets the kernel carries each body on at its last velocity.
"""

import math
from collections.abc import Sequence

from haptic_arcade.physics import Body, Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, add, scaled, subtract
from haptic_arcade.physics.state import MAX_SPEED_M_S
from haptic_arcade.servo.peer.packets import PER_UNIT, SYNC_HZ, Motion, PeerError
from haptic_arcade.servo.records import POSE_WIDTH

# A correction fades from the picture with this time constant.
SMOOTHING_S = 0.05
_KEPT_PER_TICK = math.exp(-1 / (SMOOTHING_S * SYNC_HZ))
# A body that jumps further than this share of the game's extent was put there, and did not travel.
LEAP_SHARE = 0.25
LARGEST_SCALE = 4
_MOST_SPIN_RAD_S = 999.0


def motion_of(body: Body, slot: int, *, spins: bool = True) -> Motion:
    spin = body.spin_rad_s if spins else ZERO
    if math.hypot(*spin) > _MOST_SPIN_RAD_S:
        spin = scaled(spin, _MOST_SPIN_RAD_S / math.hypot(*spin))
    values = (*body.position, *body.orientation, body.scale, *body.velocity, *spin)
    return Motion(slot, body.enabled, body.hidden, [round(value * PER_UNIT) for value in values])


class Changes:
    """Of a list of bodies, since they were last sent."""

    def __init__(self, bodies: Sequence[Body], *, spins: bool) -> None:
        self._bodies, self._spins = bodies, spins
        self.forget()

    def forget(self) -> None:
        self._sent: list[object] = [None] * len(self._bodies)

    def take(self) -> list[Motion]:
        changed = []
        for slot, body in enumerate(self._bodies):
            if (now := (body.pose, body.velocity, body.enabled)) != self._sent[slot]:
                self._sent[slot] = now
                changed.append(motion_of(body, slot, spins=self._spins))
        return changed


class Mirror:
    def __init__(self, extent_m: float) -> None:
        self._extent_m = extent_m
        self._offsets: dict[int, Vec3] = {}

    def point(self, numbers: Sequence[int]) -> Vec3:
        x, y, z = numbers[0] / PER_UNIT, numbers[1] / PER_UNIT, numbers[2] / PER_UNIT
        if max(abs(x), abs(y), abs(z)) > self._extent_m:
            raise PeerError("it put something outside the playing area")
        return x, y, z

    def carry(self, bodies: Sequence[Body], motions: Sequence[Motion]) -> None:
        """Move bodies that nothing here may push."""
        for motion in motions:
            if motion.slot >= len(bodies):
                raise PeerError("it moved a body that this game does not have")
            body = bodies[motion.slot]
            if body.mass_kg != math.inf:
                body.mass_kg = math.inf
            self.place(body, motion)

    def place(self, body: Body, motion: Motion) -> None:
        at, values = self.point(motion.numbers), [each / PER_UNIT for each in motion.numbers]
        turn, scale, velocity = values[3:7], values[7], values[8:11]
        if not (
            0 < scale <= LARGEST_SCALE and any(turn) and math.hypot(*velocity) < MAX_SPEED_M_S + 1
        ):
            raise PeerError("it gave a body an impossible size, turn or speed")
        step = subtract(body.position, at)
        was_seen = body.enabled and not body.hidden
        offset = add(self._offsets.pop(body.index, ZERO), step)
        if was_seen and math.hypot(*step) < LEAP_SHARE * self._extent_m:
            self._offsets[body.index] = offset
        body.position, body.orientation, body.scale = at, turn, scale
        body.velocity, body.spin_rad_s = velocity, values[11:]
        body.enabled, body.hidden = motion.enabled, motion.hidden

    def smooth(self, poses: list[float], slots: dict[int, int]) -> None:
        """Once a frame: draw each body nearer to where it was seen. `slots` is by body index."""
        for index, offset in list(self._offsets.items()):
            if index not in slots or math.hypot(*offset) < 1e-4:
                del self._offsets[index]
                continue
            self._offsets[index] = x, y, z = scaled(offset, _KEPT_PER_TICK)
            start = slots[index] * POSE_WIDTH
            poses[start] += x
            poses[start + 1] += y
            poses[start + 2] += z
