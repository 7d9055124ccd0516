"""haptic-arcade feel"""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from haptic_arcade.cli.terminal import progress_bar, say
from haptic_arcade.cli.track import Controller, read_aloud
from haptic_arcade.errors import ArcadeError


def feel(
    what: Annotated[
        str,
        typer.Argument(metavar="URL_OR_FILE", help="A broadcast's link, a track, or a video."),
    ],
    output: Annotated[
        str | None,
        typer.Option(
            metavar="SEAT|stdout",
            help="A device with motors, or stdout for a line of six levels at each change. "
            "By default the first gamepad.",
        ),
    ] = None,
    delay: Annotated[
        float, typer.Option(metavar="SECONDS", help="Play it this much later, to match a video.")
    ] = 0.0,
    controller: Controller = None,
) -> None:
    """Feel a broadcast or a track, on any device with motors."""
    from haptic_arcade.cli.reporting import stopping_safely
    from haptic_arcade.relay.protocol import MAX_DELAY_S

    if not 0 <= delay <= MAX_DELAY_S:
        raise ArcadeError(f"--delay must be from 0 to {MAX_DELAY_S}, not {delay:g}.")
    if "/watch/" in what and "://" not in what and not Path(what).suffix:
        raise ArcadeError("A broadcast's link starts with http:// or https://.")
    with stopping_safely():
        (_feel_broadcast if "://" in what else _feel_file)(what, output, delay, controller)


def _feel_broadcast(link: str, output: str | None, delay_s: float, controller: int | None) -> None:
    from haptic_arcade.broadcast.outputs import open_output
    from haptic_arcade.broadcast.watching import Viewer, watch
    from haptic_arcade.display.preferences import load_preferences
    from haptic_arcade.relay.protocol import CONTROLLERS

    if controller not in (None, *range(CONTROLLERS)):
        raise ArcadeError("A broadcast's controllers are 0, 1 and 2.")
    (viewer := Viewer(link, delay_s)).open()
    with contextlib.closing(viewer), open_output(output, load_preferences().strengths) as device:
        watch(viewer, device, controller, say)


def _feel_file(file: str, output: str | None, delay_s: float, controller: int | None) -> None:
    from haptic_arcade.broadcast.outputs import Lines, open_output
    from haptic_arcade.broadcast.playing import play_track
    from haptic_arcade.display.preferences import load_preferences
    from haptic_arcade.relay.protocol import CONTROLLERS

    track = read_aloud(Path(file), controller)
    with open_output(output, load_preferences().strengths) as device:
        is_lines, running = isinstance(device, Lines), track.controllers
        played = [each for each in running if each < CONTROLLERS] if is_lines else running[:1]
        if played != running:
            others = ", ".join(str(each) for each in running if each not in played)
            say(f"Controller {others} is left out. --controller chooses one.")
        say(f"Playing {track.duration_s:.1f} s on {device.name}.")
        with progress_bar(is_shown=not is_lines) as progress:
            play_track(track if is_lines else track.only(), device, delay_s, progress)
