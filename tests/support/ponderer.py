"""A game that asks one question, and whose plan goes wrong on request."""

import os
from typing import Literal

from haptic_arcade.games.terms import GameSettings
from support import buzzer


class Settings(GameSettings, frozen=True):
    fault: Literal["none", "hang", "raise", "die"] = "none"


class Ponderer(buzzer.Buzzer):
    settings_type = Settings

    @staticmethod
    def plan(question):
        if question == "raise":
            raise RuntimeError("a slip of the mind")
        if question == "die":
            os._exit(3)
        while question == "hang":
            pass
        return os.getpid()

    def build(self):
        super().build()
        self.thought = self.think(self.settings.fault, 0.5)

    def on_tick(self):
        self.emit("tick")
        if self.thought.is_ready(self.world.time_s):
            self.emit("thought-here" if self.thought.answer == os.getpid() else "thought-elsewhere")
            self.finish(0)
