"""haptic-arcade replay"""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from haptic_arcade.cli import aid_options as aids
from haptic_arcade.cli import match_options as options
from haptic_arcade.errors import ArcadeError, NoScreenError

if TYPE_CHECKING:
    from haptic_arcade.servo.recording.reader import Recording

FPS = 30


def export_video(recording: "Recording", path: Path, fps: int = FPS) -> None:
    from haptic_arcade.cli.terminal import progress_bar
    from haptic_arcade.display.video import render_video

    try:
        with progress_bar("Rendering") as progress:
            render_video(recording, path, fps, progress)
    except NoScreenError as error:
        raise ArcadeError(f"Cannot draw a video: {error}.") from error


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE.mcap", help="A recorded match.")],
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Plot the forces and motor levels.")
    ] = None,
    track: Annotated[
        Path | None,
        typer.Option(metavar="FILE.vtt", help="Export the match's touch, in any track format."),
    ] = None,
    video: Annotated[
        Path | None,
        typer.Option(metavar="FILE.mp4", help="Render picture, sound and touch. Needs no screen."),
    ] = None,
    fps: Annotated[int, typer.Option(min=10, max=120, metavar="N", help="Of the video.")] = FPS,
    as_json: options.Json = False,
    speech: aids.Speech = None,
    as_text: aids.SpeechAsText = False,
    high_contrast: aids.HighContrast = None,
) -> None:
    """Watch, export or plot a recording, or print its result."""
    from haptic_arcade.cli.reporting import print_result
    from haptic_arcade.cli.terminal import say
    from haptic_arcade.servo.recording.reader import Recording

    if video and track and video.resolve() == track.resolve():
        raise ArcadeError("--video and --track name the same file. The video has the track inside.")
    recording = Recording(file)
    if not recording.complete:
        say(f"{file} was cut off. It holds the first {recording.duration_s:.1f} s of the match.")
    if plot is not None:
        from haptic_arcade.display.plot import plot_forces

        plot_forces(recording, plot)
        say(f"Force plot: {plot}")
    if track is not None:
        from haptic_arcade.tracks.formats import write_track

        touch = recording.track()
        say(*write_track(touch, track), f"Track: {track}")
        if not touch.channels:
            say("No motor ran in this match, so the track is empty.")
    if video is not None:
        export_video(recording, video, fps)
        say(f"Video: {video}")
    if plot or track or video or as_json:
        print_result(recording.result, as_json=as_json)
        return

    from msgspec import structs

    from haptic_arcade.cli.screens import open_screen
    from haptic_arcade.display.preferences import load_preferences

    chosen = aids.chosen_aids(speech, as_text, high_contrast=high_contrast)
    preferences = structs.replace(load_preferences(), **chosen)
    try:
        screen = open_screen()
    except NoScreenError as error:
        raise ArcadeError(
            f"There is no screen to replay on ({error}). Use --video, --plot or --json instead."
        ) from error
    from haptic_arcade.display.replay import Replay

    with contextlib.closing(screen):
        Replay(screen, recording, preferences).run()
