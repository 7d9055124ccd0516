"""The devices that can be simulated."""

from msgspec import Struct

from haptic_arcade.devices.device import Abilities


class Mechanism(Struct, frozen=True, kw_only=True):
    """What a simulated handle is really like. The engine sees only its abilities."""

    name: str
    abilities: Abilities
    mass_kg: float
    damping_n_s_m: float
    friction_n: float
    travel_m: float
    """From the centre to its hard stops."""


# Force limit and sensor step follow from the Hapkit 3's drive and sensor. Its mass, damping and
# friction are estimates. The one vibration motor is on a digital pin.
HAPKIT = Mechanism(
    name="Virtual Hapkit",
    abilities=Abilities(
        sensed_axes=1,
        driven_axes=1,
        rate_hz=4000,
        motors=1,
        graded_motors=False,
        workspace_m=0.045,
        peak_force_n=3.2,
        stiffness_n_m=600.0,
        damping_n_s_m=2.0,
        own_damping_n_s_m=0.4,
        sensor_step_m=22e-6,
        delay_s=0.001,
    ),
    mass_kg=0.04,
    damping_n_s_m=0.8,
    friction_n=0.04,
    travel_m=0.055,
)

VIRTUAL_KINDS = {"hapkit": HAPKIT}
