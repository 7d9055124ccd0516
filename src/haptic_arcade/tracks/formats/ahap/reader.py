"""Works an AHAP pattern's events and controls into one design."""

import array
import math
from collections import Counter
from collections.abc import Container
from typing import NamedTuple

import msgspec
import numpy as np

from haptic_arcade.phrases import counted, quoted
from haptic_arcade.tracks.design import BOTH_MOTORS, Design, Line, Transient
from haptic_arcade.tracks.formats.ahap.entries import (
    INTENSITY,
    INTENSITY_CONTROL,
    NEUTRAL,
    SHARPNESS,
    SHARPNESS_CONTROL,
    VERSION,
    Entry,
    Event,
    Point,
)
from haptic_arcade.tracks.formats.documents import Json, decoded
from haptic_arcade.tracks.limits import MAX_HOURS, MAX_MS, TrackError, check_count, wrong_version
from haptic_arcade.tracks.mixer import MAX_VOICES
from haptic_arcade.tracks.spans import Spans
from haptic_arcade.tracks.track import Track

# Apple states no default for the first two. These give half strength, on both motors.
_DEFAULTS = {
    INTENSITY: math.sqrt(0.5),
    SHARPNESS: math.sqrt(BOTH_MOTORS),
    "AttackTime": 0.0,
    "DecayTime": 0.0,
    "ReleaseTime": 0.0,
    "Sustained": 1.0,
}
_NAMES = {name.lower(): name for name in (*_DEFAULTS, *NEUTRAL)}
# Times are summed, and are then compared as whole microseconds.
_DECIMALS = 6


class _File(msgspec.Struct, rename="pascal"):
    pattern: list[msgspec.Raw]
    version: float = VERSION


class _Stroke(NamedTuple):
    """A continuous event."""

    start_s: float
    end_s: float
    sharpness: float
    envelope: list[float]
    """Times and amplitudes in turn."""


def _stroke(start_s: float, duration_s: float, settings: dict[str, float]) -> _Stroke:
    peak, attack_s = settings[INTENSITY] ** 2, settings["AttackTime"]
    points = [(0.0, 0.0), (attack_s, peak)]
    if not settings["Sustained"] and settings["DecayTime"]:
        points.append((attack_s + settings["DecayTime"], 0.0))
    last = points[-1][1]
    if points[-1][0] > duration_s:
        last = float(Line.through(points).at(duration_s))
    points = [point for point in points if point[0] < duration_s]
    points += [(duration_s, last), (duration_s + settings["ReleaseTime"], 0.0)]
    envelope = [n for at_s, level in points for n in (round(start_s + at_s, _DECIMALS), level)]
    return _Stroke(envelope[0], envelope[-2], settings[SHARPNESS], envelope)


class _Control:
    """A finished curve holds its value, until a later curve or parameter takes over."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._last = (-1.0, 0.0)
        self._starts_s, self._ends = array.array("d"), array.array("i", [0])
        self._points = array.array("d")
        self.chained_count = 0

    def add(self, start_s: float, points: list[Point]) -> None:
        if not points:
            return
        points.sort(key=lambda point: point.time_s)
        origin_s, first = start_s, points[0]
        # Lofelt's exporter counts from the pattern's start, and repeats a point where curves meet.
        is_chained = (round(start_s, _DECIMALS), first.value) == self._last
        if is_chained and 0 < start_s == first.time_s and len(points) > 1:
            origin_s = 0.0
            self.chained_count += 1
        for point in points:
            time_s, value = round(origin_s + point.time_s, _DECIMALS), min(point.value, 1.0)
            is_gain = self._name == INTENSITY_CONTROL
            self._points.extend((time_s, max(value, 0.0) ** 2 if is_gain else max(value, -1.0)))
        self._last = (time_s, points[-1].value)
        self._starts_s.append(round(start_s, _DECIMALS))
        self._ends.append(len(self._points))

    def line(self) -> Line:
        drawn = array.array("d", (0.0, NEUTRAL[self._name]))
        for index in np.argsort(self._starts_s, kind="stable").data:
            start_s, points = (
                self._starts_s[index],
                self._points[slice(*self._ends[index : index + 2])],
            )
            later = None
            while drawn[-2] > start_s:
                later, drawn[-2:] = drawn[-2:], drawn[:0]
            time_s, held = drawn[-2:]
            if later is not None:
                held += (later[1] - held) * (start_s - time_s) / (later[0] - time_s)
            drawn.extend((start_s, held, points[0], held) if later else (points[0], held))
            drawn.extend(points)
        return Line.through(drawn)


class _Pattern:
    def __init__(self, text: Json) -> None:
        self.strokes: list[_Stroke] = []
        self.transients: list[Transient] = []
        """With their own intensity and sharpness, before the controls."""
        self.controls = {name: _Control(name) for name in NEUTRAL}
        self.dropped: Counter[str] = Counter()
        file = decoded(msgspec.json.Decoder(_File, strict=False), text)
        if not VERSION <= file.version < VERSION + 1:
            raise wrong_version(f"{file.version:g}", VERSION)
        decoder = msgspec.json.Decoder(Entry, strict=False)
        for index, raw in enumerate(file.pattern):
            place = f"Pattern[{index}]"
            self._add(decoded(decoder, raw, place), place)

    def _add(self, entry: Entry, place: str) -> None:
        if event := entry.event:
            self._add_event(event, place)
        if parameter := entry.parameter:
            self._add_control(
                parameter.name, parameter.time_s, [Point(0.0, parameter.value)], place
            )
        if curve := entry.curve:
            self._add_control(curve.name, curve.time_s, curve.points, place)
        if not (event or parameter or curve):
            self.dropped["unknown item"] += 1

    def _add_control(self, name: str, start_s: float, points: list[Point], place: str) -> None:
        _check_finite(sum(point.value for point in points), place)
        if known := self._known(name, self.controls):
            self.controls[known].add(start_s, points)

    def _known(self, name: str, among: Container[str]) -> str:
        """As Apple spells it, or else nothing."""
        if (known := _NAMES.get(name.strip().lower(), "")) in among:
            return known
        self.dropped[f"{quoted(name)} parameter"] += 1
        return ""

    def _add_event(self, event: Event, place: str) -> None:
        if event.kind.startswith("Audio"):
            self.dropped["audio event"] += 1
            return
        is_transient = event.kind == "HapticTransient"
        settings = _DEFAULTS | ({SHARPNESS: BOTH_MOTORS} if is_transient else {})
        for each in event.settings:
            _check_finite(each.value, place)
            if known := self._known(each.name, _DEFAULTS):
                settings[known] = min(max(each.value, 0.0), 1.0)
        if is_transient:
            time_s = round(event.time_s, _DECIMALS)
            self.transients.append(Transient(time_s, settings[INTENSITY], settings[SHARPNESS]))
        elif event.duration_s is None:
            raise TrackError(f"{place}: a continuous event needs an EventDuration")
        elif event.time_s + event.duration_s > MAX_MS / 1000:
            raise TrackError(f"{place}: it ends past the limit of {MAX_HOURS} hours")
        elif event.duration_s:
            self.strokes.append(_stroke(event.time_s, event.duration_s, settings))


def _check_finite(value: float, place: str) -> None:
    if not math.isfinite(value):
        raise TrackError(f"{place}: a ParameterValue is not a finite number")


def _lanes(strokes: list[_Stroke]) -> list[list[_Stroke]]:
    """So that no two in one lane overlap."""
    lanes: list[list[_Stroke]] = []
    for stroke in sorted(strokes):
        lane = next((lane for lane in lanes if lane[-1].end_s <= stroke.start_s), None)
        if lane is not None:
            lane.append(stroke)
        elif len(lanes) < MAX_VOICES:
            lanes.append([stroke])
        else:
            raise TrackError(f"at {stroke.start_s:g} s, over {MAX_VOICES} events run at once")
    return lanes


def _design_of(lane: list[_Stroke], gain: Line, shift: Line) -> Design:
    amplitude = Line.through([0.0, 0.0] + [number for each in lane for number in each.envelope])
    starts_s, sharpnesses = np.reshape([(each.start_s, each.sharpness) for each in lane], (-1, 2)).T
    sharpness = Line.of_steps(starts_s, sharpnesses, lane[0].sharpness if lane else 0.0)
    end_s = amplitude.times_s[-1]
    return Design(
        amplitude.combined(gain.between(0, end_s), np.multiply),
        sharpness.combined(shift.between(0, end_s), lambda own, by: np.clip(own + by, 0, 1) ** 2),
    )


def read(text: Json) -> Track:
    pattern = _Pattern(text)
    del text
    notes = [f"Dropped {counted(count, what)}." for what, count in pattern.dropped.items()]
    if chained := sum(control.chained_count for control in pattern.controls.values()):
        notes.append(f"Timed {counted(chained, 'chained curve')} from the start, as Lofelt does.")
    gain, shift = (pattern.controls.pop(n).line() for n in (INTENSITY_CONTROL, SHARPNESS_CONTROL))
    first, *others = _lanes(pattern.strokes) or [[]]
    if others:
        steps = sum(len(line.edges_ms()) for line in (gain, shift))
        check_count(len(others) * steps, "with its curves applied to each event, it")
    design = _design_of(first, gain, shift)
    if others:
        design.add_to(spans := Spans())
        for lane in others:
            _design_of(lane, gain, shift).add_to(spans)
        design = Design.of(spans.mixed())
        notes.append("Overlapping events were mixed into one, in steps.")
    times_s, intensities, sharpnesses = np.reshape(pattern.transients, (-1, 3)).T
    sharpnesses = (sharpnesses + shift.at(times_s)).clip(0, 1)
    rows = np.column_stack([times_s, intensities**2 * gain.at(times_s), sharpnesses]).tolist()
    del gain, shift
    return design._replace(transients=[*design.transients, *map(Transient._make, rows)]).track(
        notes
    )
