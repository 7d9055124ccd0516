"""What a player can change about the maze."""

from typing import Annotated

from msgspec import Meta

from haptic_arcade.games.options import quantity
from haptic_arcade.games.terms import GameSettings

MAX_LEVELS = 20


class MazeSettings(GameSettings, frozen=True, kw_only=True):
    levels: Annotated[int, Meta(ge=1, le=MAX_LEVELS)] = 7
    ghost_level: Annotated[
        int,
        Meta(
            ge=0,
            le=MAX_LEVELS,
            title="Invisible from",
            extra={"shown_as": {"0": "Never", "*": "Level {}"}},
        ),
    ] = 4
    drop_speed: Annotated[
        float, quantity("Drops if slower than", 0.1, 1.5, step=0.05, shown_as="{:.2f} m/s")
    ] = 0.4
    cues: Annotated[bool, Meta(title="Motors and taps")] = True

    def is_ghostly(self, level: int) -> bool:
        """Here `level` is counted from 0."""
        return 0 < self.ghost_level <= level + 1
