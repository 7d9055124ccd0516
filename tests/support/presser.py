"""A game whose hand starts inside a wall on its left, and that goes wrong on request."""

import math
from typing import Literal

from haptic_arcade.games.game import Game
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.scene import Camera, Scene
from haptic_arcade.games.terms import Action, GameSettings


class Settings(GameSettings, frozen=True):
    fault: Literal["none", "nan", "hang", "weight"] = "none"


class Presser(Game):
    name = title = "presser"
    settings_type = Settings
    players = 1
    actions = (Action("second", "Second", "x"), Action("grip", "Grip", "space", by_hand=True))

    def build(self):
        hand = self.world.add_hand(self.world.add_disc((0, 0), radius_m=0.02, mass_kg=0.1))
        if self.settings.fault == "weight":
            hand.push((-0.8, 0))
        else:
            self.world.add_plane((-0.016, 0), normal=(1, 0))
        self.hands.append((hand, Reach((0, 0, 0), ((1, 0, 0),), (0.1,), (0, 0, 0))))

    def scene(self):
        return Scene((), (Camera("Only", (0, -1, 1), (0, 0, 0)),))

    def bot(self, player, level, chance):
        raise NotImplementedError

    def on_action(self, player, name, pressed):
        if pressed:
            self.emit(name)

    def on_tick(self):
        fault = self.settings.fault if self.world.time_s > 1.0 else "none"
        if fault == "nan":
            self.world.add_hand().place(math.nan, 0)
        while fault == "hang":
            pass
