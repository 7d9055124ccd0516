"""Every cue and sound of a game, with its meaning. It needs only the game's class."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from msgspec import structs

from haptic_arcade.games.game import AnyGame
from haptic_arcade.games.plain_scene import click
from haptic_arcade.games.scene import MOTOR_HZ, Tone
from haptic_arcade.games.signals import (
    LINED_UP,
    LONGEST_GAP_S,
    NOW,
    SHORTEST_GAP_S,
    SIGNALS,
    STEPS,
    WAYS,
    signal_name,
)
from haptic_arcade.games.terms import touch_of
from haptic_arcade.tracks import Cue

HUM_S = 1.2
_WAY_MEANINGS = {
    "left": "Move left. A low buzz, and a long pulse. It rises as you get closer.",
    "right": "Move right. A high pip, and a short pulse. It falls as you get closer.",
    "forward": "Move forward, or up. Two rising notes, and a swell. They close up as you do.",
    "back": "Move back, or down. Two falling notes, and a double tick. They close up as you do.",
}


class Entry(NamedTuple):
    title: str
    meaning: str
    cue: Cue | None
    tones: tuple[Tone, ...]
    pan: float
    """From -1, left, to 1, right."""


def glossary(game_type: type[AnyGame]) -> list[Entry]:
    guide = _guide_entries() if game_type.has_guide() else ()
    return [*_event_entries(game_type), *_hum_entries(game_type), *guide]


def _event_entries(game: type[AnyGame]) -> Iterator[Entry]:
    clicks = {name: (click(number),) for number, name in enumerate(game.touches)}
    for name in {**game.meanings, **game.touches, **game.reactions}:
        if name not in game.touches and name not in game.reactions:
            continue
        own, others = touch_of(game.touches, name)
        tones = game.reactions[name].sound if name in game.reactions else clicks[name]
        title = name.replace("-", " ").replace("_", " ").capitalize()
        if own or tones:
            yield Entry(title, game.meanings.get(name, ""), own, tones, 0.0)
        if others not in (None, own):
            meaning = game.meanings.get(f"{name}:others", "")
            yield Entry(f"{title}, the other player's", meaning, others, tones, 0.0)


def _hum_entries(game: type[AnyGame]) -> Iterator[Entry]:
    for title, meaning, levels in game.hum_meanings:
        left, right = (((0.0, level), (HUM_S, level)) for level in levels)
        tones = tuple(
            Tone(hz, 2 * HUM_S, level=level) for hz, level in zip(MOTOR_HZ, levels, strict=True)
        )
        pan = (levels[1] - levels[0]) / (max(levels) or 1.0)
        yield Entry(title, meaning, Cue(left, right), tones, pan)


def _guide_entries() -> Iterator[Entry]:
    for way in WAYS:
        names = [signal_name(way, step) for step in range(STEPS, 0, -1)]
        yield _series(f"Guide: {way}", _WAY_MEANINGS[way], names, [LONGEST_GAP_S] * (STEPS - 1))
    meaning = "You are in the right place. A soft chord, and a faint purr."
    yield _series("Guide: lined up", meaning, [LINED_UP] * 2, [LONGEST_GAP_S])
    gaps_s = [max(LONGEST_GAP_S * 0.75**count, SHORTEST_GAP_S) for count in range(8)]
    meaning = "The quicker the signals, the sooner it arrives."
    yield _series("Guide: on its way", meaning, [LINED_UP] * (len(gaps_s) + 1), gaps_s)
    meaning = "Strike, swing, grip or let go. A bright ping, and a knock."
    yield _series("Guide: now", meaning, [NOW], [])


def _series(title: str, meaning: str, names: Sequence[str], gaps_s: Sequence[float]) -> Entry:
    """Signals one after another, as they come in play."""
    timed = list(zip(accumulate(gaps_s, initial=0.0), map(SIGNALS.__getitem__, names), strict=True))
    left = tuple((start_s + at_s, to) for start_s, (cue, _) in timed for at_s, to in cue.left)
    right = tuple((start_s + at_s, to) for start_s, (cue, _) in timed for at_s, to in cue.right)
    tones = tuple(
        structs.replace(tone, delay_s=start_s + tone.delay_s)
        for start_s, (_, reaction) in timed
        for tone in reaction.sound
    )
    return Entry(title, meaning, Cue(left, right), tones, timed[0][1].reaction.pan or 0.0)
