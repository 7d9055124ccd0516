"""A bot that asks for a plan, lines up, grips and swings, as a player must."""

import math
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from haptic_arcade.games.shuffleboard.planner import Problem, Shot
from haptic_arcade.games.shuffleboard.table import PEN_END_M
from haptic_arcade.games.shuffleboard.throwing import FLICK_SLIDE_M, HOME_Y, SIDEWAYS_SHARE, Throw
from haptic_arcade.games.terms import Level, Move
from haptic_arcade.physics import Vec3

if TYPE_CHECKING:
    from haptic_arcade.games.shuffleboard.rules import Shuffleboard

THINK_S = 0.9
LINE_UP_M_S = 0.5
STEADY_S = 0.25
# The swing gathers speed smoothly, and then holds it for long enough to be judged by.
GATHER_S, HOLD_S = 0.24, 0.12
LONGEST_WAIT_FOR_LANE_S = 8.0
_GRIP = ("grip",)


class Skill(NamedTuple):
    slide_error: float
    aim_error_m: float
    trials: int


SKILLS: dict[Level, Skill] = {
    "easy": Skill(0.14, 0.09, 2),
    "medium": Skill(0.06, 0.036, 6),
    "hard": Skill(0.02, 0.011, 12),
}


class ShuffleBot:
    def __init__(
        self, game: "Shuffleboard", player: int, level: Level, chance: random.Random
    ) -> None:
        self._game, self._player, self._chance = game, player, chance
        self._skill = SKILLS[level]
        self._tick_s = 1 / game.tick_hz
        self._throw: Throw | None = None
        self._thrower = 0
        self._moves: Iterator[Move | None] = iter(())
        # How much faster its hand goes than it means to. A handle with a mass overshoots.
        self._overshoot = 1.0

    def act(self) -> Move | None:
        game = self._game
        throw = game.throw
        # On another machine's turn there is no new throw here.
        if throw is not self._throw or game.player != self._thrower:
            is_own = throw is not self._throw and game.player == self._player
            self._throw, self._thrower = throw, game.player
            self._moves = self._take_turn(throw) if is_own else iter(())
            return Move(throw.reach.home, LINE_UP_M_S)
        return next(self._moves, None)

    def _wait(self, seconds: float) -> Iterator[None]:
        for _ in range(round(seconds / self._tick_s)):
            yield None

    def _take_turn(self, throw: Throw) -> Iterator[Move | None]:
        game, skill, chance = self._game, self._skill, self._chance
        problem = Problem(
            game.markings,
            game.table.places,
            throw.puck.index,
            game.is_last_throw,
            *skill,
            chance.getrandbits(32),
        )
        thought = game.think(problem, THINK_S)
        while not thought.is_ready(game.world.time_s):
            yield None
        shot = msgspec.convert(thought.answer, Shot)
        while throw.flicks is None:  # a swing that came to nothing is made again
            start = (shot.x * (len(throw.reach.axes) > 1), HOME_Y, 0.0)
            yield from self._line_up(throw, start, shot.x)
            slide_m = (shot.stop_y - PEN_END_M) * (1 + chance.gauss(0, skill.slide_error))
            drift = chance.gauss(0, skill.aim_error_m) / FLICK_SLIDE_M
            yield from self._swing(throw, start, max(slide_m, 1.0), drift)

    def _line_up(self, throw: Throw, start: Vec3, x: float) -> Iterator[Move | None]:
        yield Move(start, LINE_UP_M_S)
        yield from self._wait(math.dist(throw.hand.position, start) / LINE_UP_M_S + STEADY_S)
        if len(throw.reach.axes) == 1:  # it must wait for the puck to drift into its lane
            for _ in self._wait(LONGEST_WAIT_FOR_LANE_S):
                if abs(throw.puck.position[0] - x) < 0.004:
                    break
                yield None
        yield Move(start, LINE_UP_M_S, _GRIP)
        yield from self._wait(STEADY_S)

    def _swing(
        self, throw: Throw, start: Vec3, slide_m: float, drift: float
    ) -> Iterator[Move | None]:
        x, y, _ = start
        flicks = throw.flicks_for(slide_m)
        top_m_s = flicks * throw.swing.flick_m_s / self._overshoot
        for tick in range(1, round((GATHER_S + HOLD_S) / self._tick_s) + 1):
            share = min(tick * self._tick_s / GATHER_S, 1.0)
            step_m = top_m_s * share * share * (3 - 2 * share) * self._tick_s
            x, y = x + step_m * drift / SIDEWAYS_SHARE, y + step_m
            yield Move((x, y, 0.0), math.inf, _GRIP)
        yield Move((x, y, 0.0), math.inf)
        yield None
        if throw.flicks is not None:
            self._overshoot *= throw.flicks / flicks
        yield from self._wait(STEADY_S)
        yield Move(throw.reach.home, LINE_UP_M_S)
