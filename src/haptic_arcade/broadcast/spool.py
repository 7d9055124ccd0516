"""A broadcast's file: its session's ticket, and the cues that the relay has not acknowledged."""

import sqlite3
from pathlib import Path
from typing import Any

import msgspec

from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.database import open_database
from haptic_arcade.relay.protocol import RETENTION_MS, Cue, Ticket, now_ms

_SCHEMA = """
CREATE TABLE IF NOT EXISTS ticket (id TEXT PRIMARY KEY, token TEXT, watch_url TEXT);
CREATE TABLE IF NOT EXISTS batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, seq INTEGER, time_ms INTEGER, cues BLOB)
"""


class Spool:
    """Its times are by this machine's clock. Only one thread at a time may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._database = open_database(path, _SCHEMA)
        self._run("DELETE FROM batches WHERE time_ms < ?", now_ms() - RETENTION_MS)
        self.waiting: int = self._run("SELECT count(*) FROM batches")[0][0]

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise ArcadeError(f"Cannot use {self.path}: {error}.") from error

    @property
    def ticket(self) -> Ticket | None:
        return next((Ticket(*row) for row in self._run("SELECT * FROM ticket")), None)

    def keep(self, ticket: Ticket) -> None:
        self._run("REPLACE INTO ticket VALUES (?, ?, ?)", ticket.id, ticket.token, ticket.watch_url)

    def add(self, cues: list[Cue]) -> None:
        values = cues[-1].time_ms, msgspec.json.encode(cues)
        self._run("INSERT INTO batches (time_ms, cues) VALUES (?, ?)", *values)
        self.waiting += 1

    def resume(self, relay_seq: int) -> None:
        """What the relay has is done with. The rest is numbered afresh as it is sent."""
        self.waiting -= len(self._run("DELETE FROM batches WHERE seq <= ? RETURNING 1", relay_seq))
        self._run("UPDATE batches SET seq = NULL WHERE seq IS NOT NULL")

    def number(self, after_row: int, seq: int) -> tuple[int, list[Cue]] | None:
        """The next batch and its row, noted as sent under this seq."""
        next_row = "SELECT id FROM batches WHERE id > ? ORDER BY id LIMIT 1"
        statement = f"UPDATE batches SET seq = ? WHERE id = ({next_row}) RETURNING id, cues"
        rows = self._run(statement, seq, after_row)
        return (rows[0][0], msgspec.json.decode(rows[0][1], type=list[Cue])) if rows else None

    def drop(self, row: int) -> None:
        self._run("DELETE FROM batches WHERE id = ?", row)
        self.waiting -= 1

    def close(self) -> None:
        self._database.close()
