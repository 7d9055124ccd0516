"""What every source of levels gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from haptic_arcade.relay.protocol import CHANNELS, CONTROLLERS
from haptic_arcade.tracks.limits import CONTROLLER, INTENSITY, MOTOR, TIME, Range, TrackError

_CONTROLLER = CONTROLLER._replace(highest=CONTROLLERS - 1, rule="0, 1 or 2")
_RANGES = (_CONTROLLER, MOTOR, INTENSITY, TIME._replace(name="length"))


class Setting(NamedTuple):
    """It replaces whatever that motor was doing."""

    controller: int
    """From 0 to 2."""
    motor: int
    intensity: float
    seconds: float | None = None
    """With None it holds until the motor's next setting."""
    age_s: float = 0.0
    """How long ago it happened."""


def _number(text: str, allowed: Range) -> float:
    try:
        value = float(text)
    except ValueError:
        value = float("nan")
    return allowed.checked(value, text.strip())


def parse_setting(cells: Sequence[str]) -> Setting:
    """Controller, motor, intensity, and perhaps seconds."""
    controller, motor, intensity, *seconds = map(_number, cells, _RANGES)
    return Setting(int(controller), int(motor), intensity, *seconds)


def parse_levels(cells: Sequence[str]) -> list[Setting]:
    """Up to six. The motors past them are still."""
    if len(cells) > CHANNELS:
        raise TrackError(f"there are {len(cells)} levels, and at most {CHANNELS} motors")
    levels = [_number(cell, INTENSITY) for cell in cells] + [0.0] * CHANNELS
    return [Setting(*divmod(channel, 2), levels[channel]) for channel in range(CHANNELS)]


class Source(Protocol):
    name: str

    def read(self, timeout_s: float) -> list[Setting] | None:
        """What has changed, oldest first, after waiting at most this long. None is the end."""

    def close(self) -> None:
        """Stop any motor that it drives. This must never raise."""
