"""Finds a game: one of ours, an installed one, or one in a file."""

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Iterator, Mapping

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.checking import checked_game
from haptic_arcade.games.game import AnyGame, Game
from haptic_arcade.user_code import check_methods, class_in, describe_failure

BUILT_IN = {
    "air-hockey": "haptic_arcade.games.air_hockey",
    "ghost-maze": "haptic_arcade.games.ghost_maze",
    "shuffleboard": "haptic_arcade.games.shuffleboard",
    "battle-pong": "haptic_arcade.games.battle_pong",
}
ENTRY_POINT_GROUP = "haptic_arcade.games"


@functools.cache
def _installed() -> Mapping[str, str]:
    from importlib.metadata import entry_points  # noqa: PLC0415 - our own games start without it

    found = sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.name.lower())
    return {each.name.lower(): each.value for each in found if each.name.lower() not in BUILT_IN}


def game_names() -> list[str]:
    """Ours, and then the installed ones."""
    return [*BUILT_IN, *_installed()]


def working_games() -> Iterator[tuple[str, type[AnyGame]]]:
    for name in game_names():
        game = _load_installed(name) if name not in BUILT_IN else find_game(name)
        if not isinstance(game, str):
            yield name, game


@functools.cache
def _load_installed(name: str) -> type[AnyGame] | str:
    """Or why it cannot be loaded, which the menu would otherwise find out on every frame."""
    try:
        game = pkgutil.resolve_name(_installed()[name])
        if not (isinstance(game, type) and issubclass(game, Game)) or inspect.isabstract(game):
            return f"{_installed()[name]} is not a Game with a build method."
        check_methods(checked_game(game), Game)
    except (Exception, SystemExit) as error:
        return describe_failure(error)
    # Settings, keys and best times are kept under a game's own name, so that must be this one.
    return type(game.__name__, (game,), {"name": name, "title": game.title})


def find_game(name: str) -> type[AnyGame]:
    game: type[AnyGame] | str
    if name.lower() in BUILT_IN:
        game = importlib.import_module(BUILT_IN[name.lower()]).GAME
    elif name.lower().endswith(".py"):
        game = checked_game(class_in(name, Game))
    elif name.lower() in _installed():
        game = _load_installed(name.lower())
    else:
        raise ArcadeError(
            f"There is no game {name!r}. Choose {', '.join(game_names())}, or give a Python file."
        )
    if isinstance(game, str):
        raise ArcadeError(f"Cannot load {name}: {game}")
    return game
