"""Mixes the cues of one controller."""

import bisect
from collections import deque
from typing import NamedTuple

from haptic_arcade.tracks.cue import Cue, Levels

MAX_VOICES = 64


class _Voice(NamedTuple):
    cue: Cue
    start_s: float
    end_s: float
    strength: float


class Mixer:
    """On each motor the strongest cue wins, so that a pile of faint ones stays faint.

    Every cue ends by itself. Past MAX_VOICES at once, the oldest is dropped.
    """

    def __init__(self) -> None:
        self._voices: deque[_Voice] = deque(maxlen=MAX_VOICES)
        self._taps_s: list[float] = []

    def play(self, cue: Cue, start_s: float, strength: float = 1.0) -> None:
        self._voices.append(_Voice(cue, start_s, start_s + cue.duration_s, strength))
        if cue.taps_s:
            self._taps_s = sorted([*self._taps_s, *(start_s + at_s for at_s in cue.taps_s)])
            del self._taps_s[:-MAX_VOICES]

    def take_tap(self, time_s: float) -> bool:
        """Whether a tap has come due since the last call."""
        due = bisect.bisect_right(self._taps_s, time_s)
        del self._taps_s[:due]
        return due > 0

    def levels_at(self, time_s: float) -> Levels:
        """Times must not go backward: cues that have ended are forgotten."""
        left = right = 0.0
        for voice in tuple(self._voices):
            if time_s >= voice.end_s:
                self._voices.remove(voice)
                continue
            cue_left, cue_right = voice.cue.levels_at(time_s - voice.start_s)
            left = max(left, cue_left * voice.strength)
            right = max(right, cue_right * voice.strength)
        return min(left, 1.0), min(right, 1.0)
