"""A dry run's maze bot. It aims for the holes if it can see them, and else it searches."""

import math
import random
from collections import deque
from collections.abc import Sequence

from haptic_arcade.games.ghost_maze.board import TILT_RAD
from haptic_arcade.games.ghost_maze.bots import (
    FAINTEST_HUM,
    SKILLS,
    SWEEP_RAD,
    SWEEP_S,
    MazeBot,
    Senses,
    wandered,
)
from haptic_arcade.games.ghost_maze.cues import HUM_CEILING, WALL_EVENTS, read_hum
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.terms import Level, Move
from haptic_arcade.tracks import Levels

# With no drop for this long, it stops trusting its idea of where the marble is.
LOST_AFTER_S = 5.0
# Searching by the hum, it holds this share of the speed that drops, by leaning up to this far.
SEARCH_PACE, SEARCH_RAD = 0.7, math.radians(5)


def judge_hum(hum: Levels, level: Level, chance: random.Random) -> tuple[float, float] | None:
    """The place and pace that a bot makes of a hum, or None if it is too faint."""
    error = SKILLS[level].hum_error
    left, right = (max(chance.gauss(1, error) * each / HUM_CEILING, 0.0) for each in hum)
    return read_hum((left, right)) if left + right >= FAINTEST_HUM else None


class Searcher:
    """`holes_m` is None with the picture off."""

    def __init__(
        self,
        senses: Senses,
        holes_m: Sequence[float] | None,
        drop_m_s: float,
        reach: Reach,
        level: Level,
        chance: random.Random,
        tick_s: float,
    ) -> None:
        self._senses, self._reach, self._level, self._chance = senses, reach, level, chance
        self._skill, self._tick_s = SKILLS[level], tick_s
        # Seeing the board, it will see each drop. A first tap tells the aimer to wait for them.
        self._passed_on = Senses(taps=deque(["go"]))
        self._aimer = holes_m and MazeBot(
            self._passed_on, holes_m, drop_m_s, reach, level, chance, tick_s
        )
        self._on_the_way: deque[tuple[Levels | None, tuple[str, ...]]] = deque()
        self._way = chance.choice((-1, 1))
        self._error_rad = chance.gauss(0, self._skill.tilt_error_rad)
        self._since_drop_s = self._since_turn_s = 0.0

    def act(self) -> Move | None:
        senses, passed_on = self._senses, self._passed_on
        taps = tuple(senses.taps)
        senses.taps.clear()
        if not senses.started:
            return Move(self._reach.home, 1.0)
        search = self._search(taps)
        if not self._aimer:
            return search
        passed_on.started, passed_on.tilt_rad = True, senses.tilt_rad
        passed_on.sight, passed_on.hum = senses.sight, senses.hum
        passed_on.taps.extend(taps)
        aim = self._aimer.act()
        is_lost = self._since_drop_s > LOST_AFTER_S and senses.sight is None
        return search if is_lost else aim

    def _search(self, taps: tuple[str, ...]) -> Move:
        """Roll from wall to wall, slowly enough to drop."""
        skill, tick_s = self._skill, self._tick_s
        self._on_the_way.append((self._senses.hum, taps))
        has_arrived = len(self._on_the_way) * tick_s > skill.delay_s
        hum, taps = self._on_the_way.popleft() if has_arrived else (None, ())
        self._since_drop_s = 0.0 if "drop" in taps else self._since_drop_s + tick_s
        self._since_turn_s += tick_s
        if walls := [tap for tap in taps if tap in WALL_EVENTS]:
            self._way, self._since_turn_s = (1, -1)[WALL_EVENTS.index(walls[-1])], 0.0
        elif self._since_turn_s > SWEEP_S:
            self._way, self._since_turn_s = -self._way, 0.0

        lean_rad = SWEEP_RAD
        if hum is not None:
            _, pace = judge_hum(hum, self._level, self._chance) or (0.0, 0.0)
            lean_rad = SEARCH_RAD * (1 - pace / SEARCH_PACE)
        self._error_rad = wandered(self._error_rad, skill, tick_s, self._chance)
        per_rad_m = self._reach.half_m[0] / TILT_RAD
        slid_m = (self._way * lean_rad - self._error_rad) * per_rad_m
        return Move(self._reach.point_at([slid_m]), skill.turn_rad_s * per_rad_m)
