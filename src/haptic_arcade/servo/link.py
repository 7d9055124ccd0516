"""Typed messages over a socket that never blocks."""

import socket
from typing import Any, Generic, TypeVar

import msgspec

Incoming = TypeVar("Incoming")
_PREFIX_BYTES = 4


class LinkClosedError(Exception):
    """The other process has gone."""


class Link(Generic[Incoming]):
    def __init__(self, connection: socket.socket, incoming: Any) -> None:
        connection.setblocking(False)
        self.connection = connection
        self._encode_into = msgspec.msgpack.Encoder().encode_into
        self._decode = msgspec.msgpack.Decoder(incoming).decode
        self._unsent = bytearray()
        self._unread = bytearray()

    @property
    def backlog_bytes(self) -> int:
        return len(self._unsent)

    def queue(self, message: msgspec.Struct) -> None:
        unsent = self._unsent
        start = len(unsent)
        try:
            self._encode_into(message, unsent, start + _PREFIX_BYTES)
        except BaseException:
            del unsent[start:]
            raise
        size = len(unsent) - start - _PREFIX_BYTES
        unsent[start : start + _PREFIX_BYTES] = size.to_bytes(_PREFIX_BYTES)

    def flush(self) -> None:
        """Send as much as the socket will take."""
        if self._unsent:
            try:
                del self._unsent[: self.connection.send(self._unsent)]
            except BlockingIOError:
                pass
            except OSError as error:
                raise LinkClosedError from error

    def receive(self) -> list[Incoming]:
        try:
            data = self.connection.recv(1 << 16)
        except BlockingIOError:
            return []
        except OSError as error:
            raise LinkClosedError from error
        if not data:
            raise LinkClosedError
        unread = self._unread
        unread += data
        messages, start = [], 0
        while (body := start + _PREFIX_BYTES) <= len(unread):
            end = body + int.from_bytes(unread[start:body])
            if end > len(unread):
                break
            messages.append(self._decode(unread[body:end]))
            start = end
        del unread[:start]
        return messages
