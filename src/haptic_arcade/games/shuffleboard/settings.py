"""What a player can change about shuffleboard."""

from typing import Annotated, Literal

from msgspec import Meta

from haptic_arcade.games.options import quantity
from haptic_arcade.games.terms import GameSettings


class ShuffleSettings(GameSettings, frozen=True, kw_only=True):
    rules: Literal["knock-off", "zones"] = "knock-off"
    first_to: Annotated[int, Meta(ge=1, le=51, title="First to (Knock-off)")] = 15
    foul_line: Annotated[Literal["near", "far"], Meta(title="Foul line (Knock-off)")] = "near"
    friction: Annotated[
        float, quantity("Table friction", 0.02, 0.8, step=0.01, shown_as="{:.2f}")
    ] = 0.06
    throw_gain: Annotated[
        float, quantity("Throw strength", 0.5, 2.0, step=0.05, shown_as="{:.0%}")
    ] = 1.0
    felt_mass: Annotated[
        float, quantity("Felt mass", 0.045, 1.495, step=0.05, shown_as="{:.3f} kg")
    ] = 0.345
    inertia: bool = True
