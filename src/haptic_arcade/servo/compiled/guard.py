"""The guard that every force passes: finite check, passivity, energy budget, ramp and clamp."""

import math
from typing import Annotated

from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import (
    ZERO,
    add,
    dot,
    length,
    limited,
    load,
    scaled,
    store,
)
from haptic_arcade.physics.layout import Layout, Length
from haptic_arcade.physics.state import Vec3, Vector

RAMP_S = 0.5
# Walls and springs may return only what the hand put in. The allowance covers sensor steps, and
# surplus beyond it is forgotten, so that a long rub cannot pay for a later buzz.
ALLOWANCE_J = 0.0005
# A debt of this size halves their force, which is how a wall that is too stiff becomes stable.
HALVING_DEBT_J = 0.001
DEEPEST_DEBT_J = 0.05
FORGIVEN_IN_S = 1.0
# Kicks, transients and moving bodies add energy on purpose, from this store.
BUDGET_J = 0.06
REFILL_W = 0.15
# Somebody else may steer the hand with this share of the device's force, and for this long. The
# time comes back at half the rate that it is used.
TOW_SHARE, LONGEST_TOW_S, TOW_FADE_S = 0.6, 6.0, 0.5
SLOTS = 256


class GuardState(Layout):
    peak_n: float
    own_damping_n_s_m: float
    strength: float
    ramp: float
    reserve_j: float
    spent_j: float
    towed_s: float
    calm: float  # the share of their stiffness that walls and springs keep after buzzing
    softness: float  # what passivity leaves of that
    rendered_j: float  # work done by a board's own rendering, that has yet to be counted
    delay_ticks: int
    ticks: int
    tripped: bool
    sent_passive: Annotated[list[Vector], Length(SLOTS)]
    sent_active: Annotated[list[Vector], Length(SLOTS)]


@compiled
def admit_tow(guard: GuardState, tow: Vec3, elapsed_s: float) -> Vec3:
    """The part of a tow that may go on to `admit`, as an active force."""
    if tow == ZERO:
        guard.towed_s = max(guard.towed_s - elapsed_s / 2, 0.0)
        return ZERO
    guard.towed_s = min(guard.towed_s + elapsed_s, LONGEST_TOW_S)
    fade = min((LONGEST_TOW_S - guard.towed_s) / TOW_FADE_S, 1.0)
    return scaled(limited(tow, TOW_SHARE * guard.peak_n), fade)


@compiled
def admit(
    guard: GuardState,
    passive: Vec3,
    active: Vec3,
    stored_j: float,
    moved: Vec3,
    velocity: Vec3,
    elapsed_s: float,
) -> Vec3:
    """The force that may be sent, given how far the device `moved` since the last call."""
    if not math.isfinite(dot(passive, passive) + dot(active, active) + dot(moved, velocity)):
        guard.tripped = True
    if guard.tripped:
        return ZERO

    # The force that acted over this motion is the one sent a delay ago.
    acting = (guard.ticks - 1 - guard.delay_ticks) & (SLOTS - 1)
    reserve_j = guard.reserve_j - dot(load(guard.sent_passive[acting]), moved) - guard.rendered_j
    guard.rendered_j = 0.0
    reserve_j += guard.own_damping_n_s_m * dot(velocity, velocity) * elapsed_s
    if reserve_j < 0.0:
        reserve_j /= 1.0 + elapsed_s / FORGIVEN_IN_S
    guard.reserve_j = max(-DEEPEST_DEBT_J, min(reserve_j, stored_j + ALLOWANCE_J))
    debt_j = max(-guard.reserve_j - ALLOWANCE_J, 0.0)
    spent_j = guard.spent_j + dot(load(guard.sent_active[acting]), moved)
    guard.spent_j = max(spent_j - REFILL_W * elapsed_s, 0.0)

    guard.ramp = min(max(guard.ramp + elapsed_s / RAMP_S, 0.0), 1.0)
    gain = guard.ramp * guard.strength
    guard.softness = guard.calm / (1.0 + debt_j / HALVING_DEBT_J)
    passive = scaled(passive, guard.softness)
    # Full strength until three quarters of the budget is gone, then fading to none.
    active = scaled(active, max(0.0, min(4.0 * (1.0 - guard.spent_j / BUDGET_J), 1.0)))
    total = add(passive, active)
    # The clamp comes before the ramp, so that a hand deep in a wall is eased out too.
    size = length(total)
    if size > guard.peak_n:
        gain *= guard.peak_n / size
    slot = guard.ticks & (SLOTS - 1)
    store(guard.sent_passive[slot], scaled(passive, gain))
    store(guard.sent_active[slot], scaled(active, gain))
    guard.ticks += 1
    return limited(scaled(total, gain), guard.peak_n)
