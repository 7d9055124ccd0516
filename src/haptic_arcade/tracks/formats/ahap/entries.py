"""What a pattern is made of. Like Apple's reader, this ignores keys that it does not know."""

from typing import Literal

from msgspec import Struct

from haptic_arcade.tracks.formats.documents import Seconds

VERSION = 1
INTENSITY, SHARPNESS = "HapticIntensity", "HapticSharpness"
INTENSITY_CONTROL, SHARPNESS_CONTROL = "HapticIntensityControl", "HapticSharpnessControl"
NEUTRAL = {INTENSITY_CONTROL: 1.0, SHARPNESS_CONTROL: 0.0}
_KEYS = {
    "name": "ParameterID",
    "value": "ParameterValue",
    "time_s": "Time",
    "points": "ParameterCurveControlPoints",
    "kind": "EventType",
    "duration_s": "EventDuration",
    "settings": "EventParameters",
    "event": "Event",
    "parameter": "Parameter",
    "curve": "ParameterCurve",
}


class _Part(Struct, gc=False, omit_defaults=True, rename=_KEYS):
    pass


class Setting(_Part):
    name: str
    value: float


class Event(_Part):
    time_s: Seconds
    kind: Literal["HapticTransient", "HapticContinuous", "AudioContinuous", "AudioCustom"]
    settings: tuple[Setting, ...] = ()
    duration_s: Seconds | None = None


class Parameter(_Part):
    name: str
    time_s: Seconds
    value: float


class Point(_Part):
    time_s: Seconds
    """From its curve's start."""
    value: float


class Curve(_Part):
    name: str
    time_s: Seconds
    points: list[Point]


class Entry(_Part):
    event: Event | None = None
    parameter: Parameter | None = None
    curve: Curve | None = None
