"""Velocity from quantised positions, by first-order adaptive windowing.

The window grows back in time for as long as one straight line explains every sample to within a
sensor step. So it is long and smooth when the hand is steady, and short and prompt when it is not.
"""

import math
from typing import Annotated

from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.layout import Layout, Length

SLOTS = 64
LONGEST_WINDOW_S = 0.012
# Takes the edge off the jump as the window changes length.
SMOOTHING_S = 0.0005


class AxisHistory(Layout):
    count: int
    velocity: float
    times: Annotated[list[float], Length(SLOTS)]
    positions: Annotated[list[float], Length(SLOTS)]


@compiled
def estimate_velocity(axis: AxisHistory, time_s: float, position: float, step_m: float) -> float:
    # Each older sample narrows the range of slopes that fit, so one pass is enough.
    slope, lowest, highest = 0.0, -math.inf, math.inf
    latest_s = 0.0
    for back in range(1, min(axis.count, SLOTS) + 1):
        slot = (axis.count - back) & (SLOTS - 1)
        span_s = time_s - axis.times[slot]
        if back == 1:
            latest_s = span_s
        elif span_s > LONGEST_WINDOW_S:
            break
        rate = 1.0 / span_s
        candidate = (position - axis.positions[slot]) * rate
        if not lowest <= candidate <= highest:
            break
        slope = candidate
        lowest = max(lowest, slope - 1.001 * step_m * rate)
        highest = min(highest, slope + 1.001 * step_m * rate)
    slot = axis.count & (SLOTS - 1)
    axis.times[slot], axis.positions[slot] = time_s, position
    axis.count += 1
    axis.velocity += (slope - axis.velocity) * latest_s / (latest_s + SMOOTHING_S)
    if abs(axis.velocity) < 1e-9:
        axis.velocity = 0.0
    return axis.velocity
