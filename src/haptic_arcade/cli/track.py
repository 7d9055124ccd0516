"""haptic-arcade track"""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from haptic_arcade.cli.terminal import progress_bar, say

if TYPE_CHECKING:
    from haptic_arcade.tracks.track import Track

app = typer.Typer(
    no_args_is_help=True,
    help="Inspect, convert, embed and plot haptic tracks. They are .vtt, .csv, .txt, .ahap, "
    ".haptic, .json and .mp4. Align two recordings by their sound.",
)

File = Annotated[Path, typer.Argument(metavar="FILE", help="A track, or a video with one.")]
Json = Annotated[bool, typer.Option("--json", help="Print one line of JSON.")]
Controller = Annotated[
    int | None, typer.Option(metavar="N", help="Take only this controller, counted from 0.")
]
Form = Annotated[
    Literal["tx3g", "wvtt"],
    typer.Option(case_sensitive=False, help="In an MP4 file: 3GPP timed text, or WebVTT samples."),
]


def read_aloud(file: Path, controller: int | None) -> Track:
    """Say what reading it had to drop or assume."""
    from haptic_arcade.tracks.formats import read_track

    track = read_track(file)
    say(*track.notes)
    return track if controller is None else track.only(controller)


@app.command()
def info(file: File, as_json: Json = False) -> None:
    """Say what a track holds."""
    from haptic_arcade.phrases import counted

    facts = read_aloud(file, None).summary()
    if as_json:
        print(json.dumps(dataclasses.asdict(facts)))
        return
    transients = f", {counted(facts.transients, 'transient')}" * bool(facts.transients)
    print(f"{facts.format}: {facts.duration_s} s, {counted(facts.changes, 'change')}{transients}")
    for each in facts.motors:
        print(
            f"controller {each.controller}, {('left', 'right')[each.motor]} motor: runs for "
            f"{each.running_s} s, at {each.mean:.2f} on average and {each.peak:.2f} at most"
        )


@app.command()
def convert(
    file: Annotated[Path, typer.Argument(metavar="IN", help="A track, or a video with one.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="Its suffix chooses the format.")],
    controller: Controller = None,
    form: Form = "tx3g",
) -> None:
    """Write a track in another format, and say what had to be dropped."""
    from haptic_arcade.tracks.formats import write_track

    say(*write_track(read_aloud(file, controller), out, form=form))
    print(f"Track: {out}")


@app.command()
def embed(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="An MP4 or MOV file.")],
    file: Annotated[Path, typer.Argument(metavar="TRACK", help="In any format.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The copy to write.")],
    controller: Controller = None,
    form: Form = "tx3g",
) -> None:
    """Copy a video with a haptic track inside. Everything else in it stays as it is."""
    from haptic_arcade.tracks.formats import embed_track

    say(*embed_track(video, read_aloud(file, controller), out, form=form))
    print(f"Video: {out}")


@app.command()
def plot(
    file: File,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A .png, .svg or .pdf file.")],
) -> None:
    """Draw each motor's level through time."""
    from haptic_arcade.tracks.plot import plot_track

    plot_track(read_aloud(file, None), out)
    print(f"Plot: {out}")


@app.command()
def align(
    reference: Annotated[Path, typer.Argument(metavar="REFERENCE", help="Any video or sound.")],
    clip: Annotated[Path, typer.Argument(metavar="CLIP", help="Another recording of it.")],
    as_json: Json = False,
) -> None:
    """Find where a clip starts in a reference, by their sound."""
    from haptic_arcade.sync import matcher
    from haptic_arcade.sync.media import bands_of

    with progress_bar("Listening") as progress:
        # The clip is usually the shorter, so a mistake in naming it shows at once.
        clip_bands, reference_bands = bands_of(clip, progress), bands_of(reference, progress)
    offset_s = matcher.align(matcher.Reference(reference_bands), clip_bands)
    if offset_s is not None:
        offset_s = round(offset_s, 3) or 0.0  # never -0.0
    if as_json:
        print(json.dumps({"offset_s": offset_s}))
    elif offset_s is None:
        print(f"Not sure: the sound of {clip} is not in {reference}, or fits more than one place.")
    else:
        side = "before" if offset_s < 0 else "into"
        print(f"{clip} starts {abs(offset_s):.3f} s {side} {reference}.")
