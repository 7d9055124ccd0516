"""Track files. Each format is a reader and a writer around `Track`, chosen by the file's suffix."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple, get_args

import msgspec

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import check_output, explained, replacing
from haptic_arcade.tracks.cue import Cue
from haptic_arcade.tracks.design import STEP_MS
from haptic_arcade.tracks.formats import android, haptic, table, webvtt
from haptic_arcade.tracks.formats.ahap import reader as ahap_reader
from haptic_arcade.tracks.formats.ahap import writer as ahap_writer
from haptic_arcade.tracks.formats.documents import as_json, decoded
from haptic_arcade.tracks.formats.mp4 import reader as mp4_reader
from haptic_arcade.tracks.formats.mp4 import writer as mp4_writer
from haptic_arcade.tracks.formats.mp4.embedding import Embedding
from haptic_arcade.tracks.formats.mp4.writer import Form
from haptic_arcade.tracks.formats.payloads import NoHapticsError
from haptic_arcade.tracks.formats.text import MAX_LINE, as_text, check_size
from haptic_arcade.tracks.limits import TrackError
from haptic_arcade.tracks.track import Track

AnyPath = str | os.PathLike[str]
MOVIE_SUFFIXES = (".mp4", ".m4v", ".m4a", ".mov")


def _read_json(file: BinaryIO) -> Track:
    """The three are told apart by their keys, since any of them may be named .json."""
    held = [as_json(file)]  # given away whole, so that a reader can let go of it early
    keys = set(decoded(msgspec.json.Decoder(dict[str, msgspec.Raw]), held[0]))
    for key, source, read in (
        ("Pattern", "AHAP", ahap_reader.read),
        ("signals", ".haptic", haptic.read),
        ("timings", "Android waveform", android.read),
    ):
        if key in keys:
            return replace(read(held.pop()), source=source)
    raise NoHapticsError('it is JSON, but has none of "Pattern", "signals" and "timings"')


def _read_text(file: BinaryIO) -> Track:
    """Cues are pasted into such a file as often as rows are."""
    stream = as_text(file)
    has_cues = webvtt.has_cue(stream.read(MAX_LINE))
    stream.seek(0)
    read, source = (webvtt.read, "WebVTT") if has_cues else (table.read, "table")
    return replace(read(stream), source=source)


class _Format(NamedTuple):
    name: str
    read: Callable[[BinaryIO], Track]
    write: Callable[[Track], Iterable[bytes]]
    drops: Callable[[Track], Iterable[str]] = lambda _track: ()
    holds: Literal["levels", "one controller's levels", "a design"] = "levels"


def _formats(form: Form) -> dict[str, _Format]:
    movie = _Format("MP4", mp4_reader.read, functools.partial(mp4_writer.write, form=form))
    return {
        ".vtt": _Format("WebVTT", lambda file: webvtt.read(as_text(file)), webvtt.write),
        ".csv": _Format("table", lambda file: table.read(as_text(file)), table.write_changes),
        ".txt": _Format("table", _read_text, table.write_lines, table.lines_drop),
        ".ahap": _Format("AHAP", _read_json, ahap_writer.write, holds="a design"),
        ".haptic": _Format(".haptic", _read_json, haptic.write, haptic.drops, "a design"),
        ".json": _Format(
            "JSON", _read_json, android.write, android.drops, "one controller's levels"
        ),
        **dict.fromkeys(MOVIE_SUFFIXES, movie),
    }


SUFFIXES = tuple(_formats("tx3g"))


@contextlib.contextmanager
def _naming(doing: str, path: Path) -> Iterator[None]:
    try:
        with explained(doing, path):
            yield
    except TrackError as error:
        raise ArcadeError(f"Cannot {doing} {path}: {error}.") from error


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        raise TrackError("it is not a file")
    with path.open("rb") as file:
        yield file


def _checked_form(form: Form) -> Form:
    if form not in get_args(Form):
        raise ArcadeError(f"An MP4 track's form is tx3g or wvtt, not {form!r}.")
    return form


def _model_drops(track: Track, kind: _Format) -> Iterator[str]:
    if kind.holds != "levels" and len(running := track.controllers) > 1:
        others = ", ".join(map(str, running[1:]))
        yield f"Dropped controller {others}: this format holds one, which `track convert` can pick."
    if track.design is not None and kind.holds != "a design":
        pulses = ", and each transient a short pulse" * bool(track.design.transients)
        yield f"Curves became steps of {STEP_MS} ms{pulses}."


def read_track(path: AnyPath) -> Track:
    """Raises ArcadeError, with the cause and the place, if it is faulty or has no haptics."""
    path = Path(path)
    suffix = {".tsv": ".csv", ".webvtt": ".vtt"}.get(path.suffix.lower(), path.suffix.lower())
    with _naming("read", path), _opened(path) as file:
        if suffix not in SUFFIXES:
            cure = "Export its touch with `replay --track`" if suffix == ".mcap" else ""
            raise TrackError(f"a track's name ends in {', '.join(SUFFIXES)}. {cure}".rstrip(". "))
        kind = _formats("tx3g")[suffix]
        try:
            track = kind.read(file)
            if not track.channels:
                raise NoHapticsError("no motor ever runs in it")
        except NoHapticsError as error:
            raise ArcadeError(f"{path} has no haptics: {error}.") from error
    return replace(track, source=track.source or kind.name, path=path.absolute())


def load_cue(path: AnyPath, controller: int | None = None) -> Cue:
    """For a game's `touches`, from a track file of any format."""
    return read_track(path).cue(controller)


def write_track(track: Track, path: AnyPath, *, form: Form = "tx3g") -> list[str]:
    """Write it whole or not at all, and return what the format could not hold."""
    path = Path(path)
    check_output(path, "A track", SUFFIXES, track.path)
    kind = _formats(_checked_form(form))[path.suffix.lower()]
    if path.suffix.lower() in MOVIE_SUFFIXES:
        _check_holds_no_video(path)
    notes = list(_model_drops(track, kind))
    track = track if kind.holds == "levels" else track.only()
    with _naming("write", path), replacing(path) as draft, draft.open("wb") as file:
        for part in kind.write(track):
            file.write(part)
            check_size(file.tell())
    return [*notes, *kind.drops(track)]


def _check_holds_no_video(path: Path) -> None:
    """Converting to a film's name is an easy slip for embedding, and would destroy the film."""
    try:
        with _opened(path) as file:
            is_video = mp4_reader.has_other_tracks(file)
    except (OSError, NoHapticsError):
        return
    except TrackError:  # a damaged one may yet be repaired
        is_video = True
    if is_video:
        raise ArcadeError(
            f"{path} may hold a video, and converting would replace it. Give another name or, to "
            "put a track into it, use `track embed`."
        )


def embed_track(video: AnyPath, track: Track, out: AnyPath, *, form: Form = "tx3g") -> list[str]:
    """Copy an MP4 file with the track added, and return what is worth knowing about the result."""
    video, out = Path(video), Path(out)
    check_output(out, "A video", MOVIE_SUFFIXES, video, track.path)
    with _naming("embed in", video), _opened(video) as file:
        try:
            embedding = Embedding(file, track, _checked_form(form))
        except NoHapticsError as error:
            raise TrackError(f"{error}. `ffmpeg -i VIDEO -c copy video.mp4` makes one") from error
        with replacing(out) as draft, draft.open("wb") as copy:
            embedding.write(copy)
    return [*_model_drops(track, _formats(form)[".mp4"]), *embedding.notes]
