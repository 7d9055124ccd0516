"""Works out the swing that sends a ball to a chosen spot. The assist and the bots share it."""

import math
from typing import NamedTuple

from haptic_arcade.games.battle_pong.arena import BALL_RADIUS_M, TICK_S
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, along, cross, dot, length, scaled, subtract

PADDLE_RESTITUTION = 0.7
PADDLE_HALF_DEPTH_M = 0.025
TOUCHING_M = BALL_RADIUS_M + PADDLE_HALF_DEPTH_M
# The paddle moves steadily from this long before the ball meets it, until this long after.
BACK_SWING_S, FOLLOW_THROUGH_S = 0.07, 0.08


class Shot(NamedTuple):
    level_m_s: float
    depth_m: float
    """How far past the centre line it lands."""

    def at_pace(self, pace: float) -> "Shot":
        return Shot(self.level_m_s * pace, self.depth_m)


LOB = Shot(5.8, 5.6)
SMASH = Shot(10.5, 3.4)


def turn_between(start: Vec3, end: Vec3) -> Vec3:
    """The rotation vector that takes one direction to another."""
    axis = cross(start, end)
    size = length(axis)
    return scaled(axis, math.atan2(size, dot(start, end)) / size) if size > 1e-9 else ZERO


class Stroke(NamedTuple):
    meets_s: float
    meets_at: Vec3
    """The paddle's centre at that time."""
    facing: Vec3
    speed_m_s: float

    def place_at(self, time_s: float) -> Vec3:
        since_s = min(max(time_s - self.meets_s, -BACK_SWING_S), FOLLOW_THROUGH_S)
        return along(self.meets_at, self.facing, self.speed_m_s * since_s)

    def is_committed(self, time_s: float) -> bool:
        """From the last tick before the meeting, it is too late to plan again."""
        return time_s > self.meets_s - TICK_S and not self.is_over(time_s)

    def is_over(self, time_s: float) -> bool:
        return time_s > self.meets_s + FOLLOW_THROUGH_S


def plan_stroke(
    meets_s: float,
    ball: tuple[Vec3, Vec3],
    gravity_m_s2: float,
    shot: Shot,
    aim_x: float,
    forward: float,
) -> Stroke:
    """`ball` is its place and velocity at the meeting, and `forward` the sign of y beyond it."""
    at, arriving = ball
    across_m, along_m = aim_x - at[0], forward * shot.depth_m - at[1]
    flight_s = math.hypot(across_m, along_m) / shot.level_m_s or 1.0
    rising_m_s = 0.0
    if gravity_m_s2:
        rising_m_s = (BALL_RADIUS_M - at[2]) / flight_s + gravity_m_s2 * flight_s / 2
    change = subtract((across_m / flight_s, along_m / flight_s, rising_m_s), arriving)
    change_m_s = length(change) or 1.0
    facing = scaled(change, 1 / change_m_s)
    speed_m_s = dot(arriving, facing) + change_m_s / (1 + PADDLE_RESTITUTION)
    return Stroke(meets_s, along(at, facing, -TOUCHING_M), facing, speed_m_s)
