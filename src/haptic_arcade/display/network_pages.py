"""The pages of the menu that host and join a match."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from haptic_arcade.display.menu import Page, Row
from haptic_arcade.display.page_parts import Host, back_row
from haptic_arcade.errors import ArcadeError
from haptic_arcade.netplay.invitation import USUAL_PORT, Invitation, hosting, joining

_HOW_TO_TYPE = "Move to a line and type. Backspace erases."


@dataclass
class _Form:
    place: str
    code: str = ""


def network_rows(host: Host, game: str) -> list[Row]:
    def open_page(page: Callable[[Host, str, _Form], Page], place: str) -> None:
        host.menu.open(partial(page, host, game, _Form(place)))

    return [
        Row("Host over a network", partial(open_page, _host_page, str(USUAL_PORT))),
        Row("Join over a network", partial(open_page, _join_page, host.preferences.last_host)),
    ]


def _field(title: str, form: _Form, name: str, blank: str) -> Row:
    return Row(title, value=blank, text=getattr(form, name), retype=partial(setattr, form, name))


def _meet(host: Host, game: str, invite: Callable[[], Invitation]) -> None:
    try:
        host.play(game, invite())
    except ArcadeError as error:
        host.menu.notice = str(error)


def _host_page(host: Host, game: str, form: _Form) -> Page:
    rows = [
        Row(
            "Start hosting",
            partial(_meet, host, game, lambda: hosting(form.place, form.code or None)),
        ),
        _field("Port", form, "place", "Type it"),
        _field("Join code", form, "code", "Made up for you"),
        back_row(host),
    ]
    subtitle = "You play alone until somebody joins with the code. Your settings apply to both."
    return Page("Host", rows, subtitle, _HOW_TO_TYPE)


def _join_page(host: Host, game: str, form: _Form) -> Page:
    def invite() -> Invitation:
        invitation = joining(form.place, form.code)
        host.preferences.last_host = form.place
        host.remember()
        return invitation

    rows = [
        _field("Host", form, "place", "Name or address"),
        _field("Join code", form, "code", "Type it"),
        Row("Join", partial(_meet, host, game, invite)),
        back_row(host),
    ]
    subtitle = "The host's screen shows both. You play with the seat chosen for player 1."
    return Page("Join", rows, subtitle, _HOW_TO_TYPE, on_leave=host.leave_meeting)
