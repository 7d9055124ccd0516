"""Three-vectors as values. `load` and `store` move them out of and into the world's memory."""

import math

from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.state import Quaternion, Vec3, Vector

ZERO = (0.0, 0.0, 0.0)


@compiled
def load(source: Vector) -> Vec3:
    return source.x, source.y, source.z


@compiled
def store(target: Vector, value: Vec3) -> None:
    target.x, target.y, target.z = value


@compiled
def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@compiled
def subtract(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def scaled(a: Vec3, factor: float) -> Vec3:
    return a[0] * factor, a[1] * factor, a[2] * factor


@compiled
def along(start: Vec3, direction: Vec3, distance: float) -> Vec3:
    return add(start, scaled(direction, distance))


@compiled
def accumulate(target: Vector, direction: Vec3, amount: float) -> None:
    store(target, along(load(target), direction, amount))


@compiled
def masked(a: Vec3, axes: Vector) -> Vec3:
    return a[0] * axes.x, a[1] * axes.y, a[2] * axes.z


@compiled
def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def length(a: Vec3) -> float:
    return math.sqrt(dot(a, a))


@compiled
def limited(a: Vec3, longest: float) -> Vec3:
    squared = dot(a, a)
    return scaled(a, longest / math.sqrt(squared)) if squared > longest * longest else a


@compiled
def rotated(a: Vec3, turn: Quaternion, sense: float) -> Vec3:
    """Turn `a` from a body's frame to the world's (sense 1), or back (sense -1)."""
    axis = (turn.x * sense, turn.y * sense, turn.z * sense)
    twice = scaled(cross(axis, a), 2.0)
    return add(along(a, twice, turn.w), cross(axis, twice))
