"""The commands, gathered into one program."""

import typer

from haptic_arcade.cli import aid_options as aids
from haptic_arcade.cli import broadcast, devices, feel, film, play, relay, replay, sim, study, track
from haptic_arcade.errors import ArcadeError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # a screen reader would read out every box
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("play")(play.play)
app.command("sim")(sim.sim)
app.command("replay")(replay.replay)
app.command("devices")(devices.devices)
app.command("feel")(feel.feel)
app.command("relay")(relay.relay)
app.command("broadcast")(broadcast.broadcast)
app.command("film")(film.film)
app.add_typer(study.app, name="study")
app.add_typer(track.app, name="track")


@app.callback(invoke_without_command=True)
def _open_menu(
    context: typer.Context, speech: aids.Speech = None, as_text: aids.SpeechAsText = False
) -> None:
    """Games that you feel, on whatever you hold. With no command, this opens the menu."""
    if context.invoked_subcommand is None:
        play.open_menu(context.obj, aids.chosen_aids(speech, as_text))
    elif as_text or speech is not None:
        raise ArcadeError("Put the option for speech last, after play or replay and its name.")
