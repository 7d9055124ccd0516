"""Who does what, in which order. It follows from the design and a place in the queue alone."""

import itertools
import math
import random

from msgspec import Struct

from haptic_arcade.games.ghost_maze.board import HALF_BEAM_M, HOLE_FROM_WALL_M
from haptic_arcade.study.design import Condition, Design

FURTHEST_M = HALF_BEAM_M - HOLE_FROM_WALL_M
"""From the middle, for a hole or for the place where a marble stops."""
# No gap is longer than FURTHEST_M, so that gaps fit the beam in any order.
SHORTEST_GAP_M = 0.2
ROLL_SPEEDS_M_S = (0.25, 0.4)
MATCHING_TRIES = 200


class Maze(Struct, frozen=True, tag="maze"):
    holes_m: tuple[float, ...]

    @property
    def steps_m(self) -> list[float]:
        return [after - before for before, after in itertools.pairwise((0.0, *self.holes_m))]

    @property
    def turns(self) -> int:
        return sum(one * other < 0 for one, other in itertools.pairwise(self.steps_m))


class Roll(Struct, frozen=True, tag="roll"):
    """How the marble ends its roll."""

    target_m: float
    velocity_m_s: float


class Task(Struct, frozen=True):
    number: int
    block: int
    condition: Condition
    practice: bool
    stimulus: Maze | Roll


def balanced_row(size: int, row: int) -> list[int]:
    """Of a Williams square. With an even size, each follows each other once in `size` rows."""
    first = [(place + 1) // 2 * (1 if place % 2 else -1) for place in range(size)]
    return [(each + row) % size for each in first]


def order_for(design: Design, place: int) -> list[Condition]:
    conditions = design.conditions
    random.Random(f"{design.seed}/order").shuffle(conditions)
    return [conditions[index] for index in balanced_row(len(conditions), place - 1)]


def tasks_for(design: Design, place: int) -> list[Task]:
    chance, order = random.Random(f"{design.seed}/{place}"), order_for(design, place)
    # A matched set has one stimulus for each block.
    practice, measured = (
        [_matched_set(design, index, count, chance) for index in range(count)]
        for count in (design.practice, design.trials)
    )
    tasks: list[Task] = []
    for block, condition in enumerate(order):
        for sets in (practice, measured):
            for each in chance.sample(sets, len(sets)):
                is_practice = sets is practice
                tasks.append(Task(len(tasks) + 1, block + 1, condition, is_practice, each[block]))
    return tasks


def _matched_set(
    design: Design, index: int, count: int, chance: random.Random
) -> list[Maze] | list[Roll]:
    blocks = len(design.conditions)
    if design.study == "maze":
        return matched_mazes(blocks, design.levels, chance)
    # Stops are spread evenly out from the middle. A set differs only in being mirrored.
    out_m = round(FURTHEST_M * (index + chance.random()) / count, 3)
    outward_m_s = round(chance.choice((-1, 1)) * chance.uniform(*ROLL_SPEEDS_M_S), 3)
    return [Roll(side * out_m, side * outward_m_s) for side in chance.choices((-1, 1), k=blocks)]


def matched_mazes(count: int, levels: int, chance: random.Random) -> list[Maze]:
    """Different mazes with the same gaps between holes, and as many changes of direction."""
    gaps_m = [round(chance.uniform(SHORTEST_GAP_M, FURTHEST_M), 3) for _ in range(levels)]
    mazes = [_laid_out(gaps_m, chance)]
    for _ in range(MATCHING_TRIES * count):
        if len(mazes) == count:
            break
        maze = _laid_out(gaps_m, chance)
        if maze.turns == mazes[0].turns and maze not in mazes:
            mazes.append(maze)
    # A level or two cannot be laid out in many ways.
    return list(itertools.islice(itertools.cycle(mazes), count))


def _laid_out(gaps_m: list[float], chance: random.Random) -> Maze:
    holes_m = [0.0]
    for gap_m in chance.sample(gaps_m, len(gaps_m)):
        last_m = holes_m[-1]
        hole_m = last_m + chance.choice((-1, 1)) * gap_m
        if abs(hole_m) > FURTHEST_M:
            hole_m = last_m - math.copysign(gap_m, last_m)
        holes_m.append(round(hole_m, 3))
    return Maze(tuple(holes_m[1:]))
