"""The window itself: opening it, its keys and pointer, and the pace of its frames."""

import time
from typing import NamedTuple

from panda3d import core as panda

from haptic_arcade.errors import NoScreenError
from haptic_arcade.servo.priority import give_way

SIZE = (1280, 720)
# A GPU is paced by the display. In software every spare frame would only heat the machine.
SOFTWARE_FPS = 60.5
GPU_FPS = 250.0
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")

_CONFIG = """
load-display pandagl
gl-version 3 2
audio-library-name null
notify-level fatal
default-directnotify-level error
textures-power-2 none
model-cache-dir
print-pipe-types false
"""


class Key(NamedTuple):
    """Mouse buttons and the wheel are keys too: mouse1, wheel_up."""

    name: str
    pressed: bool
    repeat: bool = False
    typed: str = ""
    """A key press that makes a character is followed by one named "typed" that has it."""


class Window:
    def __init__(self, title: str) -> None:
        panda.load_prc_file_data("", _CONFIG)
        pipe = panda.GraphicsPipeSelection.get_global_ptr().make_module_pipe("pandagl")
        if pipe is None or not pipe.is_valid():
            raise NoScreenError("the display cannot be reached, or OpenGL (libGL) is not installed")
        self.engine = panda.GraphicsEngine.get_global_ptr()
        pixels = panda.FrameBufferProperties()
        pixels.set_rgb_color(True)
        pixels.set_rgba_bits(8, 8, 8, 0)
        pixels.set_depth_bits(24)
        pixels.set_back_buffers(1)
        properties = panda.WindowProperties()
        properties.set_size(*SIZE)
        properties.set_title(title)
        output = self.engine.make_output(
            pipe, title, 0, pixels, properties, panda.GraphicsPipe.BF_require_window
        )
        self.engine.open_windows()
        if not isinstance(output, panda.GraphicsWindow) or not output.is_valid():
            raise NoScreenError("the display has no OpenGL 3.2")
        self.output = output
        renderer = output.get_gsg().get_driver_renderer().lower()
        self.in_software = any(name in renderer for name in _SOFTWARE_RENDERERS)
        give_way("llvmpipe")  # software drawing would otherwise take every core
        self.most_fps = SOFTWARE_FPS if self.in_software else GPU_FPS
        self.held: set[str] = set()
        self._captured = False
        self._due_s = 0.0

    @property
    def is_open(self) -> bool:
        return not self.output.is_closed()

    @property
    def size(self) -> tuple[int, int]:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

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
        self.engine.render_frame()
        self.engine.flip_frame()
        # Nothing else empties Panda's event queue or its caches of states.
        panda.EventQueue.get_global_event_queue().clear()
        panda.TransformState.garbage_collect()
        panda.RenderState.garbage_collect()
        now_s, period_s = time.perf_counter(), 1 / self.most_fps
        self._due_s = max(self._due_s + period_s, now_s - period_s)
        time.sleep(max(self._due_s - now_s, 0.0))

    def close(self) -> None:
        self.engine.remove_all_windows()
