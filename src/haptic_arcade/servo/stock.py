"""The servo's real devices: opening them, choosing among them, and telling the main process."""

import contextlib
from collections.abc import Callable, Collection

from msgspec import structs

from haptic_arcade.devices.hardware import Hardware
from haptic_arcade.devices.kinds import REAL_KINDS, Address
from haptic_arcade.devices.rack import Rack, known_devices
from haptic_arcade.errors import AbsentError, ArcadeError
from haptic_arcade.games.catalog import find_game
from haptic_arcade.games.options import settings_from
from haptic_arcade.games.reach import Reach
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Report, Start
from haptic_arcade.servo.seat_spec import SeatSpec


def _first_reach(request: Start) -> Reach:
    game_type = find_game(request.game)
    settings = settings_from(game_type.settings_type, request.settings)
    return game_type(settings, request.seed, [2] * game_type.players_with(settings)).hands[0][1]


def _suited(addresses: list[Address], reach: Reach) -> list[Address]:
    """Best first. A tilt board is first for a tilt, and otherwise worse than a mouse."""
    boards = [each for each in addresses if each.kind == "tilt" and reach.tilt_rad]
    fewest_axes = 2 if reach.is_pose else 1
    return boards + [each for each in addresses if each.kind != "tilt" and each.axes >= fewest_axes]


class Stock:
    def __init__(self, tell: Callable[[Report], None]) -> None:
        self.rack = Rack()
        self.known: tuple[Address, ...] = ()
        self.may_push = True
        self._tell = tell

    def look(self) -> bool:
        """Say whether the devices that have been set up have come or gone."""
        before, self.known = self.known, ()
        with contextlib.suppress(ArcadeError):  # a faulty file is reported when a match needs it
            self.known = tuple(known_devices())
        return self.known != before

    def open(self, address: Address) -> Hardware:
        is_new = address not in self.rack.devices
        self._tell(messages.Opening(address.opening * is_new))
        try:
            return self.rack.open(address, may_push=self.may_push)
        finally:
            self._tell(messages.Opening(""))
            persisting = (each for each in self.rack.devices if REAL_KINDS[each.kind].may_persist)
            self._tell(messages.Unguarded(tuple(persisting)))

    def with_best_device(self, request: Start) -> Start:
        """Another machine has been told what this seat is, so there it stays as it was."""
        first, *others = request.seats
        if first != SeatSpec() or any(spec.source == "peer" for spec in others):
            return request
        free = [each for each in known_devices() if all(each != spec.device for spec in others)]
        for address in _suited(free, _first_reach(request)) if free else ():
            try:
                self.open(address)
            except AbsentError:
                continue
            except ArcadeError as error:
                raise ArcadeError(f"{error} To play without it, choose player 1's seat.") from error
            return structs.replace(request, seats=(SeatSpec("device", device=address), *others))
        return request

    def idle(self, elapsed_s: float, seated: Collection[Hardware]) -> None:
        if len(self.rack.devices) > len(seated):
            self.rack.idle(elapsed_s, seated)

    def stop(self) -> None:
        for device in list(self.rack.devices.values()):
            device.stop()
