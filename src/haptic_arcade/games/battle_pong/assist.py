"""Makes up for the axes that a mouse or a stick lacks, by meeting a ball that passes nearby."""

import math
import random

from haptic_arcade.games.battle_pong.arena import HALF_WIDTH_M, TICK_S, flown
from haptic_arcade.games.battle_pong.paddle import Paddle
from haptic_arcade.games.battle_pong.rally import Rally
from haptic_arcade.games.battle_pong.strokes import LOB, SMASH, TOUCHING_M, Stroke, plan_stroke
from haptic_arcade.games.battle_pong.walker import Walker
from haptic_arcade.physics import Body, Vec3, World
from haptic_arcade.physics.checks import within
from haptic_arcade.physics.kernel.vectors import ZERO, add, along

CATCH_M = 0.8
# It takes the paddle over this long before the ball arrives.
TAKE_OVER_S = 0.2
# A swing reaches for a ball from this far behind the hand to this far ahead, and takes this long.
LUNGE_M, LUNGE_S = (-0.5, 0.9), 0.14
# A swing this shortly before the ball arrives is a smash.
SMASH_WINDOW_S = 0.45
# A ball that passes the hand at the edge of the catch is sent this far to that side.
AIM_M = 3.6
# Without it, two players who did nothing would rally for ever.
SCATTER_M = 0.5
MARKED_FROM_S = 2.0


def approach(ball: Body, walker: Walker, hand_at: Vec3) -> tuple[float, float]:
    """How far the ball is in front of a paddle there, and how soon it will come level with it."""
    gap_m = (ball.position[1] - hand_at[1]) * walker.forward - TOUCHING_M
    closing_m_s = (walker.velocity[1] - ball.velocity[1]) * walker.forward
    return gap_m, gap_m / closing_m_s if gap_m > 0 < closing_m_s else math.inf


class Assist:
    def __init__(
        self,
        world: World,
        walker: Walker,
        paddle: Paddle,
        chance: random.Random,
        *,
        has_height: bool,
    ) -> None:
        self._chance, self._scatter_m = chance, 0.0
        self.marker = world.add_ball(ZERO, radius_m=0.01, layers=0)
        """Where the ball will pass the paddle."""
        self.marker.hidden = True
        self._walker, self._paddle, self._has_height = walker, paddle, has_height
        self._stroke: Stroke | None = None

    def rest(self) -> None:
        self._stroke, self.marker.hidden = None, True

    def stroke(
        self, now_s: float, rally: Rally, held_off: Vec3, swung_s: float, catch_m: float
    ) -> Stroke | None:
        """An attack holds the paddle `held_off` from the hand. Swing was pressed at `swung_s`."""
        stroke = self._stroke
        if stroke is not None and stroke.is_committed(now_s):
            return stroke
        self.rest()
        walker, ball = self._walker, rally.ball
        at, velocity, forward = ball.position, ball.velocity, walker.forward
        hand_at = add(add(walker.at, self._paddle.hand.position), held_off)
        gap_m, until_s = approach(ball, walker, hand_at)
        if stroke is not None and not stroke.is_over(now_s):
            until_s = stroke.meets_s - now_s
        elif until_s > TAKE_OVER_S and now_s - swung_s <= TICK_S:
            until_s = LUNGE_S if LUNGE_M[0] < gap_m < LUNGE_M[1] else until_s
        if until_s > MARKED_FROM_S or not ball.enabled:
            return None
        arrival = flown(at, velocity, rally.gravity_m_s2, until_s)
        self.marker.position, self.marker.hidden = arrival[0], False
        if until_s > TAKE_OVER_S:
            return None
        aside_m, above_m = self._miss(arrival[0], along(hand_at, walker.velocity, until_s))
        if math.hypot(aside_m, above_m) > catch_m:
            return None
        shot = SMASH if now_s + until_s - swung_s < SMASH_WINDOW_S else LOB
        if stroke is None:
            self._scatter_m = self._chance.uniform(-SCATTER_M, SCATTER_M)
        aim_x = 0.4 * arrival[0][0] + AIM_M * aside_m / CATCH_M + self._scatter_m
        aim_x = within(aim_x, HALF_WIDTH_M - 0.3)
        self._stroke = plan_stroke(
            now_s + until_s, arrival, rally.gravity_m_s2, shot.at_pace(rally.pace), aim_x, forward
        )
        return self._stroke

    def _miss(self, ball_at: Vec3, hand_at: Vec3) -> tuple[float, float]:
        return ball_at[0] - hand_at[0], (ball_at[2] - hand_at[2]) * self._has_height
