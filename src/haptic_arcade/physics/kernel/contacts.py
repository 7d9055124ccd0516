"""Contact forces. A surface is a spring-damper skin, perhaps of no depth, over a rigid core."""

import math

from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    accumulate,
    add,
    along,
    cross,
    dot,
    length,
    limited,
    load,
    masked,
    scaled,
    subtract,
)
from haptic_arcade.physics.state import (
    NOBODY,
    ROUND,
    STEP_HZ,
    STEP_S,
    BodyState,
    ContactState,
    HandState,
    Vec3,
    WorldState,
)

# Early passes bounce pairs one at a time, which cannot add energy. Later ones only unjam.
BOUNCING_PASSES = 3
PASSES = 8
# Past this share of its radius, a ball's centre would cross a thin paddle.
DEEPEST_GIVE = 0.9
# Overlap goes by moving bodies, not by speeding them up, so that it adds no energy.
OVERLAP_REMOVED_PER_STEP = 0.5
# Keeps a body that was placed deep inside another from being shoved through a wall.
LONGEST_SHIFT_M = 0.001
NEGLIGIBLE_M_S = 1e-9
RUB_MEMORY_S = 0.15
# Felt friction is viscous below this slip, and Coulomb above.
FULL_RUB_M_S = 0.1


@compiled
def is_hand_on_wall(first: BodyState, second: BodyState) -> bool:
    return (first.hand != NOBODY and second.inverse_mass == 0.0) or (
        second.hand != NOBODY and first.inverse_mass == 0.0
    )


@compiled
def mobility(body: BodyState, direction: Vec3) -> float:
    """The speed along `direction` that a unit impulse along it gives."""
    return body.inverse_mass * dot(masked(direction, body.free_axes), direction)


@compiled
def _push(body: BodyState, impulse: Vec3, arm: Vec3) -> None:
    accumulate(body.velocity, masked(impulse, body.free_axes), body.inverse_mass)
    accumulate(body.spin, masked(cross(arm, impulse), body.spin_axes), body.inverse_inertia)


@compiled
def _surface_velocity(body: BodyState, arm: Vec3) -> Vec3:
    return add(load(body.velocity), cross(load(body.spin), arm))


@compiled
def _surface_mobility(body: BodyState, arm: Vec3, direction: Vec3) -> float:
    lever = cross(arm, direction)
    turning = body.inverse_inertia * dot(masked(lever, body.spin_axes), lever)
    return mobility(body, direction) + turning


@compiled
def _arms(first: BodyState, second: BodyState, normal: Vec3) -> tuple[Vec3, Vec3]:
    """From each centre to the point of contact."""
    first_arm = scaled(normal, -first.radius * first.scale)
    if second.shape == ROUND:
        return first_arm, scaled(normal, second.radius * second.scale)
    return first_arm, subtract(add(load(first.position), first_arm), load(second.position))


@compiled
def _relative_velocity(first: BodyState, second: BodyState, normal: Vec3) -> Vec3:
    first_arm, second_arm = _arms(first, second, normal)
    return subtract(_surface_velocity(first, first_arm), _surface_velocity(second, second_arm))


@compiled
def _slip(first: BodyState, second: BodyState, normal: Vec3) -> Vec3:
    relative = _relative_velocity(first, second, normal)
    return along(relative, normal, -dot(relative, normal))


@compiled
def _exchange(first: BodyState, second: BodyState, normal: Vec3, impulse: float) -> None:
    """Apply a normal impulse with its Coulomb friction."""
    first_arm, second_arm = _arms(first, second, normal)
    total = scaled(normal, impulse)
    friction = min(first.friction, second.friction)
    if friction > 0.0 and not is_hand_on_wall(first, second):
        slip = _slip(first, second, normal)
        slip_speed = length(slip)
        if slip_speed > NEGLIGIBLE_M_S:
            tangent = scaled(slip, 1.0 / slip_speed)
            ease = _surface_mobility(first, first_arm, tangent)
            ease += _surface_mobility(second, second_arm, tangent)
            total = along(total, tangent, -min(friction * impulse, slip_speed / ease))
    _push(first, total, first_arm)
    _push(second, scaled(total, -1.0), second_arm)


@compiled
def _press_hand(hand: HandState, normal: Vec3, slip: Vec3, force: float, friction: float) -> None:
    """Pass on a spring's force, and drag the hand along by friction · force.

    The drag follows the slip that the contact began with, and only slowly the present one: the
    drag moves the hand, and true stick and slip through a device's delay would chatter.
    """
    share = STEP_S / RUB_MEMORY_S if hand.was_pressed else 1.0
    accumulate(hand.rub, subtract(slip, load(hand.rub)), share)
    drag = limited(scaled(load(hand.rub), friction / FULL_RUB_M_S), friction)
    accumulate(hand.pressed, subtract(normal, drag), force)


@compiled
def _spring_force(stiffness: float, before: float, unopposed: float, compliance: float) -> float:
    """The force that makes the work done equal the change in stored energy.

    With U = k·max(d, 0)²/2, solve F = (U(after) - U(before)) / (after - before), where
    after = unopposed - compliance·F is the next step's depth. Energy is then kept exactly, and
    no stiffness is unstable. The three cases are: entering, inside and leaving.
    """
    if before <= 0.0:
        if unopposed <= 0.0:
            return 0.0
        square, linear = 1.0 + stiffness * compliance / 2, before + unopposed
        after = (linear + math.sqrt(linear**2 - 4 * square * before * unopposed)) / (2 * square)
        return (unopposed - after) / compliance
    inside = stiffness * (before + unopposed) / (2.0 + stiffness * compliance)
    if unopposed >= compliance * inside:
        return inside
    linear = before - unopposed
    return (math.sqrt(linear**2 + 2 * compliance * stiffness * before**2) - linear) / (
        2 * compliance
    )


@compiled
def press_skins(world: WorldState) -> None:
    """Apply the spring-damper of each soft contact, and pass it on to a hand that holds either."""
    for index in range(world.contact_count):
        contact = world.contacts[index]
        first, second = world.bodies[contact.first], world.bodies[contact.second]
        stiffness = min(first.stiffness, second.stiffness)
        if stiffness == math.inf or first.sensor or second.sensor or is_hand_on_wall(first, second):
            continue
        radii = first.radius * first.scale + second.radius * second.scale
        contact.give = min(max(first.give, second.give), DEEPEST_GIVE * radii)
        normal = load(contact.normal)
        ease = mobility(first, normal) + mobility(second, normal)
        if ease == 0.0 or contact.gap == math.inf:
            continue
        parting = dot(_relative_velocity(first, second, normal), normal)
        before, unopposed = -contact.gap - contact.speed * STEP_S, -contact.gap - parting * STEP_S
        force = _spring_force(stiffness, before, unopposed, ease * STEP_S**2)
        if contact.gap < 0.0:
            # Implicit, so that heavy damping stops the bodies and cannot reverse them.
            ratio = max(first.damping_ratio, second.damping_ratio)
            damping = 2 * ratio * math.sqrt(stiffness / ease)
            mean_parting = (parting - contact.speed + force * ease * STEP_S) / 2
            force -= damping * mean_parting / (1.0 + damping * ease * STEP_S / 2)
        if force > 0.0:
            contact.impulse += force * STEP_S
            slip, friction = _slip(first, second, normal), min(first.friction, second.friction)
            if first.hand != NOBODY:
                _press_hand(world.hands[first.hand], normal, slip, force, friction)
            if second.hand != NOBODY:
                _press_hand(world.hands[second.hand], normal, slip, -force, friction)
            _exchange(first, second, normal, force * STEP_S)


@compiled
def _stop_at_core(contact: ContactState, first: BodyState, second: BodyState, bounce: bool) -> bool:
    """Keep one pair from crossing in this step. Return whether that took an impulse."""
    normal = load(contact.normal)
    parting = dot(_relative_velocity(first, second, normal), normal)
    wanted = -max(contact.gap + contact.give, 0.0) * STEP_HZ
    if parting >= wanted - NEGLIGIBLE_M_S or first.sensor or second.sensor:
        return False
    ease = mobility(first, normal) + mobility(second, normal)
    if ease == 0.0:
        return False
    # Reflecting the speed from before this step's forces keeps a bounce under gravity lossless.
    # A speed that a few steps of those forces would give is rest, not an impact.
    forced = dot(subtract(load(first.forced), load(second.forced)), normal)
    sprung = 0.0 if contact.bounced or contact.give == 0.0 else contact.impulse * ease
    approach = forced + sprung - parting
    restitution = min(first.restitution, second.restitution)
    if bounce and approach > 4 * abs(forced) and not is_hand_on_wall(first, second):
        wanted = restitution * approach if restitution > 0.0 else wanted
        contact.bounced = True
    impulse = (wanted - parting) / ease
    contact.impulse += impulse
    _exchange(first, second, normal, impulse)
    return True


@compiled
def collide_cores(world: WorldState) -> None:
    """Act on every contact that would close in this step, so that nothing can tunnel."""
    for sweep in range(PASSES):
        acted = False
        for index in range(world.contact_count):
            contact = world.contacts[index]
            first, second = world.bodies[contact.first], world.bodies[contact.second]
            # In a jam that the passes cannot settle, the walls have the last word.
            if sweep < PASSES - 2 or first.inverse_mass * second.inverse_mass == 0.0:
                acted |= _stop_at_core(contact, first, second, sweep < BOUNCING_PASSES)
        if not acted:
            break


@compiled
def remove_overlap(world: WorldState) -> None:
    for index in range(world.contact_count):
        contact = world.contacts[index]
        overlap = -contact.gap - contact.give
        first, second = world.bodies[contact.first], world.bodies[contact.second]
        if overlap <= 0.0 or first.sensor or second.sensor:
            continue
        normal = load(contact.normal)
        distance = min(OVERLAP_REMOVED_PER_STEP * overlap, LONGEST_SHIFT_M)
        shift = scaled(normal, distance / (first.inverse_mass + second.inverse_mass))
        accumulate(first.position, masked(shift, first.free_axes), first.inverse_mass)
        accumulate(second.position, masked(shift, second.free_axes), -second.inverse_mass)
        world.slack -= 2 * distance
