"""Reads and writes the small JSON files that are kept between runs."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained, replacing

MAX_FILE_BYTES = 1 << 20

Stored = TypeVar("Stored")


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def load_stored(path: Path, version: int, parse: Callable[[dict[str, Any]], Stored]) -> Stored:
    """A missing file is an empty one. A faulty one is refused, and left as it is."""
    with explained("read", path):
        if not path.exists():
            return parse({})
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise ArcadeError(f"It is over the limit of {MAX_FILE_BYTES >> 20} MB.")
        values = json.loads(data)
        if not isinstance(values, dict):
            raise ArcadeError("It must hold one JSON object.")
        found = next((value for key, value in values.items() if plain_key(key) == "version"), 1)
        if found not in (version, str(version)):
            raise ArcadeError(f"It has version {found}, and this Haptic Arcade reads {version}.")
        return parse(values)
    except (ValueError, RecursionError, ArcadeError) as error:
        cause = str(error) if isinstance(error, ArcadeError) else f"It is not JSON: {error}."
        raise ArcadeError(
            f"Cannot use {path}. {cause} Correct the file, or delete it to start afresh."
        ) from error


def save_stored(path: Path, value: msgspec.Struct) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave an empty file in place of the last
