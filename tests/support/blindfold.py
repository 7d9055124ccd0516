"""Seats a listener at a mouse or the keys, against the easy bot."""

import random

from haptic_arcade.physics import STEP_HZ
from haptic_arcade.physics.kernel.vectors import along
from haptic_arcade.servo.match import Match
from haptic_arcade.servo.messages import Aids
from support import listeners
from support.matches import request
from support.senses import Senses

CASES = {
    "classic": ("air-hockey", {"mode": "classic"}, listeners.ClassicListener),
    "table": ("air-hockey", {"mode": "table"}, listeners.TableListener),
    "knock-off": ("shuffleboard", {"rules": "knock-off"}, listeners.ShuffleListener),
    "zones": ("shuffleboard", {"rules": "zones"}, listeners.ShuffleListener),
    "pong": ("battle-pong", {"gravity": False}, listeners.PongListener),
    "maze": ("ghost-maze", {"ghost_level": 1}, listeners.MazeListener),
}


def play_blind(case, seed, *, guide, hears=True, seconds=1800, **settings):
    """The result, and which player the listener was. It changes ends with each seed."""
    game, own_settings, kind = CASES[case]
    player = seed % 2 * (game != "ghost-maze")
    seats = ["bot:easy", "bot:easy"]
    seats[player] = kind.seat
    start = request(*seats, seed, seconds, game, Aids(guide), **own_settings | settings)
    senses = Senses(player, random.Random(f"senses {seed}"), hears=hears)
    match = Match(start, senses, {})
    seat, held = match.seats[player], set()
    reach = seat.info.reach
    listener = kind(match.game.reactions, reach.half_m, random.Random(f"listener {seed}"), guide)
    while not match.over:
        match.tick(round(listeners.THOUGHT_S * STEP_HZ))
        time_s = match.steps / STEP_HZ
        listener.think(senses.take(time_s))
        if seat.pointer is not None:
            right_m, forward_m = listener.hand
            at = along(along(reach.home, reach.axes[0], right_m), reach.axes[-1], forward_m)
            seat.pointer.point(at, time_s)
        seat.keys = (*listener.keys, False)
        if reach.is_pose:
            seat.walk(listener.walk, 0.0)
        for action in sorted(held ^ listener.holds):
            match.act(player, action, action in listener.holds)
        held = set(listener.holds)
    return match.result(), player
