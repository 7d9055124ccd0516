"""What a track may hold, and how one that holds anything else is refused."""

from typing import Any, NamedTuple

from haptic_arcade.errors import ArcadeError
from haptic_arcade.phrases import quoted

CONTROLLERS = 8
CHANNELS = 2 * CONTROLLERS
"""A channel is one motor: twice its controller's index, plus its own."""
MAX_HOURS = 24
MAX_MS = MAX_HOURS * 3_600_000
MAX_CHANGES = 5_000_000


class TrackError(ArcadeError):
    """What is wrong with a track, and where. Whoever knows the file's name adds it."""


def check_count(count: float, what: str = "it") -> None:
    if count > MAX_CHANGES:
        raise TrackError(f"{what} comes to over the limit of {MAX_CHANGES:,} changes")


def wrong_version(found: object, known: int) -> TrackError:
    return TrackError(f"it has version {found}, and this Haptic Arcade reads {known}")


class Range(NamedTuple):
    """From 0."""

    name: str
    highest: float
    is_whole: bool
    rule: str

    def holds(self, value: Any) -> Any:
        """For a number, or for each of an array."""
        within = (value >= 0) & (value <= self.highest)
        return within & (value % 1 == 0) if self.is_whole else within

    def checked(self, value: float, text: str) -> float:
        """`text` is how it was written."""
        if not self.holds(value):
            shown = quoted(text) if text else "missing"
            raise TrackError(f"the {self.name} is {shown}, and must be {self.rule}")
        return value


TIME = Range("time", MAX_MS / 1000, False, f"in seconds, from 0 to {MAX_HOURS} hours")
CONTROLLER = Range("controller", CONTROLLERS - 1, True, f"whole, from 0 to {CONTROLLERS - 1}")
MOTOR = Range("motor", 1, True, "0 (left) or 1 (right)")
INTENSITY = Range("intensity", 1, False, "from 0 to 1")
FIELDS = (TIME, CONTROLLER, MOTOR, INTENSITY)
