"""A track file, played by the clock from the first reading."""

import time

from haptic_arcade.broadcast.sources.source import Setting
from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.protocol import CONTROLLERS
from haptic_arcade.tracks.formats import read_track


class TrackFile:
    def __init__(self, path: str) -> None:
        track = read_track(path)
        if track.controllers[-1] >= CONTROLLERS:
            raise ArcadeError(
                f"{path} has controller {track.controllers[-1]}, and a broadcast has 0, 1 and 2. "
                "Take one with `track convert --controller`."
            )
        self.name = " ".join((f"{path}, {track.duration_s:.1f} s", *track.notes))
        self._changes = track.changes()
        self._next = next(self._changes, None)
        self._start_s: float | None = None

    def read(self, timeout_s: float) -> list[Setting] | None:
        if self._next is None:
            return None
        self._start_s = self._start_s or time.perf_counter()
        time.sleep(min(max(self._start_s + self._next.time_s - time.perf_counter(), 0), timeout_s))
        now_s, settings = time.perf_counter() - self._start_s, []
        while self._next is not None and self._next.time_s <= now_s:
            time_s, controller, motor, intensity = self._next
            settings.append(Setting(controller, motor, intensity, age_s=now_s - time_s))
            self._next = next(self._changes, None)
        return settings

    def close(self) -> None:
        return
