"""Finds the mistakes in a user's game that would otherwise show late, or never."""

import re

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.game import AnyGame
from haptic_arcade.games.terms import Action, Touch
from haptic_arcade.tracks import Cue

FORCES_KEY = "f"
_BUTTONS = "[abxy]|(left|right)(shoulder|trigger)|dp(up|down|left|right)"


def is_bindable(key: str) -> bool:
    """Esc, F1 and F11 are taken. Shift and its kin count only by their side."""
    named = "space|tab|enter|backspace|insert|delete|home|end|page_up|page_down|f[2-9]|f1[02]"
    sided = "arrow_(up|down|left|right)|[lr](shift|control|alt|meta)"
    return re.fullmatch(rf"\S|{named}|{sided}", key) is not None


def _check_action(action: Action) -> None:
    for key in filter(None, (action.key, action.other_key, action.second_key)):
        if not is_bindable(key) or key != key.lower():
            raise ArcadeError(f"{key!r} is not a key. Write it as z, space, enter or arrow_up.")
        if key == FORCES_KEY:
            raise ArcadeError(f"The key {key} stops all forces. Give {action.name} another.")
    if action.button and not re.fullmatch(_BUTTONS, action.button):
        raise ArcadeError(
            f"{action.button!r} is not a pad's button. Write it as a, leftshoulder or dpup."
        )


def checked_game(game: type[AnyGame]) -> type[AnyGame]:
    actions, touches = game.actions, game.touches
    if not (isinstance(actions, tuple | list) and all(isinstance(a, Action) for a in actions)):
        raise ArcadeError(f"{game.__name__}.actions must be a list, as in [Action(...)].")
    for action in actions:
        _check_action(action)
    for name, touch in touches.items() if isinstance(touches, dict) else ():
        if not isinstance(touch, Cue | Touch):
            raise ArcadeError(f"The touch of {name!r} must be a cue, as in Cue.buzz(0.1).")
    if game.players not in (1, 2):
        raise ArcadeError(f"{game.__name__}.players must be 1 or 2, not {game.players!r}.")
    return game
