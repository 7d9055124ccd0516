"""What is remembered between runs."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from haptic_arcade.display.keymap import Keymap, is_bindable
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import settings_folder
from haptic_arcade.games.catalog import BUILT_IN, find_game
from haptic_arcade.games.options import Value, checked_values, settings_from
from haptic_arcade.servo.messages import Strengths
from haptic_arcade.servo.seat_spec import parse_seat
from haptic_arcade.stored import load_stored, plain_key, save_stored

FORMAT_VERSION = 1
MAX_PAD_STRENGTH = 2.0
MAX_PAD_THRESHOLD = 0.5

_PERCENT = {"step": 0.1, "shown_as": {"*": "{:.0%}"}}
_Share = Annotated[float, Meta(ge=0, le=1, extra=_PERCENT)]
_Threshold = Annotated[float, Meta(ge=0, le=MAX_PAD_THRESHOLD)]


class Preferences(Struct, kw_only=True):
    version: int = FORMAT_VERSION
    effects_volume: _Share = 0.8
    music_volume: _Share = 0.5
    motor_sound_volume: _Share = 0.5
    haptic_strength: _Share = 1.0
    scope: bool = False
    view: str = ""
    pad_strengths: dict[str, Annotated[float, Meta(ge=0, le=MAX_PAD_STRENGTH)]] = {}
    pad_thresholds: dict[str, tuple[_Threshold, _Threshold]] = {}
    keys: dict[str, str] = {}
    """Only the bindings that differ from their defaults."""
    seats: tuple[str | None, str | None] = (None, None)
    games: dict[str, dict[str, Value]] = {}
    last_host: str = ""

    def seats_for(self, *, turns: bool) -> tuple[str | None, str | None]:
        """The choices serve every game, but only players who take turns can share the mouse."""
        return ("mouse", None) if self.seats == ("mouse", "mouse") and not turns else self.seats

    @property
    def strengths(self) -> Strengths:
        return Strengths(self.haptic_strength, self.pad_strengths, self.pad_thresholds)


def preferences_path() -> Path:
    return settings_folder() / "settings.json"


def load_preferences() -> Preferences:
    return load_stored(preferences_path(), FORMAT_VERSION, _parse)


def _parse(values: dict[str, Any]) -> Preferences:
    preferences = settings_from(Preferences, values)
    for seat in preferences.seats:
        parse_seat(seat)
    preferences.keys = {name.lower(): key.lower() for name, key in preferences.keys.items()}
    known = Keymap.for_all_games({}).bindings if preferences.keys else {}
    for name, key in preferences.keys.items():
        # Keys for a game that is not installed just now are kept for when it is.
        is_guests = "." in name and name.partition(".")[0] not in (*BUILT_IN, "keys1", "keys2")
        if name not in known and not is_guests:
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
    save_stored(preferences_path(), preferences)
