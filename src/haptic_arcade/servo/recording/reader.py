"""Reads a recording, whole or cut off. Frames stay compressed until they are asked for."""

import bisect
import contextlib
import functools
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import msgspec
import zstandard
from mcap import records
from mcap.exceptions import EndOfFile, McapError
from mcap.stream_reader import StreamReader, breakup_chunk
from mcap.writer import MCAP0_MAGIC

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained
from haptic_arcade.games.signals import SIGNALS
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.recording import FORMAT_VERSION, PROFILE, TOPICS
from haptic_arcade.servo.records import POSE_WIDTH, SAMPLE_WIDTH, Frame, Header, Input, Result
from haptic_arcade.tracks import STILL
from haptic_arcade.tracks.limits import TrackError
from haptic_arcade.tracks.track import Track

MAX_FILE_BYTES = 4 << 30
MAX_CHUNK_BYTES = 32 << 20
MAX_HOURS = 24


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.events: list[Event] = []
        self.inputs: list[Input] = []
        self._topics: dict[int, str] = {}
        self._chunks: list[records.Chunk] = []
        self._chunk_starts_s: list[float] = []
        self._headers: list[Header] = []
        self._results: list[Result] = []
        self._frames_in = functools.lru_cache(maxsize=4)(self._decode_frames)
        with explained("read", path), path.open("rb") as stream, self._checked():
            self._scan(stream)
        if not self._chunks or not self._headers:
            raise ArcadeError(f"{path} was cut off before its first frame, so it holds no play.")
        self.header = self._headers[0]
        self.last_frame = self._frames_in(len(self._chunks) - 1)[-1]
        self.duration_s = self.last_frame.time_s
        self.complete = bool(self._results)
        """False if it was cut off before the match's result was written."""

    @property
    def result(self) -> Result:
        """As recorded or, if it was cut off, as the match stood."""
        if self._results:
            return self._results[0]
        names = (event.name for event in self.events if event.name not in SIGNALS)
        counts = dict(sorted(Counter(names).items()))
        header, scores = self.header, self.last_frame.scores
        return Result(header.game, self.duration_s, False, None, scores, counts, "", header.seed)

    def frames(self, start_s: float = 0.0, end_s: float = float("inf")) -> Iterator[Frame]:
        """Those from `start_s` to `end_s`, both included."""
        first = max(bisect.bisect_right(self._chunk_starts_s, start_s) - 1, 0)
        for index in range(first, bisect.bisect_right(self._chunk_starts_s, end_s)):
            yield from (f for f in self._frames_in(index) if start_s <= f.time_s <= end_s)

    def events_between(self, after_s: float, until_s: float) -> list[Event]:
        first, last = (
            bisect.bisect_right(self.events, time_s, key=lambda event: event.time_s)
            for time_s in (after_s, until_s)
        )
        return self.events[first:last]

    def track(self, frames: Iterator[Frame] | None = None) -> Track:
        """What the motors did, with each player as a controller. `frames` are all of its own."""
        with self._checked():
            changes = self._motor_changes(frames or self.frames())
            return replace(Track.from_changes(changes), path=self.path)

    def _motor_changes(self, frames: Iterator[Frame]) -> Iterator[tuple[float, int, int, float]]:
        before = [STILL] * len(self.header.seats)
        for frame in frames:
            for player, seat in enumerate(frame.seats):
                levels = STILL if frame.time_s == self.duration_s else seat.motors
                if levels != before[player]:
                    before[player] = levels
                    yield from ((frame.time_s, player, *each) for each in enumerate(levels))

    @contextlib.contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except (
            McapError,
            TrackError,
            ValueError,
            OverflowError,
            RecursionError,
            struct.error,
            zstandard.ZstdError,
            msgspec.DecodeError,
        ) as error:
            raise ArcadeError(
                f"{self.path} is damaged: {str(error) or 'a record ends early'}."
            ) from error

    def _scan(self, stream: BinaryIO) -> None:
        size = self.path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise ArcadeError(f"{self.path} is over the limit of {MAX_FILE_BYTES >> 30} GB.")
        if stream.read(len(MCAP0_MAGIC)) != MCAP0_MAGIC:
            raise ArcadeError(f"{self.path} is not a recording. Make one with --record FILE.mcap.")
        version = None
        for record in self._whole_records(stream, size):
            if isinstance(record, records.Header) and record.profile != PROFILE:
                raise ArcadeError(f"{self.path} is an MCAP file, but not one of a match.")
            if isinstance(record, records.Metadata) and record.name == PROFILE:
                version = record.metadata.get("format_version")
            elif isinstance(record, records.Chunk):
                if version != str(FORMAT_VERSION):
                    raise ArcadeError(
                        f"{self.path} has format version {version}, and this Haptic Arcade "
                        f"reads version {FORMAT_VERSION}. Update Haptic Arcade."
                    )
                self._index(record)

    def _whole_records(self, stream: BinaryIO, size: int) -> Iterator[records.McapRecord]:
        """Stop quietly at a record that the end of the file cuts short."""
        stream.seek(-len(MCAP0_MAGIC), 2)
        closed = size > len(MCAP0_MAGIC) and stream.read() == MCAP0_MAGIC
        stream.seek(len(MCAP0_MAGIC))
        reader = StreamReader(
            _Exact(stream),  # type: ignore[arg-type]
            skip_magic=True,
            emit_chunks=True,
            record_size_limit=MAX_CHUNK_BYTES,
        )
        try:
            for record in reader.records:
                if isinstance(record, records.DataEnd):
                    return
                yield record
        except EndOfFile:
            if closed:
                raise

    def _index(self, chunk: records.Chunk) -> None:
        first_frame_s = None
        for topic, message in self._messages(chunk):
            if message.log_time > MAX_HOURS * 3600e9:
                raise ArcadeError(f"{self.path} is over the limit of {MAX_HOURS} hours.")
            if topic == TOPICS[Frame]:
                first_frame_s = message.log_time / 1e9 if first_frame_s is None else first_frame_s
            elif topic == TOPICS[Event]:
                self.events.append(msgspec.json.decode(message.data, type=Event))
            elif topic == TOPICS[Input]:
                self.inputs.append(msgspec.json.decode(message.data, type=Input))
            elif topic == TOPICS[Header]:
                self._headers.append(msgspec.json.decode(message.data, type=Header))
            elif topic == TOPICS[Result]:
                self._results.append(msgspec.json.decode(message.data, type=Result))
        if first_frame_s is not None:
            self._chunks.append(chunk)
            self._chunk_starts_s.append(first_frame_s)

    def _messages(self, chunk: records.Chunk) -> Iterator[tuple[str | None, records.Message]]:
        if chunk.compression != "zstd":
            raise ValueError("a chunk is not compressed with zstd")
        if max(chunk.uncompressed_size, zstandard.frame_content_size(chunk.data)) > MAX_CHUNK_BYTES:
            raise ValueError(f"a chunk unpacks to over {MAX_CHUNK_BYTES >> 20} MB")
        for record in breakup_chunk(chunk, validate_crc=True):
            if isinstance(record, records.Channel):
                self._topics[record.id] = record.topic
            elif isinstance(record, records.Message):
                yield self._topics.get(record.channel_id), record

    def _decode_frames(self, index: int) -> list[Frame]:
        pose_count = POSE_WIDTH * len(self.header.scene.followed_bodies)
        with self._checked():
            frames = [
                msgspec.json.decode(message.data, type=Frame)
                for topic, message in self._messages(self._chunks[index])
                if topic == TOPICS[Frame]
            ]
            for frame in frames:
                if (
                    not 0 <= frame.time_s <= MAX_HOURS * 3600
                    or len(frame.poses) != pose_count
                    or len(frame.seats) != len(self.header.seats)
                    or any(len(seat.samples) % SAMPLE_WIDTH for seat in frame.seats)
                ):
                    raise ValueError(f"the frame at {frame.time_s} s does not fit the header")
        return frames


class _Exact:
    """Reads all that is asked for or nothing, which makes a short record an end of file."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def read(self, count: int) -> bytes:
        if not 0 <= count <= MAX_CHUNK_BYTES:
            raise ValueError("a record has an impossible length")
        data = self._stream.read(count)
        return data if len(data) == count else b""
