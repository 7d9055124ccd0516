"""Builds a scene in 3D, and poses it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d import core as panda

from haptic_arcade.display import meshes
from haptic_arcade.display.contrast import in_high_contrast
from haptic_arcade.display.effects import Confetti, Flashes, Node, Trail
from haptic_arcade.display.shaders import shader
from haptic_arcade.display.signs import Sign
from haptic_arcade.display.skins import SKINS, skin
from haptic_arcade.display.viewport import Viewport
from haptic_arcade.display.wood import wood_grain
from haptic_arcade.games.scene import Camera, Flames, Inset, Lettering, Neon, Prop, Scene
from haptic_arcade.games.terms import Event
from haptic_arcade.physics import Vec3
from haptic_arcade.servo.records import POSE_WIDTH, Frame

_SEEN_BY_LAMP = panda.BitMask32.bit(1)
_SEEN_BY_EYE = panda.BitMask32.bit(0)
_WIDESCREEN = 16 / 9
_CROWDED_ZOOM = 0.62
# Lines of light fade out by this many scene radii from the origin.
_HAZE_RADII = 3.4


class _Batch(NamedTuple):
    """What props must have in common to be drawn as one."""

    body: int | None
    finish: str
    casts_shadow: bool
    shown_by: str
    unseen_by: int | None

    @classmethod
    def of(cls, prop: Prop) -> "_Batch":
        finish: str = prop.skin or ("wood" if prop.wooden else "matte" if prop.matte else "solid")
        if isinstance(prop.shape, Neon | Flames):
            finish = "neon" if isinstance(prop.shape, Neon) else "flames"
        return cls(prop.body, finish, prop.casts_shadow, prop.shown_by, prop.unseen_by)


def _as_light(node: Node, shader_name: str) -> Node:
    blend = panda.ColorBlendAttrib
    node.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one))
    node.set_shader(shader(shader_name))
    node.set_bin("fixed", 1)
    node.set_depth_write(False)
    node.set_two_sided(True)
    node.hide(_SEEN_BY_LAMP)
    return node


class Stage:
    def __init__(self, viewport: Viewport, scene: Scene, *, high_contrast: bool = False) -> None:
        self.viewport, self.high_contrast = viewport, high_contrast
        followed = scene.followed_bodies  # of the scene that the frames were made for
        scene = in_high_contrast(scene) if high_contrast else scene
        self._root = root = panda.NodePath(panda.PandaNode("stage"))
        root.set_shader(shader("solid"))
        root.set_antialias(panda.AntialiasAttrib.M_multisample)
        root.set_shader_input("haze", 1.25 / (_HAZE_RADII * scene.radius_m) ** 2)
        viewport.background = scene.background
        viewport.camera.node().set_camera_mask(_SEEN_BY_EYE)
        self._radius_m = scene.radius_m
        self._place_lamp(scene)
        self._bodies = {body: root.attach_new_node(f"body {body}") for body in followed}
        self._signs: list[Sign] = []
        self._batches: dict[_Batch, Node] = {}
        self._build(scene.props)
        trails = _as_light(root.attach_new_node("trails"), "neon")
        self._trails = [
            Trail(trails, prop, followed.index(prop.body))
            for prop in scene.props
            if prop.trail_m > 0 and prop.body is not None
        ]
        flashes = _as_light(root.attach_new_node("flashes"), "flash")
        self._flashes = Flashes(flashes, scene)
        overlaid = root.attach_new_node("confetti")
        overlaid.set_two_sided(True)
        overlaid.set_depth_test(False)
        overlaid.set_bin("fixed", 2)
        overlaid.hide(_SEEN_BY_LAMP)
        self._confetti = Confetti(overlaid, scene)
        self._inset = scene.inset
        viewport.inset_camera.reparent_to(root)
        viewport.inset_camera.node().set_camera_mask(_SEEN_BY_EYE)
        self._aimed: object = None

    def aim(
        self, camera: Camera, *, shift: float = 0.0, zoom: float = 1.0, crowded: bool = False
    ) -> None:
        """`shift` slides the picture right by a share of the window, and puts away its inset.

        `crowded` clears its sides.
        """
        width, height = self.viewport.canvas.size
        zoom = _CROWDED_ZOOM if crowded and camera.fills_width else zoom
        if (camera, shift, zoom, width, height) == self._aimed:
            return
        self._aimed = (camera, shift, zoom, width, height)
        self._point(self.viewport.camera, camera, width / height, zoom, shift)
        for batch, node in self._batches.items():
            # A player's eye is inside their body. Other cameras may ride with scenery.
            is_own = None not in (camera.player, camera.body) and batch.body == camera.body
            unseen = is_own or (batch.unseen_by is not None and batch.unseen_by == camera.player)
            (node.hide if unseen else node.show)(_SEEN_BY_EYE)
        self._show_inset(None if shift else self._inset, width / height)

    def _show_inset(self, inset: Inset | None, window_aspect: float) -> None:
        self.viewport.show_inset(inset)
        if inset is not None:
            (left, bottom), (right, top) = inset.low_corner, inset.high_corner
            aspect = window_aspect * max(right - left, 0.01) / max(top - bottom, 0.01)
            self._point(self.viewport.inset_camera, inset.camera, aspect, 1.0, 0.0)

    def _point(self, eye: Node, camera: Camera, aspect: float, zoom: float, shift: float) -> None:
        eye.reparent_to(self._parent(camera.body))
        eye.set_pos(*camera.at)
        eye.look_at(panda.LPoint3(*camera.looks_at), panda.LVector3(*camera.up))
        width, height = self.viewport.canvas.size
        zoom /= max(1, _WIDESCREEN * height / width)  # a narrow window shows more, never less
        film = 2 * math.tan(math.radians(camera.field_deg) / 2) / zoom
        lens = eye.node().get_lens()
        lens.set_film_size(film * aspect, film)
        lens.set_focal_length(1.0)
        lens.set_film_offset(-shift * film * aspect, 0)
        distance_m = max(math.dist(camera.at, camera.looks_at), 0.01)
        lens.set_near_far(0.1 * distance_m, distance_m + 20 * self._radius_m)

    @property
    def screen_axes(self) -> tuple[Vec3, Vec3]:
        """The screen's right and up, in the world. A riding camera counts as at rest."""
        turn = self.viewport.camera.get_quat()
        right, up = turn.get_right(), turn.get_up()
        return (right.x, right.y, right.z), (up.x, up.y, up.z)

    def show(
        self, time_s: float, poses: Sequence[float], past: Sequence[Frame], events: Sequence[Event]
    ) -> None:
        for slot, node in enumerate(self._bodies.values()):
            x, y, z, *turn, scale = poses[slot * POSE_WIDTH : (slot + 1) * POSE_WIDTH]
            if scale > 1e-3:
                node.show()
                node.set_pos_quat_scale((x, y, z), panda.LQuaternion(*turn), (scale, scale, scale))
            else:
                node.hide()
        for batch, node in self._batches.items():
            if batch.shown_by:
                (node.show if past[-1].readouts.get(batch.shown_by) else node.hide)()
            if batch.finish == "flames":
                node.set_shader_input("time_s", time_s % 1000)
        for trail in self._trails:
            trail.show(poses, past)
        self._flashes.show(time_s, events, self.viewport.camera.get_quat())
        self._confetti.show(time_s, events, self.screen_axes)
        for sign in self._signs:
            sign.show(past[-1].readouts)

    def _place_lamp(self, scene: Scene) -> None:
        lamp, radius_m = self.viewport.lamp, scene.radius_m
        toward = panda.LVector3(*scene.toward_lamp).normalized()
        lamp.reparent_to(self._root)
        lamp.set_pos(toward * 2 * radius_m)
        lamp.look_at(panda.LPoint3(), panda.LVector3(0, 1, 0))
        lamp.node().set_camera_mask(_SEEN_BY_LAMP)
        lens = lamp.node().get_lens()
        lens.set_film_size(2 * radius_m, 2 * radius_m)
        lens.set_near_far(0, 8 * radius_m)
        to_texture = panda.LMatrix4.scale_mat(0.5) * panda.LMatrix4.translate_mat(0.5, 0.5, 0.5)
        self._root.set_shader_inputs(
            to_shadow=self._root.get_mat(lamp) * lens.get_projection_mat() * to_texture,
            toward_lamp=toward,
            shadows=self.viewport.shadows,
        )

    def _build(self, props: Sequence[Prop]) -> None:
        """Props that move and draw alike become one mesh, since each draw has a fixed cost."""
        batches: dict[_Batch, list[meshes.Mesh]] = defaultdict(list)
        for prop in props:
            if isinstance(prop.shape, Lettering):
                holder = self._parent(prop.body).attach_new_node("lettering")
                holder.hide(_SEEN_BY_LAMP)
                self._signs.append(Sign(holder, prop, prop.shape))
                continue
            batches[_Batch.of(prop)].append(meshes.mesh_of(prop, prop.shape))
        for batch, parts in batches.items():
            self._batches[batch] = holder = self._parent(batch.body).attach_new_node("props")
            meshes.node_of(np.concatenate(parts), fixed=batch.finish != "flames").reparent_to(
                holder
            )
            if batch.finish in ("neon", "flames"):
                _as_light(holder, batch.finish)
            else:
                holder.set_shader(shader(batch.finish))
            if batch.finish == "flames":
                holder.set_shader_input("time_s", 0.0)
            elif batch.finish == "wood":
                holder.set_shader_input("grain", wood_grain())
            elif batch.finish in SKINS:
                holder.set_shader_input("skin", skin(batch.finish))
            if batch.finish == "sky":
                holder.set_bin("fixed", 0)  # after all that covers it
            if not batch.casts_shadow:
                holder.hide(_SEEN_BY_LAMP)

    def _parent(self, body: int | None) -> Node:
        return self._root if body is None else self._bodies[body]
