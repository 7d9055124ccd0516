"""What every source of levels gives."""

from typing import NamedTuple, Protocol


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


class Source(Protocol):
    name: str

    def read(self, timeout_s: float) -> list[Setting] | None:
        """What has changed, oldest first, after waiting at most this long. None is the end."""

    def close(self) -> None:
        """Stop any motor that it drives. This must never raise."""
