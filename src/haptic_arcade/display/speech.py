"""Says things aloud, or else prints them, from a thread that nothing waits for."""

import contextlib
import itertools
import queue
import sys
import threading
import time
from types import TracebackType
from typing import NamedTuple, Self

from haptic_arcade.display.preferences import Preferences, Speech
from haptic_arcade.display.screen_reader import ScreenReader, reader_is_running, what_a_voice_needs
from haptic_arcade.errors import ArcadeError

CLOSE_WITHIN_S = 3.0
# Few screen readers say when they have finished, so that is reckoned from an ordinary pace.
LETTERS_PER_S = 18.0
# News cuts in rather than wait for longer than this.
STALE_AFTER_S = 3.0
# A screen reader that has failed may be restarting.
RETRY_AFTER_S = 10.0
NO_VOICE = "No screen reader or voice answers, so speech is printed here."
# Voices pass over these in silence.
_SIGNS = {" ": "space", ".": "dot", ":": "colon", "-": "dash", "_": "underscore"}


class _Line(NamedTuple):
    text: str
    interrupt: bool
    is_printed: bool
    speech: Speech


def sentences(*parts: str) -> str:
    """One line of plain text, with a stop after each part and line so that a voice pauses there."""
    lines = itertools.chain.from_iterable(part.splitlines() for part in parts)
    # Control characters would be commands to a terminal.
    plain = ("".join(each if each.isprintable() else " " for each in line) for line in lines)
    tidy = filter(None, (" ".join(line.split()) for line in plain))
    return " ".join(line if line[-1] in ".!?:" else line + "." for line in tidy)


def spelt(text: str) -> str:
    return ", ".join(_SIGNS.get(letter, letter) for letter in text)


def _print(text: str) -> None:
    with contextlib.suppress(OSError, ValueError):  # the terminal has closed
        sys.stderr.write(text + "\n")
        sys.stderr.flush()


class Voice:
    """It follows `preferences.speech` as that changes. Any thread may use it."""

    def __init__(self, preferences: Preferences) -> None:
        self.is_heard = False
        """Speech is going to a voice or the terminal."""
        self._preferences = preferences
        self._lines: queue.SimpleQueue[_Line | None] = queue.SimpleQueue()
        self._last_text = ""
        self._quiet_at_s = 0.0
        self._reader: ScreenReader | None = None
        self._speech = preferences.speech
        self._retry_at_s = 0.0
        self._thread = threading.Thread(target=self._serve, name="speech", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if isinstance(error, ArcadeError):
            self.say(str(error), is_printed=True)
        self.close()

    def say(self, text: str, *, interrupt: bool = True, is_printed: bool = False) -> None:
        """What `is_printed` is on the terminal already, and is only spoken."""
        if not (text := sentences(text)):
            return
        start_s = max(time.monotonic(), 0.0 if interrupt else self._quiet_at_s)
        self._last_text, self._quiet_at_s = text, start_s + len(text) / LETTERS_PER_S
        self._lines.put(_Line(text, interrupt, is_printed, self._preferences.speech))

    def say_news(self, text: str, *, is_printed: bool = False) -> None:
        """After what is being said, unless it would be stale by then."""
        is_behind = self._quiet_at_s - time.monotonic() > STALE_AFTER_S
        self.say(text, interrupt=is_behind, is_printed=is_printed)

    def repeat(self) -> None:
        self.say(self._last_text)

    def close(self) -> None:
        """What is waiting is still said."""
        self._lines.put(None)
        self._thread.join(CLOSE_WITHIN_S)

    def _serve(self) -> None:
        self._switch_to(self._speech)
        while (line := self._lines.get()) is not None:
            # The line that comes with a change tells of it, so it must not be lost to the change.
            is_farewell = self.is_heard and line.speech in ("off", "auto")
            if line.speech != self._speech and not is_farewell:
                self._switch_to(line.speech)
            if self.is_heard:
                self._utter(line)
            if line.speech != self._speech:
                self._switch_to(line.speech)
        self._switch_to("off")

    def _switch_to(self, speech: Speech) -> None:
        if self._reader is not None:
            self._reader.close()
        is_wanted = speech == "on" or (speech == "auto" and reader_is_running())
        # Windows has many more screen readers than we know by name.
        may_find_one = speech == "auto" and sys.platform == "win32"
        self._reader = ScreenReader.open(or_voice=is_wanted) if is_wanted or may_find_one else None
        self._speech, self._retry_at_s = speech, 0.0
        self.is_heard = is_wanted or speech == "terminal" or self._reader is not None
        if is_wanted and self._reader is None:
            _print(f"{NO_VOICE} {what_a_voice_needs()}".rstrip())

    def _utter(self, line: _Line) -> None:
        if self._reader is None and 0 < self._retry_at_s < time.monotonic():
            self._reader = ScreenReader.open(or_voice=True)
            self._retry_at_s = time.monotonic() + RETRY_AFTER_S
        if self._reader is not None:
            if self._reader.speak(line.text, interrupt=line.interrupt):
                return
            self._reader.close()
            self._reader, self._retry_at_s = None, time.monotonic() + RETRY_AFTER_S
        if not line.is_printed:
            _print(line.text)
