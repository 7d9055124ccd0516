"""The messages between two machines, and one TCP connection that carries them.

Each side opens with a line that names the protocol's version. Each message is then two bytes of
length and that much MessagePack.
"""

import asyncio
import contextlib
import re
import time
from typing import Annotated

import msgspec
from msgspec import Meta

from haptic_arcade.games.game import SLOWEST_PACE
from haptic_arcade.servo.peer.packets import Compact, Count, Packet

VERSION = 2
GREETING = b"HAPTIC-ARCADE %04d\n" % VERSION
MAX_MESSAGE_BYTES = 4096
# Twice the most that play sends. The burst covers what piles up behind a stall.
MAX_MESSAGES_PER_S, MAX_BURST = 250, 1000
MAX_UNSENT_BYTES = 1 << 18
SILENCE_S = 3.0
PARTING_S = 1.0

_Word = Annotated[str, Meta(pattern=r"\A[ -~]{0,64}\Z")]
_Axes = Annotated[int, Meta(ge=1, le=3)]
_Pace = Annotated[float, Meta(ge=SLOWEST_PACE, le=1)]
_Value = bool | int | Annotated[float, Meta(ge=-1e9, le=1e9)] | _Word


class Hello(Compact, frozen=True, tag=1):
    code: Annotated[str, Meta(max_length=256)]
    game: _Word
    hand_axes: _Axes
    pace: _Pace = 1.0


class Begin(Compact, frozen=True, tag=2):
    """The host starts a match."""

    match: Count
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
    seconds: Annotated[float, Meta(gt=0, le=86_400)] | None
    settings: Annotated[dict[_Word, _Value], Meta(max_length=32)]
    hand_axes: _Axes
    pace: _Pace = 1.0
    """The slower of the two that the players asked for."""


class Again(Compact, frozen=True, tag=3):
    """The guest asks for a match to follow this one."""

    match: Count


class Alive(Compact, frozen=True, tag=4):
    pass


class Refusal(Compact, frozen=True, tag=5):
    reason: Annotated[str, Meta(pattern=r"\A[ -~]{0,300}\Z")]
    may_retry: bool


Message = Packet | Hello | Begin | Again | Alive | Refusal

_encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(Message).decode


def framed(message: Message) -> bytes:
    body = _encode(message)
    return len(body).to_bytes(2) + body


class LinkLostError(Exception):
    """The connection is of no more use. The message is the cause alone."""

    def __init__(self, cause: str, *, may_retry: bool = True) -> None:
        super().__init__(cause)
        self.may_retry = may_retry


class RefusingError(LinkLostError):
    """This side ends it, and tells the other why."""

    def __init__(self, cause: str, *, may_retry: bool = False) -> None:
        super().__init__(re.sub(r"[^ -~]", "?", cause)[:300], may_retry=may_retry)


class Wire:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._allowance, self._counted_s = float(MAX_BURST), time.monotonic()
        writer.write(GREETING)

    def send(self, message: Message) -> None:
        if self._writer.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.fail(RefusingError("it stopped reading", may_retry=True))
        elif not self._writer.is_closing():
            self._writer.write(framed(message))

    def fail(self, error: LinkLostError) -> None:
        """Have `receive` raise this."""
        self._reader.set_exception(error)

    async def receive(self, *, first: bool = False) -> Message:
        try:
            async with asyncio.timeout(SILENCE_S):
                if first:
                    await self._check_greeting()
                size = int.from_bytes(await self._reader.readexactly(2))
                if size > MAX_MESSAGE_BYTES:
                    raise RefusingError(f"a message was over {MAX_MESSAGE_BYTES} bytes")
                message: Message = decode(await self._reader.readexactly(size))
        except TimeoutError:
            raise RefusingError(f"nothing came for {SILENCE_S:g} seconds", may_retry=True) from None
        except (asyncio.IncompleteReadError, OSError):
            raise LinkLostError("the connection was closed") from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise RefusingError(f"a message was not valid ({error})") from None
        if isinstance(message, Refusal):
            raise LinkLostError(message.reason, may_retry=message.may_retry)
        self._count_message()
        return message

    async def part(self, error: LinkLostError | None = None) -> None:
        """Closing on unread data would reset the connection, and lose our last words."""
        try:
            if isinstance(error, RefusingError):
                self.send(Refusal(str(error), error.may_retry))
            with contextlib.suppress(OSError, LinkLostError):
                self._writer.write_eof()
                async with asyncio.timeout(PARTING_S):
                    for _ in range(MAX_BURST):
                        if not await self._reader.read(1 << 16):
                            break
        finally:
            self._writer.transport.abort()

    async def _check_greeting(self) -> None:
        line = await self._reader.readexactly(1)
        if line == GREETING[:1]:  # most strangers can be turned away at their first byte
            line += await self._reader.readexactly(len(GREETING) - 1)
        if not (found := re.fullmatch(rb"HAPTIC-ARCADE (\d{4})\n", line)):
            raise RefusingError("the two ends are not both Haptic Arcade")
        if line != GREETING:
            low, high = sorted((VERSION, int(found[1])))
            raise RefusingError(
                f"one side speaks version {low} and the other version {high}. "
                "Update Haptic Arcade on both"
            )

    def _count_message(self) -> None:
        now_s = time.monotonic()
        earned = (now_s - self._counted_s) * MAX_MESSAGES_PER_S
        self._allowance, self._counted_s = min(self._allowance + earned, MAX_BURST) - 1, now_s
        if self._allowance < 0:
            raise RefusingError(f"over {MAX_MESSAGES_PER_S} messages a second came")
