"""What every device says about itself, and what the servo may ask of it."""

from abc import ABC, abstractmethod

from msgspec import Struct

from haptic_arcade.physics import Vec3
from haptic_arcade.tracks import MotorRange

# A vibration that is not renewed within this time must stop by itself.
VIBRATION_EXPIRY_S = 0.25
# Until its user sets them: the shares of full drive at which a pad's two motors begin to be felt.
PAD_THRESHOLDS = (0.1, 0.06)


class Abilities(Struct, frozen=True, kw_only=True):
    """A device's axes are right, forward and up, and it has them in that order."""

    sensed_axes: int
    rate_hz: int
    driven_axes: int = 0
    motors: int = 0
    graded_motors: bool = True
    """False where a motor is only on or off."""
    workspace_m: float = 0.08
    """From the centre to either end of each axis."""
    peak_force_n: float = 3.3
    stiffness_n_m: float = 400.0
    """The stiffest wall that it holds quietly, given `damping_n_s_m` in the wall."""
    damping_n_s_m: float = 1.0
    own_damping_n_s_m: float = 0.0
    """A lower bound on its mechanical damping, which the guard counts as energy removed."""
    sensor_step_m: float = 0.0
    delay_s: float = 0.0
    """From sensing a position to feeling the force that answers it."""
    flick_m_s: float = 0.25
    """The speed of a comfortable flick."""
    lever_m: float = 0.0
    """For a device that senses tilt: the metres of position that it reports for each radian."""


class Device(ABC):
    name: str
    abilities: Abilities
    connected = True
    strength = 1.0
    """This device's own share of vibration, which its user sets."""
    motor_ranges: tuple[MotorRange, ...] = (MotorRange(), MotorRange())

    @abstractmethod
    def vibrate(self, levels: tuple[float, ...], time_s: float) -> None:
        """Run the motors, each at a share of full drive, for at most VIBRATION_EXPIRY_S."""

    def tap(self, time_s: float) -> None:
        """Strike once, if it has a tapper."""
        return

    @abstractmethod
    def stop(self) -> None:
        """Zero every force and motor now. This must never raise."""


class Handle(Device):
    """A device that senses where the hand is, and may push back."""

    @abstractmethod
    def read(self, time_s: float) -> Vec3:
        """Its position in metres from the centre of the workspace."""

    def read_turn(self) -> Vec3:
        """As of the last `read`: an axis whose length is the angle. Only three axes give one."""
        return 0.0, 0.0, 0.0

    @abstractmethod
    def push(self, force_n: Vec3) -> None: ...
