"""A gamepad inside SDL itself, whose rumble calls come back to Python."""

import ctypes
import os
import sys
import time
from pathlib import Path

from haptic_arcade.devices.sdl import sdl2

RUMBLE_LOG, ORDERS = "rumble.log", "orders.txt"


class VirtualPad:
    def __init__(self, name="Test Pad", on_rumble=None, rumbles=True):
        self.calls = []
        self.refuses = False
        self._on_rumble = on_rumble
        self._joystick = None
        self._description = description = sdl2.SDL_VirtualJoystickDesc()
        description.version = 1
        description.type = sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER
        description.naxes, description.nbuttons, description.name = 6, 15, name.encode()
        if rumbles:
            description.Rumble = type(description.Rumble)(self._rumble)

    def _rumble(self, _userdata, low, high):
        if self.refuses:
            return -1
        self.calls.append((low, high))
        if self._on_rumble:
            self._on_rumble(low, high)
        return 0

    def plug(self):
        index = sdl2.SDL_JoystickAttachVirtualEx(ctypes.byref(self._description))
        assert index >= 0, sdl2.SDL_GetError()
        self._joystick = sdl2.SDL_JoystickOpen(index)
        return self

    def unplug(self):
        instance = sdl2.SDL_JoystickInstanceID(self._joystick)
        indexes = range(sdl2.SDL_NumJoysticks())
        index = next(i for i in indexes if sdl2.SDL_JoystickGetDeviceInstanceID(i) == instance)
        sdl2.SDL_JoystickDetachVirtual(index)
        sdl2.SDL_JoystickClose(self._joystick)

    def tilt(self, right, up, first_axis=0):
        for axis, value in enumerate((float(right), -float(up)), first_axis):
            sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, round(value * 32767))

    def aim(self, right, up):
        self.tilt(right, up, first_axis=2)

    def squeeze(self, side, share):
        """A trigger's axis runs from its lowest value, at rest, to its highest."""
        axis = 4 + ("left", "right").index(side)
        sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, round(65535 * float(share)) - 32768)

    def sense(self, turn_rad_s, pull_m_s2):
        """SDL 2's virtual pads have no sensors, so their events go straight into its queue.

        The axes are SDL's: right, up, and toward the player.
        """
        for sensor, data in (
            (sdl2.SDL_SENSOR_GYRO, turn_rad_s),
            (sdl2.SDL_SENSOR_ACCEL, pull_m_s2),
        ):
            event = sdl2.SDL_Event(sdl2.SDL_CONTROLLERSENSORUPDATE)
            event.csensor.which = sdl2.SDL_JoystickInstanceID(self._joystick)
            event.csensor.sensor, event.csensor.data[:] = sensor, data
            assert sdl2.SDL_PushEvent(ctypes.byref(event)) == 1

    def press(self, button, down=1):
        index = sdl2.SDL_GameControllerGetButtonFromString(button.encode())
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, index, int(down))


def plug_into_this_process(folder):
    """Log the pad's rumble to the folder and, in the servo, carry out the orders left there."""
    log = (folder / RUMBLE_LOG).open("a", buffering=1)
    sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)
    pad = VirtualPad(on_rumble=lambda low, high: print(os.getpid(), low, high, file=log)).plug()
    if "haptic_arcade.servo" in sys.orig_argv and (folder / ORDERS).exists():
        return pad, lambda: _obey(pad, folder / ORDERS)
    return pad, None


def _obey(pad, path: Path):
    with path.open() as orders:
        while True:
            if words := orders.readline().split():
                getattr(pad, words[0])(*words[1:])
            time.sleep(0.03)
