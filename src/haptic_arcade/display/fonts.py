"""Fonts, drawn at the very size that they are shown, which is what keeps text crisp."""

from __future__ import annotations

import functools
from typing import Any

import font_roboto
from panda3d import core as panda

from haptic_arcade.display.shaders import shader

_ALIGNMENTS: dict[str, Any] = {
    "left": panda.TextNode.A_left,
    "center": panda.TextNode.A_center,
    "right": panda.TextNode.A_right,
}


@functools.lru_cache(maxsize=32)
def _font(pixels: int, heading: bool, smooth: bool) -> panda.DynamicTextFont:
    path = font_roboto.font_files["RobotoBlackItalic" if heading else "RobotoMedium"]
    font = panda.DynamicTextFont(panda.Filename.from_os_specific(path))
    font.set_pixel_size(pixels)
    font.set_scale_factor(1)
    font.set_page_size((max(256, 4 * pixels),) * 2)
    sampling: Any = panda.SamplerState.FT_linear if smooth else panda.SamplerState.FT_nearest
    font.set_minfilter(sampling)
    font.set_magfilter(sampling)
    return font


def text_node(
    text: str, pixels: int, *, heading: bool, align: str, wrap_em: float = 0.0, smooth: bool = False
) -> panda.NodePath[panda.PandaNode]:
    """Text that is one unit high, in the x-z plane. Only `smooth` text bears scaling."""
    node = panda.TextNode("text")
    node.set_font(_font(pixels, heading, smooth))
    node.set_align(_ALIGNMENTS[align])
    if wrap_em:
        node.set_wordwrap(wrap_em)
    # Panda reads control characters as markup.
    node.set_wtext("".join(letter for letter in text if letter >= " " or letter == "\n"))
    path = panda.NodePath(node.generate())
    path.set_shader(shader("text"))
    return path
