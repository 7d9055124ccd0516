"""A source that watches motors, and knows only their levels and never how long one will last."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from haptic_arcade.broadcast.sources.source import Setting
from haptic_arcade.errors import ArcadeError


class Reading(NamedTuple):
    levels: Sequence[float]
    """Two for each controller, from the first."""
    age_s: float = 0.0


class Watcher(ABC):
    """After a fault it lets go of its devices, gives zero levels, and only then raises."""

    name: str

    def __init__(self, held: contextlib.ExitStack) -> None:
        self._held = held
        self._levels: dict[int, float] = {}
        self._fault: ArcadeError | None = None

    @abstractmethod
    def _watch(self, timeout_s: float) -> list[Reading]:
        """Oldest first. They may repeat."""

    def read(self, timeout_s: float) -> list[Setting]:
        if self._fault is not None:
            raise self._fault
        try:
            return self._changes(self._watch(timeout_s))
        except ArcadeError as fault:
            self._fault = fault
            self.close()
            if stops := self._changes([Reading([0.0] * 6)]):
                return stops
            raise
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the stack takes every step, even if one fails
            self._held.close()

    def _changes(self, readings: list[Reading]) -> list[Setting]:
        settings = []
        for levels, age_s in readings:
            for index, level in enumerate(levels):
                if level != self._levels.get(index, 0.0):
                    self._levels[index] = level
                    settings.append(Setting(index // 2, index % 2, level, age_s=age_s))
        return settings
