"""Tracks as tables: CSV with a row per change, and the paper's lines of six levels."""

import array
import csv
import functools
import itertools
import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

import numpy as np

from haptic_arcade.phrases import quoted
from haptic_arcade.tracks.formats.payloads import DECIMAL, NoHapticsError, level_texts
from haptic_arcade.tracks.formats.text import MAX_LINE
from haptic_arcade.tracks.limits import (
    CONTROLLER,
    CONTROLLERS,
    FIELDS,
    INTENSITY,
    MOTOR,
    TIME,
    TrackError,
    check_count,
)
from haptic_arcade.tracks.track import BATCH, FULL, Track

COLUMNS = tuple(each.name for each in FIELDS)
LINE_MS = 10
LINE_CHANNELS = 6
MAX_TITLE_LINES = 100
_SEPARATORS = "\t;|, "
_LEVELS_HEADER = "c1_left, c1_right, c2_left and so on"
_MOTORS = {"left": 0, "right": 1}
_NAME = re.compile(
    r"(?P<time>time(?:stamp)?)(?:s|secs?|seconds|(?P<ms>ms|milliseconds))?|(?P<controller>controller)(?:id)?"
    r"|(?P<motor>motor)(?:id)?|(?P<intensity>intensity)(?:01)?"
    rf"|c(?:ontroller)?(?P<number>[1-{CONTROLLERS}])(?P<side>left|right)"
)
_NUMBER = re.compile(rf"[-+]?{DECIMAL}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


class _Layout(NamedTuple):
    separator: str
    width: int
    columns: dict[str | int, int]
    """Where each of COLUMNS is or, for lines of levels, each channel."""
    header: list[str] | None = None
    time_ms: int = 1000


def _header_layout(separator: str, cells: list[str]) -> _Layout | None:
    columns: dict[str | int, int] = {}
    time_ms, repeated = 1000, ""
    for index, cell in enumerate(cells):
        if found := _NAME.fullmatch(re.sub(r"[\W_]", "", cell.lower())):
            key: str | int | None = next((name for name in COLUMNS if found[name]), None)
            key = key or 2 * (int(found["number"]) - 1) + _MOTORS[found["side"]]
            repeated = cell if key in columns else repeated
            columns[key], time_ms = index, 1 if found["ms"] else time_ms
    if not any(isinstance(key, int) for key in columns):
        if len(missing := [name for name in COLUMNS if name not in columns]) > 1:
            return None
        if missing and separator != " ":
            raise TrackError(f"the header has no {missing[0]} column")
        if missing:
            return None
    elif unknown := [c for n, c in enumerate(cells) if c.strip() and n not in columns.values()]:
        if separator == " ":
            return None
        raise TrackError(f"the column {quoted(unknown[0])} is none of time, {_LEVELS_HEADER}")
    if repeated:
        raise TrackError(f"two columns are {quoted(repeated)}")
    return _Layout(separator, len(cells), columns, cells, time_ms)


def _layout_of(line: str, above: str) -> _Layout | None:
    """`above` is the last line that was not empty, which may be a header that is not known."""
    splits = {
        separator: next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        for separator in _SEPARATORS
        if separator in line
    }
    if layouts := list(filter(None, itertools.starmap(_header_layout, splits.items()))):
        return max(layouts, key=lambda layout: len(layout.columns))
    for separator, cells in splits.items():
        filled = [index for index, cell in enumerate(cells) if cell.strip()]
        numbers = sum(bool(_NUMBER.fullmatch(cells[index].strip())) for index in filled)
        if numbers > max(len(filled) / 2, 1):  # so a first row with a faulty cell is no title
            is_under_names = len(list(filter(str.strip, above.split(separator)))) == len(filled)
            if len(filled) != LINE_CHANNELS or is_under_names:
                raise TrackError(
                    f"{len(filled)} numbers could be a change or a line of levels. Head them with "
                    f"{','.join(COLUMNS)}, or with {_LEVELS_HEADER}"
                )
            return _Layout(separator, filled[-1] + 1, dict(enumerate(filled)))
    return None


class _Cells:
    """Reads numbers, and sees to it that a file means one thing by a comma."""

    def __init__(self, time_ms: int) -> None:
        self._time_ms = time_ms
        self._has_points = self._has_commas = False
        self.doubt = ""
        """A cell that nothing has shown to be decimals, as against thousands."""

    def number(self, cell: str) -> float:
        if "," in cell:
            if not _THOUSANDS.fullmatch(cell.strip()):
                self._has_commas, self.doubt = True, ""
            elif not self._has_commas:
                self.doubt = self.doubt or cell
            cell = cell.replace(",", ".")
        elif "." in cell:
            self._has_points = True
        if self._has_points and self._has_commas and cell:
            raise TrackError("decimal points and decimal commas are mixed. Use one of them")
        try:
            return float(cell)
        except ValueError:
            return math.nan

    def time(self, cell: str) -> int:
        if ":" in cell:
            parts = map(self.number, reversed(cell.split(":", 2)))
            time_s: float = sum(part * 60**power for power, part in enumerate(parts))
        else:
            time_s = self.number(cell) * self._time_ms / 1000
        return round(1000 * TIME.checked(time_s, cell))

    def controller(self, cell: str) -> int:
        return round(CONTROLLER.checked(self.number(cell), cell))

    def motor(self, cell: str) -> int:
        return round(MOTOR.checked(_MOTORS.get(cell.strip().lower(), self.number(cell)), cell))

    def intensity(self, cell: str) -> int:
        number, percent, rest = cell.partition("%")
        level = self.number(number + rest) / (100 if percent else 1)
        return round(FULL * INTENSITY.checked(level, cell))


class _Table:
    def __init__(self, layout: _Layout) -> None:
        self.layout, self.cells = layout, _Cells(layout.time_ms)
        self._times_ms, self._channels, self._levels = (array.array(code) for code in "ibh")
        remembered = functools.lru_cache(maxsize=BATCH)
        self._controller = remembered(self.cells.controller)
        self._motor = remembered(self.cells.motor)
        self._intensity = remembered(self.cells.intensity)
        self._last = {key: 0 for key in layout.columns if isinstance(key, int)}
        self._lines = 0
        self.add: Callable[[list[str]], None] = self._add_line if self._last else self._add_change

    def _add_change(self, row: list[str]) -> None:
        at = self.layout.columns
        time_ms, level = self.cells.time(row[at["time"]]), self._intensity(row[at["intensity"]])
        channel = 2 * self._controller(row[at["controller"]]) + self._motor(row[at["motor"]])
        self._note(time_ms, channel, level)

    def _add_line(self, row: list[str]) -> None:
        at = self.layout.columns
        is_timed = "time" in at
        time_ms = self.cells.time(row[at["time"]]) if is_timed else self._lines * LINE_MS
        for channel, last in self._last.items():
            if (level := self._intensity(row[at[channel]])) != last or is_timed:
                self._last[channel] = level
                self._note(time_ms, channel, level)
        self._lines += 1
        check_count(self._lines)

    def _note(self, time_ms: int, channel: int, level: int) -> None:
        self._times_ms.append(time_ms)
        self._channels.append(channel)
        self._levels.append(level)
        check_count(len(self._levels))

    def track(self) -> Track:
        if "time" not in self.layout.columns:
            for channel in self._last:
                self._note(self._lines * LINE_MS, channel, 0)
        return Track.from_columns(*map(np.asarray, (self._times_ms, self._channels, self._levels)))


def _is_filler(row: list[str], header: list[str] | None) -> bool:
    """A comment is not to be confused with a spreadsheet's #REF!."""
    filled = [cell.strip() for cell in row if cell.strip()]
    is_comment = bool(filled) and filled[0].startswith("# " if len(filled) > 1 else "#")
    return not filled or is_comment or row == header


def _read_rows(lines: Iterator[str], layout: _Layout, skipped: int) -> Track:
    table, width = _Table(layout), layout.width
    rows = csv.reader(lines, delimiter=layout.separator, skipinitialspace=True, strict=True)
    doubted_at = done = 0
    try:
        for row in rows:
            try:
                if len(row) > width and "".join(row[width:]).strip():
                    raise TrackError(f"there are over {width} cells, perhaps from decimal commas")
                table.add(row if len(row) >= width else row + [""] * width)
            except TrackError:
                if not _is_filler(row, layout.header):
                    raise
            if table.cells.doubt and not doubted_at:
                doubted_at = rows.line_num
            done = rows.line_num
    except csv.Error as error:
        raise TrackError(f"line {skipped + done + 1}: a quote is not closed ({error})") from error
    except TrackError as error:
        raise TrackError(f"line {skipped + rows.line_num}: {error}") from error
    if doubt := table.cells.doubt:
        raise TrackError(
            f"line {skipped + doubted_at}: the comma in {quoted(doubt)} could mark thousands or "
            "decimals. Write the number without one"
        )
    return table.track()


def read(stream: TextIO) -> Track:
    lines = iter(functools.partial(stream.readline, MAX_LINE), "")
    above = ""
    for number, line in enumerate(itertools.islice(lines, MAX_TITLE_LINES), 1):
        try:
            layout = None if line.startswith("sep=") else _layout_of(line.rstrip("\n"), above)
        except (TrackError, csv.Error) as error:
            raise TrackError(f"line {number}: {error}") from error
        if layout is not None:
            return _read_rows(itertools.chain([line], lines), layout, number - 1)
        above = line if line.strip() else above
    raise NoHapticsError(f"it has neither the header {','.join(COLUMNS)} nor lines of six levels")


def write_changes(track: Track) -> Iterator[bytes]:
    check_count(track.change_count)
    yield ",".join(COLUMNS).encode() + b"\n"
    for times_ms, channels, levels in track.batches():
        columns = (*np.divmod(times_ms, 1000), level_texts()[channels, levels])
        rows = zip(*(column.tolist() for column in columns), strict=True)
        yield b"".join([b"%d.%03d,%b\n" % row for row in rows])


def lines_drop(track: Track) -> Iterator[str]:
    if dropped := [str(each) for each in track.controllers if 2 * each >= LINE_CHANNELS]:
        yield f"Dropped controller {', '.join(dropped)}, since a line holds only 0, 1 and 2."
    if (track.moments_ms() % LINE_MS).any():
        yield f"Levels were taken every {LINE_MS} ms, which drops what lies between."


def write_lines(track: Track) -> Iterator[bytes]:
    count = math.ceil(round(1000 * track.duration_s) / LINE_MS) + 1
    check_count(count, f"at a line every {LINE_MS} ms, it")
    texts = np.array([text[len(b"0,0,") :] for text in level_texts()[0]], object)
    motors = [steps for each in range(LINE_CHANNELS // 2) for steps in track.motors(each)]
    for start in range(0, count, BATCH):
        times_ms = LINE_MS * np.arange(start, min(start + BATCH, count))
        rows = zip(*(texts[steps.at(times_ms)].tolist() for steps in motors), strict=True)
        yield b"\n".join(map(b",".join, rows)) + b"\n"
