"""A game of uneven beats. Each is a flash, a note, and a cue whose level no other beat has."""

import itertools
import random

from haptic_arcade.games.scene import Camera, Reaction, Scene, Tone
from haptic_arcade.games.terms import Touch
from haptic_arcade.tracks import Cue
from support import buzzer

COUNT, CUE_S = 200, 0.1
_CHANCE = random.Random(5)
_TICKS = list(itertools.accumulate(_CHANCE.randint(12, 28) for _ in range(COUNT)))
_PITCHES_HZ = [200 * 2 ** _CHANCE.uniform(0, 3.5) for _ in range(COUNT)]
BEATS_S = [tick / buzzer.Buzzer.tick_hz for tick in _TICKS]
LEVELS = [round(0.2 + 0.004 * beat, 3) for beat in range(COUNT)]


class Drummer(buzzer.Buzzer):
    name = title = "Drummer"
    touches = {  # noqa: RUF012
        f"beat{beat}": Touch(Cue(((0, 0), (0, level), (CUE_S, level), (CUE_S, 0)), ()))
        for beat, level in enumerate(LEVELS)
    }

    def scene(self):
        reactions = {
            name: Reaction((Tone(hz, 0.2, "square"), Tone(3000, 0.04, "noise", 0.3)), stings=1.0)
            for name, hz in zip(self.touches, _PITCHES_HZ, strict=True)
        }
        return Scene((), (Camera("Only", (0, -1, 1), (0, 0, 0)),), reactions=reactions)

    def on_tick(self):
        if (tick := round(self.world.time_s * self.tick_hz)) in _TICKS:
            self.emit(f"beat{_TICKS.index(tick)}", 0)
