"""The plain values that pass between a game and the engine. Players are counted from 0."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from haptic_arcade.physics import Vec3
from haptic_arcade.tracks import Cue, Levels

Level = Literal["easy", "medium", "hard"]


def own_end(player: int) -> float:
    """The sign of y in a player's half, where two face each other along y."""
    return -1.0 if player == 0 else 1.0


class GameSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Annotate each field with msgspec.Meta: its title, range and step make the menu."""


class Event(Struct, frozen=True, omit_defaults=True, tag="event"):
    """Something happened. Touch, sound and picture all follow from these."""

    name: str
    time_s: float
    player: int | None
    at: Vec3
    strength: float
    words: str = ""
    """What is spoken of it."""


class Action(Struct, frozen=True):
    """A named command, with the key and the SDL pad button that give it by default."""

    name: str
    title: str
    key: str
    button: str | None = None
    by_hand: bool = False
    """It belongs to a player's hand, as a grip does. The mouse button gives it too."""
    other_key: str = ""
    """It works as well, unless it has been given to something else."""
    momentary: bool = False
    """Only its press matters, so that it is never made a toggle."""
    second_key: str = ""
    """Player 2's key, for when both are at the keyboard. `key` is then player 1's alone."""


def on_buttons(actions: Sequence[Action]) -> list[Action]:
    """What a force device's buttons do, in their order: the grip, and then the next two actions."""
    return sorted(actions, key=lambda action: not action.by_hand)[:3]


class Touch(NamedTuple):
    """The cues of an event, for its own player and for the others."""

    own: Cue | None
    others: Cue | None = None


def touch_of(touches: Mapping[str, Touch | Cue], event: str) -> Touch:
    touch = touches.get(event)
    return Touch(touch) if touch is None or isinstance(touch, Cue) else Touch(*touch)


class Hum(NamedTuple):
    """For the glossary: motor levels that last."""

    title: str
    meaning: str
    levels: Levels


WALL_HUMS = (
    Hum("Left edge", "You are pressing on the wall to your left.", (0.4, 0.0)),
    Hum("Right edge", "You are pressing on the wall to your right.", (0.0, 0.4)),
)


class Aim(NamedTuple):
    """What the guide tells a player."""

    at: Sequence[float]
    """Where they had best be."""
    within_m: float
    """So near counts as lined up."""
    in_s: float | None = None
    """Until what they wait for arrives. With None, the guide judges by how `at` nears the reach."""
    acts: bool = False
    """They must strike or let go when it does."""
    origin: Sequence[float] | None = None
    """What must get there, if that is not the hand."""


class Move(NamedTuple):
    target: Vec3
    speed_m_s: float
    holds: tuple[str, ...] = ()
    """The actions whose buttons are down."""
    turn: Vec3 = (0.0, 0.0, 0.0)
    walk: tuple[float, float] = (0.0, 0.0)


@dataclass
class Thought:
    """A question for a game's `plan`, which is worked out away from the real-time loop."""

    question: object
    due_s: float
    answer: object = None

    def is_ready(self, time_s: float) -> bool:
        """Never before it is due, so that a match does not depend on the computer's speed."""
        return time_s >= self.due_s and self.answer is not None


class Bot(Protocol):
    def act(self) -> Move | None:
        """Called on each slow tick. None carries on with the last move."""
