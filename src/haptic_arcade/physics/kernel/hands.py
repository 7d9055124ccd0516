"""Hands: the proxy that each one moves, and the force that each one feels.

A hand may sink into a wall. Its goal is the nearest point that does not, and the body that it
holds chases the goal. Felt quantities are those of the real hand, which moves `scale` times less.
"""

import math

from haptic_arcade.physics.kernel.geometry import hand_motion
from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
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
    store,
    subtract,
)
from haptic_arcade.physics.state import (
    NOBODY,
    STEP_S,
    BodyState,
    ContactState,
    HandState,
    Vec3,
    WorldState,
)

# A weightless proxy closes on its goal in 2.5 ms, which also smooths over sensor steps.
CHASE_PER_S = 400.0
# Finite, so that a puck pinched against a wall stops the proxy and is not crushed through.
CHASE_M_S2 = 400.0
GOAL_PASSES = 6
RECOIL_S = 0.012
RECOIL_KEPT_PER_STEP = math.exp(-STEP_S / RECOIL_S)
# Below this, what is left of an impact is dropped, so that free space is exactly free.
FAINTEST_N = 1e-3
KICK_KEPT_PER_STEP = math.exp(-STEP_S / 0.07)
TURN_PER_S, FASTEST_TURN_RAD_S = 200.0, 30.0
# A tow is overdamped on any handle up to 110 g, so it overshoots at no frequency. Two hands that
# tow each other therefore settle at any delay.
TOW_N_M, TOW_N_S_M, TOW_EASE_S = 40.0, 3.0, 0.04


@compiled
def normal_toward(contact: ContactState, body: int) -> Vec3:
    return scaled(load(contact.normal), 1.0 if contact.first == body else -1.0)


@compiled
def _other_body(contact: ContactState, body: int) -> int:
    if contact.first == body:
        return contact.second
    return contact.first if contact.second == body else NOBODY


@compiled
def _find_goal(world: WorldState, hand: HandState, body: BodyState, at: Vec3) -> Vec3:
    """Project the hand onto the nearby walls (Hildreth's method), relative to its body."""
    goal = masked(subtract(at, load(body.position)), body.free_axes)
    for _ in range(GOAL_PASSES):
        moved = 0.0
        for index in range(world.contact_count):
            contact = world.contacts[index]
            other = _other_body(contact, hand.body)
            if other == NOBODY or world.bodies[other].inverse_mass > 0.0:
                continue
            normal = masked(normal_toward(contact, hand.body), body.free_axes)
            squared = dot(normal, normal)
            if squared > 1e-6 and not world.bodies[other].sensor:
                change = max(-(contact.gap + dot(goal, normal)) / squared, -contact.hand_depth)
                contact.hand_depth += change
                goal = along(goal, normal, change)
                moved += abs(change)
        if moved < 1e-9:
            break
    return goal


@compiled
def felt_stiffness(hand: HandState) -> float:
    """Of the coupling to a felt mass, softened where a light one would outrun the step."""
    return min(hand.stiffness, hand.feel.mass_kg * CHASE_PER_S**2)


@compiled
def _follow_turn(hand: HandState, body: BodyState) -> None:
    """Spin the body toward the hand's orientation."""
    turn = add(load(hand.turn), load(hand.twist))
    angle = max(length(turn), 1e-9)
    wanted_w, wanted = math.cos(angle / 2), scaled(turn, math.sin(angle / 2) / angle)
    now = body.orientation
    axis = (now.x, now.y, now.z)
    # The wanted quaternion times the inverse of the present one, taken the short way round.
    error = along(along(cross(axis, wanted), wanted, now.w), axis, -wanted_w)
    rate = math.copysign(2 * TURN_PER_S, wanted_w * now.w + dot(wanted, axis))
    if dot(error, error) < 1e-14:
        rate = 0.0
    store(body.spin, limited(scaled(error, rate), FASTEST_TURN_RAD_S))


@compiled
def chase(world: WorldState, hand: HandState) -> None:
    """Send the held body after the hand, and start the hand's force with the walls' share."""
    body = world.bodies[hand.body]
    hand_at, hand_velocity = hand_motion(world, hand)
    if hand.carrier != NOBODY:
        _follow_turn(hand, body)
    error = _find_goal(world, hand, body, hand_at)
    store(hand.goal, add(load(body.position), error))
    goal_velocity = masked(hand_velocity, body.free_axes)

    # The wall is a spring-damper on the hand's depth. It never pulls.
    sunk = masked(subtract(load(hand.goal), hand_at), body.free_axes)
    store(hand.way_out, sunk)
    if dot(sunk, sunk) > 1e-18:
        depth = length(sunk)
        outward = scaled(sunk, 1.0 / depth)
        leaving = dot(goal_velocity, outward)
        push = max(hand.stiffness * depth - hand.damping * leaving, 0.0) / hand.scale
        accumulate(hand.force, outward, push)
        hand.stored_j += 0.5 * hand.stiffness * (depth / hand.scale) ** 2
        for index in range(world.contact_count):
            contact = world.contacts[index]
            if contact.hand_depth > 0.0 and _other_body(contact, hand.body) != NOBODY:
                normal = normal_toward(contact, hand.body)
                contact.speed = max(contact.speed, -dot(hand_velocity, normal))
                goal_velocity = along(goal_velocity, normal, -dot(goal_velocity, normal))

    lag = subtract(goal_velocity, load(body.velocity))
    if hand.feel.mass_kg > 0.0:
        # A critically damped coupling, b² = 4mk. The hand feels only its spring.
        stiffness = felt_stiffness(hand)
        rate = math.sqrt(stiffness / hand.feel.mass_kg)
        change = scaled(along(scaled(error, rate * rate), lag, 2 * rate), STEP_S)
        accumulate(hand.force, error, -stiffness / hand.scale)
        moving = hand.feel.mass_kg * dot(load(body.velocity), load(body.velocity))
        hand.stored_j += 0.5 * (stiffness * dot(error, error) + moving) / hand.scale**2
    else:
        # From afar, approach no faster than it can brake.
        closing = scaled(error, CHASE_PER_S)
        if dot(error, error) > (CHASE_M_S2 / CHASE_PER_S**2) ** 2:
            closing = limited(closing, math.sqrt(CHASE_M_S2 * length(error)))
        change = add(lag, closing)
    velocity = load(body.velocity)
    wanted = limited(add(velocity, limited(change, CHASE_M_S2 * STEP_S)), body.max_speed)
    store(body.forced, subtract(wanted, velocity))
    store(body.velocity, wanted)


@compiled
def strike(hand: HandState, direction: Vec3, speed: float, struck: BodyState) -> None:
    """Start the transient of an impact: a decaying sine, set by the struck body's material."""
    kept = math.exp(-struck.ring_decay_per_s * STEP_S)
    angle = 2 * math.pi * struck.ring_hz * STEP_S
    hand.ring_turn_cos, hand.ring_turn_sin = kept * math.cos(angle), kept * math.sin(angle)
    accumulate(hand.ring_cos, direction, struck.ring_n_s_m * speed)


@compiled
def _feel_rigid_contacts(world: WorldState, hand: HandState) -> None:
    """A loose body gives recoil when it bounces off, and a spring while it blocks the way."""
    behind = subtract(load(world.bodies[hand.body].position), load(hand.goal))
    for index in range(world.contact_count):
        contact = world.contacts[index]
        other = _other_body(contact, hand.body)
        if other == NOBODY or contact.impulse == 0.0 or world.bodies[other].inverse_mass == 0.0:
            continue
        normal = normal_toward(contact, hand.body)
        if contact.bounced and contact.give == 0.0:
            accumulate(hand.recoil, normal, hand.feel.recoil * contact.impulse / RECOIL_S)
        elif hand.feel.mass_kg == 0.0 and contact.gap + contact.give < 1e-3:
            store(hand.blocked, normal)
            held_back = max(dot(behind, normal), 0.0) / hand.scale
            accumulate(hand.force, normal, hand.stiffness * held_back)
            hand.stored_j += 0.5 * hand.stiffness * held_back**2


@compiled
def _ridge(position: float, spread: float) -> float:
    """A triangle wave with period 1. Its peaks average 1, and differ by up to `spread`."""
    # A hash of the ridge's number, so that the same place always feels the same.
    number = math.floor(position) & 0xFFFF
    scatter = ((number * number * 7919 + number * 40503) >> 5 & 0xFF) / 127.5 - 1.0
    return 2.0 * abs(position - math.floor(position + 0.5)) * (1.0 + spread * scatter)


@compiled
def _feel_surface(hand: HandState) -> None:
    """Damping, friction and texture all oppose motion, so none of them can add energy."""
    feel = hand.feel
    if feel.damping_n_s_m + feel.friction_n + feel.texture_n == 0.0:
        return
    velocity = scaled(load(hand.velocity), 1.0 / hand.scale)
    ridges = scaled(load(hand.position), 1.0 / feel.texture_pitch_m)
    height = _ridge(ridges[0], feel.texture_spread) + _ridge(ridges[1], feel.texture_spread)
    friction = feel.friction_n + feel.texture_n * height / 2
    hand.resistance = feel.damping_n_s_m + friction / max(length(velocity), feel.slip_m_s)
    accumulate(hand.force, velocity, -hand.resistance)


@compiled
def tether_stiffness(hand: HandState) -> float:
    return min(hand.tether_n_m, hand.stiffness)


@compiled
def _feel_tether(hand: HandState) -> None:
    stretch = scaled(subtract(load(hand.tether_at), load(hand.position)), 1.0 / hand.scale)
    accumulate(hand.force, stretch, tether_stiffness(hand))
    hand.stored_j += 0.5 * tether_stiffness(hand) * dot(stretch, stretch)


@compiled
def _feel_tow(hand: HandState) -> None:
    store(hand.tow_force, ZERO)
    if hand.tow_steps > 0:
        hand.tow_steps -= 1
        behind = subtract(load(hand.tow_goal), load(hand.tow_at))
        accumulate(hand.tow_at, behind, STEP_S / TOW_EASE_S)
        pull = scaled(subtract(load(hand.tow_at), load(hand.position)), TOW_N_M)
        accumulate(hand.tow_force, along(pull, load(hand.velocity), -TOW_N_S_M), 1.0 / hand.scale)
        accumulate(hand.force, load(hand.tow_force), 1.0)


@compiled
def finish_force(world: WorldState, hand: HandState) -> None:
    """Add surfaces, contacts and impacts to the hand's force, and move a gliding hand on."""
    store(hand.blocked, ZERO)
    hand.resistance = 0.0
    if hand.body != NOBODY:
        _feel_rigid_contacts(world, hand)
    _feel_surface(hand)
    if hand.tether_n_m > 0.0:
        _feel_tether(hand)

    cos, sin, recoil = load(hand.ring_cos), load(hand.ring_sin), load(hand.recoil)
    kick = load(hand.kick)
    if dot(cos, cos) + dot(sin, sin) + dot(recoil, recoil) + dot(kick, kick) < FAINTEST_N**2:
        cos = sin = recoil = kick = ZERO
    store(hand.kick, scaled(kick, KICK_KEPT_PER_STEP))
    store(hand.ring_cos, along(scaled(cos, hand.ring_turn_cos), sin, -hand.ring_turn_sin))
    store(hand.ring_sin, along(scaled(sin, hand.ring_turn_cos), cos, hand.ring_turn_sin))
    store(hand.recoil, scaled(recoil, RECOIL_KEPT_PER_STEP))
    impacts = limited(add(add(load(hand.pressed), recoil), sin), hand.feel.contact_limit_n)
    store(hand.active_force, add(add(impacts, kick), load(hand.applied_force)))
    accumulate(hand.force, load(hand.active_force), 1.0)
    if hand.faded > 0.0:
        store(hand.force, scaled(load(hand.force), 1.0 - hand.faded))
        store(hand.active_force, scaled(load(hand.active_force), 1.0 - hand.faded))
        hand.faded -= hand.fade_per_step
    _feel_tow(hand)

    if hand.glide_steps > 0:
        accumulate(hand.position, load(hand.velocity), STEP_S)
        hand.glide_steps -= 1
        if hand.glide_steps == 0:
            store(hand.velocity, ZERO)
