"""The relay that a broadcast starts for itself, on a thread."""

import asyncio
import contextlib
import itertools
import secrets
import ssl
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from haptic_arcade.files import data_folder
from haptic_arcade.network import own_addresses
from haptic_arcade.relay.addresses import url_of
from haptic_arcade.relay.certificate import own_tls
from haptic_arcade.relay.database import InUseError
from haptic_arcade.relay.protocol import USUAL_PORT
from haptic_arcade.relay.rooms import digest
from haptic_arcade.relay.routes import Access
from haptic_arcade.relay.server import PortError, Relay
from haptic_arcade.relay.sqlite_store import SqliteStore

# Beside the usual one, which a relay of its own may want.
FIRST_PORT, PORTS = USUAL_PORT + 1, 20
Outcome = TypeVar("Outcome")


class InsideRelay:
    """It is published to through a port on loopback, whose key never leaves this process."""

    def __init__(self, home: Path | None) -> None:
        self.key = secrets.token_urlsafe()
        for number in itertools.count(1):  # each broadcast that runs at once has its own
            self.folder = (home or data_folder() / "broadcasts") / f"inside-{number}"
            with contextlib.suppress(InUseError):
                self._store = SqliteStore(self.folder / "relay")
                break
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="relay", daemon=True)
        self._thread.start()
        self._relay, self._running = (
            Relay(self._store, Access(digest(self.key)), self.folder / "relay"),
            contextlib.AsyncExitStack(),
        )
        self._await(self._running.enter_async_context(self._relay.running()))
        self.url = url_of("127.0.0.1", self._await(self._relay.listen("127.0.0.1", 0)))

    def _await(self, work: Coroutine[Any, Any, Outcome]) -> Outcome:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def show(self, session: str) -> tuple[str, str, int]:
        """Let the local network watch this session. Give its two links, and the HTTPS port."""
        address = next(iter(own_addresses()), "127.0.0.1")
        tls = own_tls(data_folder() / "broadcasts" / "certificate.pem")
        port = self._listen(session, FIRST_PORT, None)
        secure_port = self._listen(session, FIRST_PORT + PORTS, tls)
        plain, secure = url_of(address, port), url_of(address, secure_port, is_secure=True)
        return f"{plain}/watch/{session}", f"{secure}/watch/{session}", secure_port

    def _listen(self, session: str, first_port: int, tls: ssl.SSLContext | None) -> int:
        for port in (*range(first_port, first_port + PORTS), 0):
            with contextlib.suppress(PortError):
                return self._await(self._relay.listen("0.0.0.0", port, tls, only=session))
        raise PortError("Cannot listen for viewers on any port.")

    def close(self) -> None:
        self._await(self._running.aclose())
        self._store.drop_parts()  # nobody can reach them now, and a video would be kept twice
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
