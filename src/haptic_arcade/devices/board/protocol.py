"""The frames to and from the board. firmware/protocol.h says what each field means."""

import binascii
import enum
import struct

VERSION = 1
BAUD = 1_000_000
TICK_HZ = 2000
FULL_TORQUE = 4096
FULL_DIRECTION = 4096

SETUP, COMMAND, STATUS, READING, MOTION, LEVELS = range(1, 7)
REVERSE_FIRST, REVERSE_SECOND, ENCODERS, STRIKES_LOW = 1, 2, 4, 8
HEARS_HOST, GRIPPED = 1, 2


class Rig(enum.IntEnum):
    NONE = 0
    HAPKITS = 1
    PANTOGRAPH = 2
    TILT_BOARD = 3
    RUMBLE_TAP = 4


SETUP_LAYOUT = struct.Struct("<BBB2h")
COMMAND_LAYOUT = struct.Struct("<BH2H2h2B2BBB")
ELEMENT_LAYOUT = struct.Struct("<5h")
STATUS_LAYOUT = struct.Struct("<BBB??H2h")
SAMPLE_LAYOUTS = {
    READING: struct.Struct("<BHBB4h"),
    MOTION: struct.Struct("<BHBB6h"),
    LEVELS: struct.Struct("<BHBB6h"),
}

_END, _ESCAPE, _ESCAPED_END, _ESCAPED_ESCAPE = b"\xc0", b"\xdb", b"\xdb\xdc", b"\xdb\xdd"
_CRC_START = 0xFFFF
LONGEST_FRAME_BYTES = 256


def framed(body: bytes) -> bytes:
    """It begins with an END too, which parts it from any noise before it."""
    body += binascii.crc_hqx(body, _CRC_START).to_bytes(2)
    return _END + body.replace(_ESCAPE, _ESCAPED_ESCAPE).replace(_END, _ESCAPED_END) + _END


class Unframer:
    def __init__(self) -> None:
        self.spoiled_bytes = 0
        """Since the last sound frame."""
        self._rest = b""

    def feed(self, data: bytes) -> list[bytes]:
        *pieces, rest = (self._rest + data).split(_END)
        self._rest = rest[-LONGEST_FRAME_BYTES:]
        self.spoiled_bytes += len(rest) - len(self._rest)
        bodies = []
        for piece in pieces:
            body = piece.replace(_ESCAPED_END, _END).replace(_ESCAPED_ESCAPE, _ESCAPE)
            if len(body) > 2 and binascii.crc_hqx(body, _CRC_START) == 0:
                bodies.append(body[:-2])
                self.spoiled_bytes = 0
            else:
                self.spoiled_bytes += len(piece)
        return bodies
