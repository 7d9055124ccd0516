"""Orientations as vendors give them, turned into an axis whose length is the angle."""

import math
from collections.abc import Sequence

from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import length, scaled


def turn_of_quaternion(w: float, x: float, y: float, z: float) -> Vec3:
    """The short way round. It need not be of unit length."""
    size = length((x, y, z))
    return scaled((x, y, z), math.copysign(2 * math.atan2(size, abs(w)), w) / (size or 1.0))


def turn_of_matrix(rows: Sequence[Sequence[float]]) -> Vec3:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rows
    # Each of these is the quaternion times one of its own parts. The largest is the most exact.
    multiples = (
        (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
        (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
        (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
        (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
    )
    return turn_of_quaternion(*multiples[max(range(4), key=lambda part: multiples[part][part])])
