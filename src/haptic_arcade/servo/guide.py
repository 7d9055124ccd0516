"""Turns a game's aim for one player into signals: which way, how far, how soon, and when."""

import math
import random
from collections.abc import Sequence

from haptic_arcade.games.game import AnyGame
from haptic_arcade.games.signals import (
    LINED_UP,
    LONGEST_GAP_S,
    NOW,
    SHORTEST_GAP_S,
    STEPS,
    Way,
    signal_name,
)
from haptic_arcade.games.terms import Aim
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.checks import positive, triple
from haptic_arcade.physics.kernel.vectors import dot, subtract

LOOK_EVERY_S = 0.015
# "Now" comes this early, so that a player who acts on hearing it is in time.
REACTION_S = 0.2
NOW_AGAIN_S = 0.8
# It waits out the start of a game's sound, which would mask it, and the act that "now" calls for.
GIVE_WAY_S, ACT_S = 0.07, 0.3
# The gap between signals is this share of the time that is left.
GAP_SHARE = 0.25
# A hand that is lined up may stray this much further unremarked, or the signals would flicker.
SLACK = 1.25
# With nothing on its way, a signal is said this many times. Then it slows or, if lined up, stops.
INSISTENCE, CONFIRMATIONS, IDLE_GAP_S = 8, 2, 1.5


class Guide:
    def __init__(self, game: AnyGame, player: int) -> None:
        self.player = player
        self._game = game
        self._hand, self._reach = game.hands[player]
        self._chance = random.Random(0)
        self._last, self._repeats = "", 0
        self._looked_s = self._said_s = self._hushed_until_s = -math.inf
        self._now_s = 0.0  # so that "now" is never the first thing heard
        self._outside_m = 0.0
        self.face(self._reach.on_screen(self._reach.axes[0], self._reach.axes[-1]))

    def face(self, directions: Sequence[tuple[float, float]]) -> None:
        """For each axis of the reach: how far right and forward the player moves to go along it."""
        self._ways: list[tuple[Vec3, Way, Way]] = []
        for axis, (right, forward) in zip(self._reach.axes, directions, strict=True):
            is_sideways = abs(right) >= abs(forward)
            less: Way = "left" if is_sideways else "back"
            more: Way = "right" if is_sideways else "forward"
            if lean := right if is_sideways else forward:
                self._ways.append((axis, less, more) if lean > 0 else (axis, more, less))
        del self._ways[self._game.hand_axes[self.player] :]

    def give_way(self, time_s: float) -> None:
        """The game has made a sound."""
        if time_s > self._hushed_until_s + GIVE_WAY_S:  # a rattle must not silence it for good
            self._hushed_until_s = time_s + GIVE_WAY_S

    def signal(self, time_s: float) -> str | None:
        """The name of the one that is due, if any is."""
        if (since_look_s := time_s - self._looked_s) < LOOK_EVERY_S:
            return None
        self._looked_s = time_s
        if (aim := self._ask()) is None:
            self._last = ""
            return None
        at = triple("an aim", aim.at)
        in_s = self._judge_arrival_s(at, since_look_s) if aim.in_s is None else aim.in_s
        name = self._point(aim, at)
        is_time = aim.acts and in_s <= REACTION_S and time_s - self._now_s >= NOW_AGAIN_S
        if name == LINED_UP and is_time:
            name, self._now_s, self._hushed_until_s = NOW, time_s, time_s + ACT_S
        elif time_s < self._hushed_until_s or time_s - self._said_s < self._gap_s(name, in_s):
            return None
        self._repeats = self._repeats + 1 if name == self._last else 1
        self._last, self._said_s = name, time_s
        return name

    def _ask(self) -> Aim | None:
        """A game's `target` may draw on its `random`, which must not change the match."""
        game, own_chance = self._game, self._game.random
        game.random = self._chance
        try:
            return None if game.finished else game.aim(self.player)
        finally:
            game.random = own_chance

    def _judge_arrival_s(self, at: Vec3, since_look_s: float) -> float:
        """When it will come within reach, if it goes on closing as it has just done."""
        before_m, self._outside_m = self._outside_m, math.dist(at, self._reach.nearest(at))
        closed_m = before_m - self._outside_m
        return since_look_s * self._outside_m / closed_m if closed_m > 1e-9 else math.inf

    def _point(self, aim: Aim, at: Vec3) -> str:
        """One way at a time, the furthest first. A hand is never sent beyond its reach."""
        if aim.origin is None:
            offset = subtract(self._reach.nearest(at), self._reach.nearest(self._hand.position))
        else:
            offset = subtract(at, triple("an aim's origin", aim.origin))
        name, furthest = LINED_UP, SLACK if self._last in (LINED_UP, NOW) else 1.0
        for axis, less, more in self._ways:
            away = dot(offset, axis) / positive("an aim's within_m", aim.within_m)
            if abs(away) > furthest:
                furthest = abs(away)
                step = min(math.ceil(math.log2(furthest)), STEPS)
                name = signal_name(more if away > 0 else less, step)
        return name

    def _gap_s(self, name: str, in_s: float) -> float:
        if name != self._last:  # news does not wait for the beat
            return SHORTEST_GAP_S
        if in_s == math.inf and name == LINED_UP and self._repeats >= CONFIRMATIONS:
            return math.inf
        if in_s == math.inf and self._repeats >= INSISTENCE:
            return IDLE_GAP_S
        return min(max(GAP_SHARE * in_s, SHORTEST_GAP_S), LONGEST_GAP_S)
