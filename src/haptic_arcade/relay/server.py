"""Runs a relay."""

import asyncio
import contextlib
import logging
import os
import re
import secrets
import ssl
import sys
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import WSCloseCode, web
from aiohttp.http import HttpProcessingError

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained
from haptic_arcade.relay.rooms import Rooms
from haptic_arcade.relay.routes import Access, Routes
from haptic_arcade.relay.sockets import MAX_VIEWERS
from haptic_arcade.relay.store import Store

BACKLOG = 1024
_FAULTY_REQUEST = (HttpProcessingError, web.RequestPayloadError)


class PortError(ArcadeError):
    pass


def _is_ours(record: logging.LogRecord) -> bool:
    """A faulty request is logged with its text, which may hold a token."""
    return not isinstance(record.exc_info and record.exc_info[1], _FAULTY_REQUEST)


_LOG = logging.getLogger(__name__)
_LOG.addFilter(_is_ours)


def saved_key(path: Path) -> str:
    """It is made the first time."""
    with explained("use", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(24) + "\n")
        return path.read_text().strip()


def _pem_in(path: Path) -> bytes:
    with explained("read", path):
        return path.read_bytes()


def tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    """OpenSSL's own errors name neither the file nor the mistake."""
    if b"BEGIN CERTIFICATE" not in _pem_in(certificate):
        raise ArcadeError(f"{certificate} has no certificate in PEM form, which --tls-cert needs.")
    if b"PRIVATE KEY" not in (key_text := _pem_in(key := key or certificate)):
        raise ArcadeError(f"{key} has no private key in PEM form. Give that with --tls-key.")
    if re.search(b"BEGIN ENCRYPTED|,ENCRYPTED", key_text):
        raise ArcadeError(f"The key in {key} has a password. Remove it with `openssl pkey`.")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError as error:
        raise ArcadeError(
            f"The key in {key} does not belong to the certificate in {certificate}, "
            "or one of them is damaged or too weak."
        ) from error
    return context


def allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource  # noqa: PLC0415 - Windows has none

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MAX_VIEWERS + BACKLOG
        wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


class Relay:
    def __init__(self, store: Store, access: Access, folder: Path) -> None:
        self.rooms = Rooms(store)
        self._routes = Routes(self.rooms, access, folder / "downloads")
        self._runners: list[web.AppRunner] = []

    async def listen(
        self, address: str, port: int, tls: ssl.SSLContext | None = None, only: str | None = None
    ) -> int:
        """Give the port, which the system chooses for 0. With `only`, see `Routes.app`."""
        runner = web.AppRunner(
            self._routes.app(only), access_log=None, logger=_LOG, shutdown_timeout=1.0
        )
        await runner.setup()
        self._runners.append(runner)
        try:
            await web.TCPSite(runner, address, port, ssl_context=tls, backlog=BACKLOG).start()
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else "that is no address of this machine"
            raise PortError(
                f"Cannot listen on {address} port {port}: {cause}. Give another --bind or --port."
            ) from error
        return int(runner.addresses[0][1])

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        chores = [
            asyncio.create_task(self.rooms.keep_viewers()),
            asyncio.create_task(self.rooms.keep_store()),
            asyncio.create_task(self._routes.ears.keep()),
        ]
        try:
            yield
        finally:
            for chore in chores:
                chore.cancel()
            for runner in self._runners:
                for site in runner.sites:
                    await site.stop()
            await self.rooms.close(WSCloseCode.GOING_AWAY)
            for runner in self._runners:
                await runner.cleanup()
            await self._routes.close()
            await self.rooms.store.close()
