"""The store of a lone relay. A commit takes microseconds, so it is made in the loop.

Parts are large, so they are files, which a thread reads and writes.
"""

import asyncio
import contextlib
import shutil
import sqlite3
from collections.abc import AsyncGenerator, Callable
from pathlib import Path
from typing import Any

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import replacing
from haptic_arcade.relay.database import open_database
from haptic_arcade.relay.protocol import RETENTION_MS, now_ms
from haptic_arcade.relay.store import SESSION_LIFE_MS, Batch, Session, StoreError, Unfollow

FILE_NAME = "relay.sqlite"
ROWS_AT_ONCE = 500
# Times never fall within a session, so this key is in the order of the log too.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, token_hash TEXT, created_ms INTEGER, used_ms INTEGER);
CREATE TABLE IF NOT EXISTS batches (
    session TEXT, last_ms INTEGER, seq INTEGER, first_ms INTEGER, cues BLOB,
    PRIMARY KEY (session, last_ms, seq)) WITHOUT ROWID
"""
_BATCHES = "SELECT seq, first_ms, last_ms, cues FROM batches WHERE session = ?"


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def _drop_old_files(folder: Path) -> None:
    for path in folder.glob("*/*/*"):
        with contextlib.suppress(OSError):
            if 1000 * path.stat().st_mtime < now_ms() - RETENTION_MS:
                path.unlink()


class SqliteStore:
    is_shared = False

    def __init__(self, folder: Path) -> None:
        self._database = open_database(folder / FILE_NAME, _SCHEMA)
        self._parts = folder / "parts"
        self._parts.mkdir(0o700, exist_ok=True)

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"the relay's database failed: {error}") from error

    async def put(self, name: str, session: Session) -> None:
        values = session.token_hash, session.created_ms, session.used_ms
        self._run("REPLACE INTO sessions VALUES (?, ?, ?, ?)", name, *values)

    async def get(self, name: str) -> Session | None:
        rows = self._run("SELECT token_hash, created_ms, used_ms FROM sessions WHERE id = ?", name)
        return Session(*rows[0]) if rows else None

    async def delete(self, name: str) -> None:
        await self._drop_batches(name, 1 << 62)
        self._run("DELETE FROM sessions WHERE id = ?", name)
        self._run("DELETE FROM batches WHERE session = ?", name)
        await self.clear(name, "")

    async def count(self) -> int:
        return int(self._run("SELECT count(*) FROM sessions")[0][0])

    async def last(self, name: str) -> Batch | None:
        rows = self._run(f"{_BATCHES} ORDER BY last_ms DESC, seq DESC LIMIT 1", name)
        return Batch(*rows[0]) if rows else None

    async def append(self, name: str, batch: Batch, after: int) -> Batch:
        values = batch.last_ms, batch.seq, batch.first_ms, batch.cues
        self._run("INSERT INTO batches VALUES (?, ?, ?, ?, ?)", name, *values)
        return batch

    async def read(self, name: str, since_ms: int, until_ms: int) -> AsyncGenerator[Batch, None]:
        page = f"{_BATCHES} AND (last_ms, seq) > (?, ?) ORDER BY last_ms, seq LIMIT {ROWS_AT_ONCE}"
        place = (since_ms, 0)
        while batches := [Batch(*row) for row in self._run(page, name, *place)]:
            for batch in batches:
                if batch.first_ms >= until_ms:
                    return
                yield batch
            place = batches[-1].last_ms, batches[-1].seq
            await asyncio.sleep(0)

    async def follow(self, name: str, after: int, take: Callable[[Batch], None]) -> Unfollow:
        return lambda: asyncio.sleep(0)

    async def save(self, name: str, shelf: str, key: str, data: bytes) -> None:
        try:
            await asyncio.to_thread(_write, self._parts / name / shelf / key, data)
        except ArcadeError as error:
            raise StoreError("the relay cannot write to its disk") from error

    async def load(self, name: str, shelf: str, key: str) -> bytes | None:
        try:
            return await asyncio.to_thread((self._parts / name / shelf / key).read_bytes)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StoreError("the relay cannot read its disk") from error

    async def clear(self, name: str, shelf: str) -> None:
        await asyncio.to_thread(shutil.rmtree, self._parts / name / shelf, ignore_errors=True)

    def drop_parts(self) -> None:
        shutil.rmtree(self._parts, ignore_errors=True)

    async def viewers_elsewhere(self, name: str, here: int) -> int:
        return 0

    async def prune(self) -> None:
        await asyncio.to_thread(_drop_old_files, self._parts)
        for name, used_ms in self._run("SELECT id, used_ms FROM sessions"):
            if used_ms < now_ms() - SESSION_LIFE_MS:
                await self.delete(name)
            else:
                await self._drop_batches(name, now_ms() - RETENTION_MS)

    async def _drop_batches(self, name: str, before_ms: int) -> None:
        """A few at a time, so that viewers do not wait."""
        oldest = "SELECT last_ms FROM batches WHERE session = ? AND last_ms < ? ORDER BY last_ms"
        while rows := self._run(f"{oldest} LIMIT {ROWS_AT_ONCE}", name, before_ms):
            self._run("DELETE FROM batches WHERE session = ? AND last_ms <= ?", name, rows[-1][0])
            await asyncio.sleep(0)

    async def close(self) -> None:
        self._database.close()
