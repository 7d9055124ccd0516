"""Trails, flashes and confetti, all drawn from match time alone, so that a replay can seek."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from panda3d import core as panda

from haptic_arcade.display import meshes
from haptic_arcade.games.scene import WHITE, Prop, Scene
from haptic_arcade.games.terms import Event
from haptic_arcade.physics import Vec3
from haptic_arcade.servo.records import POSE_WIDTH, Frame

TRAIL_PIECES = 14
SHORTEST_PIECE_M = 0.003
FRAMES_PER_PIECE = 2
FLASH_S = 0.3
MAX_FLASHES = 6
CONFETTI_S = 2.6
CONFETTI_PIECES = 160
_CONFETTI_COLORS = ((1, 0.85, 0.2), (1, 0.3, 0.6), (0.2, 0.9, 1), (0.4, 1, 0.5), (1, 1, 1))
# Clear of the surface that a body rests on.
LIFT_M = 0.002

_STOOD_UP = panda.LQuaternion(0.5**0.5, 0.5**0.5, 0, 0)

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

    def show(self, time_s: float, events: Sequence[Event], eye: panda.LQuaternion) -> None:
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
                node.set_quat(_STOOD_UP * eye if reaction.upright else panda.LQuaternion())
                size = (0.4 + 0.6 * event.strength) * (1 - 0.7 * (1 - age) ** 2)
                node.set_scale(max(reaction.flash_m * size, 1e-3))
                color = WHITE if event.player is None else scene.player_colors[event.player % 2]
                brightness = (0.5 + 0.5 * event.strength) * (1 - age)
                red, green, blue = (brightness * (0.2 + part) for part in color)
                node.set_color_scale(red, green, blue, 1.0)
        for node in spare:
            node.hide()


@functools.cache  # drawn at the first burst, since loading NumPy's generator would slow the start
def _confetti_pieces() -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """Colours; flights right and up, as shares of the burst's size; and rates of turning."""
    chance = np.random.default_rng(0)
    return (
        chance.choice(_CONFETTI_COLORS, (CONFETTI_PIECES, 1)),
        chance.normal((0, 0.75), (0.42, 0.3), (CONFETTI_PIECES, 1, 2)),
        chance.uniform(3, 11, (2, CONFETTI_PIECES, 1)),
    )


class Confetti:
    """The latest burst rises up the screen, slows in the air, and flutters down."""

    def __init__(self, parent: Node, scene: Scene) -> None:
        self._reactions = scene.reactions
        self._mesh = meshes.blank(CONFETTI_PIECES)
        self._mesh[..., meshes.NORMAL] = (0, 0, 1)
        self._mesh[..., meshes.TINT] = 1.0
        self._node = meshes.node_of(self._mesh)
        self._node.reparent_to(parent)
        self._node.hide()

    def show(self, time_s: float, events: Sequence[Event], screen_axes: tuple[Vec3, Vec3]) -> None:
        for event in reversed(events):
            reaction, age_s = self._reactions.get(event.name), time_s - event.time_s
            if reaction is not None and reaction.confetti_m > 0 and 0 <= age_s < CONFETTI_S:
                places = reaction.confetti_m * self._scatter(age_s)
                self._mesh[..., meshes.POSITION] = places @ screen_axes + event.at
                meshes.replace_mesh(self._node, self._mesh)
                self._node.show()
                return
        self._node.hide()

    def _scatter(self, age_s: float) -> NDArray[np.float64]:
        colors, flights, turns_rad_s = _confetti_pieces()
        spin, tumble = turns_rad_s * (age_s + 1)
        size = 0.011 * min(4 * (1 - age_s / CONFETTI_S), 1.0)
        x, y = size * meshes.SQUARE[:, 0], 0.6 * size * meshes.SQUARE[:, 1] * np.cos(tumble)
        corners = np.stack(
            [x * np.cos(spin) - y * np.sin(spin), x * np.sin(spin) + y * np.cos(spin)], -1
        )
        self._mesh[..., meshes.TINT][..., :3] = colors * (0.8 + 0.2 * np.sin(tumble))[..., None]
        places: NDArray[np.float64] = flights * (1 - math.exp(-4 * age_s)) + corners
        return places - (0, 0.09 * age_s * (1 + age_s))
