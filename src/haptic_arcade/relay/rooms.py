"""All of a relay's sessions: making them, finding them, and letting them go."""

import asyncio
import contextlib
import hashlib
import hmac
import secrets
import time
from collections import Counter

from msgspec import structs

from haptic_arcade.relay.protocol import (
    NO_SESSION,
    NO_SESSION_REASON,
    SESSION_ID,
    RefusedError,
    now_ms,
)
from haptic_arcade.relay.room import Room
from haptic_arcade.relay.store import Session, Store, StoreError

MAX_SESSIONS = 1000
TEND_EVERY_S, PRUNE_EVERY_S = 1.0, 600.0
IDLE_ROOM_S = 30.0
TOUCH_EVERY_MS = 3_600_000


def digest(secret: str) -> str:
    """A token is 256 random bits, so there is nothing for a slow hash to protect."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def is_secret(given: str, hashed: str) -> bool:
    return hmac.compare_digest(digest(given), hashed)


class Rooms:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.counts: Counter[str] = Counter()
        self.open: dict[str, Room] = {}
        self._opening, self._creating = asyncio.Lock(), asyncio.Lock()

    async def create(self) -> tuple[str, str]:
        """Its id and its token."""
        name, token = secrets.token_hex(12), secrets.token_urlsafe(32)
        async with self._creating:
            if await self.store.count() >= MAX_SESSIONS:
                raise RefusedError(429, f"this relay has its limit of {MAX_SESSIONS} sessions")
            await self.store.put(name, Session(digest(token), now_ms(), now_ms()))
        return name, token

    async def find(self, name: str) -> Room:
        if name not in self.open:
            if not (session := SESSION_ID.fullmatch(name) and await self.store.get(name)):
                raise RefusedError(404, NO_SESSION_REASON)
            async with self._opening:
                if name not in self.open:
                    await (room := Room(name, session, self.store, self.counts)).open()
                    self.open[name] = room
        self.open[name].wanted_s = time.monotonic()
        return self.open[name]

    async def owned(self, name: str, token: str) -> Room:
        room = await self.find(name)
        if not is_secret(token, room.session.token_hash):
            raise RefusedError(401, "this needs the session's token, as Authorization: Bearer")
        if room.session.used_ms < now_ms() - TOUCH_EVERY_MS and await self.store.get(name):
            room.session = structs.replace(room.session, used_ms=now_ms())
            await self.store.put(name, room.session)
        return room

    async def delete(self, room: Room) -> None:
        room.is_deleted = True
        await self.store.delete(room.name)
        await self._let_go(room, NO_SESSION)

    async def _let_go(self, room: Room, code: int) -> None:
        if self.open.pop(room.name, None) is not None:
            room.audience.flush()
            await room.close()
            closing = (socket.close(code=code, drain=False) for socket in list(room.sockets))
            await asyncio.gather(*closing, return_exceptions=True)

    async def keep_viewers(self) -> None:
        """Apart from `keep_store`, so that a store that hangs holds up no viewer."""
        while True:
            await asyncio.sleep(TEND_EVERY_S)
            for room in self.open.values():
                room.tend()

    async def keep_store(self) -> None:
        prune_s = 0.0
        while True:
            with contextlib.suppress(StoreError):
                if time.monotonic() >= prune_s:
                    prune_s = time.monotonic() + PRUNE_EVERY_S
                    await self.store.prune()
            for room in list(self.open.values()):
                with contextlib.suppress(StoreError):
                    await self._review(room)
            await asyncio.sleep(TEND_EVERY_S)

    async def _review(self, room: Room) -> None:
        if await self.store.get(room.name) is None:  # by its age, or through another relay
            await self.delete(room)
        elif not room.sockets and time.monotonic() - room.wanted_s > IDLE_ROOM_S:
            await self._let_go(room, NO_SESSION)
        else:
            await room.holdings.refresh()
            here = len(room.audience)
            room.viewers_elsewhere = await self.store.viewers_elsewhere(room.name, here)

    async def close(self, code: int) -> None:
        for room in list(self.open.values()):
            await self._let_go(room, code)
