"""The virtual pad on Windows: an Xbox 360 pad on ViGEmBus, with the real one read through SDL."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from haptic_arcade.broadcast.sources.watcher import Reading, Watcher
from haptic_arcade.devices.pads import PAD_RATE_HZ, Pads, Press
from haptic_arcade.devices.sdl import sdl2
from haptic_arcade.errors import AbsentError, ArcadeError, FaultError
from haptic_arcade.tracks import STILL, Levels

# SDL's names, and the ends of vgamepad's.
BUTTONS = {
    "a": "A",
    "b": "B",
    "x": "X",
    "y": "Y",
    "back": "BACK",
    "guide": "GUIDE",
    "start": "START",
    "leftstick": "LEFT_THUMB",
    "rightstick": "RIGHT_THUMB",
    "leftshoulder": "LEFT_SHOULDER",
    "rightshoulder": "RIGHT_SHOULDER",
    "dpup": "DPAD_UP",
    "dpdown": "DPAD_DOWN",
    "dpleft": "DPAD_LEFT",
    "dpright": "DPAD_RIGHT",
}


class VigemPad(Watcher):
    def __init__(
        self, load_vgamepad: Callable[[], Any], clock: Callable[[], float] = time.perf_counter
    ) -> None:
        with _explaining():
            self._vgamepad = load_vgamepad()  # importing it connects to the driver
        self._clock, self._rumble = clock, STILL
        self._axes: list[int] = []
        self._heard: deque[tuple[Levels, float]] = deque()
        # Raw input finds a pad's motors by matching its buttons, and the twin's match as well.
        sdl2.SDL_SetHint(b"SDL_JOYSTICK_RAWINPUT", b"0")
        with contextlib.ExitStack() as held:
            self._pads = held.enter_context(contextlib.closing(Pads(clock)))
            if not self._pads.present:
                raise AbsentError(
                    "No gamepad was found. Plug one in. If HidHide hides it, add this Python to "
                    "HidHide's applications."
                )
            # Chosen before the twin exists, since SDL will list that too.
            self._real = max(self._pads.present, key=lambda pad: pad.abilities.motors)
            self._instance = self._real.instance
            with _explaining():
                self._twin = self._vgamepad.VX360Gamepad()
                held.callback(self._remove_twin)
                self._listen()
            super().__init__(held.pop_all())
        self.name = f"a virtual pad for {self._real.name}"

    def _listen(self) -> None:
        heard, clock = self._heard, self._clock
        # It runs in the driver's thread. Old releases want just these names, with no annotations.
        self._twin.register_notification(
            lambda client, target, large_motor, small_motor, led_number, user_data: heard.append(
                ((round(large_motor / 255, 3), round(small_motor / 255, 3)), clock())
            )
        )

    def _watch(self, timeout_s: float) -> list[Reading]:
        if not self._heard:
            time.sleep(min(timeout_s, 1 / PAD_RATE_HZ))
        presses = self._pads.poll()
        if self._real.instance != self._instance:  # another pad may have taken its place
            raise FaultError("the gamepad was unplugged. Connect it, and start again.")
        with _explaining():
            self._pass_on(presses)
        heard = [self._heard.popleft() for _ in range(len(self._heard))]
        now_s = self._clock()
        for levels in [each for each, _ in heard] or [self._rumble]:
            self._rumble = levels
            self._real.vibrate(levels, now_s)
        return [Reading(levels, now_s - heard_s) for levels, heard_s in heard]

    def _pass_on(self, presses: list[Press]) -> None:
        twin = self._twin
        for pad, name, is_pressed in presses:
            if pad is self._real and name in BUTTONS:
                button = self._vgamepad.XUSB_BUTTON[f"XUSB_GAMEPAD_{BUTTONS[name]}"]
                (twin.press_button if is_pressed else twin.release_button)(button)
                twin.update()
        # Straight from SDL, since the game has its own dead zones and wants the triggers' travel.
        controller = sdl2.SDL_GameControllerFromInstanceID(self._instance)
        axes = [sdl2.SDL_GameControllerGetAxis(controller, axis) for axis in range(6)]
        if axes != self._axes:
            left_x, left_down, right_x, right_down, left_trigger, right_trigger = self._axes = axes
            twin.left_joystick(left_x, min(-left_down, 0x7FFF))
            twin.right_joystick(right_x, min(-right_down, 0x7FFF))
            twin.left_trigger(left_trigger >> 7)
            twin.right_trigger(right_trigger >> 7)
            twin.update()

    def _remove_twin(self) -> None:
        """vgamepad unplugs it when the last reference goes, so leave nothing pressed till then."""
        twin, self._twin = self._twin, None
        twin.unregister_notification()
        twin.reset()
        twin.update()


@contextlib.contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except ArcadeError:
        raise
    except Exception as error:  # vgamepad has no class of its own for the driver's refusals
        raise FaultError(
            f"the ViGEmBus driver does not answer ({error}). "
            "Install it from github.com/nefarius/ViGEmBus/releases, and start again."
        ) from error
