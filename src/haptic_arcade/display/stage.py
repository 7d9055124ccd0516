"""Builds a scene in 3D, and poses it."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from panda3d import core as panda

from haptic_arcade.display import meshes
from haptic_arcade.display.effects import Flashes, Node, Trail
from haptic_arcade.display.fonts import text_node
from haptic_arcade.display.shaders import shader
from haptic_arcade.display.viewport import Viewport
from haptic_arcade.games.game import Event, Reach
from haptic_arcade.games.scene import Camera, Lettering, Neon, Prop, Scene
from haptic_arcade.physics import Vec3
from haptic_arcade.servo.records import POSE_WIDTH, Frame

_SEEN_BY_LAMP = panda.BitMask32.bit(1)
_SEEN_BY_EYE = panda.BitMask32.bit(0)
_WIDESCREEN = 16 / 9
_CROWDED_ZOOM = 0.62
# Lines of light fade out by this many scene radii from the origin.
_HAZE_RADII = 3.4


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
    def __init__(self, viewport: Viewport, scene: Scene) -> None:
        self._viewport = viewport
        self._root = root = panda.NodePath(panda.PandaNode("stage"))
        root.set_shader(shader("solid"))
        root.set_antialias(panda.AntialiasAttrib.M_multisample)
        root.set_shader_input("haze", 1.25 / (_HAZE_RADII * scene.radius_m) ** 2)
        viewport.background = scene.background
        viewport.camera.reparent_to(root)
        viewport.camera.node().set_camera_mask(_SEEN_BY_EYE)
        self._radius_m = scene.radius_m
        self._place_lamp(scene)
        followed = scene.followed_bodies
        self._bodies = {body: root.attach_new_node(f"body {body}") for body in followed}
        self._build(scene.props)
        trails = _as_light(root.attach_new_node("trails"), "neon")
        self._trails = [
            Trail(trails, prop, followed.index(prop.body))
            for prop in scene.props
            if prop.trail_m > 0 and prop.body is not None
        ]
        flashes = _as_light(root.attach_new_node("flashes"), "flash")
        self._flashes = Flashes(flashes, scene)
        self._aimed: object = None

    def aim(
        self, camera: Camera, *, shift: float = 0.0, zoom: float = 1.0, crowded: bool = False
    ) -> None:
        """`shift` slides the picture right by a share of the window. `crowded` clears its sides."""
        width, height = self._viewport.window.size
        zoom = _CROWDED_ZOOM if crowded and camera.fills_width else zoom
        if (camera, shift, zoom, width, height) == self._aimed:
            return
        self._aimed = (camera, shift, zoom, width, height)
        eye = self._viewport.camera
        eye.set_pos(*camera.at)
        eye.look_at(panda.LPoint3(*camera.looks_at), panda.LVector3(*camera.up))
        self._root.set_shader_input("eye", panda.LVector3(*camera.at))
        film = (
            2 * math.tan(math.radians(camera.field_deg) / 2) * max(1, _WIDESCREEN * height / width)
        )
        film /= zoom
        lens = eye.node().get_lens()
        lens.set_film_size(film * width / height, film)
        lens.set_focal_length(1.0)
        lens.set_film_offset(-shift * film * width / height, 0)
        distance_m = max(math.dist(camera.at, camera.looks_at), 0.01)
        lens.set_near_far(0.1 * distance_m, distance_m + 20 * self._radius_m)

    @property
    def screen_axes(self) -> tuple[Vec3, Vec3]:
        """The screen's right and up, in the world."""
        turn = self._viewport.camera.get_quat()
        right, up = turn.get_right(), turn.get_up()
        return (right.x, right.y, right.z), (up.x, up.y, up.z)

    def pixel_of(self, point: Sequence[float]) -> tuple[float, float]:
        (width, height), eye = self._viewport.window.size, self._viewport.camera
        on_film, seen = panda.LPoint3(), eye.get_relative_point(self._root, panda.LPoint3(*point))
        eye.node().get_lens().project(seen, on_film)
        return (1 + on_film.x) * width / 2, (1 - on_film.y) * height / 2

    def point_under(self, pixel: tuple[float, float], reach: Reach) -> Vec3:
        """Where the sight line through a pixel meets a hand's plane, or passes its line."""
        (width, height), eye = self._viewport.window.size, self._viewport.camera
        near, far = panda.LPoint3(), panda.LPoint3()
        eye.node().get_lens().extrude(
            (2 * pixel[0] / width - 1, 1 - 2 * pixel[1] / height), near, far
        )
        sight = self._root.get_relative_vector(eye, far - near).normalized()
        # For a line, use the plane through it that faces the camera, so that only the
        # pointer's motion along the line counts.
        across = eye.get_quat().get_forward().cross(reach.axes[0])
        normal = panda.LVector3(*reach.axes[0]).cross(reach.axes[1] if reach.axes[1:] else across)
        height_m = (eye.get_pos() - panda.LPoint3(*reach.centre)).dot(normal)
        descent = -sight.dot(normal) * math.copysign(1, height_m)
        # Above the horizon, the point is simply far away.
        point = eye.get_pos() + sight * (abs(height_m) / max(descent, 0.01))
        return point.x, point.y, point.z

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
        for trail in self._trails:
            trail.show(poses, past)
        self._flashes.show(time_s, events)

    def _place_lamp(self, scene: Scene) -> None:
        lamp, radius_m = self._viewport.lamp, scene.radius_m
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
            shadows=self._viewport.shadows,
        )

    def _build(self, props: Sequence[Prop]) -> None:
        """Props that move and draw alike become one mesh, since each draw has a fixed cost."""
        batches: dict[tuple[int | None, bool, bool], list[meshes.Mesh]] = defaultdict(list)
        for prop in props:
            if isinstance(prop.shape, Lettering):
                self._add_lettering(prop, prop.shape)
            else:
                batch = (prop.body, isinstance(prop.shape, Neon), prop.casts_shadow)
                batches[batch].append(meshes.mesh_of(prop, prop.shape))
        for (body, is_neon, casts_shadow), parts in batches.items():
            holder = self._parent(body).attach_new_node("props")
            meshes.node_of(np.concatenate(parts)).reparent_to(holder)
            if is_neon:
                _as_light(holder, "neon")
            elif not casts_shadow:
                holder.hide(_SEEN_BY_LAMP)

    def _add_lettering(self, prop: Prop, lettering: Lettering) -> None:
        holder = self._parent(prop.body).attach_new_node("lettering")
        holder.set_pos(*prop.at)
        holder.set_billboard_point_eye()
        holder.set_bin("fixed", 3)
        holder.set_depth_test(False)
        holder.hide(_SEEN_BY_LAMP)
        text = text_node(lettering.text, 32, heading=True, align="center")
        text.reparent_to(holder)
        text.set_scale(lettering.height_m)
        text.set_z(-0.35 * lettering.height_m)
        text.set_color_scale(*prop.color, 1.0)

    def _parent(self, body: int | None) -> Node:
        return self._root if body is None else self._bodies[body]
