"""haptic-arcade film"""

import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from haptic_arcade.cli import broadcast as options
from haptic_arcade.errors import ArcadeError


def film(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="Any file with its sound.")],
    track: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its touch, unless that is inside it.")
    ] = None,
    relay: options.Relay = None,
    session: options.Session = None,
    code: Annotated[
        Path | None,
        typer.Option("--qr", metavar="FILE.png", help="Also save the QR code, for the big screen."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Let phones in the room feel a film, which any player may show. They keep in step by ear."""
    from haptic_arcade.broadcast.film import Film
    from haptic_arcade.cli.on_air import QR_SUFFIXES, await_upload, on_air, save_code
    from haptic_arcade.cli.terminal import progress_bar, say
    from haptic_arcade.cli.track import read_aloud
    from haptic_arcade.files import check_output, explained
    from haptic_arcade.relay.protocol import RETENTION_MS, now_ms
    from haptic_arcade.tracks.formats import MOVIE_SUFFIXES

    if code is not None:
        check_output(code, "A QR code", QR_SUFFIXES, video, track)
        with explained("write", code), tempfile.TemporaryFile(dir=code.parent):
            pass
    if track is None and video.suffix.lower() not in MOVIE_SUFFIXES:
        raise ArcadeError(f"Only an MP4 can have a track inside. Give that of {video} by --track.")
    try:
        touch = read_aloud(track or video, None)
    except ArcadeError as error:
        if track is None and video.is_file():
            raise ArcadeError(f"{error} Give the film's touch with --track.") from error
        raise
    with progress_bar("Listening to the film") as progress:
        prepared = Film(video, touch, progress)
    with on_air(relay, session, as_json=as_json, film=prepared) as live:
        if code is not None:
            save_code(live.secure_url, code)
        await_upload(live)
        say(f"{prepared.reel.title} is ready. Play it aloud, in any player.")
        if relay is None:
            say("Each phone warns once of this computer's own certificate: choose to go on.")
        sent_ms = now_ms()
        while not (ending := live.health.trouble * live.health.has_ended or live.uploader.ending):
            time.sleep(0.2)
            if now_ms() - sent_ms > RETENTION_MS / 2:
                live.uploader.send_again()
                sent_ms = now_ms()
    raise ArcadeError(ending)
