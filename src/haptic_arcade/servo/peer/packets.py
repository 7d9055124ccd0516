"""What two matches tell each other. Every field has a range, and so none can hold a NaN."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

SYNC_HZ = 125
# Lengths, speeds and turns are sent as whole numbers of this many to the SI unit.
PER_UNIT = 10_000
MAX_EVENTS, MAX_ACTIONS, MAX_SCORE = 32, 8, 9999
MAX_WORDS_LENGTH = 160

Player = Literal[0, 1]
Count = Annotated[int, Meta(ge=0, lt=1 << 31)]
_Number = Annotated[int, Meta(ge=-1000 * PER_UNIT, le=1000 * PER_UNIT)]
_Name = Annotated[str, Meta(pattern=r"\A[\w-]{1,32}\Z")]
_Text = Annotated[str, Meta(pattern=r"\A[ -~·•]{0,40}\Z")]
_Points = Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
_State = Annotated[bytes, Meta(max_length=512)]


class PeerError(Exception):
    """The other machine said something that cannot be so. The message is the cause alone."""


class Compact(Struct, frozen=True, array_like=True, forbid_unknown_fields=True, gc=False):
    pass


class Motion(Compact, frozen=True):
    slot: Annotated[int, Meta(ge=0, le=255)]
    enabled: bool
    hidden: bool
    numbers: Annotated[list[_Number], Meta(min_length=14, max_length=14)]
    """Position, orientation, scale, velocity and spin."""


Motions = Annotated[list[Motion], Meta(max_length=32)]


class Happening(Compact, frozen=True):
    name: _Name
    player: Player | None
    at: tuple[_Number, _Number, _Number]
    strength: Annotated[int, Meta(ge=0, le=PER_UNIT)]
    words: Annotated[str, Meta(pattern=rf"\A[ -~]{{0,{MAX_WORDS_LENGTH}}}\Z")] = ""


class Play(Compact, frozen=True):
    """Only the machine that decides sends this."""

    state: _State
    ball: Motion | None
    pieces: Motions
    readouts: Annotated[dict[_Name, _Text], Meta(max_length=32)]
    hands_over: bool


class Packet(Compact, frozen=True, tag=0):
    """Bodies and readouts are sent only when they have changed."""

    match: Count
    tick: Count
    """The sender's time, at SYNC_HZ."""
    resets: Count
    delay_ticks: Annotated[int, Meta(gt=-(1 << 31), lt=1 << 31)]
    """From the tick on a packet to the one at which the sender acts on it."""
    points: tuple[_Points, _Points]
    """All that the sender's own decisions have added to each score."""
    player: _State
    bodies: Motions
    play: Play | None
    events: Annotated[list[Happening], Meta(max_length=MAX_EVENTS)]
    actions: Annotated[list[tuple[Player, _Name]], Meta(max_length=MAX_ACTIONS)]
    asks_reset: bool
    finished: bool
    paused: bool
    ended_s: Annotated[float, Meta(ge=0, le=1e8)] | None
    """The sender stopped at this time, and will decide nothing more."""
