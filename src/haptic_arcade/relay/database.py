"""Opens an SQLite file that is one process's alone, and that its user alone can read."""

import contextlib
import sqlite3
from pathlib import Path

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained
from haptic_arcade.relay.store import FORMAT_VERSION, wrong_version


class InUseError(ArcadeError):
    pass


def open_database(path: Path, schema: str) -> sqlite3.Connection:
    """Each statement is its own commit, which outlives a kill though perhaps not a power cut."""
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        # Closing any handle to a file would drop this process's lock on it, so none is opened.
        with contextlib.suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
    with contextlib.ExitStack() as undo:
        try:
            database = sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)
            undo.callback(database.close)
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version not in (0, FORMAT_VERSION):
                raise wrong_version(path, version)
            database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                f"BEGIN EXCLUSIVE; {schema}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
            )
        except sqlite3.Error as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise InUseError(
                    f"Another program is using {path}. Stop it, or give a relay other --data."
                ) from error
            raise ArcadeError(f"Cannot use {path}: {error}.") from error
        undo.pop_all()
    return database
