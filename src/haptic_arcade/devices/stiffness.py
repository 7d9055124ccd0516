"""How hard a wall may be, at the delay that a device really has."""

from typing import NamedTuple

from haptic_arcade.devices.device import Abilities

# Velocity is known this much later than position.
VELOCITY_LAG_S = 0.001
# A delayed damper turns on a free mass m at B = (π/2)·m/delay. This is the share of m/delay used.
DAMPING_SHARE = 0.4
# A delayed spring is stable up to about (own damping + B)/delay. This is the share used.
STIFFNESS_SHARE = 0.4
# A spring whose far end is known late drags on a moving hand, by its stiffness times the delay.
LARGEST_DRAG_N_S_M = 2.0


class Wall(NamedTuple):
    stiffness_n_m: float
    damping_n_s_m: float


def host_wall(abilities: Abilities, delay_s: float) -> Wall:
    """For force that the host works out. What the device declares is the most that it gets."""
    lag_s = delay_s + 0.5 / abilities.rate_hz
    damping_n_s_m = DAMPING_SHARE * abilities.mass_kg / (lag_s + VELOCITY_LAG_S)
    damping_n_s_m = min(damping_n_s_m, abilities.damping_n_s_m)
    stiffness_n_m = STIFFNESS_SHARE * (abilities.own_damping_n_s_m + damping_n_s_m) / lag_s
    return Wall(min(stiffness_n_m, abilities.stiffness_n_m), damping_n_s_m)


def local_spring_n_m(abilities: Abilities, delay_s: float) -> float:
    """For a spring that a board renders, to a body that the host moves."""
    return min(LARGEST_DRAG_N_S_M / delay_s, abilities.stiffness_n_m)
