"""Matches between bots, and against players who do not try."""

import math
import random

from haptic_arcade.games.terms import Move
from haptic_arcade.servo.leads import BotLead
from haptic_arcade.servo.match import Match, simulate
from support.matches import request

# The chance, on each tick, of setting off for a new place.
RESTLESSNESS = {"random": 0.06, "still": 0.0}


class Wanderer:
    def __init__(self, reach, seed, restlessness):
        self._reach, self._chance, self._restlessness = reach, random.Random(seed), restlessness

    def act(self):
        if self._chance.random() >= self._restlessness:
            return None
        x, y, _ = self._reach.centre
        across, along = (*self._reach.half_m, 0)[:2]
        spread = self._chance.uniform
        return Move((x + spread(-across, across), y + spread(-along, along), 0), 1.5)


def duel(one, other, seed, **settings):
    """Whether `one` won, and how long it took. They change ends with each seed."""
    names = (other, one) if seed % 2 else (one, other)
    seats = ["bot" if name in RESTLESSNESS else f"bot:{name}" for name in names]
    match = Match(request(*seats, seed, 3600, **settings))
    for name, seat, (hand, reach) in zip(names, match.seats, match.game.hands, strict=True):
        if name in RESTLESSNESS:
            seat.bot = BotLead(Wanderer(reach, seed, RESTLESSNESS[name]), hand, 0.02)
    result = match.simulate()
    assert result.finished
    return result.winner == 1 + seed % 2, result.seconds


def maze_time_s(seed, seat="bot:hard", **settings):
    result = simulate(request(seat, seed=seed, game="ghost-maze", **settings))
    return result.race_s or math.inf


def maze_slowdowns(seeds, seat="bot:hard", **settings):
    """How many times longer the bot takes than on the same maze with the marble in sight."""
    return [
        maze_time_s(seed, seat, **settings) / maze_time_s(seed, seat, ghost_level=0)
        for seed in seeds
    ]
