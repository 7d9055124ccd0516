"""Renders a recording to an MP4 file with picture, sound and touch on one clock."""

import contextlib
import heapq
import math
import tempfile
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from haptic_arcade.display.canvas import SIZE, Hidden
from haptic_arcade.display.match_view import MatchView
from haptic_arcade.display.overlay import Overlay
from haptic_arcade.display.playback import pose_at
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.sound import SAMPLE_HZ, Samples, SoundMixer
from haptic_arcade.display.viewport import Viewport
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import check_output, explained
from haptic_arcade.games.game import Event
from haptic_arcade.physics import Vec3
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.records import Frame
from haptic_arcade.tracks.formats import embed_track

SUFFIXES = (".mp4",)
_X264 = {"preset": "superfast", "crf": "21"}
# Players guess the colours of a picture that does not say. FFmpeg numbers this standard 1.
_BT709 = 1


class _Soundtrack:
    """Each sound starts on the very sample of its event."""

    def __init__(self, recording: Recording, screen_right: Vec3) -> None:
        self._mixer = mixer = SoundMixer()
        mixer.set_volumes(Preferences())  # a muted player still wants a clip with sound
        mixer.screen_right = screen_right
        mixer.hear(recording.header)
        self._records: Iterator[Event | Frame] = heapq.merge(
            recording.events, recording.frames(), key=lambda record: record.time_s
        )
        self._next = next(self._records, None)
        self.count = 0

    def render_to(self, end: int) -> Samples:
        blocks = []
        while self.count < end:
            due = end if self._next is None else min(round(self._next.time_s * SAMPLE_HZ), end)
            if due > self.count:
                blocks.append(self._mixer.render(due - self.count))
                self.count = due
            else:
                self._mixer.hear(self._next)
                self._next = next(self._records, None)
        return np.concatenate(blocks)


class _Encoder:
    def __init__(self, path: Path, fps: int) -> None:
        self._file = file = av.open(path, "w", options={"movflags": "faststart"})
        self._picture = picture = file.add_stream("libx264", fps, _X264)
        assert isinstance(picture, av.VideoStream)
        picture.width, picture.height = SIZE
        picture.pix_fmt, picture.thread_type = "yuv420p", "FRAME"
        codec = picture.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.gop_size = 2 * fps
        self._sound = file.add_stream("aac", SAMPLE_HZ, layout="stereo")
        self._converter = av.video.reformatter.VideoReformatter()

    def add_picture(self, pixels: NDArray[np.uint8], number: int) -> None:
        frame = av.VideoFrame.from_ndarray(pixels, "bgra")
        frame = self._converter.reformat(frame, format="yuv420p", dst_colorspace="ITU709")
        frame.pts = number
        self._file.mux(self._picture.encode(frame))

    def add_sound(self, samples: Samples, first: int) -> None:
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", "stereo")
        frame.sample_rate, frame.time_base, frame.pts = SAMPLE_HZ, Fraction(1, SAMPLE_HZ), first
        self._file.mux(self._sound.encode(frame))

    def close(self) -> None:
        with self._file:
            self._file.mux([*self._picture.encode(None), *self._sound.encode(None)])


def _film(recording: Recording, path: Path, fps: int, progress: Callable[[float], None]) -> None:
    with contextlib.closing(Hidden()) as canvas, contextlib.closing(_Encoder(path, fps)) as encoder:
        viewport, overlay = Viewport(canvas), Overlay(canvas)
        view = MatchView(viewport, recording.header)
        view.stage.aim(view.cameras[0])
        viewport.arrange()
        sound = _Soundtrack(recording, view.stage.screen_axes[0])
        count = math.floor(recording.duration_s * fps) + 1
        for number in range(count):
            # A frame is on show from its own time to the next one's, so it shows the middle.
            past = pose_at(view, recording, min((number + 0.5) / fps, recording.duration_s))
            overlay.begin()
            view.draw_readouts(overlay, past, scope=False)
            overlay.end()
            encoder.add_picture(canvas.photograph(), number)
            first = sound.count
            encoder.add_sound(sound.render_to((number + 1) * SAMPLE_HZ // fps), first)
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
