"""The haptic-arcade command."""

import signal
import sys

import typer

from haptic_arcade.cli import devices, play, replay, sim
from haptic_arcade.errors import ArcadeError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("play")(play.play)
app.command("sim")(sim.sim)
app.command("replay")(replay.replay)
app.command("devices")(devices.devices)


@app.callback(invoke_without_command=True)
def _open_menu(context: typer.Context) -> None:
    """Games that you feel, on whatever you hold. With no command, this opens the menu."""
    if context.invoked_subcommand is None:
        play.open_menu()


def main() -> None:
    # A polite kill unwinds as Ctrl-C does, so that a recording is closed properly.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="haptic-arcade")
    except ArcadeError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
