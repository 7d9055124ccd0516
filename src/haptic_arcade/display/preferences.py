"""What is remembered between runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from haptic_arcade.display.keymap import Keymap
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import settings_folder
from haptic_arcade.games.catalog import BUILT_IN, find_game
from haptic_arcade.games.checking import is_bindable
from haptic_arcade.games.options import Value, checked_values, quantity, settings_from
from haptic_arcade.servo.messages import Aids, Strengths
from haptic_arcade.servo.seat_spec import parse_seat
from haptic_arcade.stored import load_stored, plain_key, save_stored

FORMAT_VERSION = 1
MAX_PAD_STRENGTH = 2.0
MAX_PAD_THRESHOLD = 0.5
SPEEDS = (1.0, 0.75, 0.5)

Speech = Literal["auto", "on", "terminal", "off"]

_PERCENT = {"step": 0.1, "shown_as": {"*": "{:.0%}"}}
_SPEECH_TITLES = {"auto": "With a screen reader", "terminal": "As terminal text"}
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
    speech: Annotated[Speech, Meta(extra={"shown_as": _SPEECH_TITLES})] = "auto"
    guide: bool = False
    speed: Annotated[float, quantity("Game speed", 0.5, 1, step=0.25, shown_as="{:.0%}")] = 1.0
    high_contrast: bool = False
    mono_sound: bool = False
    grip_toggles: Annotated[bool, Meta(title="Grip as a toggle")] = False

    def seats_for(self, *, turns: bool) -> tuple[str | None, str | None]:
        """The choices serve every game, but only players who take turns can share the mouse."""
        return ("mouse", None) if self.seats == ("mouse", "mouse") and not turns else self.seats

    @property
    def strengths(self) -> Strengths:
        return Strengths(self.haptic_strength, self.pad_strengths, self.pad_thresholds)

    @property
    def aids(self) -> Aids:
        return Aids(self.guide, self.speed, self.grip_toggles)


class Overrides:
    """Choices from the command line. They hold for one run, and are not remembered."""

    def __init__(self, preferences: Preferences, chosen: Mapping[str, Value]) -> None:
        self.preferences, self._chosen = preferences, dict(chosen)
        self._stored = {key: getattr(preferences, key) for key in chosen}
        for key, value in chosen.items():
            setattr(preferences, key, value)

    def save_the_rest(self) -> None:
        """One that has been changed in the menu since is the user's own, and is saved too."""
        for key, value in self._chosen.items():
            if getattr(self.preferences, key) != value:
                self._stored.pop(key, None)
        save_preferences(structs.replace(self.preferences, **self._stored))


def check_speed(speed: float) -> None:
    if speed not in SPEEDS:
        raise ArcadeError(f"The speed must be 1, 0.75 or 0.5, not {speed:g}.")


def preferences_path() -> Path:
    return settings_folder() / "settings.json"


def load_preferences() -> Preferences:
    return load_stored(preferences_path(), FORMAT_VERSION, _parse)


def _parse(values: dict[str, Any]) -> Preferences:
    preferences = settings_from(Preferences, values)
    check_speed(preferences.speed)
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
