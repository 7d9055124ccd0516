"""What a game adds so that two machines can play it.

Each machine runs its own player. One of them at a time also *decides*: it runs the ball, or
whatever else the players share, and the other only shows what it is told.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from haptic_arcade.games.game import Game, Settings
from haptic_arcade.games.options import Value
from haptic_arcade.physics import Body


class State(Struct, array_like=True, forbid_unknown_fields=True):
    """Rules' state on its way to the other machine. Give every number a range."""


class Sharing(NamedTuple):
    extent_m: float
    """No body or event is further than this from the origin, along any axis."""
    play_type: type[State]
    ball: Body | None = None
    """The machine that does not decide predicts it with the physics."""
    lead_s: float = 0.1
    """The furthest that the prediction should run ahead of word from the other machine."""
    upsets: frozenset[str] = frozenset()
    """The events after which the ball is not where the physics alone would put it."""
    pieces: Sequence[Body] = ()
    """Other bodies that belong to the machine that decides."""
    play_actions: frozenset[str] = frozenset()
    """They are carried out on the machine that decides."""
    mirrors_readouts: bool = False
    own: tuple[Sequence[Body], Sequence[Body]] = ((), ())
    """Each player's bodies, first the one that strikes. On the other machine they touch nothing."""
    player_type: type[State] = State


def leader(scores: Sequence[int]) -> int | None:
    best = max(scores)
    return scores.index(best) if scores.count(best) == 1 else None


class SharedGame(Game[Settings]):
    """It is won by the higher score. Either machine may change a score, and both changes count."""

    personal_settings: ClassVar[frozenset[str]] = frozenset()
    """A guest keeps these. The rest are the host's."""
    solo_settings: ClassVar[Mapping[str, Value]] = {}
    """For play while there is nobody at the other end."""
    linger_s: ClassVar[float] = 0.0

    here: int | None = None
    """The player at this machine, or None if both are."""
    decides = True
    link_is_live = True
    """False while word from the other machine is overdue."""
    reset_asked = False

    @abstractmethod
    def sharing(self) -> Sharing: ...

    @abstractmethod
    def keeper(self) -> int:
        """The player whose machine should decide now."""

    @abstractmethod
    def play_state(self) -> State: ...

    @abstractmethod
    def restore_play(self, state: Any) -> None:
        """Take what `play_state` gave on the machine that decides."""

    @abstractmethod
    def on_authority(self) -> None:
        """`decides` has just changed."""

    def player_state(self, player: int) -> State:
        return State()

    def restore_player(self, player: int, state: Any) -> None:
        return

    def reset(self) -> None:
        """Begin the game again. Only one that calls `ask_reset` needs it."""
        raise NotImplementedError("this game has no reset")

    def is_here(self, player: int) -> bool:
        return self.here in (None, player)

    def begin_again(self) -> None:
        """Carry out a reset, which also takes back any result."""
        self.finished, self.winner, self.reset_asked = False, None, False
        self.reset()

    def ask_reset(self) -> None:
        if self.here is None:
            self.begin_again()
        else:
            self.reset_asked = True


AnySharedGame = SharedGame[Any]
