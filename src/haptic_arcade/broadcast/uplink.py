"""Sends the spool's batches to the relay, in order, until each is acknowledged."""

import contextlib
import threading
import time
from collections.abc import Iterator

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from haptic_arcade.broadcast.connection import Connection
from haptic_arcade.broadcast.spool import Spool
from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.protocol import Cue, Down, Ticket, Up

# Enough for a slow link, and few enough that a write to a dead one does not fill its buffer.
MOST_UNACKNOWLEDGED = 64


class Uplink(Connection):
    ping_every_s, silence_s = 1.0, 4.0

    def __init__(self, relay_url: str, ticket: Ticket, spool: Spool) -> None:
        headers = {"Authorization": f"Bearer {ticket.token}"}
        super().__init__(f"{relay_url}/api/sessions/{ticket.id}", headers)
        self.viewers = 0
        self.refusal = ""
        """Why the relay last refused a batch for good."""
        self.spool = spool
        self._lock = threading.Lock()
        self._socket: ClientConnection | None = None
        self._sent_rows: dict[int, int] = {}
        self._seq = self._row = 0

    def send(self, cues: list[Cue]) -> None:
        """Their times are by this machine's clock. They are on disk before they are sent."""
        with self._using_spool(), contextlib.suppress(ConnectionClosed):
            self.spool.add(cues)
            self._send_waiting()

    def close(self) -> None:
        super().close()
        with self._lock:
            self.spool.close()

    @contextlib.contextmanager
    def _using_spool(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except ArcadeError as error:
            self.ending = str(error)
            self._closing.set()

    def _path(self) -> str:
        return "publish"

    def _lose(self) -> None:
        self._socket, self.is_up = None, False

    def _take(self, socket: ClientConnection, message: Down) -> None:
        with self._using_spool():
            if message.version is not None:
                self._socket, self._seq, self._row = socket, message.seq or 0, 0
                self._sent_rows.clear()
                self.spool.resume(self._seq)
            elif message.viewers is not None:
                self.viewers = message.viewers
            elif message.ack in self._sent_rows:
                self.spool.drop(self._sent_rows.pop(message.ack))
            elif message.nack is not None:
                if message.expected is None and self._sent_rows:
                    self.refusal = message.reason
                    self.spool.drop(self._sent_rows[min(self._sent_rows)])
                raise ConnectionResetError(message.reason)  # the rest is then numbered afresh
            self._send_waiting()

    def _send_waiting(self) -> None:
        socket, sent = self._socket, self._sent_rows
        while socket and len(sent) < min(MOST_UNACKNOWLEDGED, self.spool.waiting):
            if (batch := self.spool.number(self._row, self._seq + 1)) is None:
                return
            (self._row, cues), self._seq = batch, self._seq + 1
            sent[self._seq] = self._row
            offset_ms = round(self.clock.now_ms() - time.time() * 1000)
            cues = [cue._replace(time_ms=cue.time_ms + offset_ms) for cue in cues]
            socket.send(msgspec.json.encode(Up(self._seq, cues)), text=True)
