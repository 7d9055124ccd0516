"""The options that describe a match, shared by `play` and `sim`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from haptic_arcade.cli.terminal import say
from haptic_arcade.errors import ArcadeError

if TYPE_CHECKING:
    from haptic_arcade.servo.messages import Start

MAX_SECONDS = 24 * 3600

Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="air-hockey, ghost-maze, shuffleboard, battle-pong, an installed one, or a .py file.",
    ),
]
Player1 = Annotated[
    str | None,
    typer.Option(
        "--p1",
        metavar="SEAT",
        help="Player 1: mouse, keys, pad, bot:easy|medium|hard, or any seat that `devices` lists.",
    ),
]
Player2 = Annotated[
    str | None, typer.Option("--p2", metavar="SEAT", help="Player 2, a medium bot unless named.")
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="The same seed gives the same bot match.")
]
Seconds = Annotated[float | None, typer.Option(metavar="S", help="Stop after this long.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a game setting, such as mode=classic."),
]
Record = Annotated[Path | None, typer.Option(metavar="FILE.mcap", help="Record the match.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one line of JSON.")]


def check_seconds(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise ArcadeError(f"--seconds must be above 0 and at most {MAX_SECONDS}, not {seconds:g}.")


def checked_request(
    game: str,
    seats: tuple[str | None, str | None],
    seed: int,
    seconds: float | None,
    assignments: list[str] | None,
) -> Start:
    """Refuse a mistake now, before any window opens or file is touched."""
    from haptic_arcade.games.catalog import find_game
    from haptic_arcade.games.options import checked_values
    from haptic_arcade.servo.messages import Start
    from haptic_arcade.servo.seat_spec import parse_seat
    from haptic_arcade.stored import plain_key

    check_seconds(seconds)
    if not -(2**63) <= seed < 2**63:
        raise ArcadeError("--seed must be a whole number that fits in 64 bits.")
    given = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise ArcadeError(f"--set takes KEY=VALUE, and {assignment!r} has no '='.")
        given[plain_key(key)] = value
    game_type = find_game(game)
    settings = checked_values(game_type.settings_type, given)
    specs = tuple(map(parse_seat, seats))
    if seats[1] is not None and game_type.players == 1:
        say(f"{game_type.title} is for one player, so --p2 is not used.")
    return Start(game, specs, seed, seconds, settings)
