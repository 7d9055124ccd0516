"""Between the pointer's pixel and a hand's place in the world."""

import math
from collections.abc import Sequence

from panda3d import core as panda

from haptic_arcade.display.stage import Stage
from haptic_arcade.display.window import Window
from haptic_arcade.games.reach import Reach
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.checks import within
from haptic_arcade.physics.kernel.vectors import along, scaled

Pixel = tuple[float, float]

TURN_RAD_PER_HEIGHT = 3.0
FURTHEST_TURN_RAD = 1.2
# For each click of the wheel.
WHEEL_M, WHEEL_RAD = 0.1, 0.15


class Wrist:
    """The four axes of a pose that a pointer's place cannot give.

    The wheel reaches in and out. With the right button down, the pointer turns the hand and the
    wheel rolls it. The middle button straightens it.
    """

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._depth_m = self._pitch_rad = self._roll_rad = self._yaw_rad = 0.0
        self._anchor: Pixel | None = None
        self._last: Pixel = (0.0, 0.0)

    @property
    def turn(self) -> Vec3:
        right, forward, up = self._reach.axes
        turn = along(scaled(right, self._pitch_rad), forward, self._roll_rad)
        return along(turn, up, self._yaw_rad)

    def deepen(self, point: Vec3) -> Vec3:
        return along(point, self._reach.axes[1], self._depth_m)

    def press(self, key: str) -> None:
        clicks = (key == "wheel_up") - (key == "wheel_down")
        if key == "mouse2":
            self._depth_m = self._pitch_rad = self._roll_rad = self._yaw_rad = 0.0
        elif self._anchor is None:
            self._depth_m = within(self._depth_m + clicks * WHEEL_M, self._reach.half_m[1])
        else:
            self._roll_rad = within(self._roll_rad + clicks * WHEEL_RAD, FURTHEST_TURN_RAD)

    def follow(self, window: Window) -> bool:
        """Say whether the pointer is turning the hand, and so is not placing it."""
        if "mouse3" not in window.held:
            anchor, self._anchor = self._anchor, None
            if anchor is not None:
                window.move_pointer(*anchor)
            return anchor is not None
        pointer = window.pointer or self._last
        if self._anchor is None:
            self._anchor = self._last = pointer
        per_pixel_rad = TURN_RAD_PER_HEIGHT / window.size[1]
        leftward, upward = self._last[0] - pointer[0], self._last[1] - pointer[1]
        self._yaw_rad = within(self._yaw_rad + leftward * per_pixel_rad, FURTHEST_TURN_RAD)
        self._pitch_rad = within(self._pitch_rad + upward * per_pixel_rad, FURTHEST_TURN_RAD)
        self._last = pointer
        return True


def pixel_of(stage: Stage, point: Sequence[float], reach: Reach) -> Pixel:
    (width, height), eye = stage.viewport.canvas.size, stage.viewport.camera
    if reach.window_m:
        x, y = width / 2, height / 2
        directions = reach.on_screen(*stage.screen_axes)
        for offset_m, (right, up) in zip(reach.offsets_of(point), directions, strict=True):
            pixels = offset_m * height / reach.window_m
            x, y = x + pixels * right, y - pixels * up
        return x, y
    on_film, seen = panda.LPoint3(), eye.get_relative_point(eye.get_top(), panda.LPoint3(*point))
    eye.node().get_lens().project(seen, on_film)
    return (1 + on_film.x) * width / 2, (1 - on_film.y) * height / 2


def point_under(stage: Stage, pixel: Pixel, reach: Reach) -> Vec3:
    (width, height), eye = stage.viewport.canvas.size, stage.viewport.camera
    if reach.window_m:
        # With no perspective, a flick is as fast wherever it is made, and wherever the camera is.
        x, y = pixel[0] - width / 2, height / 2 - pixel[1]
        directions, per_pixel_m = reach.on_screen(*stage.screen_axes), reach.window_m / height
        return reach.point_at([(x * right + y * up) * per_pixel_m for right, up in directions])

    # Where the sight line through the pixel meets the hand's plane, or passes its line.
    world, near, far = eye.get_top(), panda.LPoint3(), panda.LPoint3()
    eye.node().get_lens().extrude((2 * pixel[0] / width - 1, 1 - 2 * pixel[1] / height), near, far)
    sight = world.get_relative_vector(eye, far - near).normalized()
    # For a line, use the plane through it that faces the camera, so that only the
    # pointer's motion along the line counts.
    across = eye.get_quat(world).get_forward().cross(reach.axes[0])
    normal = panda.LVector3(*reach.axes[0]).cross(reach.axes[1] if reach.axes[1:] else across)
    height_m = (eye.get_pos(world) - panda.LPoint3(*reach.centre)).dot(normal)
    descent = -sight.dot(normal) * math.copysign(1, height_m)
    # Above the horizon, the point is simply far away.
    point = eye.get_pos(world) + sight * (abs(height_m) / max(descent, 0.01))
    return point.x, point.y, point.z
