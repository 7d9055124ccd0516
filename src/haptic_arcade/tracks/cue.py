"""A cue is a vibration of known length: one curve for each of two motors."""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

Real = TypeVar("Real", bound=Any)

Levels = tuple[float, float]
"""From 0 to 1 for the left, heavy motor and the right, light one."""
STILL: Levels = (0.0, 0.0)

Curve = tuple[tuple[float, float], ...]
"""Points of (seconds, level) joined by lines. A repeated time is a step. Outside them it is 0."""


def _level_at(curve: Curve, time_s: float) -> float:
    after = bisect.bisect_right(curve, (time_s, math.inf))
    if after in (0, len(curve)):
        return 0.0
    (start_s, start), (end_s, end) = curve[after - 1], curve[after]
    return start + (end - start) * (time_s - start_s) / (end_s - start_s)


def motor_shares(sharpness: Real, least: Callable[..., Real]) -> tuple[Real, Real]:
    """Sharpness 0 is the heavy motor alone, 1 the light one alone, and 0.5 both in full.

    `least` is `min` for a number, and NumPy's `minimum` for an array.
    """
    return least(1.0, 2 - 2 * sharpness), least(1.0, 2 * sharpness)


@dataclass(frozen=True)
class Cue:
    left: Curve = ()
    right: Curve = ()
    taps_s: tuple[float, ...] = ()
    """When a device with a tapper, such as a solenoid, strikes. The curves must do without it."""

    def __post_init__(self) -> None:
        if not all(0 <= time_s <= self.duration_s for time_s in self.taps_s):
            raise ValueError("a cue's taps must fall within its curves")
        for curve in (self.left, self.right):
            if not all(0 <= time_s < math.inf and 0 <= level <= 1 for time_s, level in curve):
                raise ValueError("a cue needs finite times from 0 on, and levels from 0 to 1")
            if any(early[0] > late[0] for early, late in pairwise(curve)):
                raise ValueError("a cue's times must not go backward")

    @classmethod
    def shaped(cls, envelope: Curve, *, sharpness: float = 0.5) -> "Cue":
        heavy, light = motor_shares(sharpness, min)
        return cls(
            tuple((time_s, level * heavy) for time_s, level in envelope),
            tuple((time_s, level * light) for time_s, level in envelope),
        )

    @classmethod
    def buzz(
        cls, seconds: float, level: float = 1.0, *, sharpness: float = 0.5, times: int = 1
    ) -> "Cue":
        """A steady buzz, or several with rests of the same length between them."""
        pulse = ((0.0, 0.0), (0.0, level), (seconds, level), (seconds, 0.0))
        envelope = ((2 * n * seconds + at_s, value) for n in range(times) for at_s, value in pulse)
        return cls.shaped(tuple(envelope), sharpness=sharpness)

    @property
    def duration_s(self) -> float:
        return max((curve[-1][0] for curve in (self.left, self.right) if curve), default=0.0)

    def levels_at(self, time_s: float) -> Levels:
        return _level_at(self.left, time_s), _level_at(self.right, time_s)
