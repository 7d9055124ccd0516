"""Runs a user's `Driver` as any other real device is run."""

import contextlib
import time
from collections.abc import Iterator

from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.driver import load_driver, split_seat
from haptic_arcade.devices.hardware import Hardware, Reading
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.errors import ArcadeError, FaultError
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.checks import triple
from haptic_arcade.user_code import describe_failure

OUTSIDE_WORKSPACES = 4


class OwnDevice(Hardware):
    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        name, place = split_seat(address.place)
        kind = load_driver(name)
        self.abilities, self.name = kind.abilities, kind.__name__
        with self._blamed(ArcadeError):
            self._driver = kind()
            self._driver.open(place)

    @contextlib.contextmanager
    def _blamed(self, kind: type[ArcadeError] = FaultError) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise kind(f"{self.address} failed: {describe_failure(error)}") from error

    def push(self, force_n: Vec3) -> None:
        if axes := self.abilities.driven_axes:
            with self._blamed():
                self._driver.write(force_n[:axes])

    def vibrate(self, levels: tuple[float, ...], time_s: float) -> None:
        if levels:
            with self._blamed():
                self._driver.vibrate(levels)

    def stop(self) -> None:
        with contextlib.suppress(FaultError):
            self.push((0.0, 0.0, 0.0))
        with contextlib.suppress(FaultError):
            self.vibrate((0.0,) * self.abilities.motors, 0.0)

    def close(self) -> None:
        self.stop()
        with contextlib.suppress(Exception):
            self._driver.close()

    def _take_readings(self) -> list[Reading]:
        with self._blamed():
            position_m = self._driver.read()
        if position_m is None:
            return []
        try:
            if len(position_m) != self.abilities.sensed_axes:
                raise ValueError
            self.buttons = int(self._driver.buttons)
            place_m = triple("", [*map(float, position_m), 0.0, 0.0][:3])
        except (TypeError, ValueError):
            raise self._fault(
                f"read {position_m!r}, which is not a finite number for each sensed axis"
            ) from None
        if max(map(abs, place_m)) > OUTSIDE_WORKSPACES * self.abilities.workspace_m:
            raise self._fault(f"read {position_m!r}, far outside its workspace. Give metres")
        return [Reading(time.perf_counter(), place_m)]
