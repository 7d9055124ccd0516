"""Finds a game by its name or by the path of its file."""

import importlib
import inspect
import os
import runpy
import traceback
from pathlib import Path

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.game import AnyGame, Game

BUILT_IN = {
    "air-hockey": "haptic_arcade.games.air_hockey",
    "ghost-maze": "haptic_arcade.games.ghost_maze",
    "shuffleboard": "haptic_arcade.games.shuffleboard",
    "battle-pong": "haptic_arcade.games.battle_pong",
}

_PACKAGE_FOLDER = Path(__file__).parents[1]


def find_game(name: str) -> type[AnyGame]:
    if name.lower() in BUILT_IN:
        game: type[AnyGame] = importlib.import_module(BUILT_IN[name.lower()]).GAME
        return game
    if not name.endswith(".py"):
        raise ArcadeError(
            f"There is no game {name!r}. Choose {', '.join(BUILT_IN)}, or give a Python file."
        )
    if not os.path.isfile(name):  # noqa: PTH113 - unlike Path's, it never raises
        raise ArcadeError(f"There is no file {name}. Check the path.")
    try:
        defined = runpy.run_path(name, run_name="user_game").values()
    except (Exception, SystemExit) as error:
        raise ArcadeError(f"Cannot load {name}: {describe_failure(error)}") from error
    games = [
        value
        for value in defined
        if isinstance(value, type)
        and issubclass(value, Game)
        and value.__module__ == "user_game"
        and not inspect.isabstract(value)
    ]
    if len(games) != 1:
        raise ArcadeError(
            f"{name} must define exactly one Game with build, scene and bot; it has {len(games)}."
        )
    return games[0]


def describe_failure(error: BaseException) -> str:
    """One line for an exception, pointing at the user's own code where that was running."""
    if isinstance(error, ArcadeError):
        return str(error)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<")
    ]
    outside = [frame for frame in frames if _PACKAGE_FOLDER not in Path(frame.filename).parents]
    where = ""
    if frames and not isinstance(error, SyntaxError):
        frame = outside[0] if outside else frames[-1]
        frame = [same for same in frames if same.filename == frame.filename][-1]
        where = f" ({frame.filename}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{where}"
