"""The pages of the menu."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.display.controls import Controls
from haptic_arcade.display.keymap import DIRECTIONS, Keymap, key_title
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import Menu, Page, Row
from haptic_arcade.display.preferences import MAX_PAD_STRENGTH, Preferences
from haptic_arcade.games.catalog import BUILT_IN, find_game
from haptic_arcade.games.options import Option, options_of, settings_from
from haptic_arcade.servo.messages import PadInfo
from haptic_arcade.servo.records import Header, Result
from haptic_arcade.servo.seat_spec import LEVELS

_HOW_TO_STEER = "Use the mouse, the arrow keys and Enter, or a gamepad."
_BUTTON_TITLES = {"leftshoulder": "left bumper", "rightshoulder": "right bumper"}


class Host(Protocol):
    """What the pages ask of the program around them."""

    menu: Menu
    preferences: Preferences
    pads: Sequence[PadInfo]

    def play(self, game: str) -> None: ...
    def rematch(self) -> None: ...
    def resume(self) -> None: ...
    def go_home(self) -> None: ...
    def quit(self) -> None: ...
    def remember(self) -> None: ...
    def try_pad(self, number: int) -> None: ...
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
    games = [_link(host, find_game(name).title, game_setup, name) for name in BUILT_IN]
    rows = [*games, _link(host, "Settings", settings), Row("Quit", host.quit)]
    found = [
        f"{pad.name} (pad {pad.number}, {'rumble' if pad.motors else 'no rumble'})"
        for pad in host.pads
    ]
    devices = "\n".join(
        ["Mouse and keyboard", *(found or ["No gamepad. Plug one in at any time."])]
    )
    subtitle = "Games that you feel, on whatever you hold."
    return Page("Haptic Arcade", rows, subtitle, _HOW_TO_STEER, ("Devices found", devices))


def _seat_row(host: Host, player: int) -> Row:
    titles: dict[str | None, str] = {}
    if player == 0:
        titles[None] = "Auto: gamepad" if host.pads else "Auto: mouse"
    titles |= {"mouse": "Mouse", "keys": "Keys"}
    titles |= {f"pad:{pad.number}": f"Gamepad {pad.number}" for pad in host.pads}
    titles |= {f"virtual:{kind}": model.name for kind, model in VIRTUAL_KINDS.items()}
    titles |= {f"bot:{level}": f"{level.capitalize()} bot" for level in LEVELS}
    current = host.preferences.seats[player] or (None if player == 0 else "bot:medium")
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
    rows += [_seat_row(host, player) for player in range(game.players)]
    for option in options_of(game.settings_type).values():
        rows.append(_option_row(host, option, getattr(current, option.key), put))
    return Page(game.title, [*rows, _back(host)], game.blurb, _HOW_TO_STEER)


def _pad_row(host: Host, pad: PadInfo) -> Row:
    strengths = host.preferences.pad_strengths
    strength = strengths.get(pad.name, 1.0)

    def adjust(direction: int) -> None:
        strengths[pad.name] = round(min(max(strength + 0.1 * direction, 0), MAX_PAD_STRENGTH), 2)
        host.remember()
        host.try_pad(pad.number)

    return Row(f"Gamepad {pad.number} rumble", value=f"{strength:.0%}", adjust=adjust)


def settings(host: Host) -> Page:
    preferences, options = host.preferences, options_of(Preferences)
    rows = [
        _option_row(host, options[key], getattr(preferences, key), partial(setattr, preferences))
        for key in ("effects_volume", "motor_sound_volume", "haptic_strength", "scope")
    ]
    rows += [_pad_row(host, pad) for pad in host.pads if pad.motors]
    footer = "With no motors in your hands, you hear their levels as a soft hum, left and right."
    return Page("Settings", [*rows, _link(host, "Keys", keys), _back(host)], footer=footer)


def keys(host: Host) -> Page:
    keymap = Keymap.for_all_games(host.preferences.keys)

    def reset() -> None:
        keymap.reset()
        host.remember()

    rows = [
        Row(
            binding.title,
            partial(host.await_key, partial(keymap.rebind, name)),
            key_title(keymap[name]),
        )
        for name, binding in keymap.bindings.items()
    ]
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
    subtitle = f"The score is {score}. All forces and motors are off."
    return Page("Paused", rows, subtitle, _HOW_TO_STEER, on_back=host.resume)


def _how_to_move(header: Header, controls: Controls, player: int) -> str:
    source, keymap = header.seats[player].source, controls.keymap
    if source == "mouse":
        return "Move the mouse."
    if source == "pad":
        return "Left stick or direction pad. Hold A to boost."
    sets = [f"keys{key_set}" for key_set in controls.key_sets[player]]
    ways = DIRECTIONS if header.seats[player].reach.axes[1:] else ("left", "right")
    moves = (" ".join(key_title(keymap[f"{each}.{way}"]) for way in ways) for each in sets)
    boosts = (key_title(keymap[f"{each}.boost"]) for each in sets)
    return f"Move with {', or '.join(moves)}. Hold {' or '.join(boosts)} to boost."


def help_page(host: Host, live: LiveMatch) -> Page:
    header, controls = live.header, live.controls
    keymap = controls.keymap
    table = [("", line) for line in header.help_lines]
    table += [
        (f"Player {player + 1}", _how_to_move(header, controls, player))
        for player, seat in enumerate(header.seats)
        if seat.source != "bot"
    ]
    for action in header.actions:
        button = _BUTTON_TITLES.get(action.button or "", action.button)
        how = action.title + (f". On a pad: {button}." if button else "")
        table.append((key_title(keymap[f"{header.game}.{action.name}"]), how))
    table += [
        (f"{key_title(keymap['view'])}, pad Y", "Change the view"),
        (f"{key_title(keymap['scope'])}, pad X", "Show force and motors on a scope"),
        (f"Esc, {key_title(keymap['pause'])}, Start", "Pause"),
        ("F11", "Full screen"),
    ]
    return Page("Help", [_back(host)], table=table, on_back=host.resume)


def outcome(host: Host, header: Header, result: Result) -> Page:
    title = "Match over" if result.winner is None else f"Player {result.winner} wins"
    table = [
        (f"Player {player + 1}", f"{score}   {seat.name}")
        for player, (seat, score) in enumerate(zip(header.seats, result.scores, strict=False))
    ]
    minutes, seconds = divmod(round(result.seconds), 60)
    table.append(("Time", f"{minutes}:{seconds:02}"))
    rows = [Row("Rematch", host.rematch), Row("Main menu", host.go_home), Row("Quit", host.quit)]
    return Page(title, rows, footer=_HOW_TO_STEER, table=table, on_back=host.go_home)
