"""What broadcasters, relays and viewers say to each other. Times are the relay's, in Unix ms."""

import re
import time
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

VERSION = 1
USUAL_PORT = 47810
SESSION_ID = re.compile(r"[0-9a-f]{24}")
CONTROLLERS = 3
CHANNELS = 2 * CONTROLLERS
FULL = 1000
"""As in a track, whose module would load NumPy."""
# No cue lasts longer, so whatever dies, every motor is still within 2 s. A held level is renewed.
LEASE_MS = 1800
RENEW_MS = 600
MAX_DELAY_S = 120
HISTORY_MS = 1000 * MAX_DELAY_S + 2000
RETENTION_MS = 24 * 3_600_000
MAX_BATCH_CUES = 500
MAX_MESSAGE_BYTES = 32 << 10
# A part must fit in one NATS message, whose usual limit is 1 MB.
MAX_PART_BYTES = 900 << 10
MAX_UPLOAD_BYTES = 4 << 20
MAX_SEGMENTS, MAX_REEL_BYTES = 4 * 3600, 8 << 30
MAX_FILM_HOURS = 6
SOUND_MS = 500
"""The length of each piece of a live fingerprint."""
KEPT_SOUNDS = (HISTORY_MS + 24_000) // SOUND_MS
"""A search compares up to 24 s of what the most delayed viewer has heard."""
NO_SESSION_REASON = "there is no such session"
"""By this a broadcaster tells a lost session from some other server's 404."""
# WebSocket close codes.
NO_SESSION, REPLACED, TOO_CHATTY = 4404, 4409, 4429


class RefusedError(Exception):
    """The relay says no. `status` is HTTP's."""

    def __init__(self, status: int, reason: str, expected: int | None = None) -> None:
        super().__init__(reason)
        self.status, self.expected = status, expected


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Cue(NamedTuple):
    """It takes over its motor from any earlier cue, and then ends by itself."""

    time_ms: Annotated[int, Meta(ge=0, le=1 << 53)]
    channel: Annotated[int, Meta(ge=0, lt=CHANNELS)]
    level: Annotated[int, Meta(ge=0, le=FULL)]
    length_ms: Annotated[int, Meta(ge=0, le=LEASE_MS)]

    def level_at(self, time_ms: float) -> int:
        return self.level if time_ms < self.time_ms + self.length_ms else 0


def still_cues() -> list[Cue]:
    """What rules each channel before its first cue."""
    return [Cue(0, channel, 0, 0) for channel in range(CHANNELS)]


class Up(Struct, omit_defaults=True):
    """To the relay: a broadcaster's batch, or anybody's ping."""

    seq: Annotated[int, Meta(ge=0, le=1 << 53)] = 0
    cues: Annotated[list[Cue], Meta(max_length=MAX_BATCH_CUES)] = []
    ping: float | None = None


class Reel(Struct, frozen=True):
    """A match's video or a film's fingerprint, with its track, in numbered segments."""

    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{8}\Z")]
    kind: Literal["video", "film"]
    segment_ms: Annotated[int, Meta(ge=1000, le=60_000)]
    count: Annotated[int, Meta(ge=0, le=MAX_SEGMENTS)] = 0
    is_finished: bool = False
    title: Annotated[str, Meta(max_length=255)] = ""


class Segment(Struct, frozen=True):
    media: Annotated[bytes, Meta(max_length=MAX_PART_BYTES)]
    """MPEG-TS for a video, and rows of band energies for a film."""
    track: Annotated[bytes, Meta(max_length=MAX_PART_BYTES)]


class Sound(Struct, frozen=True):
    """A piece of a live fingerprint. Its rows keep the sound card's time, which may drift."""

    first_row: Annotated[int, Meta(ge=0, le=1 << 48)]
    start_ms: Annotated[float, Meta(ge=0, le=1 << 53)]
    rows: Annotated[bytes, Meta(max_length=4096)]


class Upload(Struct):
    """To the relay, as MessagePack: what a broadcaster has beside cues, and some more of it."""

    bands_version: int
    secure_port: Annotated[int, Meta(ge=0, le=65535)] = 0
    sounds: Annotated[list[Sound], Meta(max_length=KEPT_SOUNDS)] = []
    reel: Reel | None = None
    first_segment: Annotated[int, Meta(ge=0)] = 0
    segments: list[Segment] = []


class About(Struct, frozen=True, omit_defaults=True):
    """What a viewer can keep in step by."""

    sound: bool = False
    secure_port: int = 0
    reel: Reel | None = None


class Down(Struct, omit_defaults=True):
    """From the relay: a greeting, which has the version; cues; or an answer."""

    version: int | None = None
    now: int | None = None
    seq: int | None = None
    cues: list[Cue] = []
    pong: float | None = None
    about: About | None = None
    viewers: int | None = None
    ack: int | None = None
    nack: int | None = None
    reason: str = ""
    expected: int | None = None


class Ticket(Struct):
    """A new session. Only its creator ever sees the token."""

    id: str
    token: str
    watch_url: str
