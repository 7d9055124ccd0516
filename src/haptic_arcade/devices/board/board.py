"""One board on one line. Two Hapkits may share it, and then they share each command too."""

import contextlib
import struct
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from haptic_arcade.devices.board import protocol
from haptic_arcade.devices.board.protocol import Rig
from haptic_arcade.errors import ArcadeError, FaultError

# Opening the port resets the board, and its bootloader then takes about 2 s.
GREETS_WITHIN_S = 4.0
ASK_AGAIN_S = 0.2
LISTEN_S = 0.01
MOST_WAITING_SAMPLES = 256
# What the board can take in each millisecond beside its rendering. Longer commands go less often.
BYTES_PER_ANSWER = 34
UPLOAD = "Upload the sketch in firmware/ with the Arduino IDE"


class Line(Protocol):
    path: str
    advice: str

    def read(self) -> bytes: ...
    def write(self, data: bytes) -> None: ...
    def wait(self, seconds: float) -> None: ...
    def close(self) -> None: ...


class Status(NamedTuple):
    kind: int
    version: int
    rig: int
    has_imu: bool
    is_hot: bool
    late_ticks: int
    first_span: int
    second_span: int


class Sample(NamedTuple):
    time_s: float
    delay_s: float
    flags: int
    channels: list[int]


class Part:
    """One handle's share of the next command."""

    def __init__(self) -> None:
        self.samples: deque[Sample] = deque(maxlen=MOST_WAITING_SAMPLES)
        self.walls: Sequence[bytes] = ()
        self.springs: Sequence[bytes] = ()


class Board:
    def __init__(self, line: Line) -> None:
        """Nothing is written until the board has greeted us, and so is known to be ours."""
        self.line = line
        self.rig = Rig.NONE
        self.parts: list[Part] = []
        self.origin, self.push, self.limit, self.vibration = [0, 0], [0, 0], [0, 0], [0, 0]
        self.taps = 0
        self.unframer = protocol.Unframer()
        self._status: Status | None = None
        self._setup = b""
        self._ticks = self._owed_bytes = 0
        self._playing: set[Part] = set()
        self._answered: set[Part] = set()
        try:
            self._await_greeting()
        except BaseException:
            line.close()
            raise

    @property
    def status(self) -> Status:
        assert self._status is not None
        return self._status

    def become(self, rig: Rig, options: int = 0, wrap_counts: Sequence[int] = (0, 0)) -> None:
        """This starts the counts afresh, unless the board is set up just so already."""
        setup = protocol.SETUP_LAYOUT.pack(protocol.SETUP, rig, options, *wrap_counts)
        if setup == self._setup:
            return
        # By way of no rig, so that the status shows which readings follow the new setup.
        self._switch_to(Rig.NONE, protocol.SETUP_LAYOUT.pack(protocol.SETUP, Rig.NONE, 0, 0, 0))
        self._switch_to(rig, setup)
        self._setup = setup

    def join(self) -> Part:
        self.parts.append(Part())
        return self.parts[-1]

    def poll(self) -> None:
        self._answered.clear()
        for body in self.unframer.feed(self.line.read()):
            with contextlib.suppress(struct.error, KeyError):  # noise passes 1 checksum in 65,536
                self._take(body)

    def answer(self, part: Part) -> None:
        """Send the command, once every part that is in play has filled in its share."""
        self._playing.add(part)
        self._answered.add(part)
        if self._answered == self._playing:
            self._owed_bytes = max(self._owed_bytes - BYTES_PER_ANSWER, 0)
            if self._owed_bytes < BYTES_PER_ANSWER:
                self._owed_bytes += self._send()

    def withdraw(self, part: Part) -> None:
        """Wait for this part no more. Unless another is about to, send the command now."""
        self._playing.discard(part)
        if not self._playing:
            with contextlib.suppress(FaultError):
                self._send()

    def close(self) -> None:
        self.line.close()

    def _send(self) -> int:
        walls = [wall for part in self.parts for wall in part.walls]
        head = protocol.COMMAND_LAYOUT.pack(
            protocol.COMMAND,
            self._ticks & 0xFFFF,
            *self.origin,
            *self.push,
            *self.limit,
            *self.vibration,
            self.taps & 0xFF,
            len(walls),
        )
        springs = (spring for part in self.parts for spring in part.springs)
        frame = protocol.framed(b"".join((head, *walls, *springs)))
        self.line.write(frame)
        return len(frame)

    def _take(self, body: bytes) -> None:
        if body[0] != protocol.STATUS:
            _, tick, delay_ticks, flags, *channels = protocol.SAMPLE_LAYOUTS[body[0]].unpack(body)
            self._ticks += (tick - self._ticks) & 0xFFFF
            time_s, delay_s = self._ticks / protocol.TICK_HZ, delay_ticks / protocol.TICK_HZ
            sample = Sample(time_s, delay_s, flags, channels)
            for part in self.parts:
                part.samples.append(sample)
            return
        if body[1:2] not in (b"", bytes([protocol.VERSION])):
            raise ArcadeError(
                f"The board on {self.line.path} has firmware version {body[1]}, and this "
                f"Haptic Arcade needs {protocol.VERSION}. {UPLOAD}."
            )
        self._status = Status(*protocol.STATUS_LAYOUT.unpack(body))
        if self._setup and self._status.rig != self.rig:
            raise FaultError(
                f"the board on {self.line.path} was reset, and has lost its place. "
                "Check its power, put the handle at home, and start again."
            )

    def _await_greeting(self) -> None:
        for _ in range(round(GREETS_WITHIN_S / LISTEN_S)):
            self.poll()
            if self._status is not None:
                return
            self.line.wait(LISTEN_S)
        raise ArcadeError(
            f"No Haptic Arcade firmware answered on {self.line.path}. {UPLOAD}, or check the port."
        )

    def _switch_to(self, rig: Rig, setup: bytes) -> None:
        self.rig, self._setup = rig, b""
        for turn in range(round(GREETS_WITHIN_S / LISTEN_S)):
            if self.status.rig == rig:
                for part in self.parts:
                    part.samples.clear()
                return
            if turn % round(ASK_AGAIN_S / LISTEN_S) == 0:
                self.line.write(protocol.framed(setup))
            self.line.wait(LISTEN_S)
            self.poll()
        raise ArcadeError(f"The board on {self.line.path} does not hear us. Try another cable.")
