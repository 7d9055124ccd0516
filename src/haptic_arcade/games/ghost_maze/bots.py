"""A bot that knows only what a player could: it is given Senses and the holes, never the world."""

import math
import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from haptic_arcade.games.ghost_maze.belief import FULL_PULL_M_S2, Belief
from haptic_arcade.games.ghost_maze.board import HALF_HOLE_M, HALF_RUN_M, TILT_RAD
from haptic_arcade.games.ghost_maze.cues import HUM_CEILING, WALL_EVENTS, read_hum
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.terms import Level, Move
from haptic_arcade.physics.checks import within
from haptic_arcade.tracks import Levels

TICKS_PER_THOUGHT = 5
# It misjudges level by an angle that wanders over about this long.
WANDER_S = 3.0
# A fainter share of the hum's ceiling is not felt.
FAINTEST_HUM = 0.03
# The hum does not say which way the marble rolls, so a slow one is never quite trusted.
SPEED_DOUBT_M_S = 0.05
# Lost without cues, it rocks the marble from wall to wall, leaning this long on each.
SWEEP_RAD = math.radians(1.2)
SWEEP_S = 4.5

Sight = tuple[int, float, float]
"""The marble's level, place and velocity."""


@dataclass
class Senses:
    started: bool = False
    tilt_rad: float = 0.0
    sight: Sight | None = None
    hum: Levels | None = None
    """None while a cue has the motors, or if they are off."""
    taps: deque[str] = field(default_factory=lambda: deque(maxlen=8))


class Skill(NamedTuple):
    delay_s: float
    tilt_error_rad: float
    hum_error: float
    """The standard deviation of its judgement of each motor, as a share of the level."""
    boldness: float
    """The share of full tilt that it uses."""
    arrival: float
    """The speed at which it means to meet a hole, as a share of the fastest that drops."""
    turn_rad_s: float


SKILLS: dict[Level, Skill] = {
    "easy": Skill(0.32, math.radians(1.6), 0.4, 0.35, 0.9, 0.6),
    "medium": Skill(0.24, math.radians(1.2), 0.25, 0.6, 0.7, 1.2),
    "hard": Skill(0.16, math.radians(0.8), 0.15, 1.0, 0.5, 2.5),
}


def wandered(error_rad: float, skill: Skill, step_s: float, chance: random.Random) -> float:
    """A bot's error about level, one step on. Its spread stays that of the skill."""
    kept = math.exp(-step_s / WANDER_S)
    return chance.gauss(kept * error_rad, skill.tilt_error_rad * math.sqrt(1 - kept * kept))


class _Moment(NamedTuple):
    tilt_rad: float
    sight: Sight | None
    hum: Levels | None
    taps: tuple[str, ...]


class MazeBot:
    """What it senses reaches it late. It believes as of then, and runs that forward to now."""

    def __init__(
        self,
        senses: Senses,
        holes_m: Sequence[float],
        drop_m_s: float,
        reach: Reach,
        level: Level,
        chance: random.Random,
        tick_s: float,
    ) -> None:
        self._senses, self._holes_m, self._drop_m_s = senses, holes_m, drop_m_s
        self._reach, self._chance, self._skill = reach, chance, SKILLS[level]
        self._step_s = TICKS_PER_THOUGHT * tick_s
        self._on_the_way: deque[_Moment] = deque()
        self._belief = Belief(self._step_s, self._skill.tilt_error_rad, WANDER_S)
        self._level = 0
        self._ticks = 0
        self._tilt_sum_rad = 0.0
        self._error_rad = chance.gauss(0, self._skill.tilt_error_rad)
        self._has_cues = False

    def act(self) -> Move | None:
        senses, skill = self._senses, self._skill
        if not senses.started:
            return Move(self._reach.home, 1.0)
        self._ticks += 1
        self._tilt_sum_rad += senses.tilt_rad
        if self._ticks % TICKS_PER_THOUGHT:
            return None
        self._error_rad = wandered(self._error_rad, skill, self._step_s, self._chance)
        felt_rad = self._tilt_sum_rad / TICKS_PER_THOUGHT + self._error_rad
        self._on_the_way.append(_Moment(felt_rad, senses.sight, senses.hum, tuple(senses.taps)))
        self._tilt_sum_rad = 0.0
        senses.taps.clear()
        if len(self._on_the_way) * self._step_s > skill.delay_s + 1e-6:
            self._take_in(self._on_the_way.popleft())

        if self._level < len(self._holes_m):
            x, speed_m_s = self._belief.after(moment.tilt_rad for moment in self._on_the_way)
            tilt_rad = self._wanted_tilt(x, speed_m_s) - self._belief.lean_rad
        else:  # it should have finished by now
            sweeps = self._ticks // TICKS_PER_THOUGHT * self._step_s // SWEEP_S
            tilt_rad = SWEEP_RAD if sweeps % 2 else -SWEEP_RAD
        tilt_rad -= self._error_rad
        per_rad_m = self._reach.half_m[0] / TILT_RAD
        slid_m = within(tilt_rad, TILT_RAD) * per_rad_m
        return Move(self._reach.point_at([slid_m]), skill.turn_rad_s * per_rad_m)

    @property
    def _hole_m(self) -> float:
        return self._holes_m[min(self._level, len(self._holes_m) - 1)]

    def _take_in(self, moment: _Moment) -> None:
        belief = self._belief
        belief.roll(moment.tilt_rad)
        self._has_cues |= bool(moment.taps)
        for tap in moment.taps:
            if tap in WALL_EVENTS:
                belief.meet_wall((-1, 1)[WALL_EVENTS.index(tap)])
            elif tap in ("drop", "too-fast"):
                past_m = math.copysign(HALF_HOLE_M, belief.speed_m_s) * (tap == "too-fast")
                belief.see_place(self._hole_m + past_m, HALF_HOLE_M)
                if tap == "drop":
                    self._fall()
        if moment.sight is not None:
            level, x, speed_m_s = moment.sight
            self._level = level
            belief.see_place(x, 0.003)
            belief.see_speed(speed_m_s, 0.03)
        elif moment.hum is not None:
            self._feel(moment.hum)
        elif not self._has_cues:
            # All that it can do is take the drop for granted.
            over = abs(belief.x_m - self._hole_m) < HALF_HOLE_M
            if over and abs(belief.speed_m_s) < self._drop_m_s:
                self._fall()

    def _fall(self) -> None:
        self._level += 1
        self._belief.fall()

    def _feel(self, hum: Levels) -> None:
        belief, error, gauss = self._belief, self._skill.hum_error, self._chance.gauss
        shares = (level / HUM_CEILING for level in hum)
        left, right = (max(gauss(share, error * share + FAINTEST_HUM / 3), 0.0) for share in shares)
        if left + right < FAINTEST_HUM:
            belief.see_speed(0.0, 0.15 * self._drop_m_s)
            return
        x, pace = read_hum((left, right))
        belief.see_place(x, HALF_RUN_M * (error / 2 + FAINTEST_HUM / (left + right)))
        # A strong hum may be at its cap, so it says only that the marble is at least so fast.
        speed_m_s = min(pace, 1.0) * self._drop_m_s
        if pace < 1 - 2 * error or abs(belief.speed_m_s) < speed_m_s:
            spread_m_s = (error + 0.2) * self._drop_m_s + SPEED_DOUBT_M_S
            belief.see_speed(math.copysign(speed_m_s, belief.speed_m_s), spread_m_s)

    def _wanted_tilt(self, x: float, speed_m_s: float) -> float:
        """Go as fast as it can still brake from, to meet the hole at a speed that drops."""
        skill = self._skill
        most_m_s2 = skill.boldness * FULL_PULL_M_S2
        # It cannot tilt at once, so it looks ahead by about the time that that takes.
        ahead_s = skill.boldness * TILT_RAD / skill.turn_rad_s
        away_m = self._hole_m - x
        arrival_m_s = skill.arrival * self._drop_m_s
        braking_m = max(abs(away_m) - HALF_HOLE_M - abs(speed_m_s) * ahead_s, 0.0)
        wanted_m_s = math.sqrt(arrival_m_s**2 + 2 * 0.75 * most_m_s2 * braking_m)
        pull_m_s2 = (math.copysign(wanted_m_s, away_m) - speed_m_s) / ahead_s
        return TILT_RAD * within(pull_m_s2, most_m_s2) / FULL_PULL_M_S2
