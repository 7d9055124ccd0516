"""What `devices test` plays: a texture, free space and a spring, side by side between walls."""

import math
import random

from haptic_arcade.games.game import Game
from haptic_arcade.games.terms import Bot, GameSettings, Level, Move
from haptic_arcade.physics import WOOD, Contact, Feel, World
from haptic_arcade.tracks import Cue

HALF_M, EDGE_M, KNOB_M = 0.1, 0.035, 0.01
SPRING_N_M = 30.0
FEELS = {"texture": Feel(friction_n=0.05, texture_n=0.35, texture_pitch_m=0.012)}
SWEEP_S = 3.0


class _Sweeper:
    def __init__(self, world: World) -> None:
        self._world = world

    def act(self) -> Move:
        way = math.copysign(1.0, math.sin(math.tau * self._world.time_s / SWEEP_S))
        return Move((1.1 * HALF_M * way, 0.0, 0.0), 8 * HALF_M / SWEEP_S)


class Sampler(Game[GameSettings]):
    name, title = "sampler", "Device test"
    players = 1
    tick_hz = 500
    touches = {"wall": Cue.buzz(0.06)}  # noqa: RUF012

    def build(self) -> None:
        world, far_m = self.world, HALF_M + KNOB_M
        for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            world.add_plane((far_m * x, far_m * y), normal=(-x, -y), material=WOOD)
        knob = world.add_disc((0, 0), radius_m=KNOB_M, mass_kg=0.1, watched=True)
        self.add_player(knob, half_m=(HALF_M, HALF_M))

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        return _Sweeper(self.world)

    def on_tick(self) -> None:
        hand = self.hands[0][0]
        x, y, _ = hand.position
        zone = "texture" if x < -EDGE_M else "spring" if x > EDGE_M else "free space"
        hand.tether((EDGE_M, y), SPRING_N_M * (zone == "spring"))
        if zone != self.readouts.get("zone"):
            hand.feel = FEELS.get(zone, Feel())
        self.readouts = {"zone": zone, "wall": "wall" * any(hand.way_out)}

    def on_contact(self, contact: Contact) -> None:
        if contact.began:
            self.emit("wall", 0)
