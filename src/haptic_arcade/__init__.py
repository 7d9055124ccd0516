"""Games that you feel, on whatever you hold. Numba loads only when the first World is made."""

from haptic_arcade.errors import ArcadeError
from haptic_arcade.physics import Body, Contact, Feel, Hand, Material, World

__all__ = ["ArcadeError", "Body", "Contact", "Feel", "Hand", "Material", "World"]
