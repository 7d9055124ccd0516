"""What a timed cue says, in WebVTT and in MP4 alike: lines of levels, or a pattern."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.phrases import counted, quoted
from haptic_arcade.tracks.formats.pulses import IS_PATTERN, Pattern
from haptic_arcade.tracks.limits import (
    CONTROLLER,
    CONTROLLERS,
    INTENSITY,
    MAX_HOURS,
    MAX_MS,
    MOTOR,
    TrackError,
    check_count,
    wrong_version,
)
from haptic_arcade.tracks.spans import Spans
from haptic_arcade.tracks.track import BATCH, FULL, Track, Whole, distinct

FORMAT_VERSION = 1
NAME = f"Haptics, version {FORMAT_VERSION}"
"""Of a WebVTT file, or of an MP4 track."""

DECIMAL = r"(?:\d++(?:[.,]\d++)?|[.,]\d++)(?:[eE][-+]?\d++)?"
# A motor is one digit, so that a subtitle of "1,000,000" is not a level.
_LEVEL = re.compile(rf"\s*+(\d\d?)\s*+[,;]\s*+(\d)\s*+[,;]\s*+({DECIMAL})\s*+", re.ASCII)
LOOKS_LIKE_LEVELS = re.compile(r"^[ \t]*+-?\d++[ \t]*+[,;][ \t]*+(?:-?\d\b|$)", re.MULTILINE)
_CODES_PER_CHANNEL = FULL + 1
_NOT_A_LEVEL = -1


class NoHapticsError(TrackError):
    """It is sound, but of something else."""


def check_version(name: str) -> bool:
    """Say whether this is our name at all."""
    found = re.search(r"Haptics, version ([0-9]+)", name)
    if found and found[0] != NAME:
        raise wrong_version(found[1], FORMAT_VERSION)
    return bool(found)


@functools.cache
def level_texts() -> NDArray[np.object_]:
    """`controller,motor,intensity`, by channel and level."""
    levels = np.array([b"%g" % (level / FULL) for level in range(FULL + 1)], object)
    motors = [[b"%d,%d," % (each, motor)] for each in range(CONTROLLERS) for motor in (0, 1)]
    return np.asarray(np.array(motors, object) + levels)


def states(track: Track, longest_ms: int = MAX_MS) -> Iterator[tuple[Whole, list[bytes]]]:
    """From time 0, in batches: when the levels change, and between those times what runs.

    Each motor that runs has a line, and each line begins with its line break.
    """
    lines = np.add(np.array([b"\n"], object), level_texts())
    lines[:, 0] = b""
    moments_ms = np.append(0, np.trim_zeros(track.moments_ms(), "f"))
    long = np.flatnonzero(np.diff(moments_ms) > longest_ms)
    cuts_ms = (np.arange(moments_ms[n], moments_ms[n + 1], longest_ms) for n in long)
    moments_ms = distinct(moments_ms, *cuts_ms)
    count = 0
    for start in range(0, len(moments_ms) - 1, BATCH):
        edges_ms = moments_ms[start : start + BATCH + 1]
        payloads = np.full(len(edges_ms) - 1, b"", object)
        for channel, steps in track.channels.items():
            levels = steps.at(edges_ms[:-1])
            count += int(np.count_nonzero(levels))
            payloads += lines[channel, levels]
        check_count(count, "with a line for each motor in each cue, it")
        yield edges_ms, payloads.tolist()


def _code_of(line: str) -> int:
    """Its channel and level as one number."""
    if not (found := _LEVEL.fullmatch(line)):
        raise TrackError(f"{quoted(line)} is not controller,motor,intensity, nor a cue's times")
    controller, motor, level = (
        each.checked(float(text.replace(",", ".")), text)
        for each, text in zip((CONTROLLER, MOTOR, INTENSITY), found.groups(), strict=True)
    )
    return round(2 * controller + motor) * _CODES_PER_CHANNEL + round(level * FULL)


class _Codes(dict[str, int]):
    """A long track repeats a few thousand lines, so each is parsed once."""

    def __missing__(self, line: str) -> int:
        if len(self) > BATCH:
            self.clear()
        try:
            self[line] = _code_of(line) if line else 0
        except TrackError:
            self[line] = _NOT_A_LEVEL
        return self[line]


class CueReader:
    """A faulty cue is reported last, since only then is it known not to be just a subtitle."""

    def __init__(self) -> None:
        self.haptic_count = self.text_count = 0
        self._fault = self._first_text = ""
        self._spans, self._codes = Spans(), _Codes()
        self._pattern = functools.lru_cache(maxsize=256)(Pattern)

    @property
    def is_subtitles(self) -> bool:
        """A tie goes to haptics only for a pattern or a fraction, since "1, 0, 1" can be speech."""
        if self.text_count and self.text_count == self.haptic_count:
            has_fraction = any(code >= 0 and "." in line for line, code in self._codes.items())
            return not (has_fraction or self._pattern.cache_info().currsize)
        return self.text_count > self.haptic_count

    def refuse(self, place: Callable[[], str], fault: object) -> None:
        self._fault = self._fault or f"{place()}: {fault}"

    def add(
        self, starts_ms: Whole, ends_ms: Whole, payloads: list[str], place: Callable[[int], str]
    ) -> None:
        """`place` says where the cue with an index is."""
        if not payloads:
            return
        for faulty, fault in (
            (ends_ms < starts_ms, "the cue ends before it starts"),
            (ends_ms > MAX_MS, f"the cue ends past the limit of {MAX_HOURS} hours"),
        ):
            if faulty.any():
                self.refuse(functools.partial(place, int(faulty.argmax())), fault)
        starts_ms, ends_ms = (each.clip(0, MAX_MS).astype("i4") for each in (starts_ms, ends_ms))
        lines = "\n".join(payloads).split("\n")
        codes = np.fromiter(map(self._codes.__getitem__, lines), np.int32, len(lines))
        breaks = np.fromiter(map(str.count, payloads, itertools.repeat("\n")), np.int32)
        cues = np.repeat(np.arange(len(payloads)), breaks + 1)
        others = np.unique(cues[codes == _NOT_A_LEVEL]).tolist()
        self.haptic_count += len(payloads) - payloads.count("") - len(others)
        self._spans.add(
            starts_ms[cues], ends_ms[cues], *np.divmod(codes.clip(0), _CODES_PER_CHANNEL)
        )
        for cue in others:
            try:
                self._add_other(int(starts_ms[cue]), int(ends_ms[cue]), payloads[cue])
            except TrackError as error:
                self.refuse(functools.partial(place, cue), error)
            if self.text_count and not self._first_text:
                self._first_text = place(cue)

    def _add_other(self, start_ms: int, end_ms: int, payload: str) -> None:
        if IS_PATTERN.search(payload):
            self.haptic_count += 1
            if not self._fault:
                self._pattern(payload).repeat(start_ms, end_ms, self._spans)
        elif LOOKS_LIKE_LEVELS.search(payload):
            for line in filter(None, payload.split("\n")):
                _code_of(line)
        else:
            self.text_count += 1

    def track(self) -> Track:
        texts = counted(self.text_count, "cue")
        if self.is_subtitles:
            raise NoHapticsError(f"it is subtitles or other text, in {texts}")
        if self._fault:
            raise TrackError(self._fault)
        note = f"Dropped {texts} of text ({self._first_text} is the first)."
        return self._spans.mixed([note][: self.text_count])
