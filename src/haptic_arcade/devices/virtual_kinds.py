"""The devices that can be simulated."""

import math

from msgspec import Struct

from haptic_arcade.devices.device import Abilities
from haptic_arcade.tracks import MotorRange


class Mechanism(Struct, frozen=True, kw_only=True):
    """What a simulated handle is really like. The engine sees only its abilities."""

    name: str
    abilities: Abilities
    mass_kg: float
    damping_n_s_m: float
    friction_n: float
    travel_m: float
    """From the centre to its hard stops."""
    simulator: str = "virtual:VirtualHandle"
    """Its module in this package, and its class. Each is loaded only when it is seated."""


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
        mass_kg=0.03,
        sensor_step_m=22e-6,
        delay_s=0.001,
        flick_m_s=0.2,
    ),
    mass_kg=0.04,
    damping_n_s_m=0.8,
    friction_n=0.04,
    travel_m=0.055,
)

# The workspace puts shuffleboard's side walls 0.1 m either side of its centre. The force limit and
# sensor step are those of its two Hapkit drives near there; the rest are estimates.
PANTOGRAPH = Mechanism(
    name="Virtual pantograph",
    abilities=Abilities(
        sensed_axes=2,
        driven_axes=2,
        rate_hz=4000,
        workspace_m=0.115,
        peak_force_n=3.0,
        stiffness_n_m=1200.0,
        damping_n_s_m=5.0,
        own_damping_n_s_m=0.5,
        mass_kg=0.08,
        sensor_step_m=45e-6,
        delay_s=0.001,
        flick_m_s=0.4,
    ),
    mass_kg=0.08,
    damping_n_s_m=1.0,
    friction_n=0.06,
    travel_m=math.inf,
    simulator="virtual_pantograph:VirtualPantograph",
)

# Its motors are felt above a duty of 8 in 255. The maze's hum then runs up to 32, and knocks go
# beyond.
TILT_MOTOR_RANGES = (MotorRange(8 / 255, 48 / 255),) * 2
# Position is how far the board's edges dip, so the workspace is a tilt of 17° either way.
TILT_BOARD = Mechanism(
    name="Virtual tilt board",
    abilities=Abilities(
        sensed_axes=2,
        rate_hz=1000,
        motors=2,
        workspace_m=0.045,
        sensor_step_m=10e-6,
        flick_m_s=0.16,
        lever_m=0.15,
    ),
    mass_kg=0.1,
    damping_n_s_m=0.0,
    friction_n=0.0,
    travel_m=0.15,
    simulator="virtual_tilt:VirtualTiltBoard",
)

# The force limit and stiffness are those that CHAI3D allows a Touch. The rest are estimates.
PHANTOM = Mechanism(
    name="Virtual Phantom",
    abilities=Abilities(
        sensed_axes=3,
        driven_axes=3,
        rate_hz=1000,
        workspace_m=0.08,
        peak_force_n=3.3,
        stiffness_n_m=400.0,
        damping_n_s_m=1.5,
        own_damping_n_s_m=0.4,
        mass_kg=0.045,
        sensor_step_m=55e-6,
        delay_s=0.001,
        flick_m_s=0.3,
    ),
    mass_kg=0.06,
    damping_n_s_m=0.8,
    friction_n=0.1,
    travel_m=0.09,
)

VIRTUAL_KINDS = {"hapkit": HAPKIT, "pantograph": PANTOGRAPH, "tilt": TILT_BOARD, "phantom": PHANTOM}
