"""The part of vgamepad that makes an Xbox 360 pad, by the interface in its api.py."""

import enum
import inspect
import threading
import weakref
from types import SimpleNamespace

_NAMES = (
    "DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT START BACK LEFT_THUMB RIGHT_THUMB "
    "LEFT_SHOULDER RIGHT_SHOULDER GUIDE - A B X Y"
)
Button = enum.IntFlag(
    "Button",
    {f"XUSB_GAMEPAD_{name}": 1 << bit for bit, name in enumerate(_NAMES.split()) if name != "-"},
)
AT_REST = {"buttons": 0, "left": (0, 0), "right": (0, 0), "left_trigger": 0, "right_trigger": 0}


def _pattern(client, target, large_motor, small_motor, led_number, user_data):
    return


class Bus:
    """`module` stands for vgamepad, and `reports` are what a game has seen."""

    def __init__(self):
        self.reports, self.callback, self.is_running = [], None, True
        self.targets = weakref.WeakSet()
        self.module = SimpleNamespace(XUSB_BUTTON=Button, VX360Gamepad=lambda: _Gamepad(self))

    def rumble(self, large_motor, small_motor):
        thread = threading.Thread(target=self.callback, args=(1, 2, large_motor, small_motor, 0, 0))
        thread.start()
        thread.join()


class _Gamepad:
    def __init__(self, bus):
        self._bus = bus
        self.reset()
        self.update()
        bus.targets.add(self)

    def reset(self):
        self._report = dict(AT_REST)

    def update(self):
        if not self._bus.is_running:
            raise RuntimeError("Error: VIGEM_ERROR_BUS_NOT_FOUND")
        self._bus.reports.append(dict(self._report))

    def register_notification(self, callback_function):
        assert self._bus.callback is None
        assert inspect.signature(callback_function) == inspect.signature(_pattern)
        self._bus.callback = callback_function

    def unregister_notification(self):
        self._bus.callback = None

    def press_button(self, button):
        self._report["buttons"] |= button.value

    def release_button(self, button):
        self._report["buttons"] &= ~button.value

    def left_joystick(self, x_value, y_value):
        self._report["left"] = _short(x_value), _short(y_value)

    def right_joystick(self, x_value, y_value):
        self._report["right"] = _short(x_value), _short(y_value)

    def left_trigger(self, value):
        self._report["left_trigger"] = bytes([value])[0]

    def right_trigger(self, value):
        self._report["right_trigger"] = bytes([value])[0]


def _short(value):
    assert isinstance(value, int)
    assert -32768 <= value <= 32767
    return value
