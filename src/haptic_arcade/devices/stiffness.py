"""How hard a wall may be, at the delay that a device really has."""

from typing import NamedTuple

from haptic_arcade.devices.device import Abilities

# Foreseeing a hand damps a wall by its stiffness times the lead. Delayed damping turns on a mass m
# from about m/lead, which makes the limit m/lead². These are the shares of each that are used.
STIFFNESS_SHARE, DAMPING_SHARE = 0.3, 0.15
# A spring whose far end is known late drags on a moving hand, by its stiffness times the delay.
LARGEST_DRAG_N_S_M = 2.0


class Wall(NamedTuple):
    stiffness_n_m: float
    damping_n_s_m: float
    lead_s: float = 0.0
    """It acts on where the hand will be after this long, which is when its force is felt."""


def host_wall(abilities: Abilities, delay_s: float) -> Wall:
    """For force that the host works out. What the device declares is the most that it gets."""
    # Half a period goes on holding each force, and half on knowing the velocity.
    lead_s = delay_s + 1 / abilities.rate_hz
    damping_n_s_m = abilities.mass_kg / lead_s
    stiffness_n_m = STIFFNESS_SHARE * (damping_n_s_m + abilities.own_damping_n_s_m) / lead_s
    return Wall(
        min(stiffness_n_m, abilities.stiffness_n_m),
        min(DAMPING_SHARE * damping_n_s_m, abilities.damping_n_s_m),
        lead_s,
    )


def local_spring_n_m(abilities: Abilities, delay_s: float) -> float:
    """For a spring that a board renders, to a body that the host moves."""
    return min(LARGEST_DRAG_N_S_M / delay_s, abilities.stiffness_n_m)
