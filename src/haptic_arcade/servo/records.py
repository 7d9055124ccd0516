"""What a match gives out as it runs. A recording is these, in order."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from haptic_arcade.games.options import Value
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.scene import Scene
from haptic_arcade.games.terms import Action, Event
from haptic_arcade.servo.seat_spec import Source
from haptic_arcade.tracks import Levels

FRAME_HZ = 125
POSE_WIDTH = 8
SAMPLE_WIDTH = 7


class SeatInfo(Struct, frozen=True):
    seat: str
    name: str
    source: Source
    reach: Reach
    peak_force_n: Annotated[float, Meta(gt=0)]
    feels_vibration: bool
    """Real motors shake this player's hands."""
    buttons: int = 0
    """Of a force device."""
    scale: float = 1.0
    """Metres in the world for each metre of the real hand."""

    @property
    def is_person(self) -> bool:
        """At this machine."""
        return self.source not in ("bot", "peer")


def first_person_in(seats: Sequence[SeatInfo]) -> int:
    """The first person at this machine, or else its first bot."""
    ranks = [(not seat.is_person, seat.source == "peer") for seat in seats]
    return ranks.index(min(ranks))


class Header(Struct, frozen=True, tag="header"):
    game: str
    title: str
    seed: int
    settings: dict[str, Value]
    seats: Annotated[tuple[SeatInfo, ...], Meta(min_length=1, max_length=2)]
    scene: Scene
    actions: tuple[Action, ...] = ()
    help_lines: tuple[str, ...] = ()
    takes_turns: bool = False
    course: str = ""
    """For a race, the name under which best times with these settings are kept."""
    guided: Annotated[int, Meta(ge=0, le=1)] | None = None
    """The player who has the guide."""
    pace: float = 1.0

    @property
    def grip(self) -> Action | None:
        """The action that the mouse button gives."""
        return next((action for action in self.actions if action.by_hand), None)

    @property
    def first_person(self) -> int:
        return first_person_in(self.seats)


class SeatFrame(Struct, frozen=True, gc=False):
    motors: Levels
    samples: list[float]
    """Rows of time, the hand's x, y, z in the world, and the guarded force right, forward, up."""


class Frame(Struct, frozen=True, gc=False, tag="frame"):
    time_s: float
    poses: list[float]
    """Rows of x, y, z, orientation w, x, y, z, and scale, for the scene's followed bodies."""
    scores: list[int]
    readouts: dict[str, str]
    seats: list[SeatFrame]


class Input(Struct, frozen=True, tag="input"):
    """A player's action. Their motion is in the frames."""

    time_s: float
    player: int
    action: str
    pressed: bool


class Timing(Struct, frozen=True):
    rate_hz: float
    late_us_p99: float
    missed: int
    tick_us: float
    """The mean time that the loop was busy for in each period."""
    cpu_share: float
    real_time_priority: bool


class Result(Struct, frozen=True, omit_defaults=True, tag="result"):
    game: str
    seconds: float
    finished: bool
    winner: int | None
    """Counted from 1."""
    scores: list[int]
    events: dict[str, int]
    state_hash: str
    seed: int
    servo: Timing | None = None
    race_s: float | None = None
    """The time that a finished race took."""


Record = Header | Frame | Event | Input | Result
