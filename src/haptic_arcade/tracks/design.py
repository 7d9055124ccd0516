"""Haptics as designers draw them, in amplitude, sharpness and transients, and as two motors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from haptic_arcade.tracks.cue import motor_shares
from haptic_arcade.tracks.limits import MAX_CHANGES, check_count
from haptic_arcade.tracks.spans import Spans
from haptic_arcade.tracks.track import FULL, Track, Whole, distinct, rounded

Reals = NDArray[np.float64]

STEP_MS = 10
"""A slope becomes steps of this length, which is shorter than a motor's response."""
DULL_TRANSIENT_MS, SHARP_TRANSIENT_MS = 40, 20
BOTH_MOTORS = 0.5
"""The sharpness that runs both in full."""


class Line(NamedTuple):
    """Points joined by lines. A repeated time is a step, and the end values hold beyond them."""

    times_s: Reals
    values: Reals

    @classmethod
    def through(cls, numbers: ArrayLike) -> Line:
        """From each point's time and value in turn."""
        return cls(*np.asarray(numbers, np.float64).reshape(-1, 2).T.copy())

    @classmethod
    def of_steps(cls, times_s: Reals, values: Reals, first: float) -> Line:
        changed = np.diff(values, prepend=first) != 0
        times_s, values = np.repeat(times_s[changed], 2), np.repeat(values[changed], 2)
        return cls(np.append(0.0, times_s), np.concatenate([[first, first], values])[:-1])

    def at(self, times_s: ArrayLike) -> Reals:
        """At a step, the value after it."""
        return np.asarray(np.interp(np.asarray(times_s), self.times_s, self.values))

    def before(self, times_s: Reals) -> Reals:
        return self.at(np.nextafter(times_s, -np.inf))

    def between(self, start_s: float, end_s: float) -> Line:
        after = self.times_s.searchsorted(start_s, "right")
        inner = slice(after, max(after, self.times_s.searchsorted(end_s)))
        around = slice(max(inner.start - 1, 0), inner.stop + 1)
        first, last = np.interp((start_s, end_s), self.times_s[around], self.values[around])
        return Line(
            np.concatenate([[start_s], self.times_s[inner], [end_s]]),
            np.concatenate([[first], self.values[inner], [last]]),
        )

    def points(self) -> Iterator[tuple[float, float]]:
        """As a file has them."""
        return zip(self.times_s.round(6).data, self.values.round(4).data, strict=True)

    def combined(self, other: Line, operation: Callable[[Reals, Reals], Reals]) -> Line:
        times_s = np.union1d(self.times_s, other.times_s)
        before = operation(self.before(times_s), other.before(times_s))
        after = operation(self.at(times_s), other.at(times_s))
        kept = np.column_stack([np.abs(after - before) > 1e-7, np.ones(len(after), bool)]).ravel()
        return Line(np.repeat(times_s, 2)[kept], np.column_stack([before, after]).ravel()[kept])

    def edges_ms(self) -> Whole:
        """Where to cut it into steps."""
        times_ms = rounded(self.times_s, 1000)
        sloped = np.flatnonzero(np.diff(self.values))
        starts_ms, ends_ms = times_ms[sloped], times_ms[sloped + 1]
        rises = np.abs(np.diff(self.values)[sloped]).clip(min=1 / FULL)
        # Steps that rose by less than half of a stored level would add nothing.
        strides_ms = STEP_MS * ((ends_ms - starts_ms) // (STEP_MS * 2 * FULL * rises)).clip(min=1)
        strides_ms = strides_ms.astype(np.int32)
        firsts = starts_ms // strides_ms + 1
        counts = ends_ms // strides_ms + 1 - firsts
        if len(over := np.flatnonzero(counts.cumsum() > MAX_CHANGES)):
            check_count(counts.sum(), f"by {ends_ms[over[0]] / 1000} s, as steps, it")
        places = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        within_ms = np.repeat(strides_ms, counts) * (np.repeat(firsts, counts) + places)
        return distinct(times_ms, within_ms.astype(np.int32))


class Transient(NamedTuple):
    time_s: float
    amplitude: float
    sharpness: float


def transient_ms(sharpness: ArrayLike) -> Whole:
    return DULL_TRANSIENT_MS + rounded(sharpness, SHARP_TRANSIENT_MS - DULL_TRANSIENT_MS)


class Design(NamedTuple):
    """One controller's. Everything runs from 0 to 1, and amplitude is 0 at both of its ends."""

    amplitude: Line
    sharpness: Line
    transients: Sequence[Transient] = ()

    @classmethod
    def of(cls, track: Track) -> Design:
        """One that gives controller 0's levels exactly."""
        if track.design is not None:
            return track.design
        times_ms = track.moments_ms()
        left, right = (steps.at(times_ms) / FULL for steps in track.motors(0))
        amplitude = np.maximum(left, right)
        runs = amplitude > 0
        sharpness = BOTH_MOTORS + (right - left) / (2 * np.where(runs, amplitude, 1))
        alone = runs & ~np.roll(runs, 1) & ~np.roll(runs, -1)
        brief = alone & (np.diff(times_ms, append=0) == transient_ms(sharpness))
        times_s = times_ms / 1000
        rows = np.column_stack([times_s[brief], amplitude[brief], sharpness[brief]]).tolist()
        runs &= ~brief
        return cls(
            Line.of_steps(times_s, amplitude * runs, 0.0),
            Line.of_steps(times_s[runs], sharpness[runs], BOTH_MOTORS),
            list(map(Transient._make, rows)),
        )

    def between(self, start_s: float, end_s: float) -> Design:
        """A part of what is continuous."""
        return Design(
            self.amplitude.between(start_s, end_s), self.sharpness.between(start_s, end_s)
        )

    def steps(self) -> tuple[Whole, Reals, Reals]:
        """The continuous part: its steps' edges, and the amplitude and sharpness of each."""
        edges_ms = distinct(self.amplitude.edges_ms(), self.sharpness.edges_ms())
        middles_s = (edges_ms[:-1] + edges_ms[1:]) / 2000
        return edges_ms, self.amplitude.at(middles_s), self.sharpness.at(middles_s)

    def add_to(self, spans: Spans) -> None:
        edges_ms, amplitude, sharpness = self.steps()
        _add(spans, edges_ms[:-1], edges_ms[1:], amplitude, sharpness)
        times_s, amplitude, sharpness = np.reshape(self.transients, (-1, 3)).T
        starts_ms = rounded(times_s, 1000)
        _add(spans, starts_ms, starts_ms + transient_ms(sharpness), amplitude, sharpness)

    def track(self, notes: Iterable[str] = ()) -> Track:
        self.add_to(spans := Spans())
        return replace(spans.mixed(notes), design=self)


def _add(
    spans: Spans, starts_ms: Whole, ends_ms: Whole, amplitude: Reals, sharpness: Reals
) -> None:
    for motor, share in enumerate(motor_shares(sharpness, np.minimum)):
        levels = rounded(amplitude * share, FULL)
        spans.add(starts_ms, ends_ms, np.full(len(levels), motor, np.int8), levels)
