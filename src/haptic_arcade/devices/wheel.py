"""A force-feedback wheel, through SDL: a one-axis handle, whose position is the arc at its rim."""

import ctypes
import math
import time

from haptic_arcade.devices.calibration import Calibration
from haptic_arcade.devices.device import Abilities
from haptic_arcade.devices.five_bar import Pair
from haptic_arcade.devices.hardware import Reading
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.linkages import Lever
from haptic_arcade.devices.polarity import Jointed
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.sdl import sdl2
from haptic_arcade.errors import AbsentError, ArcadeError

RIM_M = 0.14
# Far below what a direct-drive wheel can do to a wrist.
PEAK_N = 10.0
# A force that is not renewed ends by itself, whatever becomes of this program.
EXPIRY_MS = 100
FULL_LEVEL = 32767


def _sdl_error() -> str:
    text: bytes = sdl2.SDL_GetError()
    return text.decode(errors="replace")


def wheels() -> dict[int, str]:
    """By SDL's index. SDL knows only some wheels as such, so any joystick with force will do."""
    for system in (sdl2.SDL_INIT_JOYSTICK, sdl2.SDL_INIT_HAPTIC):
        if not sdl2.SDL_WasInit(system):
            sdl2.SDL_InitSubSystem(system)
    found = {}
    for index in range(sdl2.SDL_NumJoysticks()):
        is_wheel = sdl2.SDL_JoystickGetDeviceType(index) == sdl2.SDL_JOYSTICK_TYPE_WHEEL
        if (is_wheel or not sdl2.SDL_IsGameController(index)) and (
            joystick := sdl2.SDL_JoystickOpen(index)
        ):
            if is_wheel or sdl2.SDL_JoystickIsHaptic(joystick) == 1:
                found[index] = (sdl2.SDL_JoystickName(joystick) or b"Wheel").decode(
                    errors="replace"
                )
            sdl2.SDL_JoystickClose(joystick)
    return found


def _find(number: int) -> tuple[int, str]:
    found = list(wheels().items())
    if number > len(found):
        raise AbsentError(
            f"There is no wheel {number}. `haptic-arcade devices` lists those present."
        )
    return found[number - 1]


def wheel_name(number: int) -> str:
    return _find(number)[1]


class Wheel(Jointed):
    joints = (0,)
    firmest_nudge = 1.0  # gears rub, and its torque may have been guessed high

    def __init__(self, address: Address, calibration: Calibration, rack: Rack) -> None:
        super().__init__(address, calibration, rack)
        index, self.name = _find(address.unit)
        joint, full_n = calibration.joints[0], calibration.torque_n_m / RIM_M
        peak_n, m_per_count = min(full_n, PEAK_N), joint.rad_per_count * RIM_M
        # SDL cannot say when a reading was made, so the delay is an estimate too.
        self.abilities = Abilities(
            sensed_axes=1,
            driven_axes=1,
            rate_hz=250,
            buttons=3,
            workspace_m=RIM_M * math.pi / 4,
            peak_force_n=peak_n,
            stiffness_n_m=1000.0,
            own_damping_n_s_m=1.0,
            mass_kg=0.6,
            sensor_step_m=max(abs(m_per_count), 1e-4),
            delay_s=0.012,
            flick_m_s=0.4,
        )
        self.linkage = Lever(0, joint.home_counts, m_per_count, peak_n * abs(m_per_count))
        self._move_to((joint.home_counts, 0.0))
        # SDL's direction is where a force comes from, so a positive level turns it to the left.
        self._level_per_share = FULL_LEVEL * peak_n / full_n * (1 if joint.is_reversed else -1)
        self._effect = sdl2.SDL_HapticEffect()
        self._effect.type = sdl2.SDL_HAPTIC_CONSTANT
        self._effect.constant.direction.type = sdl2.SDL_HAPTIC_STEERING_AXIS
        self._effect.constant.length = EXPIRY_MS
        self._started_s = -math.inf
        self._joystick = sdl2.SDL_JoystickOpen(index)
        self._haptic = sdl2.SDL_HapticOpenFromJoystick(self._joystick)
        self._effect_id = -1
        features = sdl2.SDL_HapticQuery(self._haptic) if self._haptic else 0
        if features & sdl2.SDL_HAPTIC_CONSTANT:
            self._effect_id = sdl2.SDL_HapticNewEffect(self._haptic, ctypes.byref(self._effect))
        if self._effect_id < 0:
            cause = _sdl_error() or "it has no constant force"
            self.close()
            raise ArcadeError(
                f"{self.name} gives no force feedback ({cause}). Install its maker's driver. "
                "On Linux you must be able to write to its /dev/input/event file: run "
                "`sudo usermod -aG input $USER`, then log out and in again."
            )
        if features & sdl2.SDL_HAPTIC_AUTOCENTER:
            sdl2.SDL_HapticSetAutocenter(self._haptic, 0)

    def twist(self, shares: Pair) -> None:
        level, now_s = round(shares[0] * self._level_per_share), time.perf_counter()
        outcome = self._set_level(level)
        if level and now_s - self._started_s > EXPIRY_MS / 3000:
            outcome |= sdl2.SDL_HapticRunEffect(self._haptic, self._effect_id, 1)
            self._started_s = now_s
        if outcome < 0:
            raise self._fault(f"refused a force: {_sdl_error()}. Check its cable and power")

    def stop(self) -> None:
        self._set_level(0)

    def close(self) -> None:
        self.stop()
        if self._haptic:
            sdl2.SDL_HapticClose(self._haptic)  # which ends its effects
        sdl2.SDL_JoystickClose(self._joystick)

    def _set_level(self, level: int) -> int:
        if level == self._effect.constant.level:
            return 0
        self._effect.constant.level = level
        outcome: int = sdl2.SDL_HapticUpdateEffect(
            self._haptic, self._effect_id, ctypes.byref(self._effect)
        )
        return outcome

    def _take_readings(self) -> list[Reading]:
        sdl2.SDL_JoystickUpdate()
        joystick = self._joystick
        if not sdl2.SDL_JoystickGetAttached(joystick):
            raise self._fault("was unplugged, or has lost power. Check its cables")
        position_m = self._move_to((sdl2.SDL_JoystickGetAxis(joystick, 0), 0.0))
        buttons = range(min(sdl2.SDL_JoystickNumButtons(joystick), self.abilities.buttons))
        self.buttons = sum(sdl2.SDL_JoystickGetButton(joystick, bit) << bit for bit in buttons)
        return [Reading(time.perf_counter(), position_m)]
