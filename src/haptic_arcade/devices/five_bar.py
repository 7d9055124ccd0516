"""The kinematics of a five-bar pantograph.

Angles run anticlockwise from +x. The first arm is the one on the +x side.
"""

import math
from typing import NamedTuple

from haptic_arcade.physics.kernel.marking import compiled

Pair = tuple[float, float]

# Sines of the angle between two links. From the first down to the second, force fades to nothing:
# there a small error in torque or angle would be a large force, in an unknown direction.
SOUND_SINE, SINGULAR_SINE = 0.2, 0.07


class FiveBar(NamedTuple):
    inner_m: float
    outer_m: float
    first_pivot_x_m: float = 0.0
    second_pivot_x_m: float = 0.0


# The pantograph that is built from two Hapkits.
LINKS = FiveBar(0.157, 0.1724)
# From the pivots. Its knob, 20 mm in radius, then meets shuffleboard's walls at x = -0.13 and
# 0.11, and y = 0.32.
CENTRE_M = (-0.01, 0.22)
# A Hapkit's motor and sensor, through the 75 : 4.75 capstan.
PEAK_N_M = 0.0183 * 75 / 4.75
SENSOR_STEP_RAD = math.radians(0.0141)


class Pose(NamedTuple):
    tip_m: Pair
    by_first: Pair
    """How the tip moves with the first angle, in m/rad: a column of the Jacobian."""
    by_second: Pair
    soundness: float
    """1 in ordinary poses, falling to 0 at a singular or impossible one."""


@compiled
def pose_at(links: FiveBar, first_rad: float, second_rad: float) -> Pose:
    inner_m, outer_m = links.inner_m, links.outer_m
    first_x, first_y = inner_m * math.cos(first_rad), inner_m * math.sin(first_rad)
    second_x, second_y = inner_m * math.cos(second_rad), inner_m * math.sin(second_rad)

    # The tip stands off the middle of the line from one elbow to the other.
    span_x = second_x + links.second_pivot_x_m - first_x - links.first_pivot_x_m
    span_y = second_y - first_y
    span_m = max(math.hypot(span_x, span_y), 1e-9)
    stand_off = math.sqrt(max(outer_m**2 - span_m**2 / 4, 1e-12)) / span_m
    out_x, out_y = stand_off * span_y, -stand_off * span_x
    u_x, u_y = out_x + span_x / 2, out_y + span_y / 2  # the outer links, from elbow to tip
    v_x, v_y = out_x - span_x / 2, out_y - span_y / 2
    tip_m = (links.first_pivot_x_m + first_x + u_x, first_y + u_y)

    # Each outer link keeps its length, so the tip moves along it as its elbow does.
    first_push, second_push = u_y * first_x - u_x * first_y, v_y * second_x - v_x * second_y
    opening = stand_off * span_m**2  # v × u
    first, second = -first_push / opening, -second_push / opening
    # An elbow that has bent the wrong way gives a negative sine.
    sine = min(first_push / inner_m, -second_push / inner_m, opening / outer_m) / outer_m
    soundness = min(max((sine - SINGULAR_SINE) / (SOUND_SINE - SINGULAR_SINE), 0.0), 1.0)
    return Pose(tip_m, (first * v_y, -first * v_x), (-second * u_y, second * u_x), soundness)


@compiled
def transposed(pose: Pose, force_n: Pair) -> Pair:
    """Jᵀ · force: the two torques that balance a force at the tip."""
    (x, y), (first_x, first_y), (second_x, second_y) = force_n, pose.by_first, pose.by_second
    return first_x * x + first_y * y, second_x * x + second_y * y


@compiled
def safe_torques(pose: Pose, force_n: Pair, peak_n_m: float) -> Pair:
    """Both torques shrink together at the limit, so that the force keeps its direction."""
    first, second = transposed(pose, force_n)
    if not (pose.soundness > 0.0 and math.isfinite(first + second)):
        return 0.0, 0.0
    share = pose.soundness * peak_n_m / max(abs(first), abs(second), peak_n_m)
    return first * share, second * share
