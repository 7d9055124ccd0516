"""A bot that returns the ball, and in between dodges, shoots, and runs over to lay mines."""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING, NamedTuple

from haptic_arcade.games.battle_pong.arena import HALF_LENGTH_M, HALF_WIDTH_M, TICK_S, flown
from haptic_arcade.games.battle_pong.paddle import ARM_M, REACH_M
from haptic_arcade.games.battle_pong.strokes import LOB, SMASH, Stroke, plan_stroke, turn_between
from haptic_arcade.games.battle_pong.walker import BODY_RADIUS_M, WALK_M_S
from haptic_arcade.games.battle_pong.weapons import CHEST, FIRE_RADIUS_M, ROCKET_M_S, TRIP_M
from haptic_arcade.games.terms import Level, Move
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, add, along, subtract

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.fighter import Fighter
    from haptic_arcade.games.battle_pong.rules import BattlePong

Spot = tuple[float, float]

READY_DEPTH_M = 4.4
# It leaves a ball that is nearer the centre line than this, unless that is about to land.
SHALLOWEST_M = 2.2
LOOK_AHEAD_S = [0.16 + 0.02 * step + 0.008 * step**2 for step in range(17)]
RETHINK_S = 0.4
SWING_FROM_S = 0.22
HAND_M_S = 4.0
DODGE_S = 0.55
RAID_DEPTH_M = 3.2
# It clears a mine that has caught nobody in this long, to make way for the next.
MINE_PATIENCE_S = 25.0


class Skill(NamedTuple):
    delay_s: float
    pace: float
    """The share of walking speed that it uses."""
    ball_error_m: float
    """The standard deviation of its guess at where an 8 m/s ball will be."""
    smash_share: float
    aim_s: float
    aim_error_m: float
    shoot_share: float
    alert_share: float
    """Of the rockets and mines that it notices."""
    raid_every_s: float


SKILLS: dict[Level, Skill] = {
    "easy": Skill(0.36, 0.65, 0.24, 0.05, 0.7, 1.0, 0.12, 0.15, 60),
    "medium": Skill(0.26, 0.85, 0.15, 0.25, 0.5, 0.65, 0.35, 0.45, 40),
    "hard": Skill(0.16, 1.0, 0.09, 0.55, 0.34, 0.3, 0.85, 0.75, 32),
}


class PongBot:
    def __init__(
        self, game: BattlePong, fighter: Fighter, level: Level, chance: random.Random
    ) -> None:
        self._game, self._me, self._skill, self._chance = game, fighter, SKILLS[level], chance
        self._pace = game.pace
        self._skill = self._skill._replace(
            delay_s=self._skill.delay_s / game.pace, pace=self._skill.pace * game.pace
        )
        self._forward = fighter.walker.forward
        self._last = Move(fighter.paddle.reach.home, HAND_M_S)
        self._is_mine = self._smashes = self._shoots = self._raiding = self._wary = False
        self._rethink_s = self._aimed_s = self._dodged_s = self._laid_s = 0.0
        self._raid_s = chance.uniform(0.3, 1.0) * self._skill.raid_every_s
        self._stroke: Stroke | None = None
        self._error, self._aim_x, self._dodge_x = ZERO, 0.0, 0.0
        self._seen: object = None
        self._copied_gravity = True

    def act(self) -> Move:
        now_s, me = self._game.world.time_s, self._me
        self._watch_ball(now_s)
        self._watch_enemy(now_s)
        press = self._errand(now_s)
        spot, move = (0.0, -self._forward * READY_DEPTH_M), Move(me.paddle.reach.home, HAND_M_S)
        wants_gun = False
        if self._raiding:
            spot, press = self._raid(now_s)
        elif self._is_mine and (stroke := self._plan(now_s)) is not None:
            spot = (stroke.meets_at[0], stroke.meets_at[1] - self._forward * ARM_M)
            move = self._swing(now_s, stroke)
            if me.is_assisted and self._smashes and 0 < stroke.meets_s - now_s < SWING_FROM_S:
                press = "swing"
        elif self._shoots and not self._is_mine and not me.status.reload_ticks:
            wants_gun, move = True, self._aim()
            if me.status.has_gun and now_s > self._aimed_s and me.gun.is_in_range:
                press = "use"
        if wants_gun != me.status.has_gun:
            press, self._aimed_s = "gun", now_s + self._skill.aim_s
        if now_s < self._dodged_s:
            spot = (self._dodge_x, spot[1])
        holds = (press,) if press and not self._last.holds else ()
        self._last = Move(move.target, move.speed_m_s, holds, move.turn, self._walk_to(spot))
        return self._last

    def _watch_ball(self, now_s: float) -> None:
        """Each time that the ball turns, it makes up its mind and its mistakes afresh."""
        ball, chance, skill = self._game.rally.ball, self._chance, self._skill
        coming_m_s, depth_m = -self._forward * ball.velocity[1], -self._forward * ball.position[1]
        is_mine = ball.enabled and (
            coming_m_s > 0 or (depth_m > 0 and coming_m_s > -depth_m * self._pace)
        )
        if is_mine == self._is_mine:
            return
        self._is_mine, self._stroke = is_mine, None
        if is_mine:
            self._rethink_s = now_s + skill.delay_s
            spread_m = skill.ball_error_m * max(coming_m_s / self._pace, 4.0) / 8
            self._error = (chance.gauss(0, spread_m), 0.0, chance.gauss(0, spread_m))
            self._smashes = chance.random() < skill.smash_share
            self._aim_x = chance.uniform(-1, 1) * (HALF_WIDTH_M - 0.5)
        elif ball.enabled and self._me.enemy is not None:
            self._shoots = chance.random() < skill.shoot_share
            self._error = (chance.gauss(0, skill.aim_error_m), 0.0, chance.gauss(0, 0.2))
            mines = self._me.mines
            if now_s > self._raid_s and self._me.status.chosen and not mines.is_laid:
                self._raiding, self._raid_s = True, now_s + skill.raid_every_s

    def _watch_enemy(self, now_s: float) -> None:
        enemy, chance = self._me.enemy, self._chance
        if enemy is None or (seen := (enemy.status.shots, enemy.status.laid)) == self._seen:
            return
        self._seen, alert = seen, chance.random() < self._skill.alert_share
        self._wary = alert
        if alert and enemy.gun.is_flying:
            x = self._me.walker.at[0]
            self._dodged_s = now_s + DODGE_S
            self._dodge_x = x - math.copysign(1.3, x if abs(x) > 1 else chance.uniform(-1, 1))

    def _errand(self, now_s: float) -> str:
        me = self._me
        if me.enemy is not None and me.enemy.status.wants_gravity != self._copied_gravity:
            self._copied_gravity = me.enemy.status.wants_gravity
            return "gravity" if me.status.wants_gravity != self._copied_gravity else ""
        return "detonate" if me.mines.is_laid and now_s > self._laid_s + MINE_PATIENCE_S else ""

    def _raid(self, now_s: float) -> tuple[Spot, str]:
        """Run to where the enemy will walk, and lay a mine there."""
        me = self._me
        if me.mines.is_laid or me.status.chosen is None:
            self._raiding, self._laid_s = False, now_s
        there = self._forward * me.walker.at[1] > RAID_DEPTH_M
        spot = (self._aim_x / 3, self._forward * (RAID_DEPTH_M + 1))
        return spot, "lay" if there and self._raiding else ""

    def _plan(self, now_s: float) -> Stroke | None:
        stroke, rally = self._stroke, self._game.rally
        if stroke is not None and stroke.is_committed(now_s):
            return stroke
        ball = rally.ball.position, rally.ball.velocity
        until_s = stroke.meets_s - now_s if stroke is not None else math.inf
        if now_s >= self._rethink_s and not 0 < until_s < RETHINK_S:
            self._rethink_s, until_s = now_s + RETHINK_S, self._soonest_meeting_s(*ball)
        if not 0 < until_s < math.inf:
            self._stroke = None
        elif stroke is None or until_s < SWING_FROM_S or self._rethink_s == now_s + RETHINK_S:
            at, velocity = flown(*ball, rally.gravity_m_s2, until_s)
            self._stroke = plan_stroke(
                now_s + until_s,
                (add(at, self._error), velocity),
                rally.gravity_m_s2,
                (SMASH if self._smashes else LOB).at_pace(self._pace),
                self._aim_x,
                self._forward,
            )
        return self._stroke

    def _soonest_meeting_s(self, ball_at: Vec3, ball_velocity: Vec3) -> float:
        x, y, _ = self._me.walker.at
        gravity_m_s2, speed_m_s = self._game.rally.gravity_m_s2, WALK_M_S * self._skill.pace
        for until_s in (ahead_s / self._pace for ahead_s in LOOK_AHEAD_S):
            (ball_x, ball_y, height_m), (_, _, rising_m_s) = flown(
                ball_at, ball_velocity, gravity_m_s2, until_s
            )
            depth_m = -self._forward * ball_y
            landing = height_m + 0.25 * rising_m_s / self._pace < 0.3 or until_s * self._pace > 1
            if not 0.3 < depth_m < HALF_LENGTH_M - BODY_RADIUS_M - ARM_M or height_m > 2.0:
                continue
            aside_m = max(abs(ball_x - x) - 0.7 * REACH_M[0], 0.0)
            walk_m = math.hypot(aside_m, depth_m + ARM_M + 0.2 + self._forward * y)
            if (landing or depth_m > SHALLOWEST_M) and walk_m < speed_m_s * (until_s - 0.1):
                return until_s
        return math.inf

    def _swing(self, now_s: float, stroke: Stroke) -> Move:
        me = self._me
        at, turn = stroke.meets_at, ZERO
        if not me.is_assisted:
            at = stroke.place_at(now_s + TICK_S)
            turn = turn_between(me.paddle.ahead, stroke.facing)
        swinging = stroke.meets_s - now_s < SWING_FROM_S
        target = me.paddle.reach.nearest(subtract(at, me.walker.next_at))
        return Move(target, 4 * HAND_M_S if swinging else HAND_M_S, turn=turn)

    def _aim(self) -> Move:
        """Hold the gun on the line of sight to where the enemy will be."""
        me, paddle = self._me, self._me.paddle
        assert me.enemy is not None
        body = me.enemy.walker.body
        lead_s = abs(body.position[1] - me.walker.at[1]) / (ROCKET_M_S * self._pace) / 2
        mark = add(add(along(body.position, body.velocity, lead_s), CHEST), self._error)
        sight = subtract(subtract(mark, me.walker.at), paddle.eye)
        share = (paddle.reach.centre[1] - paddle.eye[1]) / (sight[1] or 1.0)
        turn = turn_between(paddle.ahead, sight) if me.has_pose and share > 0 else ZERO
        return Move(paddle.reach.nearest(along(paddle.eye, sight, share)), HAND_M_S, turn=turn)

    def _walk_to(self, spot: Spot) -> Spot:
        me = self._me
        x, y, _ = me.walker.at
        way_x, way_y = spot[0] - x, spot[1] - y
        if me.status.fire_ticks:
            way_x, way_y = _skirt(
                way_x, way_y, subtract(me.walker.at, me.mines.fire.position), FIRE_RADIUS_M
            )
        elif self._wary and me.enemy is not None and me.enemy.mines.is_laid:
            way_x, way_y = _skirt(
                way_x, way_y, subtract(me.walker.at, me.enemy.mines.mine.position), TRIP_M
            )
        distance_m = math.hypot(way_x, way_y)
        if distance_m < 0.05:
            return 0.0, 0.0
        share = self._forward * self._skill.pace * min(distance_m / 0.6, 1.0) / distance_m
        return way_x * share, way_y * share


def _skirt(way_x: float, way_y: float, from_danger: Vec3, radius_m: float) -> Spot:
    """Bend a way so that it goes round a danger, and out of it."""
    out_x, out_y, _ = from_danger
    apart_m = math.hypot(out_x, out_y) or 1e-3
    if apart_m > radius_m + 0.6:
        return way_x, way_y
    outward_m = (way_x * out_x + way_y * out_y) / apart_m
    push = (max(-outward_m, 0.0) + 2 * max(radius_m + 0.3 - apart_m, 0.0)) / apart_m
    return way_x + push * out_x + 0.01, way_y + push * out_y
