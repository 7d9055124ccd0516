"""What a player can change about air hockey."""

from typing import Annotated, Literal

from msgspec import Meta

from haptic_arcade.games.options import quantity
from haptic_arcade.games.terms import GameSettings

PuckSpeed = Annotated[
    float, quantity("Puck speed (Classic)", 0.6, 5.0, step=0.2, shown_as="{:.1f} m/s")
]


class HockeySettings(GameSettings, frozen=True, kw_only=True):
    mode: Literal["auto", "classic", "table"] = "auto"
    first_to: Annotated[int, Meta(ge=0, le=99, extra={"shown_as": {"0": "Endless"}})] = 7
    puck_speed: PuckSpeed = 1.8
    mallet_width: Annotated[
        float, quantity("Mallet width (Classic)", 0.08, 0.3, step=0.02, shown_as="{:.2f} m")
    ] = 0.14
    top_speed: Annotated[
        float, quantity("Top puck speed (Table)", 2.0, 35.0, step=1.0, shown_as="{:.0f} m/s")
    ] = 6.0
    power_ups: Annotated[bool, Meta(title="Power-ups (Table)")] = True
