"""One tick of a mapping: a position goes in, and a guarded force comes out."""

import math
from typing import Annotated

from haptic_arcade.physics.kernel.jit import entry, pointer_to
from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
    add,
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
from haptic_arcade.physics.state import HandState, Vec3, Vector
from haptic_arcade.servo.compiled.guard import GuardState, admit, admit_tow
from haptic_arcade.servo.compiled.velocity import AxisHistory, estimate_velocity
from haptic_arcade.servo.records import SAMPLE_WIDTH

SAMPLE_GAP_S = 0.001
MAX_SAMPLES = 64


class MappingState(Layout):
    origin: Vector
    axes: Annotated[list[Vector], Length(3)]  # the device's right, forward and up, in the world
    guarded_axes: Vector
    driven_axes: Vector
    last_position: Vector
    unshown: Vector  # the largest force since it was last asked for that the device did not show
    rendered: Vector  # by a board, which then takes the place of the hand's passive force
    rendered_stored_j: float
    pushed_n: float  # the size of the active force, before the guard
    scale: float
    lead_s: float  # the hand is put where it will be after this long
    sensor_step_m: float
    time_s: float
    sampled_s: float
    hand_address: int
    sensed_count: int
    sample_count: int
    is_rendered: bool
    guard: GuardState
    history: Annotated[list[AxisHistory], Length(3)]
    samples: Annotated[list[float], Length(MAX_SAMPLES * SAMPLE_WIDTH)]


_mapping_at = pointer_to(MappingState)
_hand_at = pointer_to(HandState)


@compiled
def to_device(mapping: MappingState, vector: Vec3) -> Vec3:
    axes = mapping.axes
    return dot(vector, load(axes[0])), dot(vector, load(axes[1])), dot(vector, load(axes[2]))


@entry
def sense(address: int, time_s: float, x: float, y: float, z: float) -> None:
    mapping = _mapping_at(address)
    position, velocity = load(mapping.origin), ZERO
    for axis in range(mapping.sensed_count):
        reading = (x, y, z)[axis]
        speed = estimate_velocity(mapping.history[axis], time_s, reading, mapping.sensor_step_m)
        position = along(position, load(mapping.axes[axis]), reading * mapping.scale)
        velocity = along(velocity, load(mapping.axes[axis]), speed * mapping.scale)
    hand = _hand_at(mapping.hand_address)
    store(hand.position, along(position, velocity, mapping.lead_s))
    store(hand.velocity, velocity)


@compiled
def _keep_sample(mapping: MappingState, position: Vec3, force: Vec3) -> None:
    row = (mapping.time_s, position[0], position[1], position[2], force[0], force[1], force[2])
    for column in range(SAMPLE_WIDTH):
        # Rounded far below any sensor's step, which keeps recordings small.
        rounded = round(row[column] * 1e5) / 1e5 if math.isfinite(row[column]) else 0.0
        mapping.samples[mapping.sample_count * SAMPLE_WIDTH + column] = rounded
    mapping.sample_count += 1
    mapping.sampled_s = mapping.time_s


@entry
def drive(address: int, time_s: float) -> Vec3:
    mapping = _mapping_at(address)
    hand = _hand_at(mapping.hand_address)
    shrink = 1.0 / mapping.scale
    velocity = scaled(to_device(mapping, load(hand.velocity)), shrink)
    position = along(
        scaled(to_device(mapping, load(hand.position)), shrink), velocity, -mapping.lead_s
    )
    moved = subtract(position, load(mapping.last_position)) if mapping.guard.ramp > 0.0 else ZERO
    wanted = to_device(mapping, load(hand.force))
    active = masked(to_device(mapping, load(hand.active_force)), mapping.guarded_axes)
    tow = masked(to_device(mapping, load(hand.tow_force)), mapping.guarded_axes)
    passive = subtract(subtract(masked(wanted, mapping.guarded_axes), active), tow)
    elapsed_s = time_s - mapping.time_s
    active = add(active, admit_tow(mapping.guard, tow, elapsed_s))
    mapping.pushed_n = length(active)
    passive = scaled(passive, 0.0) if mapping.is_rendered else passive  # a NaN stays one
    stored_j = hand.stored_j + mapping.rendered_stored_j
    force = admit(mapping.guard, passive, active, stored_j, moved, velocity, elapsed_s)
    store(mapping.last_position, position)
    mapping.time_s = time_s

    unshown = scaled(subtract(wanted, masked(wanted, mapping.driven_axes)), mapping.guard.ramp)
    if length(unshown) > length(load(mapping.unshown)):
        store(mapping.unshown, unshown)
    if time_s - mapping.sampled_s > 0.99 * SAMPLE_GAP_S and mapping.sample_count < MAX_SAMPLES:
        _keep_sample(mapping, load(hand.position), add(force, load(mapping.rendered)))
    return force
