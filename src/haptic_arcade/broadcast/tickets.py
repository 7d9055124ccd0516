"""Finds the session to broadcast to: the one from last time, a named one, or a new one."""

import hashlib
import http.client
import os
import re
import urllib.error
import urllib.request
from pathlib import Path

import msgspec

from haptic_arcade.broadcast.connection import CONNECT_WITHIN_S, is_nearby
from haptic_arcade.broadcast.spool import Spool
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import data_folder
from haptic_arcade.relay.addresses import KEY_VARIABLE
from haptic_arcade.relay.database import InUseError
from haptic_arcade.relay.protocol import MAX_MESSAGE_BYTES, Down, Ticket

TOKEN_VARIABLE = "HAPTIC_ARCADE_TOKEN"
NEW = "new"
_ID = re.compile(r"[0-9a-f]{24}")


class _UnreachableError(ArcadeError):
    pass


def _call(url: str, secret: str = "", data: bytes | None = None) -> tuple[int, bytes]:
    request = urllib.request.Request(url, data)
    if secret:
        request.add_unredirected_header("Authorization", f"Bearer {secret}")
    proxies = urllib.request.ProxyHandler({} if is_nearby(url) else None)
    try:
        with urllib.request.build_opener(proxies).open(request, timeout=CONNECT_WITHIN_S) as answer:
            return answer.status, answer.read(MAX_MESSAGE_BYTES)
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read(MAX_MESSAGE_BYTES)
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise _UnreachableError(
            f"Cannot reach the relay at {url.partition('/api/')[0]}: "
            f"{getattr(cause, 'strerror', None) or cause}. Check the address, and that it runs."
        ) from error


def secret_from(variable: str) -> str:
    secret = os.environ.get(variable, "").strip()
    if not (secret.isascii() and secret.isprintable()):
        raise ArcadeError(f"{variable} may hold only plain letters, digits and signs.")
    return secret


def _create(url: str, key: str) -> Ticket:
    status, body = _call(f"{url}/api/sessions", key, b"")
    if status == http.HTTPStatus.UNAUTHORIZED:
        raise ArcadeError(
            f"The relay at {url} {'refused the key' if key else 'needs its key'}. "
            f"Set {KEY_VARIABLE} to the key that its keeper has."
        )
    try:
        if status != http.HTTPStatus.OK:
            reason = msgspec.json.decode(body, type=Down).reason
            raise ArcadeError(f"The relay at {url} made no session: {reason!r}.")
        ticket = msgspec.json.decode(body, type=Ticket)
        if _ID.fullmatch(ticket.id) and (ticket.watch_url + ticket.token).isprintable():
            return ticket
    except msgspec.DecodeError:
        pass
    raise ArcadeError(f"{url} does not answer as a relay does (HTTP {status}). Check the address.")


def _is_gone(url: str, name: str) -> bool:
    """While the relay cannot be reached, the session is taken to be there."""
    try:
        status, body = _call(f"{url}/api/sessions/{name}/state")
    except _UnreachableError:
        return False
    return status == http.HTTPStatus.NOT_FOUND and b"no such session" in body


def folder_for(relay: str) -> Path:
    return data_folder() / "broadcasts" / hashlib.sha256(relay.encode()).hexdigest()[:16]


def _named(folder: Path, url: str, name: str) -> Spool:
    path, token = folder / f"{name}.sqlite", secret_from(TOKEN_VARIABLE)
    if not _ID.fullmatch(name):
        raise ArcadeError(f"A session is `{NEW}`, or the 24 letters and digits that end its link.")
    if not (token or path.exists()):
        raise ArcadeError(
            f"That session was not started here. Set {TOKEN_VARIABLE} to its token, or leave "
            "--session out."
        )
    if _is_gone(url, name):
        raise ArcadeError(f"The relay has no session {name}. Leave --session out for a new one.")
    spool = Spool(path)
    if token or spool.ticket is None:
        spool.keep(Ticket(name, token, f"{url}/watch/{name}"))
    return spool


def open_spool(folder: Path, url: str, session: str | None, key: str) -> Spool:
    """By default the latest session that no other broadcast is using, so that its link stays."""
    if session not in (None, NEW):
        return _named(folder, url, str(session).strip().lower())
    saved = sorted(folder.glob("*.sqlite"), key=lambda path: -path.stat().st_mtime)
    for path in saved if session is None else ():
        try:
            spool = Spool(path)
        except InUseError:
            continue
        if spool.ticket is not None and not _is_gone(url, path.stem):
            return spool
        spool.close()
        path.unlink()
    ticket = _create(url, key)
    (spool := Spool(folder / f"{ticket.id}.sqlite")).keep(ticket)
    return spool
