"""Finds what a board should render near a hand: the passive part of its force, as geometry."""

import math
from typing import Annotated

from haptic_arcade.devices.local_model import MAX_WALLS
from haptic_arcade.physics.kernel.geometry import can_meet, hand_motion, separation
from haptic_arcade.physics.kernel.hands import felt_stiffness, tether_stiffness
from haptic_arcade.physics.kernel.jit import entry, pointer_to
from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
    along,
    dot,
    length,
    load,
    masked,
    scaled,
    store,
    subtract,
)
from haptic_arcade.physics.layout import Layout, Length
from haptic_arcade.physics.state import NOBODY, HandState, Vec3, Vector, WorldState
from haptic_arcade.servo.compiled.tick import MappingState, to_device

# A wall is sent if the hand could reach it at this speed before the model is next replaced.
FASTEST_HAND_M_S = 2.0
SPARE_S = 0.01
# A felt mass is put this share of the way to where it will be. All the way would let a light one
# shake, and none would drag on the hand.
FORESEEN_SHARE = 0.75
# A wall more askew than this to every driven axis is left to the vibration motors.
LEAST_DRIVEN_SHARE = 0.3
# Walls that face the same way to within 18° are one wall, or they would be twice as stiff.
SAME_WAY_COSINE = 0.95


class WallState(Layout):
    normal: Vector
    gap_m: float
    is_loose: bool


class ModelState(Layout):
    """Along the device's axes. Places are relative to the hand."""

    anchor: Vector
    velocity: Vector
    spring_n_m: float
    drag_n_s_m: float
    share: float
    wall_count: int
    walls: Annotated[list[WallState], Length(MAX_WALLS)]


_model_at = pointer_to(ModelState)
_mapping_at = pointer_to(MappingState)
_hand_at = pointer_to(HandState)
_world_at = pointer_to(WorldState)


@compiled
def _driven(mapping: MappingState, vector: Vec3) -> Vec3:
    return masked(to_device(mapping, vector), mapping.driven_axes)


@compiled
def _offer(model: ModelState, normal: Vec3, gap_m: float, is_loose: bool, near_m: float) -> None:
    """Keep a wall in place of a further one: that faces its way, or any if there is no room."""
    size = length(normal)
    if size < LEAST_DRIVEN_SHARE or gap_m > near_m * size:
        return
    normal, gap_m = scaled(normal, 1.0 / size), gap_m / size
    slot, furthest = model.wall_count, 0
    for index in range(model.wall_count):
        wall = model.walls[index]
        if wall.is_loose == is_loose and dot(load(wall.normal), normal) > SAME_WAY_COSINE:
            slot = index
        if wall.gap_m > model.walls[furthest].gap_m:
            furthest = index
    slot = furthest if slot == MAX_WALLS else slot
    wall = model.walls[slot]
    if slot == model.wall_count or gap_m < wall.gap_m:
        model.wall_count = max(model.wall_count, slot + 1)
        store(wall.normal, normal)
        wall.gap_m, wall.is_loose = gap_m, is_loose


@compiled
def _find_walls(
    model: ModelState, mapping: MappingState, world: WorldState, hand: HandState, near_m: float
) -> None:
    """Each fixed body is a flat wall, where it comes nearest to the held one."""
    body = world.bodies[hand.body]
    ahead = masked(subtract(hand_motion(world, hand)[0], load(body.position)), body.free_axes)
    for index in range(world.body_count):
        other = world.bodies[index]
        if other.inverse_mass > 0.0 or other.sensor or not can_meet(body, other):
            continue
        in_order = body.shape <= other.shape
        gap, normal = separation(body if in_order else other, other if in_order else body)
        normal = masked(scaled(normal, 1.0 if in_order else -1.0), body.free_axes)
        _offer(
            model, _driven(mapping, normal), (gap + dot(ahead, normal)) / hand.scale, False, near_m
        )
    blocked = load(hand.blocked)
    gap = dot(subtract(load(hand.goal), load(body.position)), blocked)
    _offer(model, _driven(mapping, blocked), gap / hand.scale, True, near_m)


@entry
def derive(model_address: int, mapping_address: int, world_address: int, delay_s: float) -> None:
    model, mapping = _model_at(model_address), _mapping_at(mapping_address)
    world, hand = _world_at(world_address), _hand_at(mapping.hand_address)
    model.wall_count = 0
    model.spring_n_m = tether_stiffness(hand)
    pull = scaled(subtract(load(hand.tether_at), load(hand.position)), model.spring_n_m)
    if hand.body != NOBODY and world.bodies[hand.body].enabled:
        _find_walls(model, mapping, world, hand, FASTEST_HAND_M_S * (delay_s + SPARE_S))
        # The coupling to a felt mass and any tether add up to one spring.
        body, stiffness = world.bodies[hand.body], felt_stiffness(hand)
        stretch = subtract(load(body.position), hand_motion(world, hand)[0])
        stretch = along(stretch, load(body.velocity), FORESEEN_SHARE * delay_s)
        pull = along(pull, masked(stretch, body.free_axes), stiffness)
        model.spring_n_m += stiffness
    anchor = scaled(pull, 1.0 / (model.spring_n_m * hand.scale)) if model.spring_n_m else ZERO
    store(model.anchor, _driven(mapping, anchor))
    store(model.velocity, _driven(mapping, scaled(load(hand.velocity), 1.0 / hand.scale)))
    model.drag_n_s_m = hand.resistance
    model.share = 1.0 - max(hand.faded, 0.0)
    if not math.isfinite(dot(anchor, anchor) + model.drag_n_s_m):
        mapping.guard.tripped = True
