"""A game whose one event is a flash, a click and a cue from the file `beat.ahap`."""

from haptic_arcade import load_cue
from haptic_arcade.games.scene import Camera, Reaction, Scene, Tone
from haptic_arcade.games.terms import Touch
from support import buzzer

BEATS_S = (0.5, 1.18, 1.76)


class Metronome(buzzer.Buzzer):
    touches = {"beat": Touch(load_cue("beat.ahap"))}  # noqa: RUF012

    def scene(self):
        beat = Reaction(sound=(Tone(hz=900, seconds=0.1),), stings=1.0)
        return Scene((), (Camera("Only", (0, -1, 1), (0, 0, 0)),), reactions={"beat": beat})

    def on_tick(self):
        if round(self.world.time_s, 3) in BEATS_S:
            self.emit("beat", 0)
