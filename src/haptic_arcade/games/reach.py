"""Where a player's hand can go."""

import math
import operator
from collections.abc import Sequence

from msgspec import Struct

from haptic_arcade.physics import Vec3
from haptic_arcade.physics.checks import within


class Reach(Struct, frozen=True):
    """The line, plane or space that a player's hand moves in, and what its motion is for."""

    centre: Vec3
    axes: tuple[Vec3, ...]
    """Unit vectors in the world: the player's right, then their forward, then up."""
    half_m: tuple[float, ...]
    """From the centre to where the held body meets a wall, along each axis."""
    home: Vec3
    """Where the hand starts, and stays along any axis that the device lacks."""
    stick_m_s: float = 1.5
    """How fast keys or a stick move the hand."""
    tilt_rad: float = 0.0
    """Makes it a tilt, of this angle at either end. A gyro, or a stick's deflection, sets it."""
    throws: bool = False
    """The hand throws along its last axis, and the game is given its Swing."""
    window_m: float = 0.0
    """How far the hand goes as the pointer crosses the window's height. At 0 it stays under it."""
    wind_up_s: float = 1.8
    """For a throw: how long a stick or key is held to reach a comfortable flick."""

    @property
    def is_pose(self) -> bool:
        """With three axes the hand also turns, and its player walks. It rides on their body."""
        return len(self.axes) == 3

    def on_screen(self, right: Vec3, up: Vec3) -> list[tuple[float, float]]:
        """For each axis, the unit direction in which a screen with these axes shows it."""
        if self.is_pose:  # a screen stands for its right and up, wherever the camera is
            across = math.copysign(1.0, sum(map(operator.mul, self.axes[0], right)))
            return [(across, 0.0), (0.0, 0.0), (0.0, 1.0)]
        directions = []
        for axis in self.axes:
            by_right, by_up = (sum(map(operator.mul, axis, way)) for way in (right, up))
            size = math.hypot(by_right, by_up) or 1.0
            directions.append((by_right / size, by_up / size))
        return directions

    def point_at(self, offsets_m: Sequence[float]) -> Vec3:
        """From its centre, along each axis."""
        x, y, z = self.centre
        for axis, offset_m in zip(self.axes, offsets_m, strict=True):
            x, y, z = x + axis[0] * offset_m, y + axis[1] * offset_m, z + axis[2] * offset_m
        return x, y, z

    def nearest(self, point: Sequence[float], stretch: float = 1.0) -> Vec3:
        """The nearest place within the reach, or within `stretch` times it."""
        pairs = zip(self.offsets_of(point), self.half_m, strict=True)
        return self.point_at([within(offset_m, stretch * half_m) for offset_m, half_m in pairs])

    def offsets_of(self, point: Sequence[float]) -> list[float]:
        x, y, z = map(operator.sub, point, self.centre)
        return [x * axis[0] + y * axis[1] + z * axis[2] for axis in self.axes]
