"""Gamepads, through SDL. All calls must come from one thread."""

import ctypes
import math
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from haptic_arcade.devices.device import (
    PAD_THRESHOLDS,
    RENEW_S,
    VIBRATION_EXPIRY_S,
    Abilities,
    Device,
)
from haptic_arcade.devices.motion import MotionSensors
from haptic_arcade.devices.sdl import sdl2
from haptic_arcade.errors import ArcadeError
from haptic_arcade.tracks import Levels, MotorRange

PAD_RATE_HZ = 250
DEAD_ZONE = 0.15
# Pads lag or stick when rumble is written faster than their link takes it.
WRITE_GAP_S = 0.02
_WIRELESS_WRITE_GAPS_S = {
    sdl2.SDL_CONTROLLER_TYPE_XBOXONE: 0.05,
    sdl2.SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_PRO: 0.03,
}
# A stick counts as a press of the direction pad past the first, until it is back within the second.
_FLICK, _UNFLICK = 0.6, 0.4
_TRIGGERS = {
    sdl2.SDL_CONTROLLER_AXIS_TRIGGERLEFT: "lefttrigger",
    sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT: "righttrigger",
}
_PAD_EVENTS = {
    sdl2.SDL_CONTROLLERAXISMOTION,
    sdl2.SDL_CONTROLLERBUTTONDOWN,
    sdl2.SDL_CONTROLLERBUTTONUP,
    sdl2.SDL_CONTROLLERDEVICEREMOVED,
    sdl2.SDL_CONTROLLERSENSORUPDATE,
}


class Press(NamedTuple):
    pad: "Pad"
    button: str
    """SDL's name for it, such as a, dpleft or lefttrigger. A flick of the stick is stick_dpleft."""
    pressed: bool


def _past_dead_zone(x: float, y: float) -> tuple[float, float]:
    size = math.hypot(x, y)
    if size <= DEAD_ZONE:
        return 0.0, 0.0
    factor = (min(size, 1.0) - DEAD_ZONE) / (1 - DEAD_ZONE) / size
    return x * factor, y * factor


class Pad(Device):
    """A place for a gamepad. It outlives an unplugging, so that a match can resume."""

    def __init__(self, number: int, clock: Callable[[], float]) -> None:
        self.number = number
        self.name = self.model = ""
        self.instance = -1
        self.connected = False
        self.held: set[str] = set()
        self.motion = MotionSensors()
        self._clock = clock
        self._controller: Any = None
        self._axes = [0.0] * 4
        self._flick = ""
        self._wanted = self._peak = self._sent = (0, 0)
        self._sent_s = self._expires_s = -math.inf
        self._gap_s = WRITE_GAP_S
        self._senses_motion = False

    def attach(self, controller: Any, model: str, name: str) -> None:
        joystick = sdl2.SDL_GameControllerGetJoystick(controller)
        self._controller, self.instance = controller, sdl2.SDL_JoystickInstanceID(joystick)
        self.model, self.name, self.connected = model, name, True
        motors = 2 if sdl2.SDL_GameControllerHasRumble(controller) else 0
        self.abilities = Abilities(sensed_axes=2, rate_hz=PAD_RATE_HZ, motors=motors)
        self._gap_s = WRITE_GAP_S
        if sdl2.SDL_JoystickCurrentPowerLevel(joystick) != sdl2.SDL_JOYSTICK_POWER_WIRED:
            kind = sdl2.SDL_GameControllerGetType(controller)
            self._gap_s = _WIRELESS_WRITE_GAPS_S.get(kind, WRITE_GAP_S)
        self.sense_motion(self._senses_motion)

    def detach(self) -> None:
        self.stop()
        sdl2.SDL_GameControllerClose(self._controller)
        self.connected, self._controller, self.instance = False, None, -1
        self._axes = [0.0] * 4
        self._sent = (0, 0)
        self.held.clear()

    def tune(self, strengths: Mapping[str, float], thresholds: Mapping[str, Levels]) -> None:
        """Take its own from its user's settings, which are by name."""
        self.strength = strengths.get(self.name, 1.0)
        self.motor_ranges = tuple(map(MotorRange, thresholds.get(self.name, PAD_THRESHOLDS)))

    def sense_motion(self, wanted: bool) -> None:
        """Switch its gyro and accelerometer, whose events are many. SDL skips any that it lacks."""
        self.motion.take()
        for sensor in (sdl2.SDL_SENSOR_GYRO, sdl2.SDL_SENSOR_ACCEL) if self.connected else ():
            sdl2.SDL_GameControllerSetSensorEnabled(self._controller, sensor, wanted)
        self._senses_motion = wanted

    @property
    def stick(self) -> tuple[float, float]:
        """Right and up, from the direction pad or else the left stick, within the unit circle."""
        held = self.held
        x = float(("dpright" in held) - ("dpleft" in held))
        y = float(("dpup" in held) - ("dpdown" in held))
        return _past_dead_zone(x, y) if x or y else self.left_stick

    @property
    def left_stick(self) -> tuple[float, float]:
        return _past_dead_zone(*self._axes[:2])

    @property
    def right_stick(self) -> tuple[float, float]:
        return _past_dead_zone(*self._axes[2:])

    def move_axis(self, axis: int, value: float) -> Press | None:
        if trigger := _TRIGGERS.get(axis):
            pressed = value > (_UNFLICK if trigger in self.held else _FLICK)
            return None if pressed == (trigger in self.held) else self.press(trigger, pressed)
        self._axes[axis] = -value if axis % 2 else value
        x, y = self._axes[:2]
        if self._flick:
            self._flick = self._flick if max(abs(x), abs(y)) > _UNFLICK else ""
        elif max(abs(x), abs(y)) > _FLICK:
            sideways, upright = "dpright" if x > 0 else "dpleft", "dpup" if y > 0 else "dpdown"
            self._flick = sideways if abs(x) > abs(y) else upright
            return Press(self, "stick_" + self._flick, True)
        return None

    def press(self, button: str, pressed: bool) -> Press:
        (self.held.add if pressed else self.held.discard)(button)
        return Press(self, button, pressed)

    def vibrate(self, levels: tuple[float, ...], time_s: float) -> None:
        if levels:
            self._wanted = left, right = round(levels[0] * 0xFFFF), round(levels[1] * 0xFFFF)
            self._peak = max(self._peak[0], left), max(self._peak[1], right)
            self._expires_s = self._clock() + VIBRATION_EXPIRY_S
            self.flush()

    def flush(self) -> None:
        """Write when the pace allows: the peak since the last write, then the latest state."""
        if self._peak == self._sent == (0, 0) or not self.connected:
            return
        now_s = self._clock()
        if now_s >= self._expires_s:
            self._wanted = self._peak = (0, 0)
        rising = self._peak[0] > self._sent[0] or self._peak[1] > self._sent[1]
        levels = self._peak if rising else self._wanted
        if now_s - self._sent_s >= (RENEW_S if levels == self._sent else self._gap_s):
            self._write(levels)
            self._peak = self._wanted

    def stop(self) -> None:
        self._wanted = self._peak = (0, 0)
        if self.connected and self._sent != (0, 0):
            self._write((0, 0))

    def stop_inherited(self) -> None:
        """Stop what a dead process left running. SDL skips a write that it thinks is no change."""
        self._write((1, 1))
        self._write((0, 0))

    def _write(self, levels: tuple[int, int]) -> None:
        # A failed write is tried again at the next gap. The length is never 0, which is for ever.
        expiry_ms = round(VIBRATION_EXPIRY_S * 1000)
        if sdl2.SDL_GameControllerRumble(self._controller, *levels, expiry_ms) == 0:
            self._sent = levels
        self._sent_s = self._clock()


class Pads:
    """Every gamepad present, numbered from 1 in the order that they appeared."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) != 0:
            raise ArcadeError(f"Cannot look for gamepads: {sdl2.SDL_GetError().decode()}.")
        self.places: list[Pad] = []
        self.changed = False
        self._clock = clock
        self._event = sdl2.SDL_Event()
        self._event_pointer = ctypes.byref(self._event)
        for index in range(sdl2.SDL_NumJoysticks()):
            self._open(index)

    @property
    def present(self) -> list[Pad]:
        return [pad for pad in self.places if pad.connected]

    def poll(self) -> list[Press]:
        """Take in what happened, and deliver rumble that was waiting its turn."""
        presses = []
        event = self._event
        while sdl2.SDL_PollEvent(self._event_pointer):
            if event.type == sdl2.SDL_CONTROLLERDEVICEADDED:
                self._open(event.cdevice.which)
            elif (pad := self._pad_of(event)) and (press := self._apply(pad, event)):
                presses.append(press)
        for pad in self.places:
            pad.flush()
        return presses

    def close(self) -> None:
        for pad in self.present:
            pad.detach()
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def _pad_of(self, event: Any) -> Pad | None:
        if event.type not in _PAD_EVENTS:
            return None
        return next((pad for pad in self.places if pad.instance == event.cdevice.which), None)

    def _apply(self, pad: Pad, event: Any) -> Press | None:
        if event.type == sdl2.SDL_CONTROLLERDEVICEREMOVED:
            pad.detach()
            self.changed = True
        elif event.type == sdl2.SDL_CONTROLLERSENSORUPDATE:
            right, up, backward = event.csensor.data
            is_gyro = event.csensor.sensor == sdl2.SDL_SENSOR_GYRO
            (pad.motion.turn_rates if is_gyro else pad.motion.pulls).append((right, -backward, up))
        elif event.type == sdl2.SDL_CONTROLLERAXISMOTION:
            return pad.move_axis(event.caxis.axis, event.caxis.value / 32767)
        elif name := sdl2.SDL_GameControllerGetStringForButton(event.cbutton.button):
            return pad.press(name.decode(), event.type == sdl2.SDL_CONTROLLERBUTTONDOWN)
        return None

    def _open(self, index: int) -> None:
        instance = sdl2.SDL_JoystickGetDeviceInstanceID(index)
        if any(pad.instance == instance for pad in self.places):
            return
        controller = sdl2.SDL_GameControllerOpen(index)
        if not controller:
            return  # not a gamepad, or unplugged again already
        model = (sdl2.SDL_GameControllerName(controller) or b"Gamepad").decode(errors="replace")
        # A returning pad takes its old place; a spare one takes any that is empty.
        empty = [pad for pad in self.places if not pad.connected]
        empty.sort(key=lambda pad: pad.model != model)
        if not empty:
            empty.append(Pad(len(self.places) + 1, self._clock))
            self.places += empty
        taken = {pad.name for pad in self.present}
        names = (model, *(f"{model} ({copy})" for copy in range(2, len(taken) + 2)))
        empty[0].attach(controller, model, next(name for name in names if name not in taken))
        self.changed = True


def stop_all_pads() -> None:
    """For the surviving process, after the one that owned the pads was killed."""
    pads = Pads()
    for pad in pads.present:
        pad.stop_inherited()
    pads.close()
