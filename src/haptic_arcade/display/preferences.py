"""What is remembered between runs."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from haptic_arcade.display.keymap import Keymap, is_bindable
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained, replacing, settings_folder
from haptic_arcade.games.catalog import BUILT_IN, find_game
from haptic_arcade.games.options import Value, checked_values, plain_key, settings_from
from haptic_arcade.servo.messages import Strengths
from haptic_arcade.servo.seat_spec import parse_seat

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1 << 20
MAX_PAD_STRENGTH = 2.0

_PERCENT = {"step": 0.1, "shown_as": {"*": "{:.0%}"}}
_Share = Annotated[float, Meta(ge=0, le=1, extra=_PERCENT)]


class Preferences(Struct, kw_only=True):
    version: int = FORMAT_VERSION
    effects_volume: _Share = 0.8
    motor_sound_volume: _Share = 0.5
    haptic_strength: _Share = 1.0
    scope: bool = False
    view: str = ""
    pad_strengths: dict[str, Annotated[float, Meta(ge=0, le=MAX_PAD_STRENGTH)]] = {}
    keys: dict[str, str] = {}
    """Only the bindings that differ from their defaults."""
    seats: tuple[str | None, str | None] = (None, None)
    games: dict[str, dict[str, Value]] = {}

    @property
    def strengths(self) -> Strengths:
        return Strengths(self.haptic_strength, self.pad_strengths)


def preferences_path() -> Path:
    return settings_folder() / "settings.json"


def load_preferences() -> Preferences:
    path = preferences_path()
    with explained("read", path):
        if not path.exists():
            return Preferences()
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise ArcadeError(f"It is over the limit of {MAX_FILE_BYTES >> 20} MB.")
        return _parse(json.loads(data))
    except (ValueError, RecursionError, ArcadeError) as error:
        cause = str(error) if isinstance(error, ArcadeError) else f"It is not JSON: {error}."
        raise ArcadeError(
            f"Cannot use {path}. {cause} Correct the file, or delete it to start from the defaults."
        ) from error


def _parse(values: object) -> Preferences:
    if not isinstance(values, dict):
        raise ArcadeError("It must hold one JSON object.")
    version = next((value for key, value in values.items() if plain_key(key) == "version"), 1)
    if version not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise ArcadeError(
            f"It has version {version}, and this Haptic Arcade reads {FORMAT_VERSION}."
        )
    preferences = settings_from(Preferences, values)
    for seat in preferences.seats:
        parse_seat(seat)
    preferences.keys = {name.lower(): key.lower() for name, key in preferences.keys.items()}
    known = Keymap.for_all_games({}).bindings
    for name, key in preferences.keys.items():
        if name not in known:
            raise ArcadeError(f"No key is called {name!r}. The names are: {', '.join(known)}.")
        if not is_bindable(key):
            raise ArcadeError(f"{key!r} is not a key for {name}. Write it as x, space or arrow_up.")
    games = {}
    for name, given in preferences.games.items():
        if (built_in := plain_key(name).replace("_", "-")) in BUILT_IN:
            games[built_in] = checked_values(find_game(built_in).settings_type, given)
        else:
            games[name] = given  # a game from a file
    preferences.games = games
    return preferences


def save_preferences(preferences: Preferences) -> None:
    with replacing(preferences_path()) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(preferences)) + b"\n")
