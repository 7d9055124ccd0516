"""WebVTT, as the standard has it and as people type it.

The file is split at its timing lines by one regular expression, a megabyte at a time.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

import numpy as np

from haptic_arcade.phrases import quoted
from haptic_arcade.tracks.formats.payloads import (
    LOOKS_LIKE_LEVELS,
    NAME,
    CueReader,
    NoHapticsError,
    check_version,
    states,
)
from haptic_arcade.tracks.formats.pulses import IS_PATTERN
from haptic_arcade.tracks.formats.text import MAX_LINE
from haptic_arcade.tracks.limits import TrackError
from haptic_arcade.tracks.track import Track, Whole

HEADER = f"WEBVTT - {NAME}"

_ARROW = r"(?:[-–—−\ufffd]{1,3} ?>|→)"  # noqa: RUF001 - as word processors change it
_STAMP = (
    r"((?:[0-9]{1,2}:[0-5][0-9]|[0-9]{1,2}):[0-5][0-9])(?:[.,](?=[0-9])|(?![0-9:.]))([0-9]{0,3})"
)
# In the paper a payload runs on from the end time, which is why that stops at three decimals.
_TIMING = re.compile(rf"\n[^\S\n]*+{_STAMP}[^\S\n]*+{_ARROW}[^\S\n]*+{_STAMP}")
_BROKEN_TIMING = re.compile(rf"^[^\S\n]*+-?[0-9]++[0-9:.,]*+[^\S\n]*+{_ARROW}.*", re.MULTILINE)
_SETTINGS = re.compile(r"\s++(?!pulses|.*,\s*+\d)[a-z].*", re.IGNORECASE)
_BLANK_LINES = re.compile(r"\n[^\S\n]*+\n")
_COMMENT = re.compile(r"\s*+(?:NOTE|STYLE|REGION)(?:\s|$)")
# What each character of HH:MM:SS and of the three decimals is worth.
_CLOCK_MS = 1000 * np.array([36_000, 3600, 0, 600, 60, 0, 10, 1])
_DECIMALS_MS = np.array([100, 10, 1])


class Cues(NamedTuple):
    starts_ms: Whole
    ends_ms: Whole
    payloads: list[str]
    text: str
    """The part of the file that they are in, from a line break."""
    line: int
    """The number of the line that ends at that break."""

    def place_at(self, offset: int) -> str:
        return f"line {self.line + self.text.count(chr(10), 0, offset + 1)}"

    def place(self, index: int) -> str:
        timing = next(itertools.islice(_TIMING.finditer(self.text), index, None))
        return f"the cue at {self.place_at(timing.start())}"


def _milliseconds(clocks: list[str], decimals: list[str]) -> Whole:
    def worth(texts: list[str], pad: Callable[[str, int, str], str], weights: Whole) -> Whole:
        text = "".join(texts)
        if len(text) != len(texts) * len(weights):
            text = "".join(map(pad, texts, itertools.repeat(len(weights)), itertools.repeat("0")))
        return (np.frombuffer(text.encode(), np.uint8) - ord("0")).reshape(
            -1, len(weights)
        ) @ weights

    return worth(clocks, str.rjust, _CLOCK_MS) + worth(decimals, str.ljust, _DECIMALS_MS)


def _are_bare(rests: list[str]) -> bool:
    """With no word and no blank line, there is no setting, comment or identifier to take out."""
    joined = ",".join(rests).encode()
    return b"\n\n" not in joined and not joined.translate(None, b"0123456789,.\n")


def _payload(rest: str) -> str:
    """From all that lies between two timings: less settings, comments and the next identifier."""
    first, newline, more = rest.partition("\n")
    blocks = _BLANK_LINES.split(("" if _SETTINGS.fullmatch(first) else first) + newline + more)
    last = blocks[-1].lstrip("\n")
    is_haptic = LOOKS_LIKE_LEVELS.match(last) or IS_PATTERN.search(last)
    if len(blocks) > 1 and "\n" not in last and not is_haptic:
        blocks.pop()
    lines = "\n".join(block for block in blocks if not _COMMENT.match(block)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def read_cues(stream: TextIO) -> Iterator[Cues]:
    text, line = "\n", 0
    while text:
        more = stream.read(MAX_LINE) + stream.readline(MAX_LINE)
        text, kept = text + (more or "\n\n"), ""
        parts = _TIMING.split(text)
        if more:  # the last cue may go on in what is still unread
            rest_at = len(text) - len(parts[-1])
            cut = text.rfind("\n", 0, rest_at) if len(parts) > 1 else 0
            text, kept = text[:cut], text[cut:]
            del parts[-5:]
        rests = parts[5::5]
        payloads = list(map(str.strip if _are_bare(rests) else _payload, rests))
        starts_ms, ends_ms = (_milliseconds(parts[n::5], parts[n + 1 :: 5]) for n in (1, 3))
        yield Cues(starts_ms, ends_ms, payloads, text, line)
        text, line = kept, line + text.count("\n")
        if len(text) > MAX_LINE:
            raise TrackError(f"from line {line + 1} on, over {MAX_LINE >> 20} MB pass with no cue")


def _check_head(cues: Cues, refuse: Callable[[Callable[[], str], str], None]) -> None:
    head = _TIMING.split(cues.text, 1)[0]
    check_version(head.lstrip().partition("\n")[0])
    if not len(cues.payloads) and not head.lstrip().upper().startswith("WEBVTT"):
        raise NoHapticsError("it is not WebVTT, having neither that word at its top nor a cue")
    for block in _BLANK_LINES.split(head):
        stray = LOOKS_LIKE_LEVELS.search(block) or IS_PATTERN.search(block)
        if stray and not _COMMENT.match(block):
            place = functools.partial(cues.place_at, head.index(block) + stray.start())
            refuse(place, "a cue needs a line of times before it, as in 00:11.000 --> 00:13.000")
            return


def _check_timings(cues: Cues, reader: CueReader) -> None:
    if cues.text.count(">") + cues.text.count("→") > len(cues.payloads):
        for found in _BROKEN_TIMING.finditer(cues.text):
            if not _TIMING.match(cues.text, found.start() - 1):
                fault = f"{quoted(found[0])} is not two times, as in 00:11.000 --> 00:13.000"
                reader.refuse(functools.partial(cues.place_at, found.start()), fault)
                return


def has_cue(text: str) -> bool:
    return bool(_TIMING.search("\n" + text))


def read(stream: TextIO) -> Track:
    reader = CueReader()
    for cues in read_cues(stream):
        if not cues.text:
            continue
        _check_timings(cues, reader)
        if cues.line == 0:
            _check_head(cues, reader.refuse)
        reader.add(cues.starts_ms, cues.ends_ms, cues.payloads, cues.place)
    if cues.payloads[-1:] == [""] and reader.haptic_count:
        last = functools.partial(cues.place, len(cues.payloads) - 1)
        reader.refuse(last, "the file is cut off before the cue's levels")
    return reader.track()


def _stamps(times_ms: Whole) -> list[bytes]:
    worth_ms = np.array([36_000_000, 3_600_000, 1, 600_000, 60_000, 1, 10_000, 1000, 1, 100, 10, 1])
    digits = times_ms[:, None] // worth_ms % np.array([10, 10, 1, 6, 10, 1, 6, 10, 1, 10, 10, 10])
    characters = digits.astype(np.uint8) + np.frombuffer(b"00:00:00.000", np.uint8)
    stamps: list[bytes] = characters.view("S12").ravel().tolist()
    return stamps


def write(track: Track) -> Iterator[bytes]:
    yield HEADER.encode() + b"\n"
    yield from write_cues(track)


def write_cues(track: Track, later_ms: int = 0) -> Iterator[bytes]:
    for edges_ms, payloads in states(track):
        stamps = _stamps(edges_ms + later_ms)
        cues = zip(stamps, stamps[1:], payloads, strict=False)
        yield b"".join([b"\n%b --> %b%b\n" % cue for cue in cues if cue[2]])
