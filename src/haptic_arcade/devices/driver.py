"""What a user writes to add a force device of their own."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence

from haptic_arcade.devices.device import Abilities
from haptic_arcade.errors import ArcadeError
from haptic_arcade.user_code import class_in

RATES_HZ = (250, 500, 1000, 2000, 4000)


class Driver(ABC):
    """Its axes are right, forward and up. The servo calls it in real time, so it must not wait."""

    abilities: Abilities
    buttons = 0
    """A bit for each. The first is the grip."""

    @abstractmethod
    def open(self, place: str) -> None:
        """`place` is what follows the file's name in the seat, such as a port. This may wait."""

    @abstractmethod
    def read(self) -> Sequence[float] | None:
        """Metres from the centre along each sensed axis, or None if there is nothing new."""

    def write(self, force_n: Sequence[float]) -> None:
        """For each driven axis. It has passed the guard, and is zero whenever play stops."""
        return

    def vibrate(self, levels: Sequence[float]) -> None:
        """From 0 to 1 for each motor."""
        return

    def close(self) -> None:
        return


def split_seat(text: str) -> tuple[str, str]:
    """Into the file's name and the place."""
    stem, suffix, place = text.partition(".py:")
    return stem + suffix[:-1], place


@functools.cache
def load_driver(name: str) -> type[Driver]:
    driver: type[Driver] = class_in(name, Driver)
    abilities = getattr(driver, "abilities", None)
    if not isinstance(abilities, Abilities):
        raise ArcadeError(f"{driver.__name__} in {name} needs `abilities = Abilities(...)`.")
    is_driven = abilities.driven_axes > 0
    rules = {
        "sensed_axes from 1 to 3": abilities.sensed_axes in (1, 2, 3),
        "driven_axes of at most sensed_axes": 0 <= abilities.driven_axes <= abilities.sensed_axes,
        f"a rate_hz among {RATES_HZ}": abilities.rate_hz in RATES_HZ,
        "up to 2 motors": abilities.motors in (0, 1, 2),
        "a workspace_m from 0.005 to 2": 0.005 <= abilities.workspace_m <= 2,
        "a peak_force_n above 0, up to 100": 0 < abilities.peak_force_n <= 100,
        "a write method for its driven_axes": not is_driven or driver.write is not Driver.write,
        "its moving mass_kg, to which walls are fitted": not is_driven or abilities.mass_kg > 0,
    }
    for rule, holds in rules.items():
        if not holds:
            raise ArcadeError(f"The abilities of {driver.__name__} in {name} need {rule}.")
    return driver
