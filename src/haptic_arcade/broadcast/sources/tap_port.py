"""Finds by listening which sketch a tap runs, and at what baud rate."""

import contextlib
import re
from collections.abc import Callable

from haptic_arcade.devices.board import protocol
from haptic_arcade.devices.board.board import UPLOAD, Board
from haptic_arcade.devices.board.tap import RumbleTap, level_of
from haptic_arcade.devices.serial_line import SerialLine
from haptic_arcade.errors import ArcadeError

BAUDS = (protocol.BAUD, 9600, 115_200, 57_600, 38_400, 19_200)
# Opening the port resets the board. This allows 2 s for its bootloader, then two whole rounds.
ROUNDS = 4
LISTENS_PER_BAUD, LISTEN_S = 25, 0.01
LINES_TO_RECOGNISE = 4
LONGEST_LINE_BYTES = 64
HIGHEST_COUNTS = 1024
_COUNTS = re.compile(rb" *\d{1,4} *(, *\d{1,4} *){0,5}(, *)?")

Poll = Callable[[], list[list[float]]]
"""Gives the levels of each reading since the last call."""


class TunableLine(SerialLine):
    def tune(self, baud: int) -> None:
        """In place, since opening the port again would reset the board again."""
        with contextlib.suppress(OSError, ValueError):  # not every adapter has every rate
            self._port.baudrate = baud
        self.read()  # what is waiting came at the old rate


class PlainLines:
    """Lines of up to six counts, such as `1023,10`. A few in a row settle how many there are."""

    def __init__(self) -> None:
        self.inputs = 0
        self._alike: list[list[float]] = []
        self._rest = b"?"  # spoils the first line, whose start may have been missed

    def feed(self, data: bytes) -> list[list[float]]:
        *lines, rest = re.split(rb"[\r\n]", self._rest + data)
        self._rest = rest if len(rest) <= LONGEST_LINE_BYTES else b"?"
        rows = []
        for row in map(_levels_in, filter(None, lines)):
            if not self.inputs:
                rows += self._recognise(row)
            elif len(row) == self.inputs:
                rows.append(row)
        return rows

    def _recognise(self, row: list[float]) -> list[list[float]]:
        self._alike = [each for each in (*self._alike, row) if row and len(each) == len(row)]
        if len(self._alike) < LINES_TO_RECOGNISE:
            return []
        self.inputs = len(row)
        return self._alike


def _levels_in(line: bytes) -> list[float]:
    if not _COUNTS.fullmatch(line):
        return []
    counts = [int(digits) for digits in re.findall(rb"\d+", line)]
    return list(map(level_of, counts)) if max(counts) <= HIGHEST_COUNTS else []


def recognise(line: TunableLine) -> Poll:
    """Nothing is written, unless our firmware has greeted us."""
    has_spoken = False
    for baud in BAUDS * ROUNDS:
        line.tune(baud)
        plain, unframer = PlainLines(), protocol.Unframer()
        for _ in range(LISTENS_PER_BAUD):
            line.wait(LISTEN_S)
            data = line.read()
            has_spoken |= bool(data)
            if any(body[0] == protocol.STATUS for body in unframer.feed(data)):
                return _firmware_poll(line)
            if first_rows := plain.feed(data):
                return _plain_poll(line, plain, first_rows)
    if not has_spoken:
        raise ArcadeError(f"Nothing came from {line.path}. {UPLOAD}, or check the port.")
    raise ArcadeError(
        f"What {line.path} sends is not a tap's lines, such as 1023,1023, at any of "
        f"{', '.join(map(str, sorted(BAUDS)))} baud. {UPLOAD}, or check the port."
    )


def _firmware_poll(line: SerialLine) -> Poll:
    tap = RumbleTap(Board(line))
    return lambda: [levels for _, levels in tap.poll()]


def _plain_poll(line: SerialLine, plain: PlainLines, first_rows: list[list[float]]) -> Poll:
    waiting = [first_rows]
    return lambda: (waiting.pop() if waiting else []) + plain.feed(line.read())
