"""The fixed step, as a list of stages."""

import math

from haptic_arcade.physics.kernel.contacts import collide_cores, press_skins, remove_overlap
from haptic_arcade.physics.kernel.geometry import contact_point, find_contacts, list_near_pairs
from haptic_arcade.physics.kernel.hands import chase, finish_force, strike
from haptic_arcade.physics.kernel.jit import entry, pointer_to
from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
    accumulate,
    along,
    cross,
    dot,
    length,
    limited,
    load,
    masked,
    scaled,
    store,
)
from haptic_arcade.physics.state import (
    BOX,
    MAX_BODIES,
    MAX_REPORTS,
    NO_FAULT,
    NOBODY,
    NOT_FINITE,
    OVERCROWDED,
    STEP_S,
    BodyState,
    ContactState,
    WorldState,
)

# Bodies must part by this much before they can meet again, so that resting does not chatter.
PARTED_M = 0.001

_world_at = pointer_to(WorldState)


@compiled
def _apply_forces(world: WorldState, body: BodyState) -> None:
    """Gravity, drag and sliding friction on a body that nobody holds."""
    step_s = body.pace * STEP_S
    kept = 1.0 / (1.0 + body.drag_per_s * step_s)
    store(body.spin, scaled(load(body.spin), kept))
    store(body.forced, masked(scaled(load(world.gravity), step_s), body.free_axes))
    velocity = scaled(along(load(body.velocity), load(body.forced), 1.0), kept)
    if body.floor_braking > 0.0:
        velocity = along(velocity, limited(velocity, body.floor_braking * step_s), -1.0)
    store(body.velocity, velocity)


@compiled
def _move(body: BodyState) -> float:
    """Move a body on by one step, and return the square of its fastest point's speed."""
    velocity = limited(load(body.velocity), body.max_speed)
    store(body.velocity, velocity)
    accumulate(body.position, velocity, body.pace * STEP_S)
    half_turn = scaled(load(body.spin), body.pace * STEP_S / 2)
    if dot(half_turn, half_turn) == 0.0:
        return dot(velocity, velocity)
    turn = body.orientation
    axis = (turn.x, turn.y, turn.z)
    w = turn.w - dot(half_turn, axis)
    axis = along(along(axis, half_turn, turn.w), cross(half_turn, axis), 1.0)
    norm = 1.0 / math.sqrt(w * w + dot(axis, axis))
    turn.w = w * norm
    turn.x, turn.y, turn.z = scaled(axis, norm)
    if body.shape != BOX:
        return dot(velocity, velocity)
    corner = length(load(body.half_size)) * body.scale
    return (length(velocity) + length(load(body.spin)) * corner) ** 2


@compiled
def _report(world: WorldState, contact: ContactState, began: bool) -> None:
    if world.report_count == MAX_REPORTS:
        world.fault = OVERCROWDED
        return
    report = world.reports[world.report_count]
    world.report_count += 1
    report.first, report.second, report.began = contact.first, contact.second, began
    report.speed = max(contact.speed, 0.0)
    store(report.normal, load(contact.normal))
    store(report.position, contact_point(world.bodies[contact.first], load(contact.normal)))


@compiled
def _note_meetings(world: WorldState) -> None:
    """Find the pairs that met or parted: hands feel an impact, and watched bodies report."""
    for index in range(world.contact_count):
        contact = world.contacts[index]
        first, second = world.bodies[contact.first], world.bodies[contact.second]
        pair = contact.first * MAX_BODIES + contact.second
        was_touching = world.touching[pair] != 0
        sensing = first.sensor or second.sensor
        touching = (
            contact.impulse + contact.hand_depth > 0.0
            or (sensing and contact.gap < max(contact.speed, 0.0) * STEP_S)
            or (was_touching and contact.gap < PARTED_M)
        )
        if touching == was_touching:
            continue
        world.touching[pair] = touching
        if first.watched or second.watched:
            _report(world, contact, touching)
        if touching and not sensing:
            speed = max(contact.speed, 0.0)
            if first.hand != NOBODY:
                strike(world.hands[first.hand], load(contact.normal), speed, second)
            if second.hand != NOBODY:
                strike(world.hands[second.hand], load(contact.normal), -speed, first)


@compiled
def _step_once(world: WorldState) -> None:
    if world.slack <= 0.0:
        list_near_pairs(world)
    find_contacts(world)

    for index in range(world.mover_count):
        body = world.bodies[world.movers[index]]
        if body.enabled and body.hand == NOBODY and body.inverse_mass > 0.0:
            _apply_forces(world, body)
    for index in range(world.hand_count):
        hand = world.hands[index]
        store(hand.force, ZERO)
        hand.was_pressed = load(hand.pressed) != ZERO
        store(hand.pressed, ZERO)
        hand.stored_j = 0.0
        if hand.body != NOBODY and world.bodies[hand.body].enabled:
            chase(world, hand)

    if world.contact_count > 0:
        press_skins(world)
        collide_cores(world)
        remove_overlap(world)
        _note_meetings(world)

    # One sum is enough to see a bad number anywhere.
    checksum = 0.0
    for index in range(world.hand_count):
        hand = world.hands[index]
        finish_force(world, hand)
        checksum += dot(load(hand.force), load(hand.position))
    fastest_squared = 0.0
    for index in range(world.mover_count):
        body = world.bodies[world.movers[index]]
        if body.enabled:
            fastest_squared = max(fastest_squared, _move(body))
            checksum += body.position.x + body.position.y + body.position.z
    world.fastest = math.sqrt(fastest_squared)
    world.slack -= 2 * world.fastest * STEP_S
    if not math.isfinite(checksum):
        world.fault = NOT_FINITE
    world.steps += 1


@entry
def step(world_address: int, most: int) -> int:
    """Take up to `most` steps, ending early at a report. Return how many, or -1 on a fault."""
    world = _world_at(world_address)
    world.report_count = 0
    taken = 0
    while taken < most and world.report_count == 0 and world.fault == NO_FAULT:
        _step_once(world)
        taken += 1
    if world.fault == NO_FAULT:
        return taken
    for index in range(world.hand_count):
        store(world.hands[index].force, ZERO)
        store(world.hands[index].active_force, ZERO)
    return -1
