"""The window itself: opening it, its keys and pointer, and the pace of its frames."""

import time
from typing import NamedTuple

from panda3d import core as panda

from haptic_arcade.display.canvas import SIZE, Canvas
from haptic_arcade.priority import give_way

# A GPU is paced by the display. In software every spare frame would only heat the machine.
SOFTWARE_FPS = 60.5
GPU_FPS = 250.0


class Key(NamedTuple):
    """Mouse buttons and the wheel are keys too: mouse1, wheel_up."""

    name: str
    pressed: bool
    repeat: bool = False
    typed: str = ""
    """A key press that makes a character is followed by one named "typed" that has it."""


class Window(Canvas):
    output: panda.GraphicsWindow

    def __init__(self, title: str) -> None:
        super().__init__(
            title,
            "pandagl",
            panda.GraphicsPipe.BF_require_window,
            "the display cannot be reached, or OpenGL (libGL) is not installed",
        )
        give_way("llvmpipe")  # software drawing would otherwise take every core
        self.most_fps = SOFTWARE_FPS if self.in_software else GPU_FPS
        self.held: set[str] = set()
        self._captured = False
        self._due_s = 0.0

    @property
    def is_open(self) -> bool:
        return not self.output.is_closed()

    @property
    def pointer(self) -> tuple[float, float] | None:
        """In pixels from the top left, or None when it is outside."""
        pointer = self.output.get_pointer(0)
        return (pointer.x, pointer.y) if pointer.in_window else None

    @property
    def has_focus(self) -> bool:
        return self.output.get_properties().get_foreground()

    def move_pointer(self, x: float, y: float) -> None:
        self.output.move_pointer(0, round(x), round(y))

    def take_keys(self) -> list[Key]:
        keys = []
        device = self.output.get_input_device(0)
        for event in device.get_button_events().events if device.has_button_event() else ():
            name = event.button.name
            if event.type == panda.ButtonEvent.T_up:
                self.held.discard(name)
                keys.append(Key(name, False))
            elif event.type == panda.ButtonEvent.T_keystroke:
                if (typed := chr(event.keycode)).isprintable():
                    keys.append(Key("typed", True, typed=typed))
            elif event.type in (panda.ButtonEvent.T_down, panda.ButtonEvent.T_repeat):
                keys.append(Key(name, True, repeat=name in self.held))
                self.held.add(name)
        return keys

    def capture_pointer(self, captured: bool) -> None:
        """Hide the pointer and keep it inside, so that a wild swing clicks on nothing else."""
        if captured != self._captured:
            self._captured = captured
            properties = panda.WindowProperties()
            properties.set_cursor_hidden(captured)
            properties.set_mouse_mode(properties.M_confined if captured else properties.M_absolute)
            self.output.request_properties(properties)

    def toggle_fullscreen(self) -> None:
        pipe, properties = self.output.get_pipe(), panda.WindowProperties()
        properties.set_fullscreen(not self.output.is_fullscreen())
        whole = (pipe.get_display_width(), pipe.get_display_height())
        properties.set_size(*(SIZE if self.output.is_fullscreen() else whole))
        self.output.request_properties(properties)

    def draw(self) -> None:
        """Draw a frame, show it, and wait until the next is due."""
        super().draw()
        now_s, period_s = time.perf_counter(), 1 / self.most_fps
        self._due_s = max(self._due_s + period_s, now_s - period_s)
        time.sleep(max(self._due_s - now_s, 0.0))
