"""The peak velocity of a path that is known only from samples."""

import math

from haptic_arcade.physics.kernel.jit import entry, pointer_to
from haptic_arcade.physics.kernel.marking import compiled
from haptic_arcade.physics.kernel.vectors import ZERO, along, dot, load, scaled, store, subtract
from haptic_arcade.physics.state import SWING_SLOTS, SwingState, Vec3

LONGEST_GAP_S = 0.09
MOMENTS = 16
WIDEST_BLURS = 4.0

_swing_at = pointer_to(SwingState)


@entry
def note(address: int, time_s: float, blur_s: float, x: float, y: float, z: float) -> None:
    swing = _swing_at(address)
    gap_s = time_s - swing.last_s
    if gap_s <= 0.0:
        return
    if swing.last_s > 0.0 and gap_s < LONGEST_GAP_S:
        stretch = swing.stretches[swing.count % SWING_SLOTS]
        swing.count += 1
        stretch.middle_s = time_s - gap_s / 2
        # A long stretch is already a mean over its own length, so it is blurred the less.
        stretch.blur_s = math.sqrt(blur_s * blur_s - gap_s * gap_s / 12)
        stretch.weight = gap_s / stretch.blur_s
        store(stretch.velocity, scaled(subtract((x, y, z), load(swing.last)), 1.0 / gap_s))
    swing.last_s = time_s
    store(swing.last, (x, y, z))


@compiled
def _velocity_at(swing: SwingState, time_s: float) -> Vec3:
    total, weights = ZERO, 1e-9
    for slot in range(min(swing.count, SWING_SLOTS)):
        stretch = swing.stretches[slot]
        if abs(time_s - stretch.middle_s) < WIDEST_BLURS * stretch.blur_s:
            apart = (time_s - stretch.middle_s) / stretch.blur_s
            weight = stretch.weight * math.exp(-0.5 * apart * apart)
            total, weights = along(total, load(stretch.velocity), weight), weights + weight
    return scaled(total, 1.0 / weights)


@entry
def peak(address: int, first_s: float, last_s: float, x: float, y: float, z: float) -> Vec3:
    """The blurred velocity at the moment between two times when it is fastest along x, y, z."""
    swing = _swing_at(address)
    last_s = min(last_s, swing.last_s)
    fastest, fastest_s = ZERO, last_s
    # Search the whole span, and then closely about the best moment in it.
    for _ in range(2 if last_s >= first_s else 0):
        step_s = (last_s - first_s) / MOMENTS
        for moment in range(MOMENTS + 1):
            velocity = _velocity_at(swing, first_s + moment * step_s)
            if dot(velocity, (x, y, z)) > dot(fastest, (x, y, z)):
                fastest, fastest_s = velocity, first_s + moment * step_s
        first_s, last_s = max(fastest_s - step_s, first_s), min(fastest_s + step_s, last_s)
    return fastest
