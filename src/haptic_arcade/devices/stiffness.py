"""How hard a wall may be, at the delay that a device really has."""

from typing import NamedTuple

from haptic_arcade.devices.device import Abilities

# A wall acts on where the hand is heading, half as far again as its force is late. The excess
# damps it, and covers lag that cannot be measured.
LEAD_PER_LAG = 1.5
# Late damping turns on a mass m, which limits stiffness to about m/lag². This share is used.
STIFFNESS_SHARE = 0.3
# A spring whose far end is known late drags on a moving hand, by its stiffness times the delay.
LARGEST_DRAG_N_S_M = 2.0


class Wall(NamedTuple):
    stiffness_n_m: float
    damping_n_s_m: float
    lead_s: float = 0.0
    """It acts on where the hand will be after this long."""


def host_wall(abilities: Abilities, delay_s: float) -> Wall:
    """For force that the host works out. What the device declares is the most that it gets."""
    # Half a period goes on holding each force, and half on knowing the velocity.
    lag_s = delay_s + 1 / abilities.rate_hz
    limit_n_m = (abilities.mass_kg / lag_s + abilities.own_damping_n_s_m) / lag_s
    return Wall(
        min(STIFFNESS_SHARE * limit_n_m, abilities.stiffness_n_m), 0.0, LEAD_PER_LAG * lag_s
    )


def local_spring_n_m(abilities: Abilities, delay_s: float) -> float:
    """For a spring that a board renders, to a body that the host moves."""
    return min(LARGEST_DRAG_N_S_M / delay_s, abilities.stiffness_n_m)
