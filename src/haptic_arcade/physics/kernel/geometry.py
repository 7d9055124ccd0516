"""Which bodies are close, how close, and in what direction."""

import math

from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
    add,
    dot,
    length,
    load,
    rotated,
    scaled,
    store,
    subtract,
)
from haptic_arcade.physics.state import (
    BOX,
    MAX_BODIES,
    MAX_CONTACTS,
    MAX_SPEED_M_S,
    NOBODY,
    OVERCROWDED,
    PLANE,
    ROUND,
    STEP_S,
    BodyState,
    HandState,
    Vec3,
    WorldState,
)

# No two bodies can close a wider gap in one step.
REACH_M = 2 * MAX_SPEED_M_S * STEP_S
# Wider slack lists the near pairs less often, but lists more of them.
SLACK_M = 0.04
NEAR_M = REACH_M + SLACK_M
LOOSE_MARGIN_M = 0.001


@compiled
def _box_extent(box: BodyState, direction: Vec3) -> float:
    x, y, z = rotated(direction, box.orientation, -1.0)
    half = box.half_size
    return (abs(x) * half.x + abs(y) * half.y + abs(z) * half.z) * box.scale


@compiled
def _point_to_box(offset: Vec3, box: BodyState) -> tuple[float, Vec3]:
    x, y, z = rotated(offset, box.orientation, -1.0)
    half = scaled(load(box.half_size), box.scale)
    beyond_x, beyond_y, beyond_z = abs(x) - half[0], abs(y) - half[1], abs(z) - half[2]
    distance = max(beyond_x, beyond_y, beyond_z)
    if distance > 0.0:
        normal = (max(beyond_x, 0.0), max(beyond_y, 0.0), max(beyond_z, 0.0))
        distance = length(normal)
        normal = scaled(normal, 1.0 / distance)
    elif distance == beyond_x:  # inside: leave by the nearest face
        normal = (1.0, 0.0, 0.0)
    else:
        normal = (0.0, 1.0, 0.0) if distance == beyond_y else (0.0, 0.0, 1.0)
    signed = (math.copysign(normal[0], x), math.copysign(normal[1], y), math.copysign(normal[2], z))
    return distance, rotated(signed, box.orientation, 1.0)


@compiled
def _box_to_box(offset: Vec3, first: BodyState, second: BodyState) -> tuple[float, Vec3]:
    """The widest gap along any face normal: exact face to face, and early edge to edge."""
    widest, normal = -math.inf, ZERO
    for face in range(6):
        owner = first if face < 3 else second
        axis = (1.0 * (face % 3 == 0), 1.0 * (face % 3 == 1), 1.0 * (face % 3 == 2))
        axis = rotated(axis, owner.orientation, 1.0)
        apart = dot(offset, axis)
        gap = abs(apart) - _box_extent(first, axis) - _box_extent(second, axis)
        if gap > widest:
            widest, normal = gap, scaled(axis, math.copysign(1.0, apart))
    return widest, normal


@compiled
def separation(first: BodyState, second: BodyState) -> tuple[float, Vec3]:
    """The gap between two surfaces, negative in overlap, and the normal toward `first`."""
    offset = subtract(load(first.position), load(second.position))
    if second.shape == PLANE:
        normal = load(second.half_size)
        distance = dot(offset, normal)
        if first.shape == BOX:
            distance -= _box_extent(first, normal)
    elif second.shape == ROUND:
        distance = length(offset)
        normal = scaled(offset, 1.0 / distance) if distance > 0.0 else (1.0, 0.0, 0.0)
    elif first.shape == ROUND:
        distance, normal = _point_to_box(offset, second)
    else:
        distance, normal = _box_to_box(offset, first, second)
    return distance - first.radius * first.scale - second.radius * second.scale, normal


@compiled
def contact_point(first: BodyState, normal: Vec3) -> Vec3:
    reach = first.radius * first.scale
    if first.shape == BOX:
        reach += _box_extent(first, normal)
    return add(load(first.position), scaled(normal, -reach))


@compiled
def can_meet(first: BodyState, second: BodyState) -> bool:
    return (
        first.enabled
        and second.enabled
        and first.layers & second.layers != 0
        and first.inverse_mass + second.inverse_mass > 0.0
    )


@compiled
def hand_motion(world: WorldState, hand: HandState) -> tuple[Vec3, Vec3]:
    """Its position and velocity in the world."""
    position, velocity = load(hand.position), load(hand.velocity)
    if hand.carrier == NOBODY:
        return position, velocity
    carrier = world.bodies[hand.carrier]
    return add(position, load(carrier.position)), add(velocity, load(carrier.velocity))


@compiled
def _is_hand_by_plane(first: BodyState, second: BodyState) -> bool:
    return first.hand != NOBODY and second.shape == PLANE


@compiled
def list_near_pairs(world: WorldState) -> None:
    """List the pairs that could come within reach before the slack is used up."""
    # Bounding balls, packed together, rule out most pairs at a fraction of the cost. A body that
    # was touching has none, since its pair stays listed until their parting has been reported.
    for index in range(world.body_count):
        body, bound = world.bodies[index], world.bounds[index]
        store(bound.centre, load(body.position))
        size = (body.radius + length(load(body.half_size))) * body.scale
        bound.radius = math.inf if body.shape == PLANE else size + NEAR_M / 2
    for index in range(world.contact_count):
        contact = world.contacts[index]
        if world.touching[contact.first * MAX_BODIES + contact.second]:
            world.bounds[contact.first].radius = math.inf

    count = 0
    for low in range(world.body_count):
        centre, radius = load(world.bounds[low].centre), world.bounds[low].radius
        for high in range(low + 1, world.body_count):
            apart = subtract(load(world.bounds[high].centre), centre)
            if dot(apart, apart) > (radius + world.bounds[high].radius) ** 2:
                continue
            in_order = world.bodies[low].shape <= world.bodies[high].shape
            one, other = (low, high) if in_order else (high, low)
            first, second = world.bodies[one], world.bodies[other]
            if world.touching[one * MAX_BODIES + other] or (
                can_meet(first, second)
                and (_is_hand_by_plane(first, second) or separation(first, second)[0] < NEAR_M)
            ):
                world.near[2 * count], world.near[2 * count + 1] = one, other
                count += 1
    world.near_count = count
    world.slack = SLACK_M


@compiled
def find_contacts(world: WorldState) -> None:
    """Measure each near pair, and keep those that could touch in this step."""
    count = 0
    for pair in range(world.near_count):
        one, other = world.near[2 * pair], world.near[2 * pair + 1]
        first, second = world.bodies[one], world.bodies[other]
        gap, normal = separation(first, second)
        if not can_meet(first, second):
            gap = math.inf
        closing = dot(subtract(load(second.velocity), load(first.velocity)), normal)
        reach = REACH_M
        if first.inverse_mass * second.inverse_mass > 0.0:
            # Crowds are mostly loose pairs. These need only allow for a knock from a third body.
            reach = min(LOOSE_MARGIN_M + (max(closing, 0.0) + 4 * world.fastest) * STEP_S, reach)
        elif _is_hand_by_plane(first, second):
            # A quick hand gets there before a slow proxy, and must not meet the wall late.
            lead = subtract(load(first.position), hand_motion(world, world.hands[first.hand])[0])
            reach += max(dot(lead, normal), 0.0)
        if gap > reach and not world.touching[one * MAX_BODIES + other]:
            continue
        if count == MAX_CONTACTS:
            world.fault = OVERCROWDED
            break
        contact = world.contacts[count]
        count += 1
        contact.first, contact.second, contact.gap = one, other, gap
        store(contact.normal, normal)
        contact.speed = closing
        contact.give = contact.impulse = contact.hand_depth = 0.0
        contact.bounced = False
    world.contact_count = count
