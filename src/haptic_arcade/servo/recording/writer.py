"""Writes each match to its own file, so that a kill costs at most the last half second."""

import contextlib
import time
from pathlib import Path
from typing import BinaryIO

import msgspec
from mcap.writer import Writer

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained, unused_path
from haptic_arcade.servo.messages import Begun, Failed, Held, Report
from haptic_arcade.servo.recording import FORMAT_VERSION, PROFILE, TOPICS
from haptic_arcade.servo.records import Header, Record, Result

FLUSH_EVERY_S = 0.5
CHUNK_BYTES = 1 << 18


def _schema(kind: type) -> bytes:
    """With the record's own fields at the top, where viewers look for them."""
    schema = msgspec.json.schema(kind)
    return msgspec.json.encode(schema["$defs"][kind.__name__] | {"$defs": schema["$defs"]})


class _File:
    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.writer = Writer(stream, chunk_size=CHUNK_BYTES)
        self.writer.start(profile=PROFILE)
        self.writer.add_metadata(PROFILE, {"format_version": str(FORMAT_VERSION)})
        self.channels: dict[type, int] = {}
        for kind, topic in TOPICS.items():
            name = f"haptic_arcade.{kind.__name__}"
            schema = self.writer.register_schema(name, "jsonschema", _schema(kind))
            self.channels[kind] = self.writer.register_channel(topic, "json", schema)
        self.time_ns = 0
        self.flush_due_s = 0.0


class Recorder:
    """Call it with every report. A rematch goes to name-2.mcap, and so on.

    A file that is already at `path` is kept, as name-old.mcap.
    """

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".mcap":
            raise ArcadeError(f"A recording's name must end in .mcap, and {path} does not.")
        with explained("record to", path):
            is_folder = path.is_dir()
        if is_folder:
            raise ArcadeError(f"Cannot record to {path}, because it is a folder.")
        self.written: list[Path] = []
        self.moved_aside: Path | None = None
        self._path = path
        self._wanted = True
        self._file: _File | None = None

    def __call__(self, report: Report) -> None:
        try:
            if isinstance(report, Begun):
                self._wanted = report.request.purpose == "match"
            elif isinstance(report, Header) and self._wanted:
                self._open()
            if (file := self._file) is None:
                return
            if isinstance(report, Record):
                self._add(file, report)
            if isinstance(report, Result | Failed):
                self.close()
            elif isinstance(report, Held) or time.monotonic() >= file.flush_due_s:
                file.flush_due_s = time.monotonic() + FLUSH_EVERY_S
                file.writer.flush()  # type: ignore[no-untyped-call]
        except OSError:
            self._abandon()
            with explained("record to", self._path):
                raise

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with explained("record to", self._path), file.stream:
                file.writer.finish()  # type: ignore[no-untyped-call]

    def _open(self) -> None:
        self.close()
        path = self._path
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.written:
            path = unused_path(path)
        elif path.is_file() and path.stat().st_size:
            self.moved_aside = path.rename(unused_path(path.with_stem(path.stem + "-old")))
        self._file = _File(path.open("wb"))
        self.written.append(path)

    def _add(self, file: _File, record: Record) -> None:
        if not isinstance(record, Header):
            time_s = record.seconds if isinstance(record, Result) else record.time_s
            file.time_ns = round(time_s * 1e9)
        data = msgspec.json.encode(record)
        file.writer.add_message(file.channels[type(record)], file.time_ns, data, file.time_ns)

    def _abandon(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with contextlib.suppress(OSError):
                file.stream.close()
