"""Sends the relay what is beside the cues: the fingerprint of the sound, and a reel's segments."""

import threading
import time
from collections import deque
from collections.abc import Callable

import msgspec
from websockets.sync.client import ClientConnection

from haptic_arcade.broadcast.connection import ENDINGS, Connection
from haptic_arcade.broadcast.uplink import Uplink
from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.protocol import KEPT_SOUNDS, Down, Reel, Segment, Sound, Upload
from haptic_arcade.sync import bands

# One message is in flight at a time. A backlog goes in pieces, so that sound does not wait long.
ENOUGH_BYTES = 512 << 10
RETRY_S = 1.0


class Uploader(Connection):
    """It keeps the cues' clock, and sends only while they are its session's."""

    ping_every_s, silence_s = 10.0, 30.0
    endings = ENDINGS | {404: "The relay is too old to keep viewers in step. It needs an upgrade."}

    def __init__(self, cues: Uplink, secure_port: int) -> None:
        super().__init__(cues.session_url, cues.headers)
        self.sent_segments = 0
        self.has_cues = False
        """The last broadcast's reel stays until this one has something in its place."""
        self.refusal = ""
        """Why the relay cannot store anything just now."""
        self._retry_s, self._is_repeating = 0.0, False
        self._cues, self._secure_port = cues, secure_port
        self._lock = threading.Lock()
        self._sounds: deque[tuple[int, float, bytes]] = deque(maxlen=KEPT_SOUNDS)
        self._shown: tuple[Reel, Callable[[int], Segment]] | None = None
        self._flying: Upload | None = None
        self._stored: Upload | None = None

    @property
    def is_behind(self) -> bool:
        """With the reel."""
        if self._shown is None or not self._shown[0].count:
            return False
        reel, stored = self._shown[0], self._stored
        return stored is None or stored.reel != reel or self.sent_segments < reel.count

    def add_sound(self, first_row: int, start_s: float, rows: bytes) -> None:
        """`start_s` is by time.perf_counter."""
        with self._lock:
            self._sounds.append((first_row, start_s, rows))

    def show(self, reel: Reel, read: Callable[[int], Segment]) -> None:
        """Call it again as the reel grows."""
        self._shown = reel, read

    def send_again(self) -> None:
        self._is_repeating = True

    def _path(self) -> str:
        return "upload"

    def _lose(self) -> None:
        self.is_up, self._flying = False, None

    def _take(self, socket: ClientConnection, message: Down) -> None:
        if (sent := self._flying) is not None and message.ack is not None:
            with self._lock:
                while (
                    sent.sounds and self._sounds and self._sounds[0][0] <= sent.sounds[-1].first_row
                ):
                    self._sounds.popleft()
            self.sent_segments += len(sent.segments)
            self._stored, self._flying, self.refusal = sent, None, ""
        elif message.expected is not None:
            self.sent_segments, self._flying = message.expected, None
            self.refusal, self._retry_s = message.reason, time.monotonic() + RETRY_S
        elif message.nack is not None:
            self.ending = f"The relay refused: {message.reason}."
        self._tend(socket)

    def _tend(self, socket: ClientConnection) -> None:
        if self._flying is not None or self.ending or time.monotonic() < self._retry_s:
            return
        if self._is_repeating:
            self.sent_segments, self._is_repeating = 0, False
        is_due = self._sounds or self.is_behind or (self.has_cues and self._stored is None)
        if is_due and self._cues.is_up:
            try:
                self._flying = self._next_upload()
            except ArcadeError as error:
                self.ending = str(error)
            else:
                socket.send(msgspec.msgpack.encode(self._flying))

    def _next_upload(self) -> Upload:
        offset_ms = self._cues.clock.now_ms() - self._cues.clock.own_ms()
        with self._lock:
            sounds = [Sound(row, 1000 * at_s + offset_ms, rows) for row, at_s, rows in self._sounds]
        upload = Upload(bands.VERSION, self._secure_port, sounds)
        if self._shown is not None:
            (upload.reel, read), size = self._shown, 0
            upload.first_segment = self.sent_segments
            for number in range(upload.first_segment, upload.reel.count):
                upload.segments.append(segment := read(number))
                if (size := size + len(segment.media) + len(segment.track)) > ENOUGH_BYTES:
                    break
        return upload
