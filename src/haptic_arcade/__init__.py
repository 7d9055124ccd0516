"""Games that you feel, on whatever you hold."""

import importlib
from typing import TYPE_CHECKING

from haptic_arcade.errors import ArcadeError

if TYPE_CHECKING:
    from haptic_arcade.physics import Body, Contact, Feel, Hand, Material, World

__all__ = ["ArcadeError", "Body", "Contact", "Feel", "Hand", "Material", "World"]


def __getattr__(name: str) -> object:
    """Load the physics only when it is asked for, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("haptic_arcade.physics"), name)
