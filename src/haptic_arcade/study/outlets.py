"""Lets through to the eyes and ears only what a condition leaves on.

The game always gives out everything, so that its recording is whole. Whatever is not named here is
withheld: the scope, captions, music, the guide, spoken events and the motors' hum.
"""

from msgspec import structs

from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.overlay import INK, SOFT, Overlay
from haptic_arcade.display.sound import SoundMixer
from haptic_arcade.display.speech import Voice
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.messages import Report
from haptic_arcade.servo.records import Frame, Header
from haptic_arcade.study.design import Condition

MARBLE_EVENTS = frozenset({"left-wall", "right-wall", "drop", "too-fast", "vanish"})
PROCEDURE_EVENTS = frozenset({"count", "go", "ask", "mark", "answer", "finish", "time-up"})
"""These tell only how the trial stands, and are heard in every condition."""


class Ears:
    def __init__(self, voice: Voice, *, hum_aloud: bool) -> None:
        self.mixer = SoundMixer()
        self.mixer.music_volume = 0.0
        self._voice, self._hum_aloud = voice, hum_aloud

    def hear(self, report: Report, condition: Condition) -> None:
        match report:
            case Header(seats=(seat,)):
                # The mixer hums only for a seat without motors.
                seats = (structs.replace(seat, feels_vibration=not self._hum_aloud),)
                self.mixer.hear(structs.replace(report, seats=seats))
            case Frame():
                self.mixer.hear(report)
            case Event(name) if name in PROCEDURE_EVENTS:
                self.mixer.hear(report)
                if name in ("ask", "mark"):
                    self._voice.say(report.words)
            case Event(name) if name in MARBLE_EVENTS and condition.sound:
                self.mixer.hear(report)


def cover(overlay: Overlay) -> None:
    overlay.panel(0, 0, overlay.width, overlay.height, INK)


def draw_trial(overlay: Overlay, live: LiveMatch, frame: Frame, condition: Condition) -> None:
    if not condition.picture:
        cover(overlay)
        note = "The picture is off. Keep going until the trial ends."
        overlay.text(note, overlay.width / 2, overlay.height / 2 - 60, 24, SOFT, align="center")
    shown = ("banner", "level") if condition.picture else ("banner",)
    for label in live.header.scene.labels:
        if label.readout in shown and (text := frame.readouts.get(label.readout)):
            x, y = overlay.from_screen(label.at)
            overlay.title(text, x, y, 360 * label.size, label.color, shadow=INK, align=label.align)
