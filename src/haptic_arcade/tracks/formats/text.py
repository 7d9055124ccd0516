"""Opens a track that is text."""

import io
import json
from typing import BinaryIO, TextIO

from haptic_arcade.tracks.limits import TrackError

MAX_BYTES = 256 << 20
MAX_LINE = 1 << 20
"""In characters, of a line or a cue."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TrackError(f"it is over the limit of {MAX_BYTES >> 20} MB for a track as text")


def as_text(file: BinaryIO) -> TextIO:
    """Bytes that are not text can only be in a title or a comment, or else are refused later."""
    check_size(file.seek(0, io.SEEK_END))
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding, errors="replace")
