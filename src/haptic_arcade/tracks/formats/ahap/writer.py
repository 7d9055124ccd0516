"""Writes a design as one AHAP pattern.

Controls act on transients too. So they are neutral while one sounds, and whatever is continuous
then is written as plain events.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from haptic_arcade.tracks.design import Design, Line, transient_ms
from haptic_arcade.tracks.formats.ahap.entries import (
    INTENSITY,
    INTENSITY_CONTROL,
    NEUTRAL,
    SHARPNESS,
    SHARPNESS_CONTROL,
    VERSION,
    Curve,
    Entry,
    Event,
    Parameter,
    Point,
    Setting,
)
from haptic_arcade.tracks.formats.documents import listed
from haptic_arcade.tracks.track import Track

LONGEST_EVENT_S = 30.0
MOST_CURVE_POINTS = 16


def _root(value: float) -> float:
    return round(math.sqrt(value), 4)


def _settings(amplitude: float, sharpness: float) -> tuple[Setting, ...]:
    return Setting(INTENSITY, _root(amplitude)), Setting(SHARPNESS, round(sharpness, 4))


def _steady(start_s: float, end_s: float, amplitude: float, sharpness: float) -> Entry:
    settings = _settings(amplitude, math.sqrt(sharpness))
    return Entry(Event(start_s, "HapticContinuous", settings, round(end_s - start_s, 6)))


def _controls(name: str, line: Line) -> Iterator[tuple[float, Entry]]:
    """A level that holds is a parameter, and a run of slopes is a chain of curves."""
    points = list(line.points())
    steps = [n for n in range(1, len(points)) if points[n][0] == points[n - 1][0]]
    for first, end in itertools.pairwise([0, *steps, len(points)]):
        start_s, value = points[first]
        if all(other == value for _, other in points[first + 1 : end]):
            yield start_s, Entry(parameter=Parameter(name, start_s, _root(value)))
            continue
        for start in range(first, end - 1, MOST_CURVE_POINTS - 1):
            start_s, part = points[start][0], points[start : min(start + MOST_CURVE_POINTS, end)]
            curve = [Point(round(time_s - start_s, 6), _root(value)) for time_s, value in part]
            yield start_s, Entry(curve=Curve(name, start_s, curve))


def _shaped(design: Design, start_s: float, end_s: float) -> Iterator[Entry]:
    """The continuous part, while no transient sounds."""
    while start_s < end_s:
        stop_s = min(round(start_s + LONGEST_EVENT_S, 6), end_s)
        amplitude, sharpness, _ = design.between(start_s, stop_s)
        if np.ptp(amplitude.values) or (amplitude.values[0] and np.ptp(sharpness.values)):
            yield _steady(start_s, stop_s, 1.0, 0.0)
            controls = [
                *_controls(INTENSITY_CONTROL, amplitude),
                *_controls(SHARPNESS_CONTROL, sharpness),
            ]
            yield from (entry for _, entry in sorted(controls, key=lambda each: each[0]))
            for name, value in NEUTRAL.items():
                yield Entry(parameter=Parameter(name, stop_s, value))
        elif amplitude.values[0]:
            yield _steady(start_s, stop_s, amplitude.values[0], float(sharpness.values[0]))
        start_s = stop_s


def _plain(design: Design, start_s: float, end_s: float) -> Iterator[Entry]:
    if start_s < end_s and (part := design.between(start_s, end_s)).amplitude.values.any():
        edges_ms, amplitudes, sharpnesses = part.steps()
        spans_s = itertools.pairwise([start_s, *(edges_ms[1:-1] / 1000).tolist(), end_s])
        for span_s, amplitude, sharpness in zip(spans_s, amplitudes, sharpnesses, strict=False):
            if amplitude:
                yield _steady(*span_s, amplitude, sharpness)


def _entries(design: Design) -> Iterator[Entry]:
    done_s = neutral_until_s = 0.0
    for time_s, amplitude, sharpness in sorted(design.transients):
        time_s = round(time_s, 6)  # noqa: PLW2901
        yield from _plain(design, done_s, min(neutral_until_s, time_s))
        yield from _shaped(design, neutral_until_s, time_s)
        yield Entry(Event(time_s, "HapticTransient", _settings(amplitude, sharpness)))
        end_s = round(time_s + int(transient_ms(sharpness)) / 1000, 6)
        done_s, neutral_until_s = time_s, max(neutral_until_s, end_s)
    yield from _plain(design, done_s, neutral_until_s)
    yield from _shaped(design, neutral_until_s, round(float(design.amplitude.times_s[-1]), 6))


def write(track: Track) -> Iterator[bytes]:
    yield b'{\n  "Version": %.1f,\n  "Metadata": {"Project": "Haptic Arcade"},\n' % VERSION
    yield b'  "Pattern": ['
    yield from listed(_entries(Design.of(track)), 4)
    yield b"]\n}\n"
