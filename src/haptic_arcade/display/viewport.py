"""Where the 3D picture is drawn, and at what quality. Text is always drawn at full size."""

from __future__ import annotations

import os
import statistics
from typing import NamedTuple

from panda3d import core as panda

from haptic_arcade.display.canvas import Canvas
from haptic_arcade.display.shaders import shader
from haptic_arcade.games.scene import Color, Inset

KEEP_QUALITY_VARIABLE = "HAPTIC_ARCADE_KEEP_QUALITY"
SLOWEST_FRAME_S = 1 / 57
JUDGED_OVER_S = 1.0
SHADOW_PIXELS = 1024


class Quality(NamedTuple):
    samples: int
    resolution: float


QUALITIES = (Quality(4, 1.0), Quality(0, 1.0), Quality(0, 0.7), Quality(0, 0.5))


class Governor:
    """Steps quality down while frames are slow."""

    def __init__(self, level: int) -> None:
        self.level = level
        self._best = level
        self._best_frame_s = 0.0
        self._frames_s: list[float] = []
        self._settled = False

    def note(self, frame_s: float) -> None:
        frames_s = self._frames_s
        frames_s.append(frame_s)
        if len(frames_s) < 5 or sum(frames_s) < JUDGED_OVER_S:
            return
        typical_s = statistics.median(frames_s)  # one stall is not slowness
        frames_s.clear()
        if typical_s <= SLOWEST_FRAME_S or self._settled:
            return
        if self.level == self._best:
            self._best_frame_s = typical_s
        if self.level < len(QUALITIES) - 1:
            self.level += 1
        elif typical_s > 0.95 * self._best_frame_s:
            # Nothing helped, so the limit lies elsewhere, as with a 30 Hz screen.
            self.level, self._settled = self._best, True


def _buffer(
    canvas: Canvas, name: str, sort: int, size: tuple[int, int], pixels: panda.FrameBufferProperties
) -> panda.GraphicsOutput:
    properties = panda.WindowProperties()
    properties.set_size(*size)
    pixels.set_depth_bits(24)
    output, flags = canvas.output, panda.GraphicsPipe.BF_refuse_window
    return canvas.engine.make_output(
        output.get_pipe(), name, sort, pixels, properties, flags, output.get_gsg(), output
    )


def flat_camera(root: panda.NodePath[panda.PandaNode]) -> panda.NodePath[panda.Camera]:
    """Sees x and z from -1 to 1, and draws what is under `root` with no depth test."""
    lens = panda.OrthographicLens()
    lens.set_film_size(2, 2)
    lens.set_near_far(-1, 1)
    root.set_depth_test(False)
    root.set_depth_write(False)
    root.set_two_sided(True)
    return root.attach_new_node(panda.Camera("flat", lens))


class Viewport:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.governor = Governor(1 if canvas.in_software else 0)
        self._keeps_quality = bool(os.environ.get(KEEP_QUALITY_VARIABLE))
        self.camera = panda.NodePath(panda.Camera("eye", panda.PerspectiveLens()))
        self.lamp = panda.NodePath(panda.Camera("lamp", panda.OrthographicLens()))
        self.shadows = self._make_shadow_map()
        self._direct = canvas.output.make_display_region()
        self.inset_camera = panda.NodePath(panda.Camera("inset", panda.PerspectiveLens()))
        self._inset = canvas.output.make_display_region()
        self._inset.set_sort(5)
        self._inset.set_camera(self.inset_camera)
        self._inset.set_clear_color_active(True)
        self._inset.set_clear_depth_active(True)
        self._inset.set_active(False)
        self._picture = panda.Texture("picture")
        self._picture.set_wrap_u(panda.SamplerState.WM_clamp)
        self._picture.set_wrap_v(panda.SamplerState.WM_clamp)
        cards = panda.CardMaker("picture")
        cards.set_frame(-1, 1, -1, 1)
        self._card = panda.NodePath(panda.PandaNode("card"))
        self._card.attach_new_node(cards.generate()).set_texture(self._picture)
        self._card.set_shader(shader("picture"))
        self._card_camera = flat_camera(self._card)
        self._offscreen: panda.GraphicsOutput | None = None
        self._arranged: object = None
        self.background: Color = (0.02, 0.01, 0.05)

    def show_inset(self, inset: Inset | None) -> None:
        self._inset.set_active(inset is not None)
        if inset is not None:
            (left, bottom), (right, top) = inset.low_corner, inset.high_corner
            edges = [(1 + edge) / 2 for edge in (*sorted((left, right)), *sorted((bottom, top)))]
            self._inset.set_dimensions(panda.LVecBase4(*edges))
            self._inset.set_clear_color((*self.background, 1.0))

    def update(self, frame_s: float) -> None:
        if not self._keeps_quality:
            self.governor.note(frame_s)
        self.arrange()

    def arrange(self) -> None:
        """Follow any change of quality, size or background."""
        wanted = (self.governor.level, self.canvas.size, self.background)
        if wanted != self._arranged:
            self._arranged = wanted
            self._rebuild(QUALITIES[self.governor.level])

    def _rebuild(self, quality: Quality) -> None:
        canvas = self.canvas
        if self._offscreen is not None:
            canvas.engine.remove_window(self._offscreen)
            self._offscreen = None
        if quality != Quality(0, 1.0):
            pixels = panda.FrameBufferProperties()
            pixels.set_rgba_bits(8, 8, 8, 8)
            pixels.set_multisamples(quality.samples)
            width, height = (max(round(side * quality.resolution), 1) for side in canvas.size)
            self._offscreen = _buffer(canvas, "picture", -1, (width, height), pixels)
        if self._offscreen is not None:
            self._offscreen.add_render_texture(self._picture, canvas.output.RTM_bind_or_copy)
            self._offscreen.make_display_region().set_camera(self.camera)
        self._direct.set_camera(self.camera if self._offscreen is None else self._card_camera)
        canvas.output.set_clear_color_active(False)
        canvas.output.set_clear_depth_active(False)
        target = self._offscreen or canvas.output
        target.set_clear_color((*self.background, 1.0))
        target.set_clear_color_active(True)
        target.set_clear_depth_active(True)

    def _make_shadow_map(self) -> panda.Texture:
        shadows = panda.Texture("shadows")
        size = (SHADOW_PIXELS, SHADOW_PIXELS)
        buffer = _buffer(self.canvas, "shadows", -2, size, panda.FrameBufferProperties())
        buffer.add_render_texture(shadows, buffer.RTM_bind_or_copy, buffer.RTP_depth)
        buffer.set_clear_color_active(False)
        buffer.set_clear_depth_active(True)
        buffer.make_display_region().set_camera(self.lamp)
        shadows.set_minfilter(panda.SamplerState.FT_shadow)
        shadows.set_magfilter(panda.SamplerState.FT_shadow)
        shadows.set_wrap_u(panda.SamplerState.WM_clamp)
        shadows.set_wrap_v(panda.SamplerState.WM_clamp)
        plain = panda.NodePath(panda.PandaNode("state"))
        plain.set_shader(shader("depth"), 1)
        self.lamp.node().set_initial_state(plain.get_state())
        return shadows
