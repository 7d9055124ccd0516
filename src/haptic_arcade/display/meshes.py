"""Turns a scene's shapes into triangles.

A mesh is an array with a row for each corner of each quad: position, normal, tint and detail.
"""

from __future__ import annotations

import functools
import math

import numpy as np
from numpy.typing import NDArray
from panda3d import core as panda

from haptic_arcade.display.skins import PLATES_TILE_M, SKY_REPEATS
from haptic_arcade.display.wood import WOOD_TILE_M
from haptic_arcade.games.scene import Box, Flames, Lathe, Neon, Prop

Mesh = NDArray[np.float32]

POSITION, NORMAL, TINT, DETAIL = slice(0, 3), slice(3, 6), slice(6, 10), slice(10, 14)
_PATTERN = slice(10, 12)
WIDTH = 14
# A sharper bend in a profile is an edge, and is not smoothed over.
CREASE_COSINE = math.cos(math.radians(50))
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)


def blank(quads: int) -> Mesh:
    return np.zeros((quads, 4, WIDTH), np.float32)


def square() -> Mesh:
    mesh = blank(1)
    mesh[0, :, :2] = SQUARE
    return mesh


def _box(box: Box) -> Mesh:
    mesh = blank(6)
    for face in range(6):
        axis, sign = face % 3, 1 if face < 3 else -1
        mesh[face, :, axis] = mesh[face, :, 3 + axis] = sign
        mesh[face, :, (axis + 1) % 3] = SQUARE[:, 0] * sign
        mesh[face, :, (axis + 2) % 3] = SQUARE[:, 1]
    mesh[..., POSITION] *= np.array(box.size_m) / 2
    return mesh


def _lathe(lathe: Lathe) -> Mesh:
    profile = np.array(lathe.profile_m)
    run = np.diff(profile, axis=0)
    flat = run[:, ::-1] * (1, -1) / (np.hypot(*run.T)[:, None] + 1e-12)
    smooth = (np.sum(flat[:-1] * flat[1:], axis=1) > CREASE_COSINE)[:, None]
    lower, upper = flat.copy(), flat.copy()
    lower[1:] += smooth * flat[:-1]
    upper[:-1] += smooth * flat[1:]

    angles = (np.arange(lathe.sides)[:, None] + np.array((0, 1, 1, 0))) * math.tau / lathe.sides
    mesh = np.zeros((len(run), lathe.sides, 4, WIDTH), np.float32)
    for start, below, above in ((0, profile[:-1], profile[1:]), (3, lower, upper)):
        corners = np.stack([below, below, above, above], axis=1)[:, None]
        mesh[..., start] = corners[..., 0] * np.cos(angles)
        mesh[..., start + 1] = corners[..., 0] * np.sin(angles)
        mesh[..., start + 2] = corners[..., 1]
    # A skin wraps once round it, and runs along the profile from end to end.
    along = (np.arange(len(run))[:, None] + np.array((0, 0, 1, 1))) / len(run)
    mesh[..., _PATTERN.start], mesh[..., _PATTERN.start + 1] = angles / math.tau, along[:, None]
    return mesh.reshape(-1, 4, WIDTH)


def _flames(flames: Flames) -> Mesh:
    """A quad for each tongue, which the shader moves and turns to the camera."""
    number = np.arange(flames.count)[:, None]
    out_m, angle = flames.radius_m * np.sqrt(number / flames.count), 2.4 * number  # a sunflower
    mesh = blank(flames.count)
    mesh[..., 0], mesh[..., 1] = out_m * np.cos(angle), out_m * np.sin(angle)
    mesh[..., NORMAL] = flames.drift_m
    mesh[..., _PATTERN] = SQUARE
    mesh[..., _PATTERN.stop], mesh[..., _PATTERN.stop + 1] = number * 0.755, flames.tongue_m
    return mesh


def line_of_light(points: NDArray[np.float64], width_m: float, halo_m: float) -> Mesh:
    """A level quad around each piece of a path, wide enough for its halo.

    Neighbours are mitred, since light adds up wherever they would overlap.
    """
    run = np.diff(points[:, :2], axis=0)
    length = np.hypot(*run.T)[:, None]
    heading = np.where(length > 0, run, (1, 0)) / np.where(length > 0, length, 1)
    angle = np.arctan2(heading[:, 1], heading[:, 0])
    mitre = np.clip(np.tan(np.diff(angle, prepend=angle[-1], append=angle[0]) / 2), -1, 1)
    beyond = SQUARE[:, 1] * np.stack([mitre[:-1], -mitre[1:], -mitre[1:], mitre[:-1]], axis=1)
    if math.dist(points[0], points[-1]) > 1e-9:
        beyond[0, [0, 3]], beyond[-1, [1, 2]] = -1, 1  # room for the round ends
    reach = width_m / 2 + halo_m
    along, across = SQUARE[:, 0] * length / 2 + beyond * reach, SQUARE[:, 1] * reach
    mesh = blank(len(run))
    mesh[..., POSITION] = ((points[:-1] + points[1:]) / 2)[:, None]
    mesh[..., 0] += along * heading[:, :1] - across * heading[:, 1:]
    mesh[..., 1] += along * heading[:, 1:] + across * heading[:, :1]
    for column, value in enumerate((along, across, length / 2, width_m / 2)):
        mesh[..., DETAIL.start + column] = value / reach
    return mesh


def mesh_of(prop: Prop, shape: Box | Lathe | Neon | Flames) -> Mesh:
    if isinstance(shape, Neon):
        points = np.array([(x, y, 0.0) for x, y in shape.path_m])
        mesh = line_of_light(points, shape.width_m, shape.halo_m)
        mesh[..., TINT] = (*prop.color, 1.0)
    elif isinstance(shape, Flames):
        mesh = _flames(shape)
        mesh[..., TINT] = (*prop.color, 1.0)
    else:
        mesh = _box(shape) if isinstance(shape, Box) else _lathe(shape)
        mesh[..., TINT] = (*prop.color, prop.glow)
    is_solid = isinstance(shape, Box | Lathe)
    if prop.skin == "plates" and is_solid:
        mesh[..., _PATTERN] = (mesh[..., :2] + prop.at[:2]) / PLATES_TILE_M
    elif prop.skin == "sky" and is_solid:
        mesh[..., _PATTERN] = mesh[..., _PATTERN] * (-SKY_REPEATS, -1) + (0, 1)
    elif prop.wooden and is_solid:
        # Each piece is cut from its own part of the wood, and the grain wraps round its sides.
        x, y, z = np.moveaxis(mesh[..., POSITION] + sum(prop.at), -1, 0)
        mesh[..., _PATTERN] = np.stack([x + z, y], axis=-1) / WOOD_TILE_M
    for angle_deg, axes in ((prop.tip_deg, [1, 2]), (prop.turn_deg, [0, 1])):
        cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
        for part in (POSITION, NORMAL) if angle_deg else ():
            mesh[..., part][..., axes] = mesh[..., part][..., axes] @ ((cos, sin), (-sin, cos))
    mesh[..., POSITION] += prop.at
    if prop.dot_pitch_m and is_solid and not (prop.wooden or prop.skin):
        mesh[..., _PATTERN] = mesh[..., :2] / prop.dot_pitch_m
        mesh[..., _PATTERN.stop] = 1.0
    return mesh


@functools.cache
def _vertex_format() -> panda.GeomVertexFormat:
    columns = panda.GeomVertexArrayFormat()
    kinds = panda.GeomEnums
    columns.add_column("vertex", 3, kinds.NT_float32, kinds.C_point)
    columns.add_column("normal", 3, kinds.NT_float32, kinds.C_normal)
    columns.add_column("tint", 4, kinds.NT_float32, kinds.C_other)
    columns.add_column("detail", 4, kinds.NT_float32, kinds.C_other)
    return panda.GeomVertexFormat.register_format(columns)


def node_of(mesh: Mesh, *, fixed: bool = False) -> panda.NodePath[panda.GeomNode]:
    """A fixed mesh is never replaced, so it can be skipped while it is out of view."""
    vertices = panda.GeomVertexData("mesh", _vertex_format(), panda.GeomEnums.UH_dynamic)
    vertices.modify_array_handle(0).set_data(mesh.tobytes())
    triangles = panda.GeomTriangles(panda.GeomEnums.UH_static)
    triangles.set_index_type(panda.GeomEnums.NT_uint32)
    indices = 4 * np.arange(len(mesh))[:, None] + np.array((0, 1, 2, 0, 2, 3))
    triangles.modify_vertices().modify_handle().set_data(indices.astype(np.uint32).tobytes())
    geom = panda.Geom(vertices)
    geom.add_primitive(triangles)
    node = panda.GeomNode("mesh")
    node.add_geom(geom)
    if not fixed:
        node.set_bounds(panda.OmniBoundingVolume())
        node.set_final(True)
    return panda.NodePath(node)


def replace_mesh(path: panda.NodePath[panda.GeomNode], mesh: Mesh) -> None:
    """Give a node new corners. The count of quads must stay the same."""
    path.node().modify_geom(0).modify_vertex_data().modify_array_handle(0).set_data(mesh.tobytes())
