"""All that one player may know of the other, and of the rally. Times count down, in ticks."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from haptic_arcade.games.sharing import State

Mine = Literal["regular", "slow", "heavy", "remote"]
MINES: tuple[Mine, ...] = get_args(Mine)

_Ticks = Annotated[int, Meta(ge=0, le=10**7)]
_Kinds = Annotated[tuple[Mine, ...], Meta(max_length=len(MINES))]
_Offset = Annotated[float, Meta(ge=-2, le=2)]


class Status(State):
    """Only the player's own machine changes it."""

    wants_gravity: bool = True
    has_gun: bool = False
    has_spin: bool = False
    hand_m: tuple[_Offset, _Offset, _Offset] = (0.0, 0.0, 0.0)
    """Right, forward and up of the centre of the reach. It is kept while it may steer the enemy."""
    shots: _Ticks = 0
    reload_ticks: _Ticks = 0
    struck_by_shot: _Ticks = 0
    mines_left: _Kinds = MINES
    chosen: Mine | None = MINES[0]
    laid: Mine | None = None
    arming_ticks: _Ticks = 0
    sprung: _Kinds = ()
    """The enemy's mines that this player has stepped on."""
    fire_ticks: _Ticks = 0
    attack: Mine | None = None
    attack_ticks: _Ticks = 0


class RallyState(State):
    side: Annotated[int, Meta(ge=0, le=1)] = 0
    """Whose half the ball is in."""
    held_ticks: _Ticks = 0
    """These two count up."""
    lying_ticks: _Ticks = 0
    serve_ticks: _Ticks = 0
    is_spun: bool = False
    is_flat: bool = False
    """Pong mode."""
