"""A track is every motor's level through time: steps, to the millisecond and the thousandth."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from haptic_arcade.phrases import counted
from haptic_arcade.tracks.cue import Cue, Curve, Levels
from haptic_arcade.tracks.limits import FIELDS, MAX_MS, TrackError

if TYPE_CHECKING:
    from haptic_arcade.tracks.design import Design

Whole = NDArray[np.integer[Any]]

FULL = 1000
"""The stored level of a motor at full strength."""
# No vibration is for ever. A motor that the last change leaves on runs for this long.
LAST_HOLD_MS = 1000
BATCH = 1 << 15
"""Long tracks are worked through in pieces of this many changes, which bounds memory."""


def rounded(values: ArrayLike, scale: float) -> Whole:
    return np.rint(np.multiply(values, scale)).astype(np.int32)


class Change(NamedTuple):
    time_s: float
    controller: int
    motor: int
    intensity: float


@dataclass(frozen=True)
class MotorSummary:
    controller: int
    motor: int
    running_s: float
    mean: float
    """While it runs."""
    peak: float


@dataclass(frozen=True)
class Summary:
    format: str
    duration_s: float
    changes: int
    transients: int
    motors: list[MotorSummary]


class Steps(NamedTuple):
    """One motor. It is still before the first time, and the last level is 0."""

    times_ms: Whole
    levels: Whole

    @classmethod
    def of(cls, times_ms: Whole, levels: Whole) -> Steps:
        """Without what repeats the level before it."""
        changed = np.diff(levels, prepend=0) != 0
        return cls(times_ms[changed].astype(np.int32), levels[changed].astype(np.int16))

    def at(self, times_ms: Whole) -> Whole:
        # Before the first time this takes index -1, which is the closing 0.
        found = self.times_ms.searchsorted(times_ms.astype(np.int32), "right")
        return self.levels[found - 1] if len(self.levels) else np.zeros(len(found), np.int16)


_STILL = Steps(np.zeros(0, np.int32), np.zeros(0, np.int16))


@dataclass(frozen=True, eq=False)
class Track:
    """Get one from `read_track`, or make one:

    >>> track = Track.from_changes([(0.5, 0, 1, 0.8), (2.0, 0, 1, 0.0)])
    >>> track.levels_at(1.0), track.duration_s
    ((0.0, 0.8), 2.0)
    """

    channels: Mapping[int, Steps] = field(repr=False)
    """Those that ever run, in order."""
    notes: tuple[str, ...] = ()
    """What reading it had to drop or assume."""
    design: Design | None = field(default=None, repr=False)
    """The curves and transients that its steps were made from, if it was designed as such."""
    source: str = ""
    """The format that it was read from."""
    path: Path | None = None
    """The file that it was read from, which is never written over."""

    @classmethod
    def of(cls, channels: Mapping[int, Steps], notes: Iterable[str] = ()) -> Track:
        running = {key: channels[key] for key in sorted(channels) if len(channels[key].levels)}
        return cls(running, tuple(notes))

    @classmethod
    def from_changes(cls, changes: Iterable[tuple[float, int, int, float]]) -> Track:
        """From rows of seconds, controller, motor and intensity, in any order."""
        try:
            columns = np.fromiter(changes, (np.float64, len(FIELDS))).T
        except ValueError as error:
            raise TrackError("a change is four numbers: time, controller, motor, level") from error
        for each, values in zip(FIELDS, columns, strict=True):
            with np.errstate(invalid="ignore"):
                faulty = np.flatnonzero(~each.holds(values))
            if len(faulty):
                row, value = faulty[0] + 1, values[faulty[0]]
                raise TrackError(f"change {row} has the {each.name} {value:g}, not {each.rule}")
        times_s, controllers, motors, levels = columns
        channels = rounded(2 * controllers + motors, 1)
        return cls.from_columns(rounded(times_s, 1000), channels, rounded(levels, FULL))

    @classmethod
    def from_columns(cls, times_ms: Whole, channels: Whole, levels: Whole) -> Track:
        """Of changes to one motor in one millisecond, the last counts."""
        end_ms = int(times_ms.max(initial=0))
        steps, overridden = {}, 0
        for channel in np.flatnonzero(np.bincount(channels)).tolist():
            rows = np.flatnonzero(channels == channel)
            rows = rows[times_ms[rows].argsort(kind="stable")]
            is_last = np.diff(times_ms[rows], append=-1) != 0
            overridden += int(np.count_nonzero(np.diff(levels[rows])[~is_last[:-1]]))
            steps[channel] = Steps.of(times_ms[rows[is_last]], levels[rows[is_last]])
        notes = [f"Dropped {counted(overridden, 'level')} that lasted under 1 ms."][:overridden]
        if left_on := {key: each for key, each in steps.items() if each.levels[-1:].any()}:
            if any(each.times_ms[-1] == end_ms for each in left_on.values()):
                end_ms = min(end_ms + LAST_HOLD_MS, MAX_MS)
            notes.append(f"Stopped {counted(len(left_on), 'motor')} left on, at {end_ms / 1000} s.")
            for key, each in left_on.items():
                lasting = each.times_ms < end_ms  # none can begin at the very limit
                times_ms, levels = each.times_ms[lasting], each.levels[lasting]
                steps[key] = Steps.of(np.append(times_ms, end_ms), np.append(levels, 0))
        return cls.of(steps, notes)

    @property
    def controllers(self) -> list[int]:
        return sorted({channel // 2 for channel in self.channels})

    @property
    def duration_s(self) -> float:
        return max((int(steps.times_ms[-1]) for steps in self.channels.values()), default=0) / 1000

    @property
    def taps_s(self) -> tuple[float, ...]:
        """When its transients are, less any too faint to run a motor."""
        transients = self.design.transients if self.design else ()
        return tuple(sorted(each.time_s for each in transients if each.amplitude >= 1 / FULL))

    @property
    def change_count(self) -> int:
        return sum(len(steps.levels) for steps in self.channels.values())

    def motors(self, controller: int) -> tuple[Steps, Steps]:
        find = self.channels.get
        return find(2 * controller, _STILL), find(2 * controller + 1, _STILL)

    def levels_at(self, time_s: float, controller: int = 0) -> Levels:
        """Of the left and right motors, by bisection."""
        time_ms = 1000 * time_s + 1e-6  # 1000 * 1.001 falls just short of 1001
        left, right = self.motors(controller)
        return _level_at(left, time_ms), _level_at(right, time_ms)

    def moments_ms(self) -> Whole:
        """When anything changes."""
        return distinct(_STILL.times_ms, *(steps.times_ms for steps in self.channels.values()))

    def changes(self) -> Iterator[Change]:
        for batch in self.batches():
            for time_ms, channel, level in zip(*(each.tolist() for each in batch), strict=True):
                yield Change(time_ms / 1000, channel // 2, channel % 2, level / FULL)

    def batches(self) -> Iterator[tuple[Whole, Whole, Whole]]:
        """Its changes in order, as columns of times, channels and levels."""
        every = [_STILL, *self.channels.values()]
        times_ms, levels = map(np.concatenate, zip(*every, strict=True))
        channels = np.repeat(np.array([0, *self.channels], np.int8), [len(s.levels) for s in every])
        order = times_ms.argsort(kind="stable")
        for start in range(0, len(order), BATCH):
            rows = order[start : start + BATCH]
            yield times_ms[rows], channels[rows], levels[rows]

    def summary(self) -> Summary:
        motors = []
        for channel, (times_ms, levels) in self.channels.items():
            lengths_ms = np.diff(times_ms) * (levels[:-1] > 0)
            mean = round(float(np.average(levels[:-1], weights=lengths_ms)) / FULL, 3)
            running_s, peak = int(lengths_ms.sum()) / 1000, int(levels.max()) / FULL
            motors.append(MotorSummary(*divmod(channel, 2), running_s, mean, peak))
        transients = len(self.design.transients) if self.design else 0
        return Summary(self.source, self.duration_s, self.change_count, transients, motors)

    def only(self, controller: int | None = None) -> Track:
        """One controller's part, as controller 0. By default it is the first that runs."""
        running = self.controllers
        if controller is None:
            controller = min(running, default=0)
        elif controller not in running:
            names = ", ".join(map(str, running)) or "none"
            raise TrackError(f"Controller {controller} never runs. Those that do: {names}.")
        channels = Track.of(dict(enumerate(self.motors(controller)))).channels
        return replace(self, channels=channels)

    def between(self, start_ms: int, end_ms: int) -> Track:
        """That part of it, at its own times."""
        channels, edges_ms = {}, np.array([start_ms, end_ms], np.int32)
        for channel, steps in self.channels.items():
            inner = slice(*steps.times_ms.searchsorted(edges_ms + np.array([1, 0], np.int32)))
            times_ms = np.concatenate([edges_ms[:1], steps.times_ms[inner], edges_ms[1:]])
            levels = np.concatenate([steps.at(edges_ms[:1]), steps.levels[inner], [0]])
            channels[channel] = Steps.of(times_ms, levels)
        return Track.of(channels)

    def cue(self, controller: int | None = None) -> Cue:
        """For a game to play. Transients also strike a device's tapper."""
        left, right = map(_curve_of, self.only(controller).motors(0))
        return Cue(left, right, self.taps_s)


def distinct(*times_ms: Whole) -> Whole:
    """In order. A stable sort merely merges runs that are in order already."""
    merged = np.sort(np.concatenate(times_ms), kind="stable")
    return merged.compress(np.diff(merged, prepend=-1) != 0)


def _level_at(steps: Steps, time_ms: float) -> float:
    if not len(steps.levels) or math.isnan(time_ms):
        return 0.0
    return steps.levels.data[bisect.bisect_right(steps.times_ms.data, time_ms) - 1] / FULL


def _curve_of(steps: Steps) -> Curve:
    times_s = np.repeat(steps.times_ms / 1000, 2)
    levels = np.roll(np.repeat(steps.levels / FULL, 2), 1)
    return tuple(zip(times_s.tolist(), levels.tolist(), strict=True))
