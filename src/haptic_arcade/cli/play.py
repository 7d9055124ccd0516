"""haptic-arcade play, and the menu."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from haptic_arcade.cli import match_options as options
from haptic_arcade.errors import NoScreenError
from haptic_arcade.servo.spawn import Child

if TYPE_CHECKING:
    from haptic_arcade.servo.messages import Start
    from haptic_arcade.servo.records import Result

Headless = Annotated[bool, typer.Option("--headless", help="Run in real time with no window.")]


def play(
    context: typer.Context,
    game: options.Game,
    p1: options.Player1 = None,
    p2: options.Player2 = None,
    seed: options.Seed = None,
    seconds: options.Seconds = None,
    settings: options.Settings = None,
    record: options.Record = None,
    as_json: options.Json = False,
    headless: Headless = False,
) -> None:
    """Play a game. With no seat named, the best device present plays a medium bot."""
    from haptic_arcade.cli.reporting import print_result

    seed = int.from_bytes(os.urandom(2)) if seed is None else seed
    request = options.checked_request(game, (p1, p2), seed, seconds, settings)
    result: Result | None
    if headless:
        from haptic_arcade.cli.headless import play_headless

        result = play_headless(context.obj, request, record)
    else:
        once = as_json or seconds is not None
        result = _play_in_window(context.obj, request, record, once=once)
    if result is not None:
        print_result(result, as_json=as_json)


def open_menu(child: Child) -> None:
    _play_in_window(child, None, None, once=False)


def _play_in_window(
    child: Child, request: Start | None, record: Path | None, *, once: bool
) -> Result | None:
    """Return the result of the last match that was played, if any."""
    from msgspec import structs

    from haptic_arcade.cli.reporting import recording_to
    from haptic_arcade.cli.screens import open_screen
    from haptic_arcade.display.preferences import load_preferences
    from haptic_arcade.games.catalog import find_game
    from haptic_arcade.servo.session import Session

    preferences = load_preferences()
    try:
        screen = open_screen()
    except NoScreenError as error:
        from haptic_arcade.cli.headless import demonstrate

        child.process.kill()
        return demonstrate(str(error), request, record)

    from haptic_arcade.display.arcade import Arcade

    if request is not None:
        remembered = preferences.games.get(find_game(request.game).name, {})
        request = structs.replace(request, settings=remembered | request.settings, windowed=True)
    session = Session(child)
    with contextlib.closing(screen), recording_to(record) as recorder:
        session.listeners += [recorder] if recorder else []
        arcade = Arcade(screen, session, preferences, request, once=once)
        with session:
            arcade.run()
    return session.last_result
