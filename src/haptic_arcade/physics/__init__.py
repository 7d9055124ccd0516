"""The compiled kernel and its typed face. Numba loads when the first World is made."""

from haptic_arcade.physics.body import Body
from haptic_arcade.physics.hand import Feel, Hand
from haptic_arcade.physics.materials import ALUMINIUM, PLASTIC, RUBBER, WOOD, Material
from haptic_arcade.physics.state import EARTH_M_S2, STEP_HZ, STEP_S, Vec3
from haptic_arcade.physics.swing import Swing
from haptic_arcade.physics.world import Contact, World

__all__ = [
    "ALUMINIUM",
    "EARTH_M_S2",
    "PLASTIC",
    "RUBBER",
    "STEP_HZ",
    "STEP_S",
    "WOOD",
    "Body",
    "Contact",
    "Feel",
    "Hand",
    "Material",
    "Swing",
    "Vec3",
    "World",
]
