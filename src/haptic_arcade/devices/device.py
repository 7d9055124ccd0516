"""What every device says about itself, and what the servo may ask of it."""

from abc import ABC, abstractmethod

from msgspec import Struct

from haptic_arcade.tracks import Levels, MotorFit, MotorRange

# A vibration that is not renewed within this time must stop by itself.
VIBRATION_EXPIRY_S = 0.25
RENEW_S = VIBRATION_EXPIRY_S / 2.5
# Until its user sets them: the shares of full drive at which a pad's two motors begin to be felt.
PAD_THRESHOLDS = (0.1, 0.06)


class Abilities(Struct, frozen=True, kw_only=True):
    """A device's axes are right, forward and up, and it has them in that order."""

    sensed_axes: int
    rate_hz: int
    driven_axes: int = 0
    motors: int = 0
    buttons: int = 0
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
    mass_kg: float = 0.0
    """A lower bound on its moving mass, which sets how much damping a delay allows."""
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


class Shaker:
    """Gives two levels to whatever motors a device has, at its user's strength."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._fit = MotorFit(device.abilities.motors, graded=device.abilities.graded_motors)

    def shake(self, levels: Levels, strength: float, time_s: float, tapped: bool = False) -> None:
        device = self.device
        gain = strength * device.strength
        fitted = self._fit((min(levels[0] * gain, 1.0), min(levels[1] * gain, 1.0)), time_s)
        device.vibrate(tuple(map(MotorRange.drive, device.motor_ranges, fitted)), time_s)
        if tapped and gain > 0:
            device.tap(time_s)
