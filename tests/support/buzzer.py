"""A game that rumbles without a break, and goes wrong on request."""

import math
import signal
import time
from typing import Literal

from haptic_arcade.games.game import Game
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.scene import Camera, Scene
from haptic_arcade.games.terms import GameSettings, Touch
from haptic_arcade.tracks import Cue


class Settings(GameSettings, frozen=True):
    fault: Literal["none", "raise", "hang", "stubborn", "nan", "exit"] = "none"


class Idle:
    def act(self):
        return None


class Buzzer(Game):
    name = title = "buzzer"
    settings_type = Settings
    players = 1
    touches = {"buzz": Touch(Cue.buzz(0.2))}  # noqa: RUF012

    def build(self):
        hand = self.world.add_hand(self.world.add_disc((0, 0), radius_m=0.02, mass_kg=0.1))
        self.hands.append((hand, Reach((0, 0, 0), ((1, 0, 0),), (0.1,), (0, 0, 0))))

    def scene(self):
        return Scene((), (Camera("Only", (0, -1, 1), (0, 0, 0)),))

    def bot(self, player, level, chance):
        return Idle()

    def on_tick(self):
        self.emit("buzz")
        fault = self.settings.fault if self.world.time_s > 0.5 else "none"
        if fault == "raise":
            raise RuntimeError("a slip of the pen")
        if fault == "exit":
            raise SystemExit
        if fault == "nan":
            self.world.add_hand().place(math.nan, 0)
        while fault == "hang":
            pass
        if fault == "stubborn":
            signal.signal(signal.SIGUSR1, signal.SIG_IGN)
            time.sleep(60)
