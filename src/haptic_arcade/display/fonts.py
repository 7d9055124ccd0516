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


LINE_SPACING = 1.22


@functools.lru_cache(maxsize=32)
def _font(pixels: int, heading: bool) -> panda.DynamicTextFont:
    path = font_roboto.font_files["RobotoBlackItalic" if heading else "RobotoMedium"]
    font = panda.DynamicTextFont(panda.Filename.from_os_specific(path))
    font.set_pixel_size(pixels)
    font.set_scale_factor(1)
    font.set_page_size((256 if pixels < 60 else 1024,) * 2)
    font.set_minfilter(panda.SamplerState.FT_linear)
    font.set_line_height(round(LINE_SPACING * pixels) / pixels)  # each line on a whole pixel
    return font


def _set(text: str, pixels: int, heading: bool, wrap_em: float) -> panda.TextNode:
    node = panda.TextNode("text")
    node.set_font(_font(pixels, heading))
    if wrap_em:
        node.set_wordwrap(wrap_em)
    # Panda reads control characters as markup.
    node.set_wtext("".join(letter for letter in text if letter >= " " or letter == "\n"))
    return node


@functools.lru_cache(maxsize=1024)
def text_extent(text: str, pixels: int, heading: bool, wrap_em: float) -> tuple[float, int]:
    """Its width, with its size as the unit, and its count of lines."""
    node = _set(text, pixels, heading, wrap_em)
    return node.get_width(), max(node.get_num_rows(), 1)


def text_node(
    text: str, pixels: int, *, heading: bool, align: str, wrap_em: float = 0.0
) -> panda.NodePath[panda.PandaNode]:
    """Text that is one unit high, in the x-z plane."""
    node = _set(text, pixels, heading, wrap_em)
    node.set_align(_ALIGNMENTS[align])
    path = panda.NodePath(node.generate())
    # A page's default border reads as opaque, and would draw a line beside a glyph at its edge.
    for page in path.find_all_textures():
        page.set_wrap_u(panda.SamplerState.WM_clamp)
        page.set_wrap_v(panda.SamplerState.WM_clamp)
    path.set_shader(shader("text"))
    return path
