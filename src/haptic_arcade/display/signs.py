"""Lettering that is part of the 3D scene."""

from __future__ import annotations

from collections.abc import Mapping

from haptic_arcade.display.effects import Node
from haptic_arcade.display.fonts import text_node
from haptic_arcade.games.scene import Lettering, Prop

_SHADOW_OFFSET = 0.05


class Sign:
    def __init__(self, holder: Node, prop: Prop, lettering: Lettering) -> None:
        self._holder, self._color, self._lettering = holder, prop.color, lettering
        holder.set_pos(*prop.at)
        holder.set_scale(lettering.height_m)
        holder.set_depth_write(False)
        if lettering.painted:
            holder.set_hpr(prop.turn_deg, -90, 0)
        else:
            holder.set_billboard_point_eye()
            holder.set_bin("fixed", 3)
            holder.set_depth_test(False)
        self._text = ""
        self._write(lettering.text)

    def show(self, readouts: Mapping[str, str]) -> None:
        if self._lettering.readout:
            self._write(readouts.get(self._lettering.readout, ""))

    def _write(self, text: str) -> None:
        if text == self._text:
            return
        self._text = text
        self._holder.get_children().detach()
        layers = [(self._color, 0.0)]
        if self._lettering.readout:  # it may stand over anything, so it needs a shadow
            layers.insert(0, ((0.0, 0.0, 0.0), _SHADOW_OFFSET))
        for color, offset in layers:
            node = text_node(text, 56, heading=True, align="center")
            node.reparent_to(self._holder)
            node.set_pos(offset, 0, -0.35 - offset)
            node.set_color_scale(*color, 1.0)
            if not self._lettering.painted:
                node.set_bin("fixed", 3 + (not offset))
