"""Where sessions are kept. A session has a log of numbered batches of cues, and named parts."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import NamedTuple, Protocol

from msgspec import Struct

from haptic_arcade.errors import ArcadeError

FORMAT_VERSION = 1
# A session that nobody publishes to for this long is deleted.
SESSION_LIFE_MS = 30 * 24 * 3_600_000

Unfollow = Callable[[], Awaitable[None]]


class StoreError(ArcadeError):
    """It cannot be reached or written for now."""


class OvertakenError(Exception):
    """Another relay has added to the log meanwhile."""


class Session(Struct, frozen=True):
    token_hash: str
    created_ms: int
    used_ms: int


class Batch(NamedTuple):
    seq: int
    first_ms: int
    last_ms: int
    cues: bytes
    """A JSON list without its brackets, so that batches are joined and never encoded again."""
    position: int = 0
    """The store's own name for its place."""


class Store(Protocol):
    is_shared: bool
    """Other relays may write to it."""

    async def put(self, name: str, session: Session) -> None: ...
    async def get(self, name: str) -> Session | None: ...
    async def delete(self, name: str) -> None: ...
    async def count(self) -> int: ...
    async def last(self, name: str) -> Batch | None: ...

    async def append(self, name: str, batch: Batch, after: int) -> Batch:
        """Once this returns, a kill loses nothing. `after` is the last batch's position."""

    def read(self, name: str, since_ms: int, until_ms: int) -> AsyncGenerator[Batch, None]:
        """In order, at least those with a cue in this time."""

    async def follow(self, name: str, after: int, take: Callable[[Batch], None]) -> Unfollow:
        """Pass on what other relays append."""

    async def save(self, name: str, shelf: str, key: str, data: bytes) -> None:
        """A part of a session, such as a second of its video. It is kept as long as cues are."""

    async def load(self, name: str, shelf: str, key: str) -> bytes | None: ...
    async def clear(self, name: str, shelf: str) -> None: ...
    async def viewers_elsewhere(self, name: str, here: int) -> int: ...

    async def prune(self) -> None:
        """Drop what is past its retention."""

    async def close(self) -> None: ...


def wrong_version(where: object, found: object) -> ArcadeError:
    return ArcadeError(
        f"{where} has format version {found}, and this Haptic Arcade reads {FORMAT_VERSION}."
    )
