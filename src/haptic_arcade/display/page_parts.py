"""What the pages of the menu are made of, and what they may ask for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from haptic_arcade.devices.kinds import Address
from haptic_arcade.display.best_times import BestTime, BestTimes
from haptic_arcade.display.menu import Menu, Page, Row
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.games.options import Option
from haptic_arcade.netplay.invitation import Invitation
from haptic_arcade.servo.messages import PadInfo

if TYPE_CHECKING:
    from haptic_arcade.games.glossary import Entry

HOW_TO_STEER = "Use the mouse, the arrow keys and Enter, or a gamepad."


class Host(Protocol):
    """What the pages ask of the program around them."""

    menu: Menu
    preferences: Preferences
    best_times: BestTimes
    pads: Sequence[PadInfo]
    devices: Sequence[Address]
    broadcast_link: str

    def play(self, game: str, invitation: Invitation | None = None) -> None: ...
    def leave_meeting(self) -> None: ...
    def rematch(self) -> None: ...
    def resume(self) -> None: ...
    def go_home(self) -> None: ...
    def quit(self) -> None: ...
    def remember(self) -> None: ...
    def try_pad(self, number: int, motor: int | None = None) -> None: ...
    def try_entry(self, entry: Entry, *, on_pads: bool) -> None: ...
    def show_off(self, game: str) -> None: ...
    def await_key(self, take: Callable[[str], None]) -> None: ...


def link_row(host: Host, title: str, page: Callable[..., Page], *details: object) -> Row:
    return Row(title, partial(host.menu.open, partial(page, host, *details)))


def back_row(host: Host) -> Row:
    return Row("Back", host.menu.back)


def option_row(
    host: Host, option: Option, value: Any, put: Callable[[str, Any], None], hint: str = ""
) -> Row:
    def adjust(direction: int) -> None:
        put(option.key, option.stepped(value, direction))
        host.remember()

    return Row(option.title, value=option.show(value), adjust=adjust, hint=hint)


def time_line(time: BestTime) -> str:
    return f"{time.seconds:.2f} s   {time.device}   {time.date}"
