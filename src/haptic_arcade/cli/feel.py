"""haptic-arcade feel"""

from typing import Annotated

import typer

from haptic_arcade.cli.track import Controller, File, read_aloud
from haptic_arcade.errors import ArcadeError

MAX_DELAY_S = 120


def feel(
    file: File,
    output: Annotated[
        str | None,
        typer.Option(
            metavar="SEAT|stdout",
            help="A device with motors, or stdout for a line of six levels at each change. "
            "By default the first gamepad.",
        ),
    ] = None,
    delay: Annotated[float, typer.Option(metavar="SECONDS", help="Wait this long first.")] = 0.0,
    controller: Controller = None,
) -> None:
    """Play a haptic track on a gamepad, or any device with motors."""
    from haptic_arcade.broadcast.outputs import Lines, open_output
    from haptic_arcade.broadcast.playing import CONTROLLERS_SENT, play_track
    from haptic_arcade.cli.reporting import stopping_safely
    from haptic_arcade.cli.terminal import progress_bar, say
    from haptic_arcade.display.preferences import load_preferences

    if not 0 <= delay <= MAX_DELAY_S:
        raise ArcadeError(f"--delay must be from 0 to {MAX_DELAY_S}, not {delay:g}.")
    track = read_aloud(file, controller)
    with stopping_safely(), open_output(output, load_preferences().strengths) as device:
        is_lines, running = isinstance(device, Lines), track.controllers
        played = [each for each in running if each < CONTROLLERS_SENT] if is_lines else running[:1]
        if played != running:
            others = ", ".join(str(each) for each in running if each not in played)
            say(f"Controller {others} is left out. --controller chooses one.")
        say(f"Playing {track.duration_s:.1f} s on {device.name}.")
        with progress_bar(is_shown=not is_lines) as progress:
            play_track(track if is_lines else track.only(), device, delay, progress)
