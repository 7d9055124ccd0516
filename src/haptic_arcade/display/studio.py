"""The process that draws and encodes a broadcast's video, from its start to its end."""

import contextlib
import math
import os
import select
import shutil
import time
from collections import deque
from pathlib import Path

import av

from haptic_arcade.broadcast.stamper import LONGEST_JITTER_S
from haptic_arcade.display.encoder import Encoder
from haptic_arcade.display.filming import SEGMENT_MS, Direction, Open, Progress, Shot, Wrap
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.shooting import Shoot
from haptic_arcade.display.soundtrack import Soundtrack
from haptic_arcade.display.takes import Picture, Touch
from haptic_arcade.errors import ArcadeError
from haptic_arcade.priority import keep_to_background
from haptic_arcade.relay.joining import Joiner
from haptic_arcade.relay.protocol import MAX_SEGMENTS
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.records import FRAME_HZ, Header
from haptic_arcade.servo.spawn import join_parent

FPS = 30
# By then all that happened in a frame has arrived.
SETTLE_S = 2 * LONGEST_JITTER_S
# For each of these that it is behind, it repeats one more picture between those that it draws.
BEHIND_S = 0.5
# The last sounds ring on, and the result is seen.
TAIL_S = 1.0
ABANDONED_S = 3600.0
_HLS = {
    "hls_time": str(SEGMENT_MS / 1000),
    "hls_playlist_type": "event",
    "hls_segment_filename": "%d.ts",
    "hls_flags": "temp_file",  # a segment has its name only once it is whole
    "hls_segment_options": "mpegts_copyts=1",
}


class _Studio:
    def __init__(self, link: Link[Direction], shoot: Shoot) -> None:
        self.count = 0
        """Of whole segments."""
        self._link = link
        self._picture, self._touch = Picture(shoot), Touch()
        self._sound = Soundtrack(Preferences())  # a muted player's viewers still want sound
        self._coming: deque[Shot] = deque()
        self._start_s = self._end_s = math.inf

    def film(self) -> None:
        while self._start_s == self._end_s == math.inf:
            self._receive(1.0)
        if not self._coming:
            return
        file = av.open("live.m3u8", "w", "hls", container_options=_HLS)
        with contextlib.closing(Encoder(file, FPS, is_live=True)) as encoder:
            drawn = -FPS
            for number in range(MAX_SEGMENTS * FPS):
                if number % FPS == 0 and self._start_s + number / FPS > self._end_s + TAIL_S:
                    break
                end_s = (number + 1) / FPS
                self._wait_until(self._start_s + end_s + SETTLE_S)
                self._take_to(end_s + 1 / FRAME_HZ)
                behind_s = min(time.perf_counter(), self._end_s) - self._start_s - end_s
                is_due = number - drawn > min(behind_s / BEHIND_S, FPS - 1)
                drawn = number if is_due else drawn
                # A frame is on show from its own time to the next one's, so it shows the middle.
                encoder.add_picture(self._picture.at(end_s - 0.5 / FPS) if is_due else None)
                encoder.add_sound(self._sound.take(end_s))
                self._cut()
        self._cut()

    def _receive(self, within_s: float) -> bool:
        """Say whether anything came."""
        if not select.select([self._link.connection], [], [], max(within_s, 0))[0]:
            return False
        for message in self._link.receive():
            if isinstance(message, Wrap):
                self._end_s = message.time_s
            elif isinstance(message, Shot):
                if self._start_s == math.inf and isinstance(message.record, Header):
                    self._start_s = message.time_s
                if self._start_s < math.inf:
                    self._coming.append(message)
        return True

    def _wait_until(self, time_s: float) -> None:
        while self._end_s == math.inf and self._receive(time_s - time.perf_counter()):
            pass

    def _take_to(self, end_s: float) -> None:
        while self._coming and (time_s := self._coming[0].time_s - self._start_s) < end_s:
            record = self._coming.popleft().record
            self._picture.take(time_s, record)
            self._touch.take(time_s, record)
            self._sound.hear(time_s, record)
            if isinstance(record, Header) and (view := self._picture.view):
                self._sound.mixer.screen_right = view.stage.screen_axes[0]

    def _cut(self) -> None:
        while Path(f"{self.count}.ts").exists():
            Path(f"{self.count}.vtt").write_bytes(self._touch.cut(self.count))
            self.count += 1
            _tell(self._link, Progress(self.count))


def _tell(link: Link[Direction], progress: Progress) -> None:
    link.queue(progress)
    link.flush()


def _rescue(videos: Path) -> None:
    """Join the segments that killed broadcasts have left."""
    for playlist in videos.glob("*/live.m3u8"):
        with contextlib.suppress(ArcadeError, OSError):
            if time.time() - playlist.stat().st_mtime > ABANDONED_S:
                folder, out = playlist.parent, playlist.parent.with_suffix(".mp4")
                if not out.exists():
                    Joiner().join(folder, len(list(folder.glob("*.vtt"))), out)
                shutil.rmtree(folder)


def main() -> None:
    link: Link[Direction] = Link(join_parent(), Direction)
    keep_to_background()
    select.select([link.connection], [], [])
    (opening,) = link.receive()
    assert isinstance(opening, Open)
    studio, failure = None, ""
    try:
        os.chdir(
            os.fsdecode(opening.folder)
        )  # FFmpeg would take a % in a longer name for a pattern
        with contextlib.closing(Shoot()) as shoot:
            studio = _Studio(link, shoot)
            _tell(link, Progress(0))
            studio.film()
        _tell(link, Progress(studio.count, is_finished=True))
        out = Path(os.fsdecode(opening.out))
        if studio.count:
            Joiner().join(Path(), studio.count, out)
        _rescue(out.parent)
    except (ArcadeError, OSError, av.FFmpegError) as error:
        failure = getattr(error, "strerror", None) or str(error)
    _tell(link, Progress(studio.count if studio else 0, True, is_closed=True, failure=failure))


if __name__ == "__main__":
    with contextlib.suppress(LinkClosedError):
        main()
