"""Which key does what."""

from collections.abc import Sequence
from typing import NamedTuple

from haptic_arcade.games.game import Action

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
    Binding("help", "Help", "h"),
    Binding("pause", "Pause (Esc works too)", "p"),
)
_TITLES = {"lshift": "Left Shift", "rshift": "Right Shift", "escape": "Esc"}


def action_bindings(game: str, actions: Sequence[Action]) -> list[Binding]:
    return [Binding(f"{game}.{action.name}", action.title, action.key) for action in actions]


def key_title(key: str) -> str:
    return _TITLES.get(key) or key.removeprefix("arrow_").replace("_", " ").title()


class Keymap:
    def __init__(self, changed: dict[str, str], extra: Sequence[Binding] = ()) -> None:
        """`changed` is the remembered table of rebound keys. It is edited in place."""
        self._changed = changed
        self.bindings = {binding.name: binding for binding in (*COMMON, *extra)}

    def __getitem__(self, name: str) -> str:
        return self._changed.get(name, self.bindings[name].default)

    def rebind(self, name: str, key: str) -> None:
        """Whatever had that key takes this one's old key, so that nothing is left without."""
        old_key = self[name]
        if key != old_key:
            for other in [other for other in self.bindings if self[other] == key]:
                self._changed[other] = old_key
            self._changed[name] = key

    def reset(self) -> None:
        self._changed.clear()
