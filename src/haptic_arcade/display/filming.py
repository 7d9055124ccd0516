"""The main process's side of a broadcast's video. Another process does the work."""

import contextlib
import datetime
import os
import secrets
import select
import shutil
import threading
import time
from collections.abc import Callable

from msgspec import Struct

from haptic_arcade.broadcast.matches import Aired
from haptic_arcade.broadcast.uploader import Uploader
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import data_folder, explained
from haptic_arcade.relay.protocol import MAX_SEGMENTS, Reel, Segment
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.spawn import Child

SEGMENT_MS = 1000
LISTEN_S = 0.05
# At the end, a studio that gets no further in this time has hung. Joining hours takes longer.
PATIENCE_S, JOINED_WITHIN_S = 30.0, 600.0
# Some minutes of a match. A studio that is this far behind has hung.
MAX_BACKLOG_BYTES = 64 << 20


class Open(Struct, tag=True):
    folder: bytes
    out: bytes


class Shot(Struct, tag=True):
    time_s: float
    """By time.perf_counter."""
    record: Aired


class Wrap(Struct, tag=True):
    time_s: float


Direction = Open | Shot | Wrap


class Progress(Struct):
    """The first says that the studio can draw."""

    count: int
    is_finished: bool = False
    is_closed: bool = False
    """The file has been written, unless there is a failure."""
    failure: str = ""


class Filming:
    """An outlet of `MatchCapture`. Segments wait in a folder, so an outage loses none."""

    def __init__(self, studio: Child, tell: Callable[[str], None]) -> None:
        self._id = secrets.token_hex(4)
        self.path = data_folder().absolute() / "videos" / f"{datetime.date.today()}-{self._id}.mp4"
        self.folder = self.path.with_suffix("")
        with explained("write", self.folder):
            self.folder.mkdir(parents=True)
        self.progress = Progress(0)
        self._process, self._tell = studio.process, tell
        self._link: Link[Progress] = Link(studio.connection, Progress)
        self._lock = threading.Lock()
        self._uploader: Uploader | None = None
        self._has_answered, self._has_closed = threading.Event(), threading.Event()
        self._send(Open(os.fsencode(self.folder), os.fsencode(self.path)))
        threading.Thread(target=self._listen, name="studio", daemon=True).start()

    def await_studio(self) -> None:
        self._has_answered.wait()
        if self.progress.failure:
            raise ArcadeError(f"Cannot draw a video: {self.progress.failure}.")

    def go_on_air(self, uploader: Uploader) -> None:
        self._uploader = uploader
        self._show()

    def __call__(self, time_s: float, record: Aired) -> None:
        self._send(Shot(time_s, record))

    def wrap(self) -> None:
        """Wait for the last segment and the file."""
        self._send(Wrap(time.perf_counter()))
        before = None
        while before != (before := self.progress):
            if self._has_closed.wait(PATIENCE_S + before.is_finished * JOINED_WITHIN_S):
                return
        self._process.kill()
        self._has_closed.wait()

    def close(self) -> None:
        """The segments stay if they are all that there is."""
        if self.path.exists() or not self.progress.count:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _send(self, direction: Direction) -> None:
        with self._lock, contextlib.suppress(LinkClosedError):
            if self._link.backlog_bytes > MAX_BACKLOG_BYTES:
                self._process.kill()
            elif not self.progress.is_finished:
                self._link.queue(direction)
                self._link.flush()

    def _listen(self) -> None:
        try:
            while not self.progress.is_closed:
                if select.select([self._link.connection], [], [], LISTEN_S)[0]:
                    for progress in self._link.receive():
                        self.progress = progress
                        self._show()
                        self._has_answered.set()
                with self._lock, contextlib.suppress(LinkClosedError):
                    self._link.flush()
        except (LinkClosedError, OSError, ValueError):
            self.progress = Progress(self.progress.count, True, True, "its process stopped")
            self._show()
        if self._uploader is not None and self.progress.failure:
            self._tell(f"The video has stopped: {self.progress.failure.rstrip('.')}.")
        elif self.progress.count == MAX_SEGMENTS:
            self._tell(f"The video has stopped, at its limit of {MAX_SEGMENTS // 3600} hours.")
        self._has_answered.set()
        self._has_closed.set()

    def _show(self) -> None:
        if self._uploader is not None:
            progress = self.progress
            reel = Reel(self._id, "video", SEGMENT_MS, progress.count, progress.is_finished)
            self._uploader.show(reel, self._segment)

    def _segment(self, number: int) -> Segment:
        with explained("read", self.folder):
            return Segment(
                *((self.folder / f"{number}.{kind}").read_bytes() for kind in ("ts", "vtt"))
            )
