"""The fingerprint of a media file, on the clock that a player shows."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained
from haptic_arcade.sync.bands import BandMeter, Bands

MAX_HOURS = 12
_SAMPLE_HZ = 8000
# Resampling and measuring cost far less in batches than frame by frame.
_BATCH_S = 4
# Timestamps are rounded, and some wander. A small gap or overlap is real only once it has lasted.
_ROUNDING_S, _WANDER_S, _LASTING_S = 0.015, 0.25, 0.5
# In a format whose clock may restart, such as MPEG-TS, players take a longer gap for a restart.
_RESTART_S = 10


class _Soundtrack:
    """Joins frames of any form, and silences, into rows."""

    def __init__(self) -> None:
        self.end_s = 0.0
        self._meter = BandMeter(_SAMPLE_HZ)
        self._rows = [self._meter.push(np.zeros(0, np.float32))]
        self._form: tuple[str, str, int] | None = None
        self._waiting = av.AudioFifo()
        self._resampler = av.AudioResampler("flt", "mono", _SAMPLE_HZ)

    def add(self, frame: av.AudioFrame) -> None:
        if (form := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._form:
            self._flush()
            self._form = form
        frame.pts = None
        self._waiting.write(frame)
        self.end_s += frame.samples / frame.sample_rate
        if self._waiting.samples >= _BATCH_S * frame.sample_rate:
            self._measure(self._waiting.read())

    def add_silence(self, seconds: float) -> None:
        self._flush()
        self.end_s += seconds
        for left in range(round(seconds * _SAMPLE_HZ), 0, -_BATCH_S * _SAMPLE_HZ):
            silence = np.zeros(min(left, _BATCH_S * _SAMPLE_HZ), np.float32)
            self._rows.append(self._meter.push(silence))

    def finish(self) -> Bands:
        self._flush()
        return np.concatenate(self._rows)

    def _measure(self, frame: av.AudioFrame | None) -> None:
        for mono in self._resampler.resample(frame):
            self._rows.append(self._meter.push(cast("NDArray[np.float32]", mono.to_ndarray()[0])))

    def _flush(self) -> None:
        if self._waiting.samples:
            self._measure(self._waiting.read())
        self._measure(None)
        self._waiting = av.AudioFifo()
        self._resampler = av.AudioResampler("flt", "mono", _SAMPLE_HZ)


def _frames(media: InputContainer, path: Path) -> Iterator[av.AudioFrame]:
    """Those of the sound that a player would choose."""
    sound = media.streams.best("audio")
    if not isinstance(sound, av.AudioStream):
        raise ArcadeError(f"{path} has no sound. Choose a file with a soundtrack.")
    for stream in media.streams:
        if stream is not sound:
            stream.discard = av.stream.Discard.all
    for packet in media.demux(sound):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            continue  # a damaged packet becomes a gap


def _check_length(path: Path, seconds: float) -> None:
    if seconds > 3600 * MAX_HOURS:
        raise ArcadeError(f"{path} is longer than {MAX_HOURS} hours. Cut it into parts.")


def _measure(media: InputContainer, path: Path, progress: Callable[[float], None] | None) -> Bands:
    duration_s = (media.duration or 0) / av.time_base
    _check_length(path, duration_s)
    zero_s = (media.start_time or 0) / av.time_base
    if -1 < zero_s < 0:
        zero_s = 0  # what comes before only primes the codec
    may_restart = bool(media.format.flags & av.format.Flags.ts_discont.value)
    soundtrack, reported_s, in_step_s = _Soundtrack(), 0.0, -math.inf
    for frame in _frames(media, path):
        time_s = frame.time
        gap_s = 0 if time_s is None else time_s - zero_s - soundtrack.end_s
        if may_restart and soundtrack.end_s and not -1 < gap_s < _RESTART_S:
            zero_s, gap_s = zero_s + gap_s, 0
        _check_length(path, soundtrack.end_s + gap_s)
        if abs(gap_s) <= _ROUNDING_S:
            in_step_s = soundtrack.end_s
        elif abs(gap_s) > _WANDER_S or soundtrack.end_s > in_step_s + _LASTING_S:
            if gap_s > 0:
                soundtrack.add_silence(gap_s)
            elif -gap_s > frame.samples / frame.sample_rate / 2:
                continue
        soundtrack.add(frame)
        if progress and duration_s and soundtrack.end_s > reported_s + _BATCH_S:
            reported_s = soundtrack.end_s
            progress(min(reported_s / duration_s, 1))
    if not soundtrack.end_s:
        raise ArcadeError(f"{path} has no sound that can be decoded. Check that it plays.")
    return soundtrack.finish()


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    """FFmpeg gets an open file and no protocol, so no name or playlist leads elsewhere."""
    with explained("read", path):
        if path.exists() and not path.is_file():
            raise ArcadeError(f"Cannot read {path}, because it is a folder or a device.")
        file = path.open("rb")
    options = {"protocol_whitelist": "none"}
    try:
        with file, av.open(file, "r", container_options=options) as media:
            yield media
    except (av.FFmpegError, OSError) as error:
        raise ArcadeError(
            f"Cannot read {path} as video or sound: {error.strerror}. "
            "Choose a whole media file, such as an MP4 or a WAV."
        ) from error


def bands_of(path: Path, progress: Callable[[float], None] | None = None) -> Bands:
    """Row 0 is the file's time 0. `progress` is called with the share done."""
    with _opened(path) as media:
        return _measure(media, path, progress)
