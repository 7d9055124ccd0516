"""Which key does what."""

from collections.abc import Sequence
from typing import NamedTuple

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.catalog import working_games
from haptic_arcade.games.checking import FORCES_KEY
from haptic_arcade.games.terms import Action

DIRECTIONS = ("up", "left", "down", "right")


class Binding(NamedTuple):
    name: str
    title: str
    default: str


def _moves(hand: int, keys: Sequence[str]) -> list[Binding]:
    return [
        Binding(f"keys{hand}.{what}", f"Keys {hand}: {what}", key)
        for what, key in zip((*DIRECTIONS, "boost"), keys, strict=True)
    ]


COMMON = (
    *_moves(1, ("w", "a", "s", "d", "lshift")),
    *_moves(2, ("arrow_up", "arrow_left", "arrow_down", "arrow_right", "rshift")),
    Binding("view", "Change view", "v"),
    Binding("scope", "Show the scope", "o"),
    Binding("forces", "Stop or start forces", FORCES_KEY),
    Binding("help", "Help", "h"),
    Binding("pause", "Pause (Esc works too)", "p"),
    Binding("status", "Say the status", "q"),
    Binding("repeat", "Say that again", "x"),
    Binding("speech", "Speech on or off", "f2"),
)
# A settings file may be older than these, and have given their keys to something else.
_LATECOMERS = ("forces", "status", "repeat", "speech")
_TITLES = {
    "lshift": "Left Shift",
    "rshift": "Right Shift",
    "lcontrol": "Ctrl",
    "`": "~",
    "": "No key",
}


def action_bindings(game: str, actions: Sequence[Action]) -> list[Binding]:
    return [Binding(f"{game}.{action.name}", action.title, action.key) for action in actions]


def key_title(key: str) -> str:
    return _TITLES.get(key) or key.removeprefix("arrow_").replace("_", " ").title()


def _may_share(one: str, other: str) -> bool:
    """A game's action may borrow a direction key, or another game's key."""
    groups = {name.partition(".")[0] for name in (one, other)}
    return "." in one and "." in other and len(groups) == 2 and groups != {"keys1", "keys2"}


class Keymap:
    def __init__(self, changed: dict[str, str], extra: Sequence[Binding] = ()) -> None:
        """`changed` is the remembered table of rebound keys. It is edited in place."""
        self._changed = changed
        self.bindings = {binding.name: binding for binding in (*COMMON, *extra)}

    def __getitem__(self, name: str) -> str:
        """Empty where the user has given its usual key to something else."""
        if name in self._changed:
            return self._changed[name]
        default = self.bindings[name].default
        rivals = (other for other, key in self._changed.items() if key == default)
        return "" if any(self._gives_way(name, other) for other in rivals) else default

    def name_of(self, key: str, among: Sequence[str]) -> str | None:
        return next((name for name in among if key and self[name] == key), None)

    def _gives_way(self, name: str, other: str) -> bool:
        if name in _LATECOMERS:
            return other in self.bindings
        default = self.bindings[name].default
        borrows = any(each.default == default and each.name not in _LATECOMERS for each in COMMON)
        return not borrows and any(common.name == other for common in COMMON)

    @classmethod
    def for_all_games(cls, changed: dict[str, str]) -> "Keymap":
        extra = (action_bindings(name, game.actions) for name, game in working_games())
        return cls(changed, [binding for bindings in extra for binding in bindings])

    def rebind(self, name: str, key: str) -> None:
        for other in self.bindings.values():
            if other.name != name and self[other.name] == key and not _may_share(name, other.name):
                raise ArcadeError(f"{key_title(key)} is taken by '{other.title}'. Move that first.")
        self._changed[name] = key

    def reset(self) -> None:
        self._changed.clear()
