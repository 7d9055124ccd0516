"""A dry run's bot for locating. It is given what was felt and heard, never the marble."""

import random
import statistics
from dataclasses import dataclass

from haptic_arcade.games.ghost_maze.board import HALF_RUN_M
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.terms import Level, Move
from haptic_arcade.physics.checks import within
from haptic_arcade.study.schedule import FURTHEST_M, ROLL_SPEEDS_M_S
from haptic_arcade.study.trials.maze_bot import judge_hum
from haptic_arcade.tracks import STILL, Levels

POINTING_S = 1.0


@dataclass
class Impressions:
    hum: Levels = STILL
    """The last, as the marble stopped."""
    wall: int = 0
    """The side of the last knock, or 0 if none was noticed."""
    since_wall_s: float = 0.0
    is_asked: bool = False


class Guesser:
    def __init__(
        self,
        impressions: Impressions,
        reach: Reach,
        level: Level,
        chance: random.Random,
        tick_s: float,
    ) -> None:
        self._impressions, self._reach, self._level = impressions, reach, level
        self._chance, self._tick_s = chance, tick_s
        self._move: Move | None = None
        self._pointing_s = 0.0

    def act(self) -> Move | None:
        if not self._impressions.is_asked:
            self._impressions.since_wall_s += self._tick_s
            return None
        self._move = self._move or Move(self._reach.point_at([self._guess_m()]), 1.0)
        self._pointing_s += self._tick_s
        return self._move._replace(holds=("answer",) * (self._pointing_s > POINTING_S))

    def _guess_m(self) -> float:
        impressions = self._impressions
        if judged := judge_hum(impressions.hum, self._level, self._chance):
            return judged[0]
        rolled_m = statistics.fmean(ROLL_SPEEDS_M_S) * impressions.since_wall_s
        # With no knock either, this is the middle: the best guess that there is.
        return within(impressions.wall * (HALF_RUN_M - rolled_m), FURTHEST_M)
