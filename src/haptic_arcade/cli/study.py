"""haptic-arcade study"""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from haptic_arcade.cli import aid_options as aids
from haptic_arcade.cli.terminal import say
from haptic_arcade.errors import ArcadeError, NoScreenError
from haptic_arcade.servo.spawn import Child, spawned_servo

if TYPE_CHECKING:
    from haptic_arcade.games.options import Value
    from haptic_arcade.servo.seat_spec import SeatSpec
    from haptic_arcade.study.folder import Progress, StudyFolder

DEFAULT_BOTS = 4

app = typer.Typer(no_args_is_help=True, help="Run an experiment with the marble, and report on it.")


def _design(metavar: str, text: str, *names: str) -> object:
    return typer.Option(*names, metavar=metavar, help=text)


_SWITCH = "on|off|both"


@app.command()
def run(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="maze or locate.")],
    p1: Annotated[
        str | None,
        typer.Option(
            "--p1", metavar="SEAT", help="By default the best device. A bot makes a dry run."
        ),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="For the data. By default, in the data folder."),
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="CODE", help="Go on with this participant.")
    ] = None,
    bots: Annotated[
        int | None,
        typer.Option(
            min=1, max=999, metavar="N", help="In a dry run. Default 4, or one for each order."
        ),
    ] = None,
    haptics: Annotated[str | None, _design(_SWITCH, "Force and vibration. Default both.")] = None,
    picture: Annotated[str | None, _design(_SWITCH, "The maze on screen. Default on.")] = None,
    sound: Annotated[str | None, _design(_SWITCH, "The marble's sounds. Default off.")] = None,
    hum_aloud: Annotated[
        bool | None, _design("", "With no motors, test a hum that is heard.", "--hum-aloud")
    ] = None,
    trials: Annotated[str | None, _design("N", "For each condition. 4, or 10 in locate.")] = None,
    practice: Annotated[str | None, _design("N", "Before each block. 1, or 2 in locate.")] = None,
    limit: Annotated[str | None, _design("S", "Seconds for a trial. 60, or 20 to answer.")] = None,
    levels: Annotated[str | None, _design("N", "Of each maze. Default 5.")] = None,
    ghost_level: Annotated[
        str | None, _design("N", "Where the marble vanishes. Default 2; 0 is never.")
    ] = None,
    strength: Annotated[str | None, _design("SHARE", "Of the haptics. Default 1.")] = None,
    seed: Annotated[str | None, _design("N", "Of the orders and the mazes. Default 0.")] = None,
    title: Annotated[str | None, _design("TEXT", "For the report.")] = None,
    speech: aids.Speech = None,
    as_text: aids.SpeechAsText = False,
) -> None:
    """Take one participant through a study, or bots through a dry run. Prints the folder.

    The options from --haptics to --title are the design, which a folder's first run sets.
    """
    from haptic_arcade.files import data_folder
    from haptic_arcade.servo.seat_spec import parse_seat
    from haptic_arcade.study.design import design_from
    from haptic_arcade.study.folder import StudyFolder, design_in

    seat = parse_seat(p1)
    is_dry = seat.source == "bot"
    if is_dry and resume is not None:
        raise ArcadeError("--resume is for a participant. A dry run goes on by itself.")
    if not is_dry and bots is not None:
        raise ArcadeError("--bots is for a dry run. Add --p1 bot:hard.")
    options = {
        "study": name, "simulated_by": seat.level * is_dry, "title": title, "seed": seed,
        "haptics": haptics, "picture": picture, "sound": sound, "hum_aloud": hum_aloud,
        "strength": strength, "trials": trials, "practice": practice, "limit_s": limit,
        "levels": levels, "ghost_level": ghost_level,
    }  # fmt: skip
    given: dict[str, object] = {key: value for key, value in options.items() if value is not None}
    fresh = design_from(given, None)
    # Dry runs are for trying designs out, so each design has a folder of its own.
    usual = f"{fresh.study}-simulated-{fresh.fingerprint}" if is_dry else fresh.study
    path = folder or data_folder() / "studies" / usual
    study = StudyFolder(path, design_from(given, design_in(path)))
    with study.locked():
        contents = study.read(to_add=True)
        say(*(f"Ignored: {problem}" for problem in contents.problems))
        try:
            if is_dry:
                _dry_run(study, contents.entrants, seat, bots)
            else:
                chosen = aids.chosen_aids(speech, as_text)
                _sit(context.obj, study, contents.entrants, seat, resume, chosen)
        except KeyboardInterrupt:
            say(f"Stopped. Finished trials are saved in {path}. Run the same command to go on.")
            raise
    if design_in(path) is not None:
        say(f'For the results: haptic-arcade study report "{path}"')
        print(path)


def _dry_run(
    study: StudyFolder, entrants: list[Progress], seat: SeatSpec, bots: int | None
) -> None:
    from haptic_arcade.cli.reporting import compile_progress
    from haptic_arcade.servo.warm_up import load_compiled_code

    bots = bots or max(DEFAULT_BOTS, len(study.design.conditions), len(entrants))
    say(f"SIMULATED: a dry run with {study.design.count_of(bots)}. No person takes part.")
    with compile_progress() as report_progress:
        load_compiled_code(report_progress)
    from haptic_arcade.study.dry_run import dry_run

    for progress in dry_run(study, entrants, seat, bots):
        say(f"{progress.entrant.code}: {len(progress.trials)} simulated trials saved")


def _sit(
    child: Child | None,
    study: StudyFolder,
    entrants: list[Progress],
    seat: SeatSpec,
    code: str | None,
    chosen: dict[str, Value],
) -> None:
    from haptic_arcade.cli.screens import open_screen
    from haptic_arcade.display.preferences import Overrides, load_preferences
    from haptic_arcade.servo.session import Session
    from haptic_arcade.study.folder import unfinished_with

    resumed = None if code is None else unfinished_with(code, entrants)
    preferences = Overrides(load_preferences(), chosen).preferences
    try:
        screen = open_screen()
    except NoScreenError as error:
        raise ArcadeError(
            f"A participant needs a window, and there is no screen ({error}). "
            "For a dry run, add --p1 bot:hard."
        ) from error
    from haptic_arcade.study.sitting import Sitting

    with contextlib.closing(screen), contextlib.ExitStack() as stack:
        session = Session(child or stack.enter_context(spawned_servo()))
        sitting = Sitting(screen, session, preferences, study, entrants, seat, resumed)
        with contextlib.closing(sitting), session:
            sitting.run()
    if (progress := sitting.progress) is None:
        say("Nobody began, so nothing was saved.")
        return
    code, total = progress.entrant.code, len(progress.tasks)
    how = f" To go on, add --resume {code}" * bool(progress.remaining)
    say(f"{code}: {total - len(progress.remaining)} of {total} trials saved.{how}")


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="As `study run` printed it.")],
) -> None:
    """Write a CSV of the trials, and a page with plots, effects and confidence intervals."""
    from haptic_arcade.study.report import write_report

    written = write_report(folder)
    say(*written.warnings)
    print(*written.summary, f"Table: {written.table}", f"Page: {written.page}", sep="\n")
