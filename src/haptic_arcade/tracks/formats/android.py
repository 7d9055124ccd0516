"""The two lists that Android's VibrationEffect.createWaveform takes."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np

from haptic_arcade.tracks.formats.documents import Json, decoded
from haptic_arcade.tracks.limits import MAX_HOURS, MAX_MS, TrackError
from haptic_arcade.tracks.track import FULL, Steps, Track, rounded

TOP = 255
DEVICE_DEFAULT = NO_REPEAT = -1


class _Waveform(msgspec.Struct):
    timings: list[Annotated[int, msgspec.Meta(ge=0, le=MAX_MS)]]
    amplitudes: list[Annotated[int, msgspec.Meta(ge=DEVICE_DEFAULT, le=TOP)]]
    repeat: int = NO_REPEAT


def read(text: Json) -> Track:
    waveform = decoded(msgspec.json.Decoder(_Waveform, strict=False), text)
    timings_ms, amplitudes = np.array(waveform.timings, int), np.array(waveform.amplitudes, int)
    if len(timings_ms) != len(amplitudes):
        raise TrackError(f"it has {len(timings_ms)} timings but {len(amplitudes)} amplitudes")
    if timings_ms.sum() > MAX_MS:
        raise TrackError(f"its timings come to over the limit of {MAX_HOURS} hours")
    levels = rounded(np.where(amplitudes == DEVICE_DEFAULT, TOP, amplitudes), FULL / TOP)
    lasts = timings_ms > 0
    steps = Steps.of(np.append(0, timings_ms[lasts].cumsum()), np.append(levels[lasts], 0))
    repeats = waveform.repeat != NO_REPEAT
    return Track.of({0: steps, 1: steps}, ["Dropped its endless repeat. It plays once."] * repeats)


def drops(track: Track) -> Iterator[str]:
    moments_ms = track.moments_ms()
    left, right = (steps.at(moments_ms) for steps in track.motors(0))
    if (left != right).any():
        yield "Two motors became one, the stronger, which drops sharpness."


def write(track: Track) -> Iterator[bytes]:
    moments_ms = track.moments_ms()
    strongest = np.maximum(*(steps.at(moments_ms) for steps in track.motors(0)))
    steps = Steps.of(moments_ms, rounded(strongest, TOP / FULL))
    timings_ms, amplitudes = np.diff(steps.times_ms, prepend=0), np.roll(steps.levels, 1)
    lasts = timings_ms > 0
    yield msgspec.json.encode(_Waveform(timings_ms[lasts].tolist(), amplitudes[lasts].tolist()))
    yield b"\n"
