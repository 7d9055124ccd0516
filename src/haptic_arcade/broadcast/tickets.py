"""Finds the session to broadcast to: the one from last time, a named one, or a new one."""

import hashlib
import http.client
import os
import ssl
import urllib.error
import urllib.request
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

import msgspec

from haptic_arcade.broadcast.connection import CONNECT_WITHIN_S, cause_of, is_nearby
from haptic_arcade.broadcast.spool import Spool
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import data_folder
from haptic_arcade.relay.addresses import KEY_VARIABLE
from haptic_arcade.relay.database import InUseError
from haptic_arcade.relay.protocol import (
    MAX_MESSAGE_BYTES,
    NO_SESSION_REASON,
    SESSION_ID,
    Down,
    Ticket,
)
from haptic_arcade.relay.store import FORMAT_VERSION
from haptic_arcade.stored import load_stored, save_stored

TOKEN_VARIABLE = "HAPTIC_ARCADE_TOKEN"
NEW = "new"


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
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        is_there = isinstance(cause, ssl.SSLCertVerificationError)
        advice = "" if is_there else " Check that it runs, and its address: is it http or https?"
        raise _UnreachableError(
            f"Cannot reach the relay at {url.partition('/api/')[0]}: {cause_of(cause)}.{advice}"
        ) from error


def secret_from(variable: str) -> str:
    secret = os.environ.get(variable, "").strip()
    if not (secret.isascii() and secret.isprintable()):
        raise ArcadeError(f"{variable} may hold only plain letters, digits and signs.")
    return secret


def _create(url: str, key: str) -> Ticket:
    status, body = _call(f"{url}/api/sessions", key, b"")
    if status == HTTPStatus.UNAUTHORIZED:
        raise ArcadeError(
            f"The relay at {url} {'refused the key' if key else 'needs its key'}. "
            f"Set {KEY_VARIABLE} to the key that its keeper has."
        )
    try:
        if status != HTTPStatus.OK:
            reason = msgspec.json.decode(body, type=Down).reason
            raise ArcadeError(f"The relay at {url} made no session: {reason!r}.")
        ticket = msgspec.json.decode(body, type=Ticket)
        if SESSION_ID.fullmatch(ticket.id) and (ticket.watch_url + ticket.token).isprintable():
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
    return status == HTTPStatus.NOT_FOUND and NO_SESSION_REASON.encode() in body


def folder_for(name: str) -> Path:
    digest = hashlib.sha256(os.fsencode(name)).hexdigest()
    return data_folder() / "broadcasts" / digest[:16]


def _named(folder: Path, url: str, name: str) -> Spool:
    path, token = folder / f"{name}.sqlite", secret_from(TOKEN_VARIABLE)
    if not SESSION_ID.fullmatch(name):
        raise ArcadeError(f"A session is `{NEW}`, or the 24 letters and digits that end its link.")
    if not (token or path.exists()):
        raise ArcadeError(
            f"That session was not started here. Set {TOKEN_VARIABLE} to its token, or leave "
            "--session out."
        )
    if _is_gone(url, name):
        raise ArcadeError(f"The relay has no session {name}. Leave --session out for a new one.")
    # A state with no seq changes nothing, but its token is checked first.
    if token and _call(f"{url}/api/sessions/{name}/state", token, b"")[0] != HTTPStatus.BAD_REQUEST:
        raise ArcadeError(f"The relay refused the token in {TOKEN_VARIABLE}. Check it.")
    spool = Spool(path)
    if token or spool.ticket is None:
        spool.keep(Ticket(name, token, f"{url}/watch/{name}"))
    return spool


class _Resumable(msgspec.Struct):
    """Sessions in the order that broadcasts take them, so that each of several keeps its link."""

    sessions: list[Annotated[str, msgspec.Meta(pattern=f"^{SESSION_ID.pattern}$")]] = []
    version: int = FORMAT_VERSION


def open_spool(folder: Path, url: str, session: str | None, key: str) -> tuple[Spool, bool]:
    """Also say whether the relay has lost the session that would have been resumed."""
    listing, session = folder / "resumable.json", session and session.strip().lower()
    names = load_stored(listing, FORMAT_VERSION, lambda v: msgspec.convert(v, _Resumable)).sessions
    if session not in (None, NEW):
        spool = _named(folder, url, str(session))
        save_stored(listing, _Resumable(list(dict.fromkeys([str(session), *names]))))
        return spool, False
    kept = []
    for index, name in enumerate(names if session is None else ()):
        try:
            spool = Spool(folder / f"{name}.sqlite")
        except InUseError:
            kept.append(name)
            continue
        if spool.ticket is not None and not _is_gone(url, name):
            save_stored(listing, _Resumable(kept + names[index:]))
            return spool, len(kept) < index
        spool.close()  # its file stays, since the relay may only have been given the wrong data
    ticket = _create(url, key)
    (spool := Spool(folder / f"{ticket.id}.sqlite")).keep(ticket)
    save_stored(listing, _Resumable([*kept, ticket.id]))
    return spool, session is None and kept != names
