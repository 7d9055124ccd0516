"""What is drawn on: the window, or a picture that nobody sees."""

import sys

import numpy as np
from numpy.typing import NDArray
from panda3d import core as panda

from haptic_arcade.errors import NoScreenError

SIZE = (1280, 720)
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


class Canvas:
    def __init__(self, title: str, module: str, flags: int, unreachable: str) -> None:
        panda.load_prc_file_data("", _CONFIG)
        pipe = panda.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
        if pipe is None or not pipe.is_valid():
            raise NoScreenError(unreachable)
        self.engine = panda.GraphicsEngine.get_global_ptr()
        pixels = panda.FrameBufferProperties()
        pixels.set_rgb_color(True)
        is_window = flags == panda.GraphicsPipe.BF_require_window
        pixels.set_rgba_bits(8, 8, 8, 0 if is_window else 8)  # four bytes a pixel copy fastest
        pixels.set_depth_bits(24)
        pixels.set_back_buffers(int(is_window))
        properties = panda.WindowProperties()
        properties.set_size(*SIZE)
        properties.set_title(title)
        output = self.engine.make_output(pipe, title, 0, pixels, properties, flags)
        self.engine.open_windows()
        if output is None or not output.is_valid():
            raise NoScreenError("the display has no OpenGL 3.2")
        self.output = output
        renderer = output.get_gsg().get_driver_renderer().lower()
        self.in_software = any(name in renderer for name in _SOFTWARE_RENDERERS)

    @property
    def size(self) -> tuple[int, int]:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    def draw(self) -> None:
        self.engine.render_frame()
        self.engine.flip_frame()
        # Nothing else empties Panda's event queue or its caches of states.
        panda.EventQueue.get_global_event_queue().clear()
        panda.TransformState.garbage_collect()
        panda.RenderState.garbage_collect()

    def close(self) -> None:
        self.engine.remove_all_windows()


class Hidden(Canvas):
    """On Linux it draws through EGL, which needs no X server."""

    def __init__(self) -> None:
        super().__init__(
            "Haptic Arcade",
            "p3headlessgl" if sys.platform == "linux" else "pandagl",
            panda.GraphicsPipe.BF_refuse_window,
            "OpenGL is not installed; on Debian and Ubuntu, install libegl1 and libgl1-mesa-dri",
        )
        self._picture = panda.Texture("photograph")
        self.output.add_render_texture(self._picture, self.output.RTM_copy_ram)

    def photograph(self) -> NDArray[np.uint8]:
        """Draw a frame, and give its rows of blue, green, red and alpha from the top."""
        self.draw()
        pixels = np.asarray(self._picture.get_ram_image(), np.uint8)
        return pixels.reshape(SIZE[1], SIZE[0], 4)[::-1]
