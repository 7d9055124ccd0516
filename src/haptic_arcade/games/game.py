"""What a game provides, and what it is given. Players are counted from 0."""

import contextlib
import functools
import math
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.plain_scene import plain_scene
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.scene import PLAYER_COLORS, Color, Prop, Reaction, Scene
from haptic_arcade.games.terms import (
    Action,
    Aim,
    Bot,
    Event,
    GameSettings,
    Hum,
    Level,
    Move,
    Thought,
    Touch,
)
from haptic_arcade.games.words import score_words
from haptic_arcade.physics import Body, Contact, Hand, Swing, Vec3, World
from haptic_arcade.physics.checks import positive, triple
from haptic_arcade.tracks import STILL, Cue, Levels
from haptic_arcade.user_code import where_is

SLOWEST_PACE = 0.5

# A bot that only follows `Game.target` moves this much as fast as a stick would move its hand.
_CHASING_PACES = {"easy": 0.5, "medium": 1.0, "hard": 2.0}
_SWEEP_S = (5.0, 7.3, 11.0)
# Of half the reach, for a game that gives the guide only a target.
_LINED_UP_SHARE = 0.1


class _Chaser(NamedTuple):
    game: "AnyGame"
    player: int
    pace: float

    def act(self) -> Move:
        reach = self.game.hands[self.player][1]
        target = reach.nearest(self.game.target_place(self.player))
        return Move(target, self.pace * reach.stick_m_s)


Settings = TypeVar("Settings", bound=GameSettings)


class Game(ABC, Generic[Settings]):
    """Rules run on contacts, on actions and on a slow tick, all in simulated time."""

    name: ClassVar[str]
    title: ClassVar[str]
    blurb: ClassVar[str] = ""
    help_lines: ClassVar[tuple[str, ...]] = ()
    settings_type: ClassVar[type[GameSettings]] = GameSettings
    players: ClassVar[int] = 2
    takes_turns: ClassVar[bool] = False
    """If so, two players may share the mouse."""
    touches: Mapping[str, Touch | Cue] = {}
    """What each event feels like. A bare cue is for the event's own player."""
    reactions: Mapping[str, Reaction] = {}
    """What each event looks and sounds like, in the plain scene."""
    meanings: ClassVar[Mapping[str, str]] = {}
    """For the glossary: what each event's cue and sound tell the player.

    Where the other player feels something else, that is under "NAME:others".
    """
    hum_meanings: ClassVar[tuple[Hum, ...]] = ()
    asides: ClassVar[frozenset[str]] = frozenset()
    """The events whose words are spoken only to their own player."""
    keeps_own_pace: ClassVar[bool] = False
    """Its rules follow `pace`. Otherwise each body that `build` leaves loose is slowed for it."""
    actions: ClassVar[tuple[Action, ...]] = ()
    tick_hz: ClassVar[int] = 50
    """A divisor of 4000. At 4000, on_tick can be a force law."""

    def __init_subclass__(cls) -> None:
        """BrickBreaker is called brick-breaker, and has the title Brick Breaker."""
        super().__init_subclass__()
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", cls.__name__)
        if "name" not in vars(cls) and "build" in vars(cls):
            cls.name = words.lower().replace(" ", "-")
        if "title" not in vars(cls) and "build" in vars(cls):
            cls.title = words

    def __init__(
        self, settings: Settings, seed: int, hand_axes: Sequence[int], pace: float = 1.0
    ) -> None:
        """`hand_axes` says along how many axes each player can move their hand."""
        self.settings = settings
        self.hand_axes = hand_axes
        self.pace = pace
        """Below 1, play is slower. Time, the hands and their walls never are."""
        self.random = random.Random(seed)
        self.world = World()
        self.hands: list[tuple[Hand, Reach]] = []
        self.scores = [0] * len(hand_axes)
        self.hums: list[Levels] = [STILL] * len(hand_axes)
        """For each player, motor levels that last until they are changed."""
        self.thoughts: list[Thought] = []
        self.readouts: dict[str, Any] = {}
        """Text for the scene's labels. The plain scene shows score, status, banner and hint."""
        self.colors: dict[Body, Color] = {}
        self.props: list[Prop] = []
        """With `colors`, for the plain scene."""
        self.offered_actions = self.actions
        self.latched: set[tuple[int, str]] = set()
        """Each player and action that a toggle holds down. Clear it when hands must let go."""
        self.events: list[Event] = []
        self.finished = False
        self.winner: int | None = None
        self.race_s: float | None = None
        """The time that a finished race took."""
        self.end_s = math.inf
        self.build()
        for body in () if self.keeps_own_pace else self.world.bodies:
            if body.mass_kg < math.inf and not body.is_held:
                body.pace *= pace
        if len(self.hands) < len(hand_axes):
            raise ArcadeError(
                f"{self.title} is for {len(hand_axes)}, and its build added {len(self.hands)}. "
                "Call add_player for each player, or set `players = 1` in the class."
            )

    @abstractmethod
    def build(self) -> None:
        """Fill the world, and give each player a hand: by `add_player`, or in `hands`."""

    def add_player(
        self, body: Body | None = None, *, half_m: Sequence[float] = (0.2, 0.12)
    ) -> Hand:
        """Give the next player a hand that holds `body`, or else a knob. Two stand side by side.

        It reaches `half_m` from there: along x and, with a second number, along y.
        """
        half_m = tuple(positive("half_m", each) for each in half_m)
        if len(half_m) not in (1, 2):
            raise ValueError("half_m is (x,) for a line, or (x, y) for a plane")
        x = (2 * len(self.hands) + 1 - len(self.hand_axes)) * half_m[0]
        body = body or self.world.add_disc((x, 0), radius_m=max(half_m) / 12, mass_kg=0.1)
        body.confine(moves="xy"[: len(half_m)])
        axes = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))[: len(half_m)]
        self.colors.setdefault(body, PLAYER_COLORS[len(self.hands) % 2])
        reach = Reach(body.position, axes, half_m, body.position, stick_m_s=2 * max(half_m))
        self.hands.append((hand := self.world.add_hand(body), reach))
        return hand

    def scene(self) -> Scene:
        """How it looks and sounds. The plain scene shows the bodies that `build` made."""
        corners = [
            reach.point_at([side * half_m for half_m in reach.half_m])
            for _, reach in self.hands
            for side in (-1, 1)
        ]
        looks = self.colors, self.props, list(self.touches), self.reactions
        return plain_scene(self.world.bodies, corners, *looks)

    def bot(self, player: int, level: Level, chance: random.Random) -> Bot:
        """By default it chases `target`."""
        return _Chaser(self, player, _CHASING_PACES[level])

    def target(self, player: int) -> Body | Sequence[float]:
        """Where that player's hand had best be now. By default it roams all of its reach."""
        reach, turn = self.hands[player][1], math.tau * self.world.time_s
        swings = zip(reach.half_m, _SWEEP_S, strict=False)
        return reach.point_at([half_m * math.sin(turn / period_s) for half_m, period_s in swings])

    def target_place(self, player: int) -> Vec3:
        target = self.target(player)
        try:
            return triple("", target.position if isinstance(target, Body) else target)
        except (TypeError, ValueError):
            where = where_is(self.target)
            raise ArcadeError(
                f"target must give a body or (x, y), not {target!r} {where}."
            ) from None

    def aim(self, player: int) -> Aim | None:
        """For the guide, which is silent at None. It must change nothing."""
        return Aim(self.target_place(player), self.hands[player][1].half_m[0] * _LINED_UP_SHARE)

    @classmethod
    def has_guide(cls) -> bool:
        return cls.target is not Game.target or cls.aim is not Game.aim

    @functools.cached_property
    def swings(self) -> list[Swing]:
        """For each player whose reach throws."""
        return [Swing() for _ in range(self.players)]

    @functools.cached_property
    def walks(self) -> list[tuple[float, float]]:
        """For each player whose reach is a pose: right and forward, each from -1 to 1."""
        return [(0.0, 0.0)] * self.players

    @classmethod
    def players_with(cls, settings: Settings) -> int:
        return cls.players

    @property
    def endless(self) -> bool:
        """With these settings, no result can end it. So it is with a game that has no rules."""
        rules = ("on_tick", "on_contact", "on_action")
        return all(getattr(type(self), name) is getattr(Game, name) for name in rules)

    @classmethod
    def course(cls, settings: Settings) -> str:
        """For a race, the name under which best times with these settings are kept."""
        return ""

    @staticmethod
    def plan(question: object) -> object:
        """Answer what `think` asks. It takes and gives plain data, perhaps in another process."""
        raise NotImplementedError("a game that thinks needs a plan")

    def status(self, player: int) -> str:
        """How the match stands, in a sentence or two, for that player's status key."""
        texts = (text for name, text in self.texts().items() if text and name != "score")
        return f"{score_words(self.scores)} {'. '.join(texts)}".rstrip()

    def texts(self) -> dict[str, str]:
        """The readouts. In the plain scene the score is one, once there is any."""
        texts = {name: str(text) for name, text in self.readouts.items()}
        if type(self).scene is Game.scene and any(self.scores):
            texts.setdefault("score", " – ".join(map(str, self.scores)))
        return texts

    def whole_scores(self) -> list[int]:
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            if (scores := list(map(int, self.scores))) == list(self.scores):
                return scores
        raise ArcadeError(f"The scores of {self.title} must be whole numbers, not {self.scores!r}.")

    def on_tick(self) -> None:
        return

    def on_contact(self, contact: Contact) -> None:
        return

    def on_action(self, player: int, name: str, pressed: bool) -> None:
        return

    def on_pause(self) -> None:
        """The match has been stopped. Whatever the hands were in the middle of is void."""
        return

    def on_forces_stopped(self) -> None:
        """The players at this machine have switched every force and motor off."""
        return

    def emit(
        self,
        name: str,
        player: int | None = None,
        at: Sequence[float] = (0.0, 0.0, 0.0),
        strength: float = 1.0,
        words: str = "",
    ) -> None:
        if not math.isfinite(strength + sum(at)):
            raise ValueError(f"event {name!r} needs a finite place and strength")
        if not (isinstance(name, str) and player in (None, 0, 1)):
            raise ValueError(f"an event has a name, and the player 0, 1 or None, not {player!r}")
        x, y, z = map(float, triple("an event's place", at))
        strength = float(min(max(strength, 0.0), 1.0))
        self.events.append(Event(name, self.world.time_s, player, (x, y, z), strength, str(words)))

    def think(self, question: object, seconds: float) -> Thought:
        """Have `plan` answer a question, for use `seconds` from now."""
        self.thoughts.append(Thought(question, self.world.time_s + seconds))
        return self.thoughts[-1]

    def finish(self, winner: int | None, linger_s: float = 0.0) -> None:
        """Decide the match. It runs on for `linger_s`, so that the last cue plays out."""
        if winner not in (None, 0, 1):
            raise ValueError(f"the winner is 0, 1 or None, not {winner!r}")
        self.finished, self.winner = True, winner
        self.end_s = self.world.time_s + linger_s


AnyGame = Game[Any]
