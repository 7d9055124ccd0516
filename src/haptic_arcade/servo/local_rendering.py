"""Gives a board its local model on each tick. Importing this loads Numba."""

import ctypes

from haptic_arcade.devices.board.handles import BoardHandle
from haptic_arcade.devices.local_model import LocalModel
from haptic_arcade.devices.stiffness import Wall, local_spring_n_m
from haptic_arcade.physics import Hand
from haptic_arcade.servo.compiled.local_model import ModelState, derive
from haptic_arcade.servo.mapping import Mapping


class LocalRendering:
    """The guard still has the last word: its ramp, clamp and passivity scale the whole model."""

    def __init__(self, handle: BoardHandle, mapping: Mapping, hand: Hand) -> None:
        self._handle, self._mapping = handle, mapping
        self._model = ModelState()
        self._addresses = (ctypes.addressof(self._model), mapping.address, hand.world_address)
        self._delay_s, self._spring = 0.0, handle.wall
        handle.rendered_j = 0.0

    def fit(self, delay_s: float) -> None:
        self._delay_s = delay_s
        self._spring = Wall(local_spring_n_m(self._handle.abilities, delay_s), 0.0)
        self._mapping.fit(self._spring)

    def drive(self, time_s: float) -> None:
        handle, model, mapping = self._handle, self._model, self._mapping
        derive(*self._addresses, self._delay_s)
        found = sorted(model.walls[: model.wall_count], key=lambda wall: wall.gap_m)
        feels = [self._spring if wall.is_loose else handle.wall for wall in found]
        stored_j = sum(
            k * min(wall.gap_m, 0.0) ** 2 / 2 for wall, (k, _, _) in zip(found, feels, strict=True)
        )
        mapping.note_rendered(handle.rendered_n, handle.rendered_j, stored_j)
        handle.rendered_j = 0.0
        push_n = mapping.drive(time_s)
        if mapping.tripped:
            handle.stop()
            return
        share, softness = mapping.share * model.share, mapping.softness
        x, y, _ = handle.position_m
        walls = []
        for wall, (stiffness, damping, _) in zip(found, feels, strict=True):
            right, forward = wall.normal.x, wall.normal.y
            place_m = right * x + forward * y - wall.gap_m
            damping_n_s_m = damping * share * softness**0.5  # which keeps its damping ratio
            walls.append((right, forward, place_m, stiffness * share * softness, damping_n_s_m))
        velocity = model.velocity
        handle.render(
            LocalModel(
                walls,
                (x + model.anchor.x, y + model.anchor.y),
                model.spring_n_m * share * softness,
                min(model.drag_n_s_m, handle.wall.damping_n_s_m) * share,
                push_n,
                mapping.share,
                (velocity.x * self._delay_s, velocity.y * self._delay_s),
            )
        )
