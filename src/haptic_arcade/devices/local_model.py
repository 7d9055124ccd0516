"""What is near a hand, for a board to render by itself. Axes are the device's right and forward."""

from collections.abc import Sequence
from typing import NamedTuple

from haptic_arcade.devices.five_bar import Pair

# With a spring along each axis, that fills a command. Two Hapkits each get half.
MAX_WALLS = 4


class LocalModel(NamedTuple):
    walls: Sequence[Sequence[float]] = ()
    """Nearest first: a normal's two parts, the place along it, a stiffness and a damping."""
    anchor_m: Pair = (0.0, 0.0)
    spring_n_m: float = 0.0
    drag_n_s_m: float = 0.0
    push_n: Sequence[float] = (0.0, 0.0)
    share: float = 0.0
    """Of the device's peak force, which the whole may not exceed."""
    ahead_m: Pair = (0.0, 0.0)
    """How far the hand will have moved by the time that this arrives."""
