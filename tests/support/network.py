"""A delaying proxy on loopback, and a caller who says whatever a test likes."""

import contextlib
import queue
import random
import socket
import threading
import time

from haptic_arcade.netplay import wire
from support.twins import one_way_s

LOOPBACK = "127.0.0.1"


def _without_delay(connection):
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


class Proxy:
    def __init__(self, host_port, round_trip_s):
        self.passed_bytes = [0, 0]
        """From the host, and from the guest."""
        self.is_frozen = False
        self._host_port, self._round_trip_s = host_port, round_trip_s
        self._server = socket.create_server((LOOPBACK, 0))
        self._connections = []
        self.port = self._server.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._connections.append(self._server)
        self.cut()

    def cut(self):
        while self._connections:
            with self._connections.pop() as connection, contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                guest = _without_delay(self._server.accept()[0])
                try:
                    host = _without_delay(socket.create_connection((LOOPBACK, self._host_port)))
                except OSError:
                    guest.close()
                    continue
                self._connections += [guest, host]
                for side, (source, sink) in enumerate(((host, guest), (guest, host))):
                    line = queue.SimpleQueue()
                    for job, details in ((self._read, (source, side)), (self._write, (sink,))):
                        threading.Thread(target=job, args=(line, *details), daemon=True).start()

    def _read(self, line, source, side):
        chance, data = random.Random(side), True
        while data:
            data = b""
            with contextlib.suppress(OSError):
                data = source.recv(1 << 16)
            self.passed_bytes[side] += len(data)
            line.put((time.monotonic() + one_way_s(self._round_trip_s, chance), data))

    def _write(self, line, sink):
        with contextlib.suppress(OSError):
            while True:
                due_s, data = line.get()
                time.sleep(max(due_s - time.monotonic(), 0))
                while self.is_frozen:
                    time.sleep(0.01)
                if not data:
                    sink.shutdown(socket.SHUT_WR)
                    return
                sink.sendall(data)


class Caller:
    def __init__(self, connection):
        self.connection = connection
        connection.settimeout(30)
        self._stream = connection.makefile("rb")
        self._greeted = False

    @classmethod
    def to(cls, port):
        return cls(socket.create_connection((LOOPBACK, port)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stream.close()
        self.connection.close()

    def say(self, *parts):
        """Bytes go as they are, and messages in their frames."""
        with contextlib.suppress(OSError):
            self.connection.sendall(
                b"".join(part if isinstance(part, bytes) else wire.framed(part) for part in parts)
            )
        return self

    def hear(self, kind):
        """The next message of a kind."""
        if not self._greeted:
            self._greeted = True
            assert self._stream.readline() == wire.GREETING
        while size := int.from_bytes(self._stream.read(2)):
            if isinstance(message := wire.decode(self._stream.read(size)), kind):
                return message
        raise AssertionError(f"it hung up with no {kind.__name__}")
