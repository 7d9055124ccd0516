"""Where the guide sends a paddle: to where the ball will pass, and else back to the middle."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from haptic_arcade.games.battle_pong.arena import PLANE_M, flown
from haptic_arcade.games.battle_pong.assist import SMASH_WINDOW_S, approach
from haptic_arcade.games.terms import Aim
from haptic_arcade.physics.kernel.vectors import add

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.fighter import Fighter
    from haptic_arcade.games.battle_pong.rally import Rally

WITHIN_M = 0.22
FURTHEST_SIGHT_S = 6.0


def pong_aim(rally: Rally, fighter: Fighter) -> Aim:
    ball, hand_at = rally.ball, add(fighter.walker.at, fighter.paddle.hand.position)
    _, until_s = approach(ball, fighter.walker, hand_at)
    if not ball.enabled or until_s > FURTHEST_SIGHT_S:
        return Aim((0.0, hand_at[1], PLANE_M), WITHIN_M, math.inf, origin=hand_at)
    at, _ = flown(ball.position, ball.velocity, rally.gravity_m_s2, until_s)
    acts = fighter.is_assisted and not fighter.status.has_gun
    return Aim(at, WITHIN_M, until_s - acts * SMASH_WINDOW_S / 2, acts, origin=hand_at)
