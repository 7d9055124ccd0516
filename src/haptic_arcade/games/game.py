"""What a game provides, and what it is given. Players are counted from 0."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from haptic_arcade.games.scene import Scene
from haptic_arcade.physics import Contact, Hand, Vec3, World
from haptic_arcade.tracks import Cue

Level = Literal["easy", "medium", "hard"]


class GameSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Annotate each field with msgspec.Meta: its title, range and step make the menu."""


class Event(Struct, frozen=True, tag="event"):
    """Something happened. Touch, sound and picture all follow from these."""

    name: str
    time_s: float
    player: int | None
    at: Vec3
    strength: float


class Reach(Struct, frozen=True):
    """The line or plane that a player's hand moves in."""

    centre: Vec3
    axes: tuple[Vec3, ...]
    """Unit vectors in the world: the player's right, then their forward."""
    half_m: tuple[float, ...]
    """From the centre to where the held body meets a wall, along each axis."""
    home: Vec3
    """Where the hand starts, and stays along any axis that the device lacks."""
    stick_m_s: float = 1.5
    """How fast keys or a stick move the hand."""


class Action(Struct, frozen=True):
    """A named command, with the key and the SDL pad button that give it by default."""

    name: str
    title: str
    key: str
    button: str | None = None


class Touch(NamedTuple):
    """The cues of an event, for its own player and for the others."""

    own: Cue | None
    others: Cue | None = None


class Move(NamedTuple):
    target: Vec3
    speed_m_s: float


class Bot(Protocol):
    def act(self) -> Move | None:
        """Called on each slow tick. None carries on with the last move."""


Settings = TypeVar("Settings", bound=GameSettings)


class Game(ABC, Generic[Settings]):
    """Rules run on contacts, on actions and on a slow tick, all in simulated time."""

    name: ClassVar[str]
    title: ClassVar[str]
    blurb: ClassVar[str] = ""
    help_lines: ClassVar[tuple[str, ...]] = ()
    settings_type: ClassVar[type[GameSettings]] = GameSettings
    players: ClassVar[int] = 2
    touches: ClassVar[Mapping[str, Touch]] = {}
    actions: ClassVar[tuple[Action, ...]] = ()
    tick_hz: ClassVar[int] = 50
    """A divisor of 4000. At 4000, on_tick can be a force law."""

    def __init__(self, settings: Settings, seed: int, hand_axes: Sequence[int]) -> None:
        """`hand_axes` says how many axes each player's device senses."""
        self.settings = settings
        self.hand_axes = hand_axes
        self.random = random.Random(seed)
        self.world = World()
        self.hands: list[tuple[Hand, Reach]] = []
        self.scores = [0] * self.players
        self.readouts: dict[str, str] = {}
        self.offered_actions = self.actions
        self.events: list[Event] = []
        self.finished = False
        self.winner: int | None = None
        self.end_s = math.inf
        self.build()

    @abstractmethod
    def build(self) -> None:
        """Fill the world, and add a hand to `hands` for each player."""

    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def bot(self, player: int, level: Level, chance: random.Random) -> Bot: ...

    @property
    def endless(self) -> bool:
        """With these settings, no result can end it."""
        return False

    def on_tick(self) -> None:
        return

    def on_contact(self, contact: Contact) -> None:
        return

    def on_action(self, player: int, name: str, pressed: bool) -> None:
        return

    def emit(
        self,
        name: str,
        player: int | None = None,
        at: Vec3 = (0.0, 0.0, 0.0),
        strength: float = 1.0,
    ) -> None:
        if not math.isfinite(strength + sum(at)):
            raise ValueError(f"event {name!r} needs a finite place and strength")
        strength = min(max(strength, 0.0), 1.0)
        self.events.append(Event(name, self.world.time_s, player, at, strength))

    def finish(self, winner: int | None, linger_s: float = 0.0) -> None:
        """Decide the match. It runs on for `linger_s`, so that the last cue plays out."""
        self.finished, self.winner = True, winner
        self.end_s = self.world.time_s + linger_s


AnyGame = Game[Any]
