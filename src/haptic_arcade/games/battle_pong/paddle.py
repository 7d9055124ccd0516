"""The paddle, which doubles as the gun, and the hand that holds it."""

import math
from dataclasses import replace

from haptic_arcade.games.battle_pong.arena import PADDLE_LAYER, PLANE_M, TICK_HZ, TICK_S
from haptic_arcade.games.battle_pong.strokes import (
    PADDLE_HALF_DEPTH_M,
    PADDLE_RESTITUTION,
    TOUCHING_M,
)
from haptic_arcade.games.battle_pong.walker import Walker
from haptic_arcade.games.reach import Reach
from haptic_arcade.physics import Feel, Material, Vec3, World
from haptic_arcade.physics.kernel.vectors import ZERO, add, along, dot, limited, subtract

PADDLE_HALF_M = 0.27
PADDLE_KG = 0.6
ARM_M = 1.25
REACH_M = (1.05, 0.45, 1.0)
# The camera is this far behind the body, which brings the floor under the paddle into view.
EYE_BACK_M, EYE_M = 0.85, 1.75
QUICKEST_SHIFT_M_S = 16.0

# The spring is soft because the hand moves 15 times less than the paddle, and so meets it 15 times
# stiffer. Its force is felt in proportion up to the limit, and constant beyond.
PLAIN_FACE = Material(restitution=PADDLE_RESTITUTION, friction=0.2, stiffness_n_m=90, give_m=0.19)
SPIN_FACE = replace(PLAIN_FACE, friction=0.9)
FEEL = Feel(contact_limit_n=2.4)


class Paddle:
    """The hand rides on a shoulder. Shifting that moves the paddle and leaves the device alone."""

    def __init__(self, world: World, walker: Walker) -> None:
        self._walker = walker
        sign = walker.forward
        self.ahead: Vec3 = (0.0, sign, 0.0)
        self.eye: Vec3 = (0.0, -sign * EYE_BACK_M, EYE_M)
        centre = (0.0, sign * ARM_M, PLANE_M)
        axes = ((sign, 0.0, 0.0), self.ahead, (0.0, 0.0, 1.0))
        self.reach = Reach(centre, axes, REACH_M, centre, stick_m_s=3.4, window_m=2.7)
        self._shoulder = world.add_ball(walker.at, radius_m=0.01, layers=0)
        self.body = world.add_box(
            centre,
            size_m=(2 * PADDLE_HALF_M, 2 * PADDLE_HALF_DEPTH_M, 2 * PADDLE_HALF_M),
            rounding_m=PADDLE_HALF_DEPTH_M,
            mass_kg=PADDLE_KG,
            material=PLAIN_FACE,
            layers=0,
        )
        self.hand = world.add_hand(self.body)
        self.hand.ride(self._shoulder)
        self.hand.feel = FEEL
        self.is_solid = self.is_touching = False
        self.rejoin()

    @property
    def facing(self) -> Vec3:
        return self.body.to_world(self.ahead)

    def rejoin(self) -> None:
        """After its player has been put somewhere else."""
        self._shoulder.position = self._walker.at
        self._shoulder.velocity = self._velocity = self.shift = ZERO
        self.body.position = add(self._walker.at, self.hand.position)
        self.make_solid(False)

    def steer(self, shift: Vec3, twist: Vec3) -> None:
        """Be this far from the hand by the next tick, and turned this much more."""
        velocity = self._walker.velocity
        if shift != self.shift:
            step = limited(subtract(shift, self.shift), QUICKEST_SHIFT_M_S * TICK_S)
            self.shift, velocity = add(self.shift, step), along(velocity, step, TICK_HZ)
        if velocity != self._velocity:
            self._shoulder.velocity = self._velocity = velocity
        self.hand.twist(twist)

    def make_solid(self, solid: bool) -> None:
        if solid != self.is_solid:
            self.is_solid, self.is_touching = solid, False
            self.body.layers = PADDLE_LAYER * solid

    def await_ball(self, ball_at: Vec3) -> None:
        """Only its front strikes. It turns solid clear of the ball, which it would else fling."""
        if not self.is_touching:
            offset = subtract(ball_at, self.body.position)
            in_front_m = dot(offset, self.facing)
            clear = in_front_m > TOUCHING_M or math.hypot(*offset) > TOUCHING_M + 2 * PADDLE_HALF_M
            self.make_solid(in_front_m > 0 and (self.is_solid or clear))
