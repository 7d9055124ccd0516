"""Student's t for one value from each participant."""

import functools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

CONFIDENCE = 0.95
# Less spread than this is only rounding.
NO_SPREAD = 1e-9
# SciPy has this distribution, but wherever it is installed Numba loads it, and games start later.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(200)


class Interval(NamedTuple):
    low: float
    high: float
    p: float
    """Two-sided, against a mean of zero."""
    standardised: float
    """The mean over the standard deviation: for differences, Cohen's dz."""


class Estimate(NamedTuple):
    values: Sequence[float]
    mean: float
    interval: Interval | None
    """None for one value, or values that are all the same, since the spread is then unknown."""


def two_sided_p(t: float, freedom: int) -> float:
    """With t = √freedom · tan(angle), the angle's density goes as cos(angle) ** (freedom - 1)."""

    def area_from(angle: float) -> float:
        half = (math.pi / 2 - angle) / 2
        return half * float(_WEIGHTS @ np.cos(angle + half * (1 + _NODES)) ** (freedom - 1))

    return area_from(math.atan(abs(t) / math.sqrt(freedom))) / area_from(0.0)


@functools.cache
def critical_t(freedom: int) -> float:
    low, high = 0.0, 100.0
    for _ in range(50):
        middle = (low + high) / 2
        is_short = two_sided_p(middle, freedom) > 1 - CONFIDENCE
        low, high = (middle, high) if is_short else (low, middle)
    return low


def estimate(values: Sequence[float]) -> Estimate | None:
    if not values:
        return None
    count, mean = len(values), statistics.fmean(values)
    if count < 2 or (spread := statistics.stdev(values)) < NO_SPREAD:
        return Estimate(values, mean, None)
    error = spread / math.sqrt(count)
    margin, p = error * critical_t(count - 1), two_sided_p(mean / error, count - 1)
    return Estimate(values, mean, Interval(mean - margin, mean + margin, p, mean / spread))
