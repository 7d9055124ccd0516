"""The court and its ball. x runs across and y along, and player 0 defends the -y end."""

import math
from dataclasses import replace
from functools import partial

from haptic_arcade.games.terms import own_end
from haptic_arcade.physics import Material, Vec3, World
from haptic_arcade.physics.checks import folded

TICK_HZ = 50
TICK_S = 1 / TICK_HZ

HALF_WIDTH_M = 3.0
HALF_LENGTH_M = 6.5
PLAYER_HEIGHT_M = 1.8
CEILING_M = 2 * PLAYER_HEIGHT_M
# A third of Earth's, so that there is time to walk to the ball.
GRAVITY_M_S2 = 3.2
BALL_RADIUS_M = 0.2
BALL_KG = 0.02
BALL_TOP_M_S = 14.0
# In pong mode the ball keeps to this height, where the targets are.
PLANE_M = 1.15
TARGET_HALF_M = 1.1

# The lower value of a pair applies, so the ball leaves restitution to what it hits. It grips only
# once it has been spun, or every slanted bounce would spin it. It does not ring, so that a hand
# feels the paddle's spring alone.
SMOOTH_BALL = Material(restitution=1.0, friction=0.0, ring_n_s_m=0.0)
SPUN_BALL = replace(SMOOTH_BALL, friction=1.0)
FLOOR = Material(restitution=0.8, friction=0.35)
SIDE_WALL = replace(FLOOR, restitution=1.0)
BACK_WALL = replace(FLOOR, restitution=0.55)
CEILING = Material(restitution=0.0, friction=0.0)
# A paddle meets only the ball, so that it can get under one that lies on the floor.
PADDLE_LAYER, _WALL_LAYER = 1, 2

_TOP_M = CEILING_M - BALL_RADIUS_M
_END_M = HALF_LENGTH_M - BALL_RADIUS_M
_MOST_BOUNCES = 6


def side_of(y: float) -> int:
    return int(y > 0)


class Arena:
    def __init__(self, world: World, *, walled_off: bool, pace: float = 1.0) -> None:
        """`walled_off` makes the middle a wall."""
        world.gravity = (0, 0, -GRAVITY_M_S2 * pace**2)
        self.ball = world.add_ball(
            (0, 0, PLANE_M),
            radius_m=BALL_RADIUS_M,
            mass_kg=BALL_KG,
            material=SMOOTH_BALL,
            watched=True,
        )
        self.ball.max_speed_m_s = BALL_TOP_M_S * pace
        add_wall = partial(world.add_plane, layers=_WALL_LAYER)
        self.floor = add_wall((0, 0, 0), normal=(0, 0, 1), material=FLOOR)
        add_wall((0, 0, CEILING_M), normal=(0, 0, -1), material=CEILING)
        for side in (-1, 1):
            add_wall((side * HALF_WIDTH_M, 0), normal=(-side, 0), material=SIDE_WALL)
        self.back_walls = [
            add_wall((0, end * HALF_LENGTH_M), normal=(0, -end), material=BACK_WALL)
            for end in map(own_end, (0, 1))
        ]
        self.middle_wall = add_wall((0, 0), normal=(0, -1), material=SIDE_WALL)
        self.middle_wall.enabled = walled_off


def flown(at: Vec3, velocity: Vec3, gravity_m_s2: float, seconds: float) -> tuple[Vec3, Vec3]:
    """Where a ball with no spin will be in the open court, and its velocity then."""
    (x, y, z), (vx, vy, vz) = at, velocity
    x += vx * seconds
    if abs(x) > HALF_WIDTH_M - BALL_RADIUS_M:
        x, vx = folded(x, HALF_WIDTH_M - BALL_RADIUS_M), -vx
    y += vy * seconds
    if abs(y) > _END_M:
        wall_y = math.copysign(_END_M, y)
        y, vy = wall_y - BACK_WALL.restitution * (y - wall_y), -BACK_WALL.restitution * vy
    for _ in range(_MOST_BOUNCES if gravity_m_s2 else 0):
        rise = vz * vz - 2 * gravity_m_s2 * (_TOP_M - z)
        if vz > 0 and rise > 0:
            until_s, next_z, next_vz = (vz - math.sqrt(rise)) / gravity_m_s2, _TOP_M, 0.0
        else:
            landing_m_s = math.sqrt(vz * vz + 2 * gravity_m_s2 * max(z - BALL_RADIUS_M, 0.0))
            until_s = (vz + landing_m_s) / gravity_m_s2
            next_z, next_vz = BALL_RADIUS_M, FLOOR.restitution * landing_m_s
        if until_s >= seconds:
            z += (vz - gravity_m_s2 * seconds / 2) * seconds
            vz -= gravity_m_s2 * seconds
            break
        z, vz, seconds = next_z, next_vz, seconds - until_s
    return (x, y, z), (vx, vy, vz)
