"""The pages of the menu."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from haptic_arcade.devices.device import PAD_THRESHOLDS
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.display.best_times import BestTime, BestTimes
from haptic_arcade.display.help_text import help_table, key_table
from haptic_arcade.display.keymap import Keymap, key_title
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import Menu, Page, Row
from haptic_arcade.display.network_pages import network_rows
from haptic_arcade.display.preferences import MAX_PAD_STRENGTH, MAX_PAD_THRESHOLD, Preferences
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.catalog import find_game, game_names, working_games
from haptic_arcade.games.options import Option, options_of, settings_from
from haptic_arcade.games.sharing import SharedGame
from haptic_arcade.netplay.invitation import Invitation
from haptic_arcade.servo.messages import PadInfo
from haptic_arcade.servo.records import Header, Result
from haptic_arcade.servo.seat_spec import LEVELS

_HOW_TO_STEER = "Use the mouse, the arrow keys and Enter, or a gamepad."


class Host(Protocol):
    """What the pages ask of the program around them."""

    menu: Menu
    preferences: Preferences
    best_times: BestTimes
    pads: Sequence[PadInfo]
    devices: Sequence[Address]

    def play(self, game: str, invitation: Invitation | None = None) -> None: ...
    def leave_meeting(self) -> None: ...
    def rematch(self) -> None: ...
    def resume(self) -> None: ...
    def go_home(self) -> None: ...
    def quit(self) -> None: ...
    def remember(self) -> None: ...
    def try_pad(self, number: int, motor: int | None = None) -> None: ...
    def show_off(self, game: str) -> None: ...
    def await_key(self, take: Callable[[str], None]) -> None: ...


def _link(host: Host, title: str, page: Callable[..., Page], *details: object) -> Row:
    return Row(title, partial(host.menu.open, partial(page, host, *details)))


def _back(host: Host) -> Row:
    return Row("Back", host.menu.back)


def _option_row(host: Host, option: Option, value: Any, put: Callable[[str, Any], None]) -> Row:
    def adjust(direction: int) -> None:
        put(option.key, option.stepped(value, direction))
        host.remember()

    return Row(option.title, value=option.show(value), adjust=adjust)


def home(host: Host) -> Page:
    def choose(name: str) -> None:
        try:
            game_setup(host, name)
        except (
            ArcadeError
        ) as error:  # an installed game may be broken, or have changed its settings
            host.menu.notice = str(error)
            return
        host.menu.open(partial(game_setup, host, name))
        host.show_off(name)

    titles = {name: game.title for name, game in working_games()}
    games = [Row(titles.get(name, name), partial(choose, name)) for name in game_names()]
    rows = [*games, _link(host, "Settings", settings), Row("Quit", host.quit)]
    found = [
        f"{pad.name} (pad {pad.number}, {'rumble' if pad.motors else 'no rumble'})"
        for pad in host.pads
    ]
    found += [" on ".join(filter(None, (each.title, each.place))) for each in host.devices]
    devices = "\n".join(
        ["Mouse and keyboard", *(found or ["No gamepad. Plug one in at any time."])]
    )
    subtitle = "Games that you feel, on whatever you hold."
    return Page("Haptic Arcade", rows, subtitle, _HOW_TO_STEER, ("Devices found", devices))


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
        rows.append(_option_row(host, option, getattr(current, option.key), put))
    rows += network_rows(host, name) if issubclass(game, SharedGame) else []
    note = None
    if times := host.best_times.on(name, game.course(current)):
        note = ("Best time", _time_line(times[0]))
    return Page(game.title, [*rows, _back(host)], game.blurb, _HOW_TO_STEER, note)


def _time_line(time: BestTime) -> str:
    return f"{time.seconds:.2f} s   {time.device}   {time.date}"


def _pad_row(host: Host, pad: PadInfo) -> Row:
    strengths = host.preferences.pad_strengths
    strength = strengths.get(pad.name, 1.0)

    def adjust(direction: int) -> None:
        strengths[pad.name] = round(min(max(strength + 0.1 * direction, 0), MAX_PAD_STRENGTH), 2)
        host.remember()
        host.try_pad(pad.number)

    return Row(f"Gamepad {pad.number} rumble", value=f"{strength:.0%}", adjust=adjust)


def _threshold_row(host: Host, pad: PadInfo, motor: int) -> Row:
    thresholds = list(host.preferences.pad_thresholds.get(pad.name, PAD_THRESHOLDS))

    def adjust(direction: int) -> None:
        wanted = thresholds[motor] + 0.02 * direction
        thresholds[motor] = round(min(max(wanted, 0), MAX_PAD_THRESHOLD), 2)
        host.preferences.pad_thresholds[pad.name] = (thresholds[0], thresholds[1])
        host.remember()
        host.try_pad(pad.number, motor)

    title = f"    {('Left', 'Right')[motor]} threshold"
    return Row(title, value=f"{thresholds[motor]:.0%}", adjust=adjust)


def settings(host: Host) -> Page:
    preferences, options = host.preferences, options_of(Preferences)
    rows = [
        _option_row(host, options[key], getattr(preferences, key), partial(setattr, preferences))
        for key in (
            "effects_volume",
            "music_volume",
            "motor_sound_volume",
            "haptic_strength",
            "scope",
        )
    ]
    for pad in host.pads:
        if pad.motors:
            rows += [
                _pad_row(host, pad),
                _threshold_row(host, pad, 0),
                _threshold_row(host, pad, 1),
            ]
    footer = "With no motors in your hands, you hear their levels as a soft hum, left and right."
    return Page("Settings", [*rows, _link(host, "Keys", keys), _back(host)], footer=footer)


def keys(host: Host) -> Page:
    keymap = Keymap.for_all_games(host.preferences.keys)

    def reset() -> None:
        keymap.reset()
        host.remember()

    rows, heading, games = [], "", dict(working_games())
    for name, binding in keymap.bindings.items():
        if (game := name.partition(".")[0]) in games and game != heading:
            heading = game
            rows.append(Row(games[game].title.upper()))
        rebind = partial(host.await_key, partial(keymap.rebind, name))
        rows.append(Row(binding.title, rebind, key_title(keymap[name])))
    footer = "Choose a line, then press its new key."
    return Page("Keys", [*rows, Row("Reset all keys", reset), _back(host)], footer=footer)


def paused(host: Host, live: LiveMatch) -> Page:
    rows = [
        Row("Resume", host.resume),
        _link(host, "Help", help_page, live),
        _link(host, "Settings", settings),
        Row("Restart", host.rematch),
        Row("Main menu", host.go_home),
        Row("Quit", host.quit),
    ]
    score = " – ".join(map(str, live.frames[-1].scores)) if live.frames else "0"
    state = "The clock has stopped." if live.header.course else f"The score is {score}."
    subtitle = f"{state} All forces and motors are off."
    return Page("Paused", rows, subtitle, _HOW_TO_STEER, on_back=host.resume)


def help_page(host: Host, live: LiveMatch) -> Page:
    table, side_table = (
        help_table(live.header, live.controls),
        key_table(live.header, live.controls),
    )
    return Page("Help", [_back(host)], table=table, side_table=side_table, on_back=host.resume)


def _race_table(best: BestTimes, header: Header) -> list[tuple[str, str]]:
    return [("", f"Best times: {header.course}")] + [
        (f"{place}" + "   This run" * (time == best.latest), _time_line(time))
        for place, time in enumerate(best.on(header.game, header.course), 1)
    ]


def outcome(host: Host, live: LiveMatch, result: Result) -> Page:
    header, keymap = live.header, live.controls.keymap
    rows = [Row("Rematch", host.rematch), Row("Main menu", host.go_home), Row("Quit", host.quit)]
    best = host.best_times
    if result.race_s is not None:
        rows[0].title = "Play again"
        times = best.on(header.game, header.course)
        title = "New best!" if times[:1] == [best.latest] else "Finished"
        table = [("Time", f"{result.race_s:.2f} s")]
        if best.problem:
            table.append(("", best.problem))
        elif times:
            table += _race_table(best, header)
    else:
        title = "Match over" if result.winner is None else f"Player {result.winner} wins"
        table = [
            (f"Player {player + 1}", f"{score}   {seat.name}")
            for player, (seat, score) in enumerate(zip(header.seats, result.scores, strict=False))
        ]
        minutes, seconds = divmod(round(result.seconds), 60)
        table.append(("Time", f"{minutes}:{seconds:02}"))
    resets = (keymap[name] for name in keymap.bindings if name == f"{header.game}.reset")
    shortcuts = dict.fromkeys(resets, host.rematch)
    return Page(title, rows, "", _HOW_TO_STEER, None, table, host.go_home, shortcuts=shortcuts)
