"""The repeating `pulses` pattern of a cue.

Its keys and numbers are read in order, and its punctuation is only checked. So valid JSON and the
form in the paper, with its curly quotes and missing braces, take the same path.
"""

import re
from collections import defaultdict

import numpy as np

from haptic_arcade.phrases import quoted
from haptic_arcade.tracks.limits import CHANNELS, MAX_MS, TrackError, check_count
from haptic_arcade.tracks.spans import Spans
from haptic_arcade.tracks.track import FULL, rounded

_QUOTES = "\"'“”„‘’″\ufffd"  # noqa: RUF001 - as word processors change them
IS_PATTERN = re.compile(rf"pulses[{_QUOTES}\s]*+:\s*+[\[{{]", re.IGNORECASE)
_WORD = re.compile(rf"[^\s\[\]{{}}:,{_QUOTES}]+")


def _steps(text: str) -> list[tuple[float, list[tuple[float, float]]]]:
    """Each step's seconds, and its pairs of id and value."""
    if text.count("[") != text.count("]") or text.count("{") != text.count("}"):
        raise TrackError("its pattern has a bracket that is not closed")
    durations_s: list[float] = []
    pulses: list[dict[str, list[float]]] = []
    words = iter(_WORD.findall(text.lower()))
    for word in words:
        if word == "pulse":
            pulses.append(defaultdict(list))
        elif word == "duration" or (word in ("id", "value") and pulses):
            try:
                number = float(next(words, ""))
            except ValueError:
                raise TrackError(f'"{word}" in its pattern needs a number') from None
            (durations_s if word == "duration" else pulses[-1][word]).append(number)
        elif word != "pulses":
            raise TrackError(f"{quoted(word)} has no place in a pattern")
    if not pulses or len(pulses) != len(durations_s):
        raise TrackError('each step of a pattern needs one "duration" and one "pulse"')
    if any(len(pulse["id"]) != len(pulse["value"]) for pulse in pulses):
        raise TrackError('each "id" in a pattern needs one "value"')
    motors = (list(zip(pulse["id"], pulse["value"], strict=True)) for pulse in pulses)
    return list(zip(durations_s, motors, strict=True))


class Pattern:
    def __init__(self, text: str) -> None:
        self._period_ms = 0.0
        rows = []
        for duration_s, motors in _steps(text):
            if not 1 <= 1000 * duration_s <= MAX_MS:
                raise TrackError(
                    f"a step of a pattern lasts from 0.001 s to a day, not {duration_s:g} s"
                )
            start_ms, self._period_ms = self._period_ms, self._period_ms + 1000 * duration_s
            for channel, level in motors:
                if channel not in range(CHANNELS) or not 0 <= level <= 1:
                    raise TrackError(
                        f"id {channel:g} with value {level:g} is out of range: an id is a whole "
                        f"number from 0 to {CHANNELS - 1}, and a value is from 0 to 1"
                    )
                rows += [(start_ms, self._period_ms, channel, level)] * (level > 0)
        self._rows = np.reshape(rows, (-1, 4))

    def repeat(self, start_ms: int, end_ms: int, spans: Spans) -> None:
        repeats = int(np.ceil((end_ms - start_ms) / self._period_ms)) if len(self._rows) else 0
        check_count(spans.count + 2 * repeats * len(self._rows), "its pattern, repeated,")
        onsets_ms = start_ms + self._period_ms * np.arange(repeats)[:, None]
        starts_ms, ends_ms, channels, levels = self._rows.T
        spans.add(
            rounded(np.minimum(onsets_ms + starts_ms, end_ms).ravel(), 1),
            rounded(np.minimum(onsets_ms + ends_ms, end_ms).ravel(), 1),
            np.tile(rounded(channels, 1), repeats),
            np.tile(rounded(levels, FULL), repeats),
        )
