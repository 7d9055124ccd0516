"""Text and panels over the picture. Draw all of it each frame; only what changed is rebuilt.

Coordinates run right and down from the top left. The screen is at least 1280 by 720 of them.
"""

import functools
import math
from collections.abc import Callable, Hashable

import numpy as np
from numpy.typing import NDArray
from panda3d import core as panda

from haptic_arcade.display import meshes
from haptic_arcade.display.canvas import SIZE, Canvas
from haptic_arcade.display.contrast import BLACK, TEXT, at_least
from haptic_arcade.display.effects import Node
from haptic_arcade.display.fonts import LINE_SPACING, text_extent, text_node
from haptic_arcade.display.shaders import shader
from haptic_arcade.display.viewport import flat_camera
from haptic_arcade.games.scene import WHITE, Color

INK: Color = (0.03, 0.02, 0.09)
SOFT: Color = (0.68, 0.65, 0.88)
ACCENT: Color = (0.1, 0.9, 1.0)
HOT: Color = (1.0, 0.25, 0.7)
WARNING: Color = (1.0, 0.85, 0.3)
_QR_BORDER = 4


class Overlay:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        screen = panda.NodePath(panda.PandaNode("overlay"))
        screen.set_transparency(panda.TransparencyAttrib.M_alpha)
        region = canvas.output.make_display_region()
        region.set_sort(10)
        region.set_camera(flat_camera(screen))
        self._pixels = screen.attach_new_node("pixels")
        self._pixels.set_pos(-1, 0, 1)
        self._pixels.set_shader(shader("flat"))
        self._unit_panel = meshes.square()
        self._unit_panel[0, :, meshes.POSITION] = ((0, 0, 0), (1, 0, 0), (1, 0, -1), (0, 0, -1))
        self._last: dict[Hashable, Node] = {}
        self._drawn: dict[Hashable, Node] = {}
        self.width, self.height = map(float, SIZE)
        self._scale = 1.0
        self.high_contrast = False
        """Ink is then solid black, and all text is bright and stands on it."""

    def begin(self) -> None:
        width, height = self._canvas.size
        self._scale = min(width / SIZE[0], height / SIZE[1])
        self.width, self.height = width / self._scale, height / self._scale
        self._pixels.set_scale(2 / width, 1, 2 / height)

    def end(self) -> None:
        for node in self._last.values():
            node.remove_node()
        self._last, self._drawn = self._drawn, {}

    def from_pixels(self, pixel: tuple[float, float]) -> tuple[float, float]:
        return pixel[0] / self._scale, pixel[1] / self._scale

    def from_screen(self, at: tuple[float, float]) -> tuple[float, float]:
        """From a scene's coordinates, which run from -1 to 1 rightward and upward."""
        return (1 + at[0]) * self.width / 2, (1 - at[1]) * self.height / 2

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 22,
        color: Color = WHITE,
        *,
        align: str = "left",
        heading: bool = False,
        wrap: float = 0.0,
    ) -> float:
        """`y` is the first baseline. Return the height that it took."""
        width, height = self.measure(text, size, heading=heading, wrap=wrap)
        if self.high_contrast and color != BLACK and text:
            left = x - width * {"left": 0.0, "center": 0.5, "right": 1.0}[align]
            self.panel(left - size / 8, y - 0.9 * size, width + size / 4, height - size / 10, INK)
            color = at_least(color, TEXT)
        pixels = self._pixels_of(size)

        def make() -> Node:
            node = text_node(text, pixels, heading=heading, align=align, wrap_em=wrap_em)
            node.set_scale(pixels)
            return node

        wrap_em = wrap * self._scale / pixels
        node = self._node(("text", text, pixels, align, heading, wrap_em, x, y), make)
        self._place(node, x, y, color, 1.0)
        return height

    def measure(
        self, text: str, size: float, *, heading: bool = False, wrap: float = 0.0
    ) -> tuple[float, float]:
        """The width and height that it would take."""
        pixels = self._pixels_of(size)
        width_em, lines = text_extent(text, pixels, heading, wrap * self._scale / pixels)
        return width_em * pixels / self._scale, lines * round(LINE_SPACING * pixels) / self._scale

    def _pixels_of(self, size: float) -> int:
        return min(max(round(size * self._scale), 4), 500)

    def title(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 52,
        color: Color = WHITE,
        *,
        shadow: Color = HOT,
        align: str = "left",
    ) -> None:
        """A heading with a hard shadow, which keeps it legible over anything."""
        drop = math.ceil(size / 24)
        if not self.high_contrast:
            self.text(text, x + drop, y + drop, size, shadow, align=align, heading=True)
        self.text(text, x, y, size, color, align=align, heading=True)

    def panel(
        self, x: float, y: float, width: float, height: float, color: Color, alpha: float = 1.0
    ) -> None:
        if self.high_contrast and color == INK:
            color, alpha = BLACK, 1.0
        node = self._node(("panel", len(self._drawn)), lambda: meshes.node_of(self._unit_panel))
        node.set_scale(max(round(width * self._scale), 1), 1, max(round(height * self._scale), 1))
        self._place(node, x, y, color, alpha)

    def outline(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        for side in (0, 1):
            self.panel(x + side * width - 1, y - 1, 2, height + 2, color, 0.6)
            self.panel(x + 1, y + side * height - 1, width - 2, 2, color, 0.6)

    def vignette(self, color: Color, strength: float) -> None:
        """Tint the edges of the screen."""
        for band in range(2):
            x, alpha = 14 * band, strength * (0.65 - 0.35 * band)
            self.panel(x, x, self.width - 2 * x, 14, color, alpha)
            self.panel(x, self.height - x - 14, self.width - 2 * x, 14, color, alpha)
            for left in (x, self.width - x - 14):
                self.panel(left, x + 14, 14, self.height - 2 * x - 28, color, alpha)

    def bars(
        self,
        x: float,
        y: float,
        width: float,
        tops: NDArray[np.float64],
        bottoms: NDArray[np.float64],
        color: Color,
    ) -> None:
        """Columns side by side across `width`, each from its top to its bottom below `y`."""
        count = len(tops)
        mesh = meshes.blank(count)
        mesh[..., 0] = (np.arange(count)[:, None] + np.array((0, 1, 1, 0))) * width / count
        mesh[:, :2, 2], mesh[:, 2:, 2] = -tops[:, None], -bottoms[:, None]
        node = self._node(("bars", count, x, y, color), lambda: meshes.node_of(mesh))
        meshes.replace_mesh(node, mesh)
        node.set_scale(self._scale)
        self._place(node, x, y, color, 1.0)

    def qr_code(self, text: str, x: float, y: float, most_side: float) -> float:
        """Return the length of its side, which has a whole number of pixels for each module."""
        modules = _qr_modules(text)
        count = len(modules) + 2 * _QR_BORDER
        module = max(int(most_side * self._scale / count), 1) / self._scale
        self.panel(x, y, count * module, count * module, WHITE)

        def make() -> Node:
            corners = np.argwhere(modules)[:, None] + _QR_BORDER + (1 + meshes.SQUARE) / 2
            mesh = meshes.blank(len(corners))
            mesh[..., 0], mesh[..., 2] = corners[..., 1], -corners[..., 0]
            return meshes.node_of(mesh)

        node = self._node(("code", text), make)
        node.set_scale(module * self._scale)
        self._place(node, x, y, BLACK, 1.0)
        return count * module

    def _node(self, key: Hashable, make: Callable[[], Node]) -> Node:
        node = self._drawn.get(key) or self._last.pop(key, None)
        if node is None:
            node = make()
            node.reparent_to(self._pixels)
        self._drawn[key] = node
        return node

    def _place(self, node: Node, x: float, y: float, color: Color, alpha: float) -> None:
        node.set_pos(round(x * self._scale), 0, -round(y * self._scale))
        node.set_color_scale(*color, alpha)
        node.set_bin("fixed", len(self._drawn))


@functools.cache
def _qr_modules(text: str) -> NDArray[np.uint8]:
    import segno  # noqa: PLC0415 - only a broadcast needs it

    return np.array(segno.make_qr(text, error="l").matrix, np.uint8)
