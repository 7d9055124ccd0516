"""Joins a video's segments into one MP4 file with its track inside. Nothing is encoded again."""

import contextlib
import io
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained
from haptic_arcade.tracks.formats import embed_track, webvtt
from haptic_arcade.tracks.formats.payloads import NoHapticsError
from haptic_arcade.tracks.track import Track


class _Chain(io.RawIOBase):
    """Files that are read as one."""

    def __init__(self, parts: Iterator[bytes]) -> None:
        self._parts, self._part = parts, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        while not (count := self._part.readinto(buffer)):
            if (part := next(self._parts, None)) is None:
                break
            self._part = io.BytesIO(part)
        return count


def _remux(segments: _Chain, path: Path) -> None:
    import av  # noqa: PLC0415 - the relay's own process has no use for it

    try:
        with (
            av.open(segments, "r", format="mpegts") as stream,
            av.open(path, "w", options={"movflags": "faststart"}) as file,
        ):
            sources = (*stream.streams.video[:1], *stream.streams.audio[:1])
            copies = {each.index: file.add_stream_from_template(each) for each in sources}
            for packet in stream.demux(*sources):
                if packet.dts is not None:
                    packet.stream = copies[packet.stream_index]
                    file.mux(packet)
    except (av.FFmpegError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ArcadeError(f"The video's segments cannot be joined: {cause}.") from error


def _read_track(segments: Iterator[bytes]) -> Track:
    cues = (text.partition(b"\n")[2] for text in segments)
    whole = _Chain(itertools.chain(webvtt.write(Track.of({})), cues))
    with contextlib.suppress(NoHapticsError):
        return webvtt.read(io.TextIOWrapper(io.BufferedReader(whole), "utf-8", "replace"))
    return Track.of({})


class Joiner:
    def join(self, folder: Path, count: int, out: Path) -> None:
        """The folder has 0.ts and 0.vtt, and so on."""

        def parts(suffix: str) -> Iterator[bytes]:
            return ((folder / f"{number}.{suffix}").read_bytes() for number in range(count))

        with explained("write", out), tempfile.TemporaryDirectory(dir=folder) as scratch:
            _remux(_Chain(parts("ts")), plain := Path(scratch) / "plain.mp4")
            embed_track(plain, _read_track(parts("vtt")), out)
