"""The window with everything that draws into it, one frame at a time."""

import contextlib
import time
from collections.abc import Iterator

from haptic_arcade.display.overlay import Overlay
from haptic_arcade.display.viewport import Viewport
from haptic_arcade.display.window import Window


class Screen:
    def __init__(self) -> None:
        self.window = Window("Haptic Arcade")
        self.viewport = Viewport(self.window)
        self.overlay = Overlay(self.window)
        self._last_s = time.perf_counter()

    @contextlib.contextmanager
    def frame(self) -> Iterator[float]:
        """Give the seconds since the last frame, then show what the block drew."""
        now_s = time.perf_counter()
        elapsed_s, self._last_s = now_s - self._last_s, now_s
        self.overlay.begin()
        yield elapsed_s
        self.overlay.end()
        self.viewport.update(elapsed_s)
        self.window.draw()

    def close(self) -> None:
        self.window.close()
