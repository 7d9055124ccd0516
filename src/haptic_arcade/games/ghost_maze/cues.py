"""What the marble feels like: a hum that tells where it is and how fast, and four taps."""

import math

from haptic_arcade.games.ghost_maze.board import HALF_RUN_M
from haptic_arcade.games.terms import Hum, Touch
from haptic_arcade.tracks import Cue, Curve, Levels

WALL_EVENTS = ("left-wall", "right-wall")
POSITION_POWER = 2.0
# The hum's ceiling leaves room above it, or a knock on a wall would be lost in the roll toward it.
HUM_CEILING = 0.6


def hum(x_m: float, speed_m_s: float, full_speed_m_s: float) -> Levels:
    """For each motor, a weight that grows toward its own side, times a weight for speed."""
    rightness = min(max((1 + x_m / HALF_RUN_M) / 2, 0.0), 1.0)
    pace = HUM_CEILING * min(abs(speed_m_s) / full_speed_m_s, 1.0)
    return pace * (1 - rightness) ** POSITION_POWER, pace * rightness**POSITION_POWER


def read_hum(levels: Levels) -> tuple[float, float]:
    """The place and the speed weight that two shares of the ceiling, not both 0, stand for."""
    left, right = (math.pow(level, 1 / POSITION_POWER) for level in levels)
    return (right - left) / (left + right) * HALF_RUN_M, (left + right) ** POSITION_POWER


def _pulses(*spans_s: tuple[float, float], level: float = 1.0) -> Curve:
    return tuple(
        point
        for start_s, end_s in spans_s
        for point in ((start_s, 0.0), (start_s, level), (end_s, level), (end_s, 0.0))
    )


def _then_rest(curve: Curve, until_s: float) -> Curve:
    return (*curve, (until_s, 0.0))


_TWO_THUDS = _pulses((0.0, 0.04), (0.13, 0.22))

# The hum stops for as long as a cue lasts, so each ends in a rest that sets it off. They differ in
# rhythm as well as in side, which tells them apart on a single motor too.
TOUCHES = {
    "left-wall": Touch(Cue(left=_then_rest(_pulses((0.0, 0.13)), 0.17), taps_s=(0.0,))),
    "right-wall": Touch(Cue(right=_then_rest(_pulses((0.0, 0.05)), 0.13), taps_s=(0.0,))),
    "drop": Touch(Cue(_TWO_THUDS, _TWO_THUDS, taps_s=(0.0, 0.13))),
    "too-fast": Touch(
        Cue(
            _then_rest(_pulses((0.03, 0.06), (0.15, 0.18), level=0.85), 0.2),
            _pulses((0.09, 0.12), level=0.85),
        )
    ),
    "go": Touch(Cue.buzz(0.05, 0.5)),
    "finish": Touch(Cue.buzz(0.09, 1.0, times=6)),
}

MEANINGS = {
    "count": "The countdown. Keep the board level.",
    "go": "The race has begun.",
    "left-wall": "The marble has met the left wall.",
    "right-wall": "The marble has met the right wall.",
    "drop": "The marble has dropped to the next level.",
    "too-fast": "The marble has passed over the hole, too fast to drop.",
    "vanish": "The marble is now invisible.",
    "finish": "The marble has reached the bottom.",
    "time-up": "The race has gone on for ten minutes, and is given up.",
}
HUMS = tuple(
    Hum(f"Rolling {place}", f"The marble is {place}. The faster, the stronger.", hum(x_m, 1, 1))
    for place, x_m in (("on the left", -0.35), ("in the middle", 0.0), ("on the right", 0.35))
)
