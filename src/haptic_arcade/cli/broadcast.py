"""haptic-arcade broadcast"""

import contextlib
from typing import Annotated

import typer

from haptic_arcade.errors import ArcadeError

READ_WITHIN_S = 0.004

Relay = Annotated[
    str | None,
    typer.Option(metavar="URL", help="With none, one starts here, for the local network."),
]
Session = Annotated[
    str | None,
    typer.Option(metavar="ID", help="One to resume, or `new`. By default, the last one."),
]
SoundInput = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Let viewers keep in step by ear with what this audio input hears: `default`, or "
        "part of its name.",
    ),
]
Json = Annotated[
    bool, typer.Option("--json", help="First print its id and watch_url as one line of JSON.")
]


def broadcast(
    source: Annotated[
        str,
        typer.Option(
            "--source",
            metavar="SOURCE",
            help="A track file, - (lines of up to six levels), tap:PORT, helper[:PORT] or "
            "virtual-pad.",
        ),
    ],
    relay: Relay = None,
    session: Session = None,
    sound_input: SoundInput = None,
    as_json: Json = False,
) -> None:
    """Let anyone with a link feel what a game, a pad or a track does."""
    from haptic_arcade.broadcast.sources.choosing import open_source
    from haptic_arcade.cli.on_air import hearing, on_air
    from haptic_arcade.cli.reporting import stopping_safely
    from haptic_arcade.cli.terminal import say
    from haptic_arcade.display.preferences import load_preferences

    # The source closes first, since it may have a motor on while the relay is waited for.
    with (
        stopping_safely(),
        contextlib.ExitStack() as air,
        contextlib.closing(open_source(source, load_preferences().strengths)) as levels,
        hearing(sound_input) as hear,
    ):
        live = air.enter_context(on_air(relay, session, as_json=as_json))
        hear(live)
        say(f"Broadcasting {levels.name}")
        while not live.health.has_ended and (settings := levels.read(READ_WITHIN_S)) is not None:
            for setting in settings:
                live.apply(setting)
    if live.health.has_ended:
        raise ArcadeError(live.health.trouble)
