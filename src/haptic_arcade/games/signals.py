"""The guide's signals, which are the same in every game.

Left is low, long and on the heavy motor, and right is high, short and on the light one, as in the
games' own cues. Each side is thus told three ways, so that one speaker or one motor is enough.
"""

from typing import Literal, NamedTuple, get_args

from haptic_arcade.games.scene import Reaction, Tone
from haptic_arcade.tracks import Cue

Way = Literal["left", "right", "forward", "back"]
WAYS: tuple[Way, ...] = get_args(Way)
STEPS = 4
"""Of distance. Each is twice as far as the last."""

LINED_UP, NOW = "guide-lined-up", "guide-now"
MIDDLE_HZ = 587.0
SEMITONES_PER_STEP = 3
# Eight a second can still be told apart, by an ear and by a motor that must spin up for each.
SHORTEST_GAP_S = 0.125
LONGEST_GAP_S = 0.4


class Signal(NamedTuple):
    cue: Cue
    reaction: Reaction


def signal_name(way: Way, step: int) -> str:
    return f"guide-{way}-{step}"


def _pointer(way: Way, step: int) -> Signal:
    """It stays weaker than a game's knocks, in the motors and in the speakers."""
    interval = 2 ** (step * SEMITONES_PER_STEP / 12)
    level, pan = 0.24 + 0.06 * step, 0.4 + 0.6 * step / STEPS
    if way == "left":
        tone = Tone(MIDDLE_HZ / interval, 0.12, "square", 0.17)
        return Signal(Cue.buzz(0.09, level, sharpness=0.0), Reaction((tone,), pan=-pan))
    if way == "right":
        tone = Tone(MIDDLE_HZ * interval, 0.08, level=0.24)
        return Signal(Cue.buzz(0.04, level, sharpness=1.0), Reaction((tone,), pan=pan))
    second_hz, cue = MIDDLE_HZ / interval, Cue.buzz(0.03, level, times=2)
    if way == "forward":
        second_hz, cue = MIDDLE_HZ * interval, Cue.shaped(((0.0, 0.0), (0.11, level), (0.11, 0.0)))
    pair = (Tone(MIDDLE_HZ, 0.06, level=0.2), Tone(second_hz, 0.08, level=0.24, delay_s=0.045))
    return Signal(cue, Reaction(pair, pan=0.0))


_CHORD = tuple(Tone(MIDDLE_HZ * ratio, 0.2, level=0.08) for ratio in (1, 1.5, 2))
_PING = (Tone(4 * MIDDLE_HZ, 0.16, level=0.3), Tone(6000, 0.03, "noise", 0.3))

SIGNALS: dict[str, Signal] = {
    LINED_UP: Signal(Cue.buzz(0.11, 0.18), Reaction(_CHORD, pan=0.0)),
    NOW: Signal(Cue.buzz(0.06, 0.85), Reaction(_PING, pan=0.0)),
    **{signal_name(way, step): _pointer(way, step) for way in WAYS for step in range(1, STEPS + 1)},
}
