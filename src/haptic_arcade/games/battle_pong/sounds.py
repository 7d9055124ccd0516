"""Each event's sound and flash, and the music."""

from haptic_arcade.games.scene import FANFARE, Music, Part, Reaction, Tone, tune

_BOOM = (Tone(110, 0.8, level=0.9, end_hz=28), Tone(1800, 0.7, "noise", 0.6, end_hz=90))
_POP = (Tone(140, 0.3, level=0.5, end_hz=50), Tone(2200, 0.25, "noise", 0.35, end_hz=200))
_CLICK = Tone(3200, 0.015, "noise", 0.55)
_THWACK = (Tone(420, 0.11, level=0.8, end_hz=210), Tone(4000, 0.025, "noise", 0.4))
_SWITCH = Reaction((_CLICK, Tone(300, 0.09, "square", 0.14, end_hz=600)))

REACTIONS = {
    "hit": Reaction(_THWACK, flash_m=0.5, upright=True),
    "spin-hit": Reaction(
        (*_THWACK, Tone(700, 0.3, level=0.25, end_hz=2100)), flash_m=0.5, upright=True
    ),
    "swing": Reaction((Tone(500, 0.16, "noise", 0.2, end_hz=2600),)),
    "wall": Reaction((Tone(260, 0.14, "square", 0.3, end_hz=190),), flash_m=0.6, upright=True),
    "bounce": Reaction(
        (Tone(150, 0.2, level=0.7, end_hz=70), Tone(330, 0.16, "square", 0.12, end_hz=220)),
        flash_m=0.9,
        stings=0.3,
    ),
    "drain": Reaction(tune((466, 440), 0.06, 0.16), stings=0.3),
    "target": Reaction((*_POP, *tune((988, 740, 494), 0.05)), 1.8, upright=True, stings=0.7),
    "serve": Reaction(tune((660, 880), 0.06, 0.14), flash_m=0.6, upright=True),
    "jump": Reaction((Tone(200, 0.16, level=0.2, end_hz=480),)),
    "switch": _SWITCH,
    "gravity": _SWITCH,
    "choose": Reaction(tune((1175,), 0.02, 0.1)),
    "refused": Reaction((Tone(98, 0.12, "square", 0.2),)),
    "fire": Reaction((*_POP, Tone(3000, 0.55, "noise", 0.3, end_hz=700))),
    "reload": Reaction((_CLICK, Tone(2100, 0.02, "noise", 0.6, delay_s=0.07))),
    "burst": Reaction(_POP, flash_m=1.0, upright=True),
    "shot": Reaction(_BOOM, flash_m=1.3, upright=True, stings=0.8),
    "lay": Reaction((Tone(190, 0.1, "square", 0.25, end_hz=120), _CLICK), flash_m=0.8),
    "armed": Reaction(tune((1568, 1568), 0.05, 0.08)),
    "detonate": Reaction(_POP, flash_m=1.4),
    "blast": Reaction((*_BOOM, Tone(900, 3.0, "noise", 0.3, end_hz=400)), 3.0, stings=1.0),
    "burn": Reaction((Tone(2500, 0.2, "noise", 0.25, end_hz=900),), stings=0.5),
    "reset": Reaction(tune((392, 523, 784), 0.07, 0.15)),
    "win": Reaction((*_BOOM, *FANFARE), flash_m=3.0, confetti_m=4.0, upright=True),
    "game-over": Reaction((*_BOOM, *tune((392, 370, 311, 294), 0.16)), flash_m=3.0),
}


def _notes(*bars: str, lifts: tuple[int, ...] = (0,)) -> tuple[int | None, ...]:
    """Sixteenths, as semitones or a dot for none, played again at each of the `lifts`."""
    words = " ".join(bars).split()
    return tuple(None if word == "." else int(word) + lift for lift in lifts for word in words)


_REST = ". " * 16
_CALL = ("12 . . 13 . . 16 . 17 . . 16 . 13 12 .", "7 . . . . . 8 . 7 . 5 . 4 . . .")
_ANSWER = ("13 . . 17 . . 20 . 19 . . 17 . 16 13 .", "10 . . 13 . . 12 . 10 . 8 . 10 . . .")
_CLIMB = ("13 . 17 . 20 . 25 . 24 . . 20 . . 17 .", "22 . . 20 . . 19 . 17 . 16 . 13 . 16 .")

# Sixteen bars in D Phrygian dominant: four to set the beat, then a call and its answers.
MUSIC = Music(
    step_s=60 / 126 / 4,
    parts=(
        Part(Tone(130, 0.2, level=0.85, end_hz=42), _notes("0 . . . 0 . . . 0 . . 0 . . 0 .")),
        Part(Tone(3000, 0.17, "noise", 0.3, 1200), _notes(". . . . 0 . . . . . . . 0 . . 2")),
        Part(Tone(11_000, 0.04, "noise", 0.13), _notes("0 . 3 0")),
        Part(
            Tone(73.42, 0.24, "square", 0.24),
            _notes("0 . 0 12 . 0 . 0 . 0 12 . 0 . 7 0", lifts=(0, 0, 1, -2)),
        ),
        Part(
            Tone(587.3, 0.22, level=0.09),
            _notes("0 7 12 7 0 7 12 19 0 7 12 7 0 12 7 12", lifts=(0, 0, 1, -2)),
        ),
        Part(
            Tone(146.83, 0.6, "square", 0.17),
            _notes(*[_REST] * 4, *_CALL, *_ANSWER, *_CALL, *_CLIMB, *_CALL, _ANSWER[0], _REST),
        ),
    ),
)
