"""The first pages of the menu: choosing a game, and setting it up."""

from functools import partial
from typing import Any

from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.display.glossary_page import glossary_row
from haptic_arcade.display.keymap import Keymap, key_title
from haptic_arcade.display.menu import Page, Row
from haptic_arcade.display.network_pages import network_rows
from haptic_arcade.display.page_parts import (
    HOW_TO_STEER,
    Host,
    back_row,
    link_row,
    option_row,
    time_line,
)
from haptic_arcade.display.settings_pages import settings
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.catalog import find_game, game_names, working_games
from haptic_arcade.games.options import options_of, settings_from
from haptic_arcade.games.sharing import SharedGame
from haptic_arcade.servo.course import aided_course
from haptic_arcade.servo.seat_spec import LEVELS


def home(host: Host) -> Page:
    def choose(name: str) -> None:
        try:
            game_setup(host, name)
        except ArcadeError as error:
            # An installed game may be broken, or have changed its settings.
            host.menu.notice = str(error)
            return
        host.menu.open(partial(game_setup, host, name))
        host.show_off(name)

    titles = {name: game.title for name, game in working_games()}
    games = [Row(titles.get(name, name), partial(choose, name)) for name in game_names()]
    rows = [*games, link_row(host, "Settings", settings), Row("Quit", host.quit)]
    found = [
        f"{pad.name} (pad {pad.number}, {'rumble' if pad.motors else 'no rumble'})"
        for pad in host.pads
    ]
    found += [" on ".join(filter(None, (each.title, each.place))) for each in host.devices]
    devices = "\n".join(
        ["Mouse and keyboard", *(found or ["No gamepad. Plug one in at any time."])]
    )
    subtitle = "Games that you feel, on whatever you hold."
    keymap = Keymap(host.preferences.keys)
    speech, status = key_title(keymap["speech"]), key_title(keymap["status"])
    footer = f"{HOW_TO_STEER}\n{speech} turns speech on or off, and {status} reads the page."
    return Page("Haptic Arcade", rows, subtitle, footer, ("Devices found", devices))


def _seat_row(host: Host, player: int, turns: bool) -> Row:
    titles: dict[str | None, str] = {}
    if player == 0:
        titles[None] = "Auto: " + (
            "best device" if host.devices else "gamepad" if host.pads else "mouse"
        )
    titles |= {str(address): address.title for address in host.devices}
    titles |= {"mouse": "Mouse", "keys": "Keys"}
    titles |= {f"pad:{pad.number}": f"Gamepad {pad.number}" for pad in host.pads}
    titles |= {f"virtual:{kind}": model.name for kind, model in VIRTUAL_KINDS.items()}
    titles |= {f"bot:{level}": f"{level.capitalize()} bot" for level in LEVELS}
    chosen = host.preferences.seats_for(turns=turns)
    if player == 1 and chosen[0] == "mouse" and not turns:
        del titles["mouse"]
    current = chosen[player] or (None if player == 0 else "bot:medium")
    titles.setdefault(current, str(current))

    def adjust(direction: int) -> None:
        choices = list(titles)
        seats = list(host.preferences.seats)
        seats[player] = choices[(choices.index(current) + direction) % len(choices)]
        host.preferences.seats = (seats[0], seats[1])
        host.remember()

    return Row(f"Player {player + 1}", value=titles[current], adjust=adjust)


def game_setup(host: Host, name: str) -> Page:
    game = find_game(name)
    games = host.preferences.games
    current = settings_from(game.settings_type, games.get(name, {}))

    def put(key: str, value: Any) -> None:
        games.setdefault(name, {})[key] = value

    rows = [Row("Play", partial(host.play, name))]
    rows += [_seat_row(host, player, game.takes_turns) for player in range(game.players)]
    for option in options_of(game.settings_type).values():
        rows.append(option_row(host, option, getattr(current, option.key), put))
    seat = host.preferences.seats[0]
    takes_pad = seat.startswith("pad") if seat else not host.devices
    rows.append(
        glossary_row(host, name, on_pads=takes_pad and any(pad.motors for pad in host.pads))
    )
    rows += network_rows(host, name) if issubclass(game, SharedGame) else []
    note = None
    if times := host.best_times.on(name, aided_course(game.course(current), host.preferences.aids)):
        note = ("Best time", time_line(times[0]))
    return Page(game.title, [*rows, back_row(host)], game.blurb, HOW_TO_STEER, note)
