"""Where the guide sends a mallet: into the puck's path, or behind a slow puck to strike it.

It works in the player's own frame, where they defend the -y end.
"""

import math

from haptic_arcade.games.air_hockey.rink import (
    CLASSIC_FACE_Y_M,
    HALF_LENGTH_M,
    MALLET_RADIUS_M,
    PUCK_SPAN_M,
    TOUCHING_M,
    Rink,
)
from haptic_arcade.games.terms import Aim, own_end
from haptic_arcade.physics.checks import folded, within

CLASSIC_WITHIN_M, TABLE_WITHIN_M = 0.035, 0.025
# A slower puck is there to be struck, and a faster one to be blocked.
STRIKABLE_M_S = 0.6
# From the signal to strike until the mallet gets there.
STRIKE_S = 0.35
# A strike may start from anywhere this far behind the puck.
RUN_UP_M = (0.14, 0.32)
# A round mallet waits deep in its goal, where it covers either post without opening the other.
GUARD_HALF_M, GUARD_Y_M = 0.075, -HALF_LENGTH_M + 0.08
DETOUR_M = 2 * TOUCHING_M


def hockey_aim(rink: Rink, player: int, *, can_swing: bool) -> Aim:
    flip, puck = -own_end(player), rink.puck
    x, y, vx, vy = (flip * part for part in (*puck.position[:2], *puck.velocity[:2]))
    within_m = CLASSIC_WITHIN_M if rink.classic else TABLE_WITHIN_M
    is_slow = math.hypot(vx, vy) < STRIKABLE_M_S * rink.pace
    if puck.enabled and can_swing and is_slow and y < 0:
        own_x, own_y, _ = (flip * part for part in rink.mallets[player].position)
        if behind := _behind(
            folded(x + vx * STRIKE_S, PUCK_SPAN_M), y + vy * STRIKE_S, own_x, own_y
        ):
            to_x, to_y, is_clear = behind
            return Aim((flip * to_x, flip * to_y), within_m, 0.0, acts=is_clear)
    line_y = CLASSIC_FACE_Y_M if rink.classic else GUARD_Y_M + TOUCHING_M / 2
    block_x, in_s = 0.0, math.inf
    if puck.enabled and vy < 0 and y > line_y - TOUCHING_M:
        in_s = max((line_y - y) / vy, 0.0)
        block_x = folded(x + vx * in_s, PUCK_SPAN_M)
    if not rink.classic:
        block_x = within(block_x, GUARD_HALF_M)
    return Aim((flip * block_x, flip * GUARD_Y_M), within_m, in_s)


def _behind(x: float, y: float, own_x: float, own_y: float) -> tuple[float, float, bool] | None:
    """Where to go next, and whether a push straight ahead from there is a shot at the goal."""
    if y - TOUCHING_M < MALLET_RADIUS_M - HALF_LENGTH_M:
        return None
    run_up_y = min(max(own_y, y - RUN_UP_M[1]), y - RUN_UP_M[0])
    if own_y < y - TOUCHING_M / 2:
        return x + TOUCHING_M * x / math.hypot(x, HALF_LENGTH_M - y), run_up_y, True
    # Going straight back would knock it toward their own goal.
    if abs(own_x - x) > 1.3 * TOUCHING_M:
        return own_x, run_up_y, False
    return x - math.copysign(DETOUR_M, x if abs(x) > DETOUR_M else x - own_x), own_y, False
