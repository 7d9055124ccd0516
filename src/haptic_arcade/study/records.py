"""What is saved of a participant and of a trial. None of it says who, where or when."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from haptic_arcade.servo.records import Timing
from haptic_arcade.study.design import FORMAT_VERSION
from haptic_arcade.study.schedule import Task

Cause = Literal["restarted", "paused", "unplugged", "stalled", "forces stopped", "device trouble"]
_Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class Rig(Struct, frozen=True):
    """What was played on."""

    seat: str
    """Its kind alone: a port, or the name of a pad, may say whose it is."""
    vibrates: bool = False
    pushes: bool = False
    motor_thresholds: tuple[float, float] | None = None


class Entrant(Struct, frozen=True, kw_only=True):
    """A participant or, in a dry run, a bot."""

    version: int = FORMAT_VERSION
    design: str
    simulated: bool
    code: str
    place: Annotated[int, Meta(ge=1)]
    """In the queue, which decides the order of conditions."""
    rig: Rig


class Interruption(Struct, frozen=True):
    cause: Cause
    at_s: _Seconds
    """In the recording."""
    lasted_s: _Seconds = 0.0


class Trial(Struct, frozen=True, kw_only=True):
    version: int = FORMAT_VERSION
    design: str
    simulated: bool
    code: str
    task: Task
    time_s: _Seconds | None
    """To finish, or to answer. None if time ran out."""
    levels_done: int | None = None
    wall_hits: int | None = None
    overshoots: int | None = None
    answer_m: Annotated[float, Meta(ge=-1, le=1)] | None = None
    interruptions: tuple[Interruption, ...] = ()
    timing: Timing | None
    """None where there was no real-time loop."""
