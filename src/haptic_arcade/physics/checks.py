"""Checks and bounds on the numbers that callers hand to the physics."""

import math
from collections.abc import Sequence

from haptic_arcade.physics.state import Vec3, Vector


def in_range(name: str, value: float, low: float, high: float = math.inf) -> float:
    if not low <= value <= high:
        limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {limits}, not {value!r}")
    return value


def positive(name: str, value: float) -> float:
    if not 0 < value < math.inf:
        raise ValueError(f"{name} must be a finite number above 0, not {value!r}")
    return value


def within(value: float, limit: float) -> float:
    """The nearest number from -limit to limit."""
    return -limit if value < -limit else limit if value > limit else value


def folded(value: float, limit: float) -> float:
    """Where something that set off for `value` ends up, between mirrors at -limit and limit."""
    return limit - abs((value + limit) % (4 * limit) - 2 * limit)


def triple(name: str, value: Sequence[float]) -> Vec3:
    """Take two or three finite numbers. A missing z is 0."""
    count = len(value)
    if count in (2, 3):
        x, y, z = value[0], value[1], value[2] if count == 3 else 0.0
        if math.isfinite(x + y + z):
            return x, y, z
    raise ValueError(f"{name} must be two or three finite numbers, not {value!r}")


def assign(target: Vector, name: str, value: Sequence[float]) -> None:
    target.x, target.y, target.z = triple(name, value)
