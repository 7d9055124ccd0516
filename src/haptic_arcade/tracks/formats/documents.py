"""Reads and writes the tracks that are JSON."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Annotated, BinaryIO, TypeVar

import msgspec
import pyjson5

from haptic_arcade.tracks.formats.text import as_text
from haptic_arcade.tracks.limits import MAX_MS, TrackError
from haptic_arcade.tracks.track import BATCH

MAX_DEPTH = 32
# JSON5 is read into plain objects, which take over ten times the file's size.
MAX_LOOSE_BYTES = 16 << 20

Json = bytes | bytearray | msgspec.Raw
Seconds = Annotated[float, msgspec.Meta(ge=0, le=MAX_MS / 1000)]
Document = TypeVar("Document")


def _line_of(text: bytearray, error: str) -> str:
    """Both libraries end a message with an offset."""
    found = re.search(r"(?:near|byte) (\d+)", error)
    return f"line {text.count(10, 0, int(found[1]) if found else None) + 1}"


def as_json(file: BinaryIO) -> Json:
    """Apple's own files have trailing commas, so what is not JSON is taken as JSON5."""
    stream, text = as_text(file), bytearray()
    while part := stream.read(1 << 20):
        text += part.encode()
    try:
        try:
            msgspec.json.decode(text, type=msgspec.Raw)
        except (msgspec.DecodeError, RecursionError):
            if len(text) > MAX_LOOSE_BYTES:
                raise
            return msgspec.json.encode(pyjson5.decode(text.decode(), maxdepth=MAX_DEPTH))
    except (pyjson5.Json5NestingTooDeep, RecursionError) as error:
        place = _line_of(text, getattr(error, "message", "near 0"))
        raise TrackError(f"{place}: it is nested over {MAX_DEPTH} deep") from None
    except (pyjson5.Json5DecoderException, msgspec.DecodeError, UnicodeError) as error:
        cause = getattr(error, "message", str(error))
        if isinstance(error, pyjson5.Json5EOF) or "truncated" in cause:
            raise TrackError(f"{_line_of(text, '')}: the file is cut off") from None
        raise TrackError(f"{_line_of(text, cause)}: this is not JSON") from None
    return text


def decoded(decoder: msgspec.json.Decoder[Document], text: Json, path: str = "$") -> Document:
    """`path` is where `text` lies in its file."""
    try:
        return decoder.decode(text)
    except msgspec.ValidationError as error:
        fault, _, place = str(error).partition(" - at `$")
        place = (path + place.rstrip("`")).removeprefix("$").lstrip(".") or "its top level"
        raise TrackError(f"{place}: {fault[0].lower()}{fault[1:]}") from None


def listed(items: Iterable[object], indent: int) -> Iterator[bytes]:
    """The inside of a list, an item to a line, without holding all of it."""
    lead, remaining = b"\n" + b" " * indent, iter(items)
    comma = b""
    while batch := list(itertools.islice(remaining, BATCH)):
        yield (
            comma
            + lead
            + msgspec.json.Encoder().encode_lines(batch)[:-1].replace(b"\n", b"," + lead)
        )
        comma = b","
    yield lead[:-2]
