"""A wheel inside SDL itself. Its virtual joysticks have no haptics, so those calls are replaced."""

import ctypes
import math
import time

from msgspec import structs

from haptic_arcade.devices.sdl import sdl2
from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.devices.virtual_kinds import HAPKIT

RIM_M, TORQUE_N_M, RANGE_RAD = 0.14, 2.5, math.radians(900)
HAPTIC, EFFECT = 0x5150, 4
RIM = structs.replace(
    HAPKIT,
    abilities=structs.replace(HAPKIT.abilities, peak_force_n=100, delay_s=0.008),
    mass_kg=1.0,
    damping_n_s_m=2.0,
    friction_n=0.6,
    travel_m=RIM_M * RANGE_RAD / 2,
)


class VirtualWheel:
    def __init__(
        self, monkeypatch, way=-1, features=sdl2.SDL_HAPTIC_CONSTANT | sdl2.SDL_HAPTIC_AUTOCENTER
    ):
        """`way` is how a positive level turns it."""
        self.handle, self.wrongs, self.autocentre = VirtualHandle(RIM), [], 100
        self.is_open = False
        self._way, self._level, self._length_s, self._ends_s = way, 0, 0.0, 0.0
        self._started_s = time.perf_counter()
        self._description = description = sdl2.SDL_VirtualJoystickDesc()
        description.version, description.type = 1, sdl2.SDL_JOYSTICK_TYPE_WHEEL
        description.naxes, description.nbuttons, description.name = 3, 8, b"Test Wheel"
        description.Update = type(description.Update)(self._update)
        sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_JOYSTICK)
        self._joystick = None
        self._index = sdl2.SDL_JoystickAttachVirtualEx(ctypes.byref(description))
        self._joystick = sdl2.SDL_JoystickOpen(self._index)
        calls = {
            "OpenFromJoystick": self._open,
            "Query": lambda haptic: features,
            "NewEffect": lambda haptic, effect: self._describe(haptic, EFFECT, effect) or EFFECT,
            "UpdateEffect": self._describe,
            "RunEffect": self._run,
            "SetAutocenter": lambda haptic, percent: setattr(self, "autocentre", percent),
            "Close": self._close,
        }
        for name, call in calls.items():
            monkeypatch.setattr(sdl2, f"SDL_Haptic{name}", call)

    @property
    def force_n(self):
        is_running = time.perf_counter() < self._ends_s
        return is_running * self._way * self._level / 32767 * TORQUE_N_M / RIM_M

    def press(self, button):
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, button, 1)

    def close(self):
        if self._joystick is not None:
            joystick, self._joystick = self._joystick, None
            sdl2.SDL_JoystickDetachVirtual(self._index)
            sdl2.SDL_JoystickClose(joystick)
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_JOYSTICK)

    def _update(self, _userdata):
        self.handle.push((self.force_n, 0.0, 0.0))
        arc_m = self.handle.read(time.perf_counter() - self._started_s)[0]
        if self._joystick is not None:
            sdl2.SDL_JoystickSetVirtualAxis(self._joystick, 0, round(32767 * arc_m / RIM.travel_m))

    def _open(self, joystick):
        self.wrongs += ["haptics were not started"] * (not sdl2.SDL_WasInit(sdl2.SDL_INIT_HAPTIC))
        self.is_open = True
        return HAPTIC

    def _close(self, haptic):
        self.is_open, self._ends_s = False, 0.0

    def _check(self, haptic, number):
        if (haptic, number) != (HAPTIC, EFFECT) or not self.is_open:
            self.wrongs.append("an effect that does not exist was used")

    def _describe(self, haptic, number, effect):
        self._check(haptic, number)
        constant = effect._obj.constant
        if (constant.type, constant.direction.type) != (
            sdl2.SDL_HAPTIC_CONSTANT,
            sdl2.SDL_HAPTIC_STEERING_AXIS,
        ):
            self.wrongs.append("it is not a constant force on the steering axis")
        if not 0 < constant.length < 1000:
            self.wrongs.append("the effect would outlive a dead program")
        self._level, self._length_s = constant.level, constant.length / 1000
        return 0

    def _run(self, haptic, number, times):
        self._check(haptic, number)
        self._ends_s = time.perf_counter() + times * self._length_s
        return 0
