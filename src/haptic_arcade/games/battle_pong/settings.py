"""What a player can change about Battle Pong."""

from typing import Annotated, Literal

from msgspec import Meta

from haptic_arcade.games.terms import GameSettings


class PongSettings(GameSettings, frozen=True, kw_only=True):
    practice: Annotated[bool, Meta(title="Solo practice")] = False
    assist: Literal["auto", "on", "off"] = "auto"
    gravity: Annotated[bool, Meta(title="Gravity (off: pong)")] = True
