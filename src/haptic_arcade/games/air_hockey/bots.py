"""Bots that see the puck late and judge it wrongly, as people do.

Each thinks in its own frame, where it defends the -y end.
"""

import math
import random
from collections import deque
from typing import NamedTuple

from haptic_arcade.games.air_hockey.rink import (
    CLASSIC_FACE_Y_M,
    FLAT_MALLET_DEPTH_M,
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    MALLET_RADIUS_M,
    PUCK_RADIUS_M,
    PUCK_SPAN_M,
    TOUCHING_M,
    Rink,
)
from haptic_arcade.games.terms import Level, Move, own_end
from haptic_arcade.physics.checks import folded, within

_MALLET_SPAN_M = HALF_WIDTH_M - MALLET_RADIUS_M
_GUARD_Y_M = -HALF_LENGTH_M + 0.13
# Errors grow by this share with each return, so that even two good bots end a rally.
TIRING_PER_RETURN = 0.03


class Skill(NamedTuple):
    delay_s: float
    move_m_s: float
    block_error_m: float
    """The standard deviation of its guess at where a 1.8 m/s puck will arrive."""
    swing_m_s: float = 0.0
    aim_error_rad: float = 0.0
    bank_share: float = 0.0

    def at_pace(self, pace: float) -> "Skill":
        """It slows with the puck, or a slower game would be a harder one."""
        return self._replace(
            delay_s=self.delay_s / pace,
            move_m_s=self.move_m_s * pace,
            swing_m_s=self.swing_m_s * pace,
        )


CLASSIC_SKILLS: dict[Level, Skill] = {
    "easy": Skill(0.30, 1.0, 0.064),
    "medium": Skill(0.23, 1.4, 0.048),
    "hard": Skill(0.16, 1.9, 0.034),
}
TABLE_SKILLS: dict[Level, Skill] = {
    "easy": Skill(0.28, 1.0, 0.060, swing_m_s=1.4, aim_error_rad=0.10, bank_share=0.1),
    "medium": Skill(0.21, 1.5, 0.042, swing_m_s=2.0, aim_error_rad=0.06, bank_share=0.25),
    "hard": Skill(0.15, 2.2, 0.026, swing_m_s=2.9, aim_error_rad=0.03, bank_share=0.35),
}


def _folded(x: float) -> float:
    """Where a puck heading for `x` ends up after bouncing off the sides."""
    return folded(x, PUCK_SPAN_M)


class _Watcher:
    """Sees the puck as it was one reaction time ago, and misjudges each approach afresh."""

    skills: dict[Level, Skill]

    def __init__(
        self, rink: Rink, player: int, level: Level, chance: random.Random, tick_s: float
    ) -> None:
        self._rink, self._chance, self._tick_s = rink, chance, tick_s
        self._mallet = rink.mallets[player]
        self._flip = -own_end(player)
        self._skill = self.skills[level].at_pace(rink.pace)
        self._sights: deque[tuple[float, float, float, float] | None] = deque(
            [None], maxlen=round(self._skill.delay_s / tick_s) + 1
        )
        self._approaching = False
        self._returns = 0
        self._error_m = 0.0

    def _look(self) -> tuple[float, float, float, float] | None:
        puck, flip = self._rink.puck, self._flip
        if puck.enabled:
            (x, y, _), (vx, vy, _) = puck.position, puck.velocity
            self._sights.append((x * flip, y * flip, vx * flip, vy * flip))
        else:
            self._sights.append(None)
        sight = self._sights[0]
        if sight is None:
            self._approaching, self._returns = False, 0
        elif (sight[3] < 0) != self._approaching:
            self._approaching = not self._approaching
            if self._approaching:
                self._returns += 1
                speed_m_s = math.hypot(sight[2], sight[3]) / self._rink.pace
                haste = math.sqrt(max(speed_m_s, 1.5) / 1.8)
                # A wide mallet makes a player careless, or two bots might never score.
                care = max(1.0, self._rink.mallet_half_m / 0.07)
                spread_m = self._skill.block_error_m * haste * care
                tiring = 1 + TIRING_PER_RETURN * self._returns
                self._error_m = self._chance.gauss(0, spread_m * tiring)
        return sight

    def _move(self, x: float, y: float, speed_m_s: float) -> Move:
        return Move((x * self._flip, y * self._flip, 0.0), speed_m_s)


class ClassicBot(_Watcher):
    skills = CLASSIC_SKILLS

    def act(self) -> Move:
        line_y = -HALF_LENGTH_M + FLAT_MALLET_DEPTH_M / 2
        sight = self._look()
        if sight is None or not self._approaching:
            return self._move(0.0, line_y, self._skill.move_m_s / 2)
        x, y, vx, vy = sight
        arrival_x = _folded(x + vx * max((CLASSIC_FACE_Y_M - y) / vy, 0.0)) + self._error_m
        span_m = HALF_WIDTH_M - self._rink.mallet_half_m
        return self._move(within(arrival_x, span_m), line_y, self._skill.move_m_s)


class TableBot(_Watcher):
    skills = TABLE_SKILLS

    can_swing = True
    _busy_ticks = 0
    _aim_x: float | None = None

    def act(self) -> Move | None:
        sight = self._look()
        if self._busy_ticks:
            self._busy_ticks -= 1
            return None
        skill = self._skill
        if sight is None:
            return self._move(0.0, _GUARD_Y_M, skill.move_m_s)
        x, y, vx, vy = sight
        # Where it believes that the puck is by now, given a bounce off its own end.
        now_x, now_y = _folded(x + vx * skill.delay_s), y + vy * skill.delay_s
        if abs(x + vx * skill.delay_s) > PUCK_SPAN_M:
            vx = -vx
        end_y = -HALF_LENGTH_M + PUCK_RADIUS_M
        if now_y < end_y:
            now_y, vy = 2 * end_y - now_y, -vy
        slow = math.hypot(vx, vy) < 0.75 * skill.move_m_s and vy < 0.45 * self._rink.pace
        if self.can_swing and slow and now_y < PUCK_RADIUS_M / 2:
            return self._attack(now_x, now_y, vx, vy)
        self._aim_x = None
        if vy < 0 and now_y > _GUARD_Y_M:
            block_x = _folded(now_x + vx * (_GUARD_Y_M + TOUCHING_M / 2 - now_y) / vy)
            block_x += self._error_m
        else:
            block_x = now_x * 0.2
        return self._move(within(block_x, self._rink.goal_half_m), _GUARD_Y_M, skill.move_m_s)

    def _choose_aim(self, puck_y: float) -> float:
        """A point on the far goal line, or on its mirror image for a shot off the side."""
        chance, skill = self._chance, self._skill
        aim_x = chance.uniform(-1, 1) * (self._rink.goal_half_m - PUCK_RADIUS_M)
        if chance.random() < skill.bank_share:
            aim_x += chance.choice((-2.15, 2.15)) * PUCK_SPAN_M
        return aim_x + chance.gauss(0, skill.aim_error_rad) * (HALF_LENGTH_M - puck_y)

    def _attack(self, x: float, y: float, vx: float, vy: float) -> Move:
        """Get behind the puck, then swing through it."""
        skill = self._skill
        if self._aim_x is None:
            self._aim_x = self._choose_aim(y)
        own_x, own_y, _ = self._mallet.position
        own_x, own_y = own_x * self._flip, own_y * self._flip
        meeting_s = max(math.hypot(x - own_x, y - own_y) - TOUCHING_M, 0.0) / skill.swing_m_s
        x, y = _folded(x + vx * meeting_s), max(y + vy * meeting_s, PUCK_RADIUS_M - HALF_LENGTH_M)
        shot_m = math.hypot(self._aim_x - x, HALF_LENGTH_M - y)
        shot_x, shot_y = (self._aim_x - x) / shot_m, (HALF_LENGTH_M - y) / shot_m

        back_y = MALLET_RADIUS_M - HALF_LENGTH_M
        if y < back_y + 0.04:
            # There is no room behind it: knock it along the end, away from the goal.
            shot_x, shot_y = math.copysign(0.9, x), -0.436
            if abs(x) < self._rink.goal_half_m:
                shot_x, shot_y = math.copysign(1.0, x - own_x), 0.0
        strike_x = within(x - shot_x * TOUCHING_M, _MALLET_SPAN_M)
        strike_y = max(y - shot_y * TOUCHING_M, back_y)
        run_m = math.hypot(strike_x - own_x, strike_y - own_y) or 1e-6
        run_x, run_y = (strike_x - own_x) / run_m, (strike_y - own_y) / run_m
        wind_x = within(x - shot_x * 1.9 * TOUCHING_M, _MALLET_SPAN_M)
        wind_y = max(y - shot_y * 1.9 * TOUCHING_M, back_y)
        wound_up = math.hypot(wind_x - own_x, wind_y - own_y) < 0.02

        if wound_up or (run_x * shot_x + run_y * shot_y > 0.85 and run_m < 0.22):
            if run_m < 0.03:
                run_x, run_y = shot_x, shot_y
            # Follow through, and wait until it has seen what came of the swing.
            self._busy_ticks = round((run_m / skill.swing_m_s + skill.delay_s) / self._tick_s)
            self._aim_x = None
            end_x = within(strike_x + 0.07 * run_x, _MALLET_SPAN_M)
            end_y = min(max(strike_y + 0.07 * run_y, back_y), -MALLET_RADIUS_M)
            return self._move(end_x, end_y, skill.swing_m_s)

        if (own_x - x) * shot_x + (own_y - y) * shot_y > -TOUCHING_M / 2:
            # It is in front of the puck. Go round, not through, or this is an own goal.
            across_m = (own_x - x) * shot_y - (own_y - y) * shot_x
            side = math.copysign(1.5 * TOUCHING_M, across_m)
            if abs(x + side * shot_y) > _MALLET_SPAN_M:
                side = -side
            back_m = TOUCHING_M if across_m * side > 1.6 * TOUCHING_M**2 else -TOUCHING_M
            wind_x = within(x + side * shot_y - back_m * shot_x, _MALLET_SPAN_M)
            wind_y = max(y - side * shot_x - back_m * shot_y, back_y)
        return self._move(wind_x, min(wind_y, -MALLET_RADIUS_M), skill.move_m_s)
