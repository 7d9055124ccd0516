"""Meta's and Lofelt's .haptic: amplitude is our level, frequency is sharpness."""

import array
import heapq
import operator
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from haptic_arcade.phrases import counted
from haptic_arcade.tracks.design import BOTH_MOTORS, Design, Line, Transient, transient_ms
from haptic_arcade.tracks.formats.documents import Json, Seconds, decoded, listed
from haptic_arcade.tracks.limits import TrackError, wrong_version
from haptic_arcade.tracks.track import Track

MAJOR_VERSION = 1
Share = Annotated[float, Meta(ge=0, le=1)]
_POINTS = msgspec.json.Decoder(list[msgspec.Raw] | None)


class _Emphasis(Struct, gc=False):
    amplitude: Share
    frequency: Share


class _Amplitude(Struct, gc=False, omit_defaults=True):
    time: Seconds
    amplitude: Share
    emphasis: _Emphasis | None = None


class _Frequency(Struct, gc=False):
    time: Seconds
    frequency: Share


class _Envelopes(Struct):
    amplitude: msgspec.Raw
    frequency: msgspec.Raw = msgspec.Raw(b"null")


class _Continuous(Struct):
    envelopes: _Envelopes


class _Signals(Struct):
    continuous: _Continuous


class _Version(Struct):
    major: int = MAJOR_VERSION


class _Versioned(Struct):
    version: _Version = msgspec.field(default_factory=_Version)


class _Clip(Struct):
    signals: _Signals


def _envelope(text: Json, name: str) -> tuple[Line, list[Transient]]:
    """Point by point, since a long track's would not all fit in memory as objects."""
    path = f"signals.continuous.envelopes.{name}"
    kind = _Amplitude if name == "amplitude" else _Frequency
    decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(kind, strict=False)
    numbers, transients, last_s = array.array("d"), [], 0.0
    points = decoded(_POINTS, text, path)
    for index, raw in enumerate(points or ()):
        point = decoded(decoder, raw, f"{path}[{index}]")
        if point.time < last_s:
            raise TrackError(f"{path}[{index}]: its time is before that of the last point")
        numbers.extend((last_s := point.time, getattr(point, name)))
        if isinstance(point, _Amplitude) and (emphasis := point.emphasis):
            transients.append(Transient(point.time, emphasis.amplitude, emphasis.frequency))
    return Line.through(numbers), transients


def read(text: Json) -> Track:
    major = decoded(msgspec.json.Decoder(_Versioned, strict=False), text).version.major
    if major != MAJOR_VERSION:
        raise wrong_version(major, MAJOR_VERSION)
    envelopes = decoded(msgspec.json.Decoder(_Clip), text).signals.continuous.envelopes
    (times_s, values), transients = _envelope(envelopes.amplitude, "amplitude")
    sharpness, _ = _envelope(envelopes.frequency, "frequency")
    del text, envelopes
    if not len(times_s):
        return Track.of({})
    if not len(sharpness.times_s):
        sharpness = Line.through((0, BOTH_MOTORS))
    return Design(
        Line(np.pad(times_s, 1, "edge"), np.pad(values, 1)), sharpness, transients
    ).track()


def drops(track: Track) -> Iterator[str]:
    if (design := track.design) and design.transients:
        times_s, amplitudes, _ = np.transpose(design.transients)
        if faint := int((design.amplitude.at(times_s) > amplitudes + 1e-3).sum()):
            yield f"Raised {counted(faint, 'transient')} to the amplitude around, as .haptic asks."


def _amplitudes(design: Design) -> Iterator[_Amplitude]:
    transients = sorted(design.transients)
    times_s, amplitudes, sharpnesses = np.reshape(transients, (-1, 3)).T
    beneath = design.amplitude.at(times_s).round(4)
    rows = np.column_stack([times_s.round(6), beneath, amplitudes.round(4), sharpnesses.round(4)])
    emphasised = (
        _Amplitude(time_s, level, _Emphasis(max(amplitude, level), sharpness))
        for time_s, level, amplitude, sharpness in rows.tolist()
    )
    plain = (_Amplitude(*point) for point in design.amplitude.points())
    last = _Amplitude(0.0, 0.0)
    for point in heapq.merge(plain, emphasised, key=operator.attrgetter("time")):
        if last.emphasis or (point.time, point.amplitude) != (last.time, last.amplitude):
            yield last
        last = point
    yield last
    # A player stops at the last point, which would cut a closing transient short.
    end_s = float((times_s + transient_ms(sharpnesses) / 1000).max(initial=0))
    if end_s > last.time:
        yield _Amplitude(round(end_s, 6), 0.0)


def write(track: Track) -> Iterator[bytes]:
    design = Design.of(track)
    yield b'{\n  "version": {"major": %d, "minor": 0, "patch": 0},\n' % MAJOR_VERSION
    yield b'  "metadata": {"editor": "Haptic Arcade"},\n'
    yield b'  "signals": {"continuous": {"envelopes": {\n    "amplitude": ['
    yield from listed(_amplitudes(design), 6)
    yield b'],\n    "frequency": ['
    yield from listed((_Frequency(*point) for point in design.sharpness.points()), 6)
    yield b"]\n  }}}\n}\n"
