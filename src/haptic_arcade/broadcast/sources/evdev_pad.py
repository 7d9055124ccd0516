"""The real gamepad on Linux, grabbed so that its buttons reach us alone."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import evdev
from evdev import ecodes, ff

from haptic_arcade.devices.device import RENEW_S, VIBRATION_EXPIRY_S
from haptic_arcade.errors import AbsentError, ArcadeError
from haptic_arcade.tracks import STILL, Levels

VIRTUAL_PHYS = "haptic-arcade/virtual-pad"
_NEW_EFFECT = -1

Event = tuple[int, int, int]
"""Its type, code and value."""


def waiting_events(device: Any) -> Iterator[Event]:
    while (event := device.read_one()) is not None:
        yield event.type, event.code, event.value


def _rumbles(device: Any) -> bool:
    return ecodes.FF_RUMBLE in device.capabilities().get(ecodes.EV_FF, ())


def _first_pad() -> Any:
    """One that rumbles, if there is any."""
    pads = []
    for path in sorted(evdev.list_devices(), key=lambda path: (len(path), path)):
        with contextlib.suppress(OSError):  # unplugged since it was listed
            device = evdev.InputDevice(path)
            is_pad = ecodes.BTN_GAMEPAD in device.capabilities().get(ecodes.EV_KEY, ())
            if is_pad and device.phys != VIRTUAL_PHYS:
                pads.append(device)
            else:
                device.close()
    if not pads:
        raise AbsentError(
            "No gamepad was found. Plug one in. If one is, you have no permission to use it: "
            "run `sudo usermod -aG input $USER`, then log out and in again."
        )
    chosen, *others = sorted(pads, key=lambda pad: not _rumbles(pad))
    for pad in others:
        pad.close()
    return chosen


class GrabbedPad:
    def __init__(self) -> None:
        self.device = _first_pad()
        try:
            self.device.grab()
        except OSError as error:
            self.device.close()
            raise ArcadeError(
                f"Cannot grab {self.device.name}: {error.strerror}. "
                "Close the remapper or the broadcast that has it, and try again."
            ) from error
        abilities = self.device.capabilities()
        self.buttons: list[int] = abilities[ecodes.EV_KEY]
        self.axes: dict[int, evdev.AbsInfo] = dict(abilities.get(ecodes.EV_ABS, ()))
        self._has_motors = _rumbles(self.device)
        self._effect_id = _NEW_EFFECT
        self._sent, self._sent_s = STILL, -math.inf

    def state(self) -> list[Event]:
        pressed = self.device.active_keys()
        return [
            *((ecodes.EV_KEY, button, int(button in pressed)) for button in self.buttons),
            *((ecodes.EV_ABS, axis, self.device.absinfo(axis).value) for axis in self.axes),
            (ecodes.EV_SYN, ecodes.SYN_REPORT, 0),
        ]

    def input_events(self) -> list[Event]:
        events = list(waiting_events(self.device))
        if any(event[:2] == (ecodes.EV_SYN, ecodes.SYN_DROPPED) for event in events):
            return self.state()
        # Not EV_FF: our own rumble is echoed here, and passed on it would play the game's effects.
        return [each for each in events if each[0] in (ecodes.EV_SYN, ecodes.EV_KEY, ecodes.EV_ABS)]

    def rumble(self, levels: Levels, now_s: float) -> None:
        """It expires unless it is renewed, so a hang here cannot leave the motors running."""
        is_due = levels != self._sent or (levels != STILL and now_s - self._sent_s >= RENEW_S)
        if not (self._has_motors and is_due):
            return
        if levels != STILL:
            effect = ff.Effect(ecodes.FF_RUMBLE, self._effect_id)
            effect.ff_replay.length = round(VIBRATION_EXPIRY_S * 1000)
            effect.u.ff_rumble_effect = ff.Rumble(*(round(level * 0xFFFF) for level in levels))
            self._effect_id = self.device.upload_effect(effect)
        self.device.write(ecodes.EV_FF, self._effect_id, int(levels != STILL))
        self._sent, self._sent_s = levels, now_s

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.rumble(STILL, self._sent_s)
        with contextlib.suppress(OSError):
            self.device.ungrab()
        self.device.close()
