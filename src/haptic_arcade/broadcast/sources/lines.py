"""Lines of up to six levels on standard input. A line holds until the next."""

import os
import re
import sys
import threading
import time
from collections import deque

from haptic_arcade.broadcast.sources.source import Setting, parse_levels
from haptic_arcade.errors import ArcadeError
from haptic_arcade.tracks.limits import TrackError

# Lines that come together are played this far apart, until a live one overtakes them.
LINE_S = 0.01
# This much at once is from a file, and so is whatever comes next.
BULK_BYTES = 1024
MAX_LINE_BYTES = 4096
MOST_WAITING_LINES = 50_000
_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")


class Lines:
    name = "standard input"

    def __init__(self) -> None:
        self._waiting: deque[bytes] = deque()
        self._changed = threading.Condition()
        self._due_s, self._overtaken, self._number = 0.0, 0, 0
        self._has_ended = False
        self._listener = threading.Thread(target=self._listen, name="standard input", daemon=True)

    def _listen(self) -> None:
        """On a thread, since Windows cannot wait on a pipe with a timeout."""
        rest, was_bulk = b"", False
        while len(rest) <= MAX_LINE_BYTES and (data := os.read(sys.stdin.fileno(), 1 << 16)):
            *lines, rest = (rest + data).split(b"\n")
            with self._changed:
                if not (was_bulk and self._waiting):
                    self._overtaken, self._due_s = len(self._waiting), time.perf_counter()
                self._waiting += lines
                self._changed.notify()
                self._changed.wait_for(lambda: len(self._waiting) < MOST_WAITING_LINES)
            was_bulk = len(data) >= BULK_BYTES
        with self._changed:
            self._due_s = self._due_s if self._waiting else max(self._due_s, time.perf_counter())
            self._waiting.append(rest)
            self._has_ended = True

    def read(self, timeout_s: float) -> list[Setting] | None:
        if self._listener.ident is None:
            self._listener.start()
        with self._changed:
            if not (self._waiting and time.perf_counter() >= self._due_s):
                self._changed.wait(timeout_s)
            if (age_s := time.perf_counter() - self._due_s) < 0:
                return []
            if not self._waiting:
                return None if self._has_ended else []
            line = self._waiting.popleft()
            self._due_s += LINE_S * (not self._overtaken)
            self._overtaken, self._number = max(self._overtaken - 1, 0), self._number + 1
            self._changed.notify()
        text = line.decode("utf-8-sig", "replace").strip().rstrip(",;")
        try:
            settings = parse_levels(_SEPARATOR.split(text)) if text else []
        except TrackError as error:
            raise ArcadeError(f"Line {self._number} of standard input: {error}.") from error
        return [setting._replace(age_s=age_s) for setting in settings]

    def close(self) -> None:
        return
