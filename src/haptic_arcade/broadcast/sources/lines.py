"""Lines of up to six levels on standard input. A line holds until the next."""

import os
import queue
import re
import sys
import threading
import time

from haptic_arcade.broadcast.sources.source import Setting, parse_levels
from haptic_arcade.errors import ArcadeError
from haptic_arcade.tracks.track import TrackError

# Lines that come together, as from a file, are played this far apart. Others keep their own time.
LINE_S = 0.01
MAX_LINE_BYTES = 4096
_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")


class Lines:
    name = "standard input"

    def __init__(self) -> None:
        self._arrivals: queue.Queue[tuple[float, list[bytes]] | None] = queue.Queue(256)
        self._lines: list[bytes] = []
        """In reverse."""
        self._due_s, self._number = 0.0, 0
        # Windows cannot wait on a pipe with a timeout.
        threading.Thread(target=self._listen, name="standard input", daemon=True).start()

    def _listen(self) -> None:
        rest = b""
        while len(rest) <= MAX_LINE_BYTES and (data := os.read(sys.stdin.fileno(), 1 << 12)):
            *lines, rest = (rest + data).split(b"\n")
            self._arrivals.put((time.perf_counter(), lines))
        self._arrivals.put((time.perf_counter(), [rest]))
        self._arrivals.put(None)

    def read(self, timeout_s: float) -> list[Setting] | None:
        if not self._lines:
            try:
                arrival = self._arrivals.get(timeout=timeout_s)
            except queue.Empty:
                return []
            if arrival is None:
                time.sleep(max(self._due_s + LINE_S - time.perf_counter(), 0))
                return None
            time_s, self._lines = arrival[0], arrival[1][::-1]
            is_queued = len(self._lines) > 1 or time_s < self._due_s - LINE_S
            self._due_s = max(time_s, self._due_s + LINE_S * is_queued) - LINE_S
        if (wait_s := self._due_s + LINE_S - time.perf_counter()) > 0 or not self._lines:
            time.sleep(min(max(wait_s, 0), timeout_s))
            return []
        self._due_s, self._number = self._due_s + LINE_S, self._number + 1
        text = self._lines.pop().decode("utf-8-sig", "replace").strip().rstrip(",;")
        try:
            settings = parse_levels(_SEPARATOR.split(text)) if text else []
        except TrackError as error:
            raise ArcadeError(f"Line {self._number} of standard input: {error}.") from error
        return [setting._replace(age_s=-wait_s) for setting in settings]

    def close(self) -> None:
        return
