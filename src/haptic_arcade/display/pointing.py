"""Between the pointer's pixel and a hand's place in the world."""

import math
from collections.abc import Sequence

from panda3d import core as panda

from haptic_arcade.display.stage import Stage
from haptic_arcade.games.game import Reach
from haptic_arcade.physics import Vec3

Pixel = tuple[float, float]


def pixel_of(stage: Stage, point: Sequence[float], reach: Reach) -> Pixel:
    (width, height), eye = stage.viewport.window.size, stage.viewport.camera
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
    (width, height), eye = stage.viewport.window.size, stage.viewport.camera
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
