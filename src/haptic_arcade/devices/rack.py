"""Opens real devices when they are first wanted, and keeps them: a reopened rig loses its home.

Drivers, and the libraries under them, are imported only for a device that needs them.
"""

from __future__ import annotations

import contextlib
import os
import pkgutil
from collections.abc import Collection
from typing import TYPE_CHECKING

from haptic_arcade.devices.calibration import Calibration, load_calibrations
from haptic_arcade.devices.kinds import REAL_KINDS, Address
from haptic_arcade.errors import ArcadeError, FaultError

if TYPE_CHECKING:
    from haptic_arcade.devices.board.board import Board
    from haptic_arcade.devices.hardware import Hardware


def usual_build(address: Address) -> Calibration:
    """Under the name that the device keeps wherever it is plugged in."""
    identity, unit = address.place, address.unit
    if REAL_KINDS[address.kind].has_port:
        from haptic_arcade.devices.serial_line import identity_of

        identity = identity_of(address.place)
    elif address.kind == "wheel":
        from haptic_arcade.devices.wheel import wheel_name

        identity, unit = wheel_name(unit), 1
    return Calibration(kind=address.kind, identity=identity, unit=unit)


def saved_build(address: Address) -> Calibration | None:
    key = usual_build(address).key
    return next((each for each in load_calibrations() if each.key == key), None)


def build_of(address: Address) -> Calibration:
    return saved_build(address) or usual_build(address)


def known_devices() -> list[Address]:
    """Those that have been set up, best first, less any that are seen to be unplugged."""
    calibrations = sorted(
        load_calibrations(), key=lambda each: (-REAL_KINDS[each.kind].axes, each.unit)
    )
    return [address for each in calibrations for address in _addresses_of(each)]


def _addresses_of(calibration: Calibration) -> list[Address]:
    kind, identity, unit = calibration.key
    if kind == "wheel":
        from haptic_arcade.devices.wheel import wheels

        return [
            Address(kind, "", n) for n, name in enumerate(wheels().values(), 1) if name == identity
        ]
    places = [identity]
    if REAL_KINDS[kind].has_port:
        from haptic_arcade.devices.serial_line import usb_ports

        places = [port.path for port in usb_ports() if port.identity == identity]
        places = places or [identity] * os.path.exists(identity)  # noqa: PTH110 - it never raises
    return [Address(kind, place, unit) for place in places]


def stop_inherited(address: Address, *, is_free: bool) -> None:
    """For the main process, when the servo is stuck or, if the device `is_free`, dead."""
    with contextlib.suppress(ArcadeError):
        if address.kind == "haply":  # opening it anew would lose its home
            from haptic_arcade.devices.haply import send_zeros

            send_zeros(address.place)
        elif is_free:
            with contextlib.closing(Rack()) as rack:
                rack.open_with(address, usual_build(address))


class Rack:
    def __init__(self) -> None:
        self.devices: dict[Address, Hardware] = {}
        self.boards: dict[str, Board] = {}

    def open(self, address: Address, *, may_push: bool = True) -> Hardware:
        """Ready for a hand. One that has to push to check itself gives no force until it may."""
        is_new = address not in self.devices
        device = self.open_with(address, build_of(address)) if is_new else self.devices[address]
        try:
            if is_new and REAL_KINDS[address.kind].needs_setup and saved_build(address) is None:
                raise ArcadeError(
                    f"{address} is not set up. Run `haptic-arcade devices setup {address}`."
                )
            if may_push:
                device.check()
        except BaseException:
            self.drop(address)
            raise
        return device

    def open_with(self, address: Address, calibration: Calibration) -> Hardware:
        """Unchecked, for setting it up."""
        for other in self._at(address):
            if other == address or other.kind != address.kind:
                self.devices.pop(other).close()
        driver = pkgutil.resolve_name(f"{__package__}.{REAL_KINDS[address.kind].driver}")
        try:
            device: Hardware = driver(address, calibration, self)
            self.devices[address] = device
            device.settle()
        except BaseException:
            self.drop(address)
            raise
        return device

    def board(self, port: str) -> Board:
        from haptic_arcade.devices.board.board import Board
        from haptic_arcade.devices.board.protocol import BAUD
        from haptic_arcade.devices.serial_line import SerialLine

        if port not in self.boards:
            self.boards[port] = Board(SerialLine(port, BAUD))
        return self.boards[port]

    def idle(self, elapsed_s: float, seated: Collection[Hardware] = ()) -> None:
        """Keep up with those that no match has. One that fails is opened anew when it is wanted."""
        for address, device in list(self.devices.items()):
            if device not in seated and address in self.devices:
                try:
                    device.rest(elapsed_s)
                except FaultError:
                    self.drop(address)

    def drop(self, address: Address) -> None:
        """Close it, with its board and whatever else is on that."""
        for other in self._at(address):
            self.devices.pop(other).close()
        if (board := self.boards.pop(address.place, None)) is not None:
            board.close()

    def close(self) -> None:
        while self.devices:
            self.drop(next(iter(self.devices)))
        while self.boards:
            self.boards.popitem()[1].close()

    def _at(self, address: Address) -> list[Address]:
        """It, and any others on its port."""
        port = address.place if REAL_KINDS[address.kind].has_port else None
        return [other for other in self.devices if other == address or other.place == port]
