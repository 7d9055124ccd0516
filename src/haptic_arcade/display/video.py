"""Renders a recording to an MP4 file with picture, sound and touch on one clock."""

import contextlib
import heapq
import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import av

from haptic_arcade.display.encoder import Encoder
from haptic_arcade.display.playback import pose_at
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.shooting import Shoot
from haptic_arcade.display.soundtrack import Soundtrack
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import check_output, explained
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import Frame
from haptic_arcade.tracks.formats import embed_track

SUFFIXES = (".mp4",)


def _film(recording: Recording, path: Path, fps: int, progress: Callable[[float], None]) -> None:
    with (
        contextlib.closing(Shoot()) as shoot,
        contextlib.closing(
            Encoder(av.open(path, "w", options={"movflags": "faststart"}), fps)
        ) as encoder,
    ):
        view = shoot.view_of(recording.header)
        sound = Soundtrack(Preferences())  # a muted player still wants a clip with sound
        sound.mixer.screen_right = view.stage.screen_axes[0]
        sound.hear(0.0, recording.header)
        records: Iterator[Event | Frame] = heapq.merge(
            recording.events, recording.frames(), key=lambda record: record.time_s
        )
        count = math.floor(recording.duration_s * fps) + 1
        for number in range(count):
            # A frame is on show from its own time to the next one's, so it shows the middle.
            past = pose_at(view, recording, min((number + 0.5) / fps, recording.duration_s))
            encoder.add_picture(shoot.photograph(view, past))
            for record in records:
                sound.hear(record.time_s, record)
                if record.time_s >= (number + 1) / fps:
                    break
            encoder.add_sound(sound.take((number + 1) / fps))
            progress((number + 1) / count)


def render_video(
    recording: Recording, path: Path, fps: int, progress: Callable[[float], None]
) -> None:
    """Raises NoScreenError if this machine cannot draw even without a screen."""
    check_output(path, "A video", SUFFIXES, recording.path)
    track = recording.track()
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".film-", dir=path.parent) as folder:
            try:
                _film(recording, plain := Path(folder) / "plain.mp4", fps, progress)
            except av.FFmpegError as error:
                raise ArcadeError(f"Cannot write {path}: {error.strerror}.") from error
            embed_track(plain, track, path)
