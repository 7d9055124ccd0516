"""Trails and flashes. Both are drawn from match time alone, so a replay can seek through them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from panda3d import core as panda

from haptic_arcade.display import meshes
from haptic_arcade.games.game import Event
from haptic_arcade.games.scene import WHITE, Prop, Scene
from haptic_arcade.servo.records import POSE_WIDTH, Frame

TRAIL_PIECES = 14
SHORTEST_PIECE_M = 0.003
FRAMES_PER_PIECE = 2
FLASH_S = 0.3
MAX_FLASHES = 6
# Clear of the surface that a body rests on.
LIFT_M = 0.002

Node: TypeAlias = "panda.NodePath[Any]"


class Trail:
    def __init__(self, parent: Node, prop: Prop, slot: int) -> None:
        self._node = meshes.node_of(meshes.blank(TRAIL_PIECES))
        self._node.reparent_to(parent)
        self._start = slot * POSE_WIDTH
        self._color = (*prop.color, 0.0)
        self._halo_m = prop.trail_m * 0.75

    def show(self, poses: Sequence[float], past: Sequence[Frame]) -> None:
        start = self._start
        points = [poses[start : start + 3]]
        for frame in past[::-FRAMES_PER_PIECE][:TRAIL_PIECES]:
            if min(poses[start + 7], frame.poses[start + 7]) <= 0:
                break
            if math.dist(point := frame.poses[start : start + 3], points[-1]) > SHORTEST_PIECE_M:
                points.append(point)
        mesh = meshes.blank(TRAIL_PIECES)
        if pieces := len(points) - 1:
            mesh[:pieces] = meshes.line_of_light(np.add(points, (0, 0, LIFT_M)), 0, self._halo_m)
            fade = np.linspace(1, 0, pieces + 1) ** 1.5
            corners = np.stack([fade[:-1], fade[1:], fade[1:], fade[:-1]], axis=1)
            mesh[:pieces, :, meshes.TINT] = corners[..., None] * self._color
        meshes.replace_mesh(self._node, mesh)


class Flashes:
    def __init__(self, parent: Node, scene: Scene) -> None:
        self._scene = scene
        parent.set_depth_test(False)
        self._nodes = [meshes.node_of(meshes.square()) for _ in range(MAX_FLASHES)]
        for node in self._nodes:
            node.reparent_to(parent)
            node.hide()

    def show(self, time_s: float, events: Sequence[Event]) -> None:
        scene = self._scene
        spare = list(self._nodes)
        for event in reversed(events):
            reaction = scene.reactions.get(event.name)
            if not spare or reaction is None or reaction.flash_m <= 0:
                continue
            # A large flash lasts longer.
            age = (time_s - event.time_s) / (
                FLASH_S * max(1.0, 3 * reaction.flash_m / scene.radius_m)
            )
            if 0 <= age < 1:
                node = spare.pop()
                node.show()
                node.set_pos(event.at[0], event.at[1], event.at[2] + LIFT_M)
                size = (0.4 + 0.6 * event.strength) * (1 - 0.7 * (1 - age) ** 2)
                node.set_scale(max(reaction.flash_m * size, 1e-3))
                color = WHITE if event.player is None else scene.player_colors[event.player % 2]
                brightness = (0.5 + 0.5 * event.strength) * (1 - age)
                red, green, blue = (brightness * (0.2 + part) for part in color)
                node.set_color_scale(red, green, blue, 1.0)
        for node in spare:
            node.hide()
