"""Chooses a bot's throw by trying many in a world of its own. It runs outside the servo."""

import functools
import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from haptic_arcade.games.shuffleboard.scoring import Markings, Places
from haptic_arcade.games.shuffleboard.table import (
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    PEN_END_M,
    PLAY_LAYER,
    PUCK_RADIUS_M,
    Table,
    owner,
    speed_to_slide,
)
from haptic_arcade.physics import World

_TOUCHING_M = 2 * PUCK_RADIUS_M
WIDEST_LANE_M = HALF_WIDTH_M - PUCK_RADIUS_M - 0.01
# Where a slide ends does not depend on friction, so trials use a table that stops them soon. At
# this speed, a bounce comes at most 2 mm early.
TRIAL_M_S = 8.0
STEPS_BETWEEN_LOOKS = 250
FINALISTS = 6
BLOCK_GAPS_M = (0.5, 1.0)
# How far a knock would have slid on, had it missed.
KNOCK_EXCESSES_M = (0.35, 0.9, 2.2)
# The chance that the other side takes out a leading puck that nothing shields.
KNOCKED_SHARE = 0.6


class Shot(NamedTuple):
    x: float
    stop_y: float
    """Where it would stop on an endless, empty table."""


class Problem(Struct, frozen=True):
    markings: Markings
    places: dict[int, tuple[float, float]]
    puck: int
    is_last: bool
    slide_error: float
    """The standard deviations of the thrower's errors: a share of the slide, and at its end."""
    aim_error_m: float
    trials: int
    """Of each shot that reaches the final."""
    seed: int


@functools.cache
def _trial_table() -> tuple[World, Table]:
    world = World()
    return world, Table(world, friction=0.06)


def outcome(places: Places, puck: int, shot: Shot) -> dict[int, tuple[float, float]]:
    """Where the pucks that stay on the table come to rest after a straight throw."""
    in_the_way = [y for x, y in places.values() if abs(x - shot.x) < _TOUCHING_M]
    start_y = min(in_the_way, default=HALF_LENGTH_M + 1) - _TOUCHING_M - 0.005
    if abs(shot.x) > HALF_WIDTH_M or min(shot.stop_y, start_y) > HALF_LENGTH_M:
        return dict(places)
    if shot.stop_y <= start_y:
        return {**places, puck: shot}

    world, table = _trial_table()
    table.clear()
    speed_m_s = speed_to_slide(max(shot.stop_y - start_y, 0.3), table.friction)
    table.pace = TRIAL_M_S / speed_m_s
    for number, at in (*places.items(), (puck, (shot.x, start_y))):
        table.put(table.pucks[number], at, PLAY_LAYER)
    speed_m_s = speed_to_slide(shot.stop_y - start_y, table.friction)
    table.pucks[puck].velocity = (0, speed_m_s * table.pace)
    while table.sliding:
        world.step(STEPS_BETWEEN_LOOKS)
        for contact in world.contacts():
            if fallen := table.fallen_at(contact):
                table.take_off(fallen)
    return table.places


def _margin(problem: Problem, places: Places) -> int:
    own = owner(problem.puck)
    points = problem.markings.points(places)
    return sum(worth if owner(puck) == own else -worth for puck, worth in points)


def _merit(problem: Problem, places: Places) -> float:
    """The margin if the round ended so, allowing for a knock in reply, which a block prevents."""
    places = {puck: at for puck, at in places.items() if not problem.markings.is_foul(at[1])}
    margin = _margin(problem, places)
    own = [(y, x, puck) for puck, (x, y) in places.items() if owner(puck) == owner(problem.puck)]
    if problem.is_last or not own:
        return margin
    lead_y, lead_x, lead = max(own)
    depth = 0.5 * lead_y / HALF_LENGTH_M  # a deeper puck is harder to pass
    if any(abs(x - lead_x) < PUCK_RADIUS_M and y < lead_y - 0.3 for x, y in places.values()):
        return margin + depth
    del places[lead]
    return margin + depth + KNOCKED_SHARE * (_margin(problem, places) - margin)


def _shots(problem: Problem, chance: random.Random) -> Iterator[Shot]:
    spread_m = problem.slide_error * (HALF_LENGTH_M - PEN_END_M)
    lanes = [
        share * WIDEST_LANE_M + chance.uniform(-0.02, 0.02) for share in (-0.75, -0.3, 0.3, 0.75)
    ]
    for x, shortfall in itertools.product(lanes, (0.8, 1.5, 2.5)):
        yield Shot(x, HALF_LENGTH_M - shortfall * spread_m)
    by_depth = sorted(problem.places.items(), key=lambda item: -item[1][1])
    theirs = [at for puck, at in by_depth if owner(puck) != owner(problem.puck)]
    for (x, y), offset, excess_m in itertools.product(theirs[:2], (-0.4, 0, 0.4), KNOCK_EXCESSES_M):
        yield Shot(x + offset * PUCK_RADIUS_M, y + excess_m)
    for x, y in [at for puck, at in by_depth if owner(puck) == owner(problem.puck)][:1]:
        yield from (Shot(x, y - gap_m) for gap_m in BLOCK_GAPS_M)
        yield Shot(x, (y + HALF_LENGTH_M) / 2)  # a tap that moves it up


def plan_throw(question: object) -> Shot:
    """Try each shot with a few of the thrower's own errors, and then the best with many."""
    problem = msgspec.convert(question, Problem)
    chance = random.Random(problem.seed)
    errors = [(1.0, 0.7), (-1.0, -0.7)]
    while len(errors) < problem.trials:
        long, wide = chance.gauss(0, 1), chance.gauss(0, 1)
        errors += [(long, wide), (-long, -wide)]

    def total(shot: Shot, errors: list[tuple[float, float]]) -> float:
        long_m = problem.slide_error * (shot.stop_y - PEN_END_M)
        tries = (
            Shot(shot.x + wide * problem.aim_error_m, shot.stop_y + long * long_m)
            for long, wide in errors
        )
        return sum(_merit(problem, outcome(problem.places, problem.puck, each)) for each in tries)

    shots = [shot for shot in _shots(problem, chance) if abs(shot.x) <= WIDEST_LANE_M]
    chance.shuffle(shots)
    heats = sorted(((total(shot, errors[:2]), shot) for shot in shots), key=lambda heat: -heat[0])
    return max(heats[:FINALISTS], key=lambda heat: heat[0] + total(heat[1], errors[2:]))[1]
