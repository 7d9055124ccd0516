"""What the main process and the servo process say to each other, besides records."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from haptic_arcade.devices.kinds import Address
from haptic_arcade.games.options import Value
from haptic_arcade.physics import Vec3
from haptic_arcade.servo.peer.packets import Packet
from haptic_arcade.servo.records import Record
from haptic_arcade.servo.seat_spec import SeatSpec
from haptic_arcade.tracks import Cue

WAITING = "Waiting for the other player."
"""The reason for the brief hold at either end of a match between two machines."""
COMPILING = "Compiling the physics. This happens only once."


class Message(Struct, frozen=True, tag=True):
    pass


class Aids(Struct, frozen=True):
    """For the people at this machine."""

    guide: bool = False
    """Touch and sound say where the target is, and how soon it comes."""
    pace: float = 1.0
    """Below 1 the game is slower."""
    grip_toggles: bool = False
    """One press takes hold, and the next lets go."""


class Start(Message, frozen=True):
    game: str
    seats: tuple[SeatSpec, ...] = (SeatSpec(), SeatSpec())
    seed: int = 0
    seconds: float | None = None
    settings: dict[str, Value] = {}
    windowed: bool = False
    purpose: Literal["match", "backdrop", "warm-up"] = "match"
    """Only a match is recorded, and has a result to show."""
    shared_match: int = 0
    """Where a seat is on another machine: which match between the two this is."""
    aids: Aids = Aids()


class Stop(Message, frozen=True):
    pass


class Pause(Message, frozen=True):
    """It outlasts the match, since another machine may start the next."""

    paused: bool


class Stalled(Message, frozen=True):
    """The window has stopped drawing or, with False, has recovered."""

    stalled: bool


class Point(Message, frozen=True):
    """The pointer was over this point of the world, at this time by time.perf_counter."""

    player: int
    at: Vec3
    time_s: float


class Steer(Message, frozen=True):
    """The direction keys that are held, as right and up on the screen."""

    player: int
    right: float
    up: float
    boost: bool


class Walk(Message, frozen=True):
    player: int
    right: float
    up: float


class Turn(Message, frozen=True):
    """The pointer has turned a hand to this, as an axis in the world whose length is the angle."""

    player: int
    turn: Vec3


class SwitchForces(Message, frozen=True):
    """Stop every force and motor, or start them again."""


class Heard(Message, frozen=True):
    """From the other machine. None says that it has gone, from a match that was already decided."""

    packet: Packet | None


class Act(Message, frozen=True):
    player: int
    action: str
    pressed: bool


class Look(Message, frozen=True):
    """The screen's right and up, in the world."""

    right: Vec3
    up: Vec3


class Strengths(Message, frozen=True):
    overall: float
    pads: dict[str, float]
    pad_thresholds: dict[str, tuple[float, float]] = {}


class TryPad(Message, frozen=True):
    """Buzz a pad briefly, so that its user can judge the strength."""

    number: int
    motor: int | None = None
    """Run only this motor, at its threshold."""


class TryCue(Message, frozen=True):
    """Play it on the gamepads, unless a person's match is running or forces are off."""

    cue: Cue


class AskStatus(Message, frozen=True):
    """Of the people at this machine."""


class Status(Message, frozen=True):
    """The answer to that, or to a gamepad's status button."""

    text: str


class Begun(Message, frozen=True):
    """The records that follow belong to this request."""

    request: Start


class Compiling(Message, frozen=True):
    share_done: float


class PadInfo(Struct, frozen=True):
    number: int
    name: str
    motors: int


class Found(Message, frozen=True):
    """The devices present. The first of these also says that the servo is ready."""

    pads: tuple[PadInfo, ...]
    devices: tuple[Address, ...] = ()
    """The real ones that have been set up."""


class Gauge(Message, frozen=True):
    """How a player's real device is doing. One comes four times a second."""

    player: int
    rate_hz: float
    delay_s: float
    stiffness_n_m: float
    notice: str


class Opening(Message, frozen=True):
    """A device is being opened, or its code compiled, which takes a few seconds."""

    text: str


class Unguarded(Message, frozen=True):
    """These devices are open, and may keep their last force if the servo dies."""

    devices: tuple[Address, ...]


class PadPressed(Message, frozen=True):
    button: str


class Held(Message, frozen=True):
    """The match stands still, or with `held` false, runs again."""

    held: bool
    reason: str = ""
    """Empty when it was the player who asked."""


class Retuned(Message, frozen=True):
    """The game changed these settings during play."""

    settings: dict[str, Value]


class Failed(Message, frozen=True):
    """The match is over or never began, and every output is off."""

    reason: str
    fatal: bool = False
    """The servo process has gone too."""


class Forces(Message, frozen=True):
    on: bool


class Told(Message, frozen=True):
    """For the other machine."""

    packet: Packet


class Refused(Message, frozen=True):
    """The other machine sent play that cannot be so. The match is held."""

    cause: str


class Notice(Message, frozen=True):
    """How a meeting over the network stands. It holds until the next."""

    text: str


class Unjoined(Message, frozen=True):
    """The host was never reached, or said no."""

    reason: str


_Controls = Point | Steer | Walk | Turn | Act | Look | SwitchForces
Command = (
    Start | Stop | Pause | Stalled | Strengths | TryPad | TryCue | AskStatus | Heard | _Controls
)
_Network = Told | Refused | Notice | Unjoined
_Devices = Found | PadPressed | Gauge | Opening | Unguarded
_Match = Begun | Held | Retuned | Status | Failed
Report = Record | Compiling | Forces | _Match | _Devices | _Network
Listener = Callable[[Report], None]
