"""haptic-arcade replay"""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from haptic_arcade.cli import match_options as options
from haptic_arcade.errors import ArcadeError, NoScreenError


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE.mcap", help="A recorded match.")],
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Plot the forces and motor levels.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Watch a recording in the window, or plot it, or print its result."""
    from haptic_arcade.cli.reporting import print_result, say
    from haptic_arcade.servo.recording.reader import Recording

    recording = Recording(file)
    if not recording.complete:
        say(f"{file} was cut off. It holds the first {recording.duration_s:.1f} s of the match.")
    if plot is not None:
        from haptic_arcade.display.plot import plot_forces

        plot_forces(recording, plot)
        say(f"Force plot: {plot}")
    if plot is not None or as_json:
        print_result(recording.result, as_json=as_json)
        return

    from haptic_arcade.cli.screens import open_screen
    from haptic_arcade.display.preferences import load_preferences

    preferences = load_preferences()
    try:
        screen = open_screen()
    except NoScreenError as error:
        raise ArcadeError(
            f"There is no screen to replay on ({error}). Use --plot FILE.png or --json instead."
        ) from error
    from haptic_arcade.display.replay import Replay

    with contextlib.closing(screen):
        Replay(screen, recording, preferences).run()
