"""Student's t for one value from each participant."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import stdtr, stdtrit

CONFIDENCE = 0.95
# Less spread than this is only rounding.
NO_SPREAD = 1e-9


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


def estimate(values: Sequence[float]) -> Estimate | None:
    if not values:
        return None
    count, mean = len(values), statistics.fmean(values)
    if count < 2 or (spread := statistics.stdev(values)) < NO_SPREAD:
        return Estimate(values, mean, None)
    error = spread / math.sqrt(count)
    margin = error * float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))
    p = 2 * float(stdtr(count - 1, -abs(mean) / error))
    return Estimate(values, mean, Interval(mean - margin, mean + margin, p, mean / spread))
