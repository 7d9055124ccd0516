"""Where the guide sends a throw: down a clear lane, to stop safely short of the far edge."""

import math

from haptic_arcade.games.shuffleboard.scoring import Places
from haptic_arcade.games.shuffleboard.table import PUCK_RADIUS_M
from haptic_arcade.games.shuffleboard.throwing import FLICK_SLIDE_M, Throw
from haptic_arcade.games.terms import Aim

WITHIN_M = 0.015
SHORT_OF_EDGE_M = 0.3
LANES_M = (0.0, -0.05, 0.05, -0.1, 0.1, -0.15, 0.15, -0.2, 0.2)
CLEAR_M = 2 * PUCK_RADIUS_M + 1.5 * WITHIN_M


def throwing_aim(throw: Throw, places: Places, slide_m: float) -> Aim | None:
    """`slide_m` is how far the puck would go if it were let go now."""
    at = throw.puck.position
    if throw.swing.is_wound_up and slide_m > 0:
        in_s = throw.reach.wind_up_s * (1 - (slide_m + SHORT_OF_EDGE_M) / FLICK_SLIDE_M)
        return Aim(at, WITHIN_M, in_s, acts=True, origin=at)
    if len(throw.reach.axes) == 1:  # the puck drifts across, and the grip picks its lane
        in_s = throw.drift_to_s(_clearest_lane(places))
        return None if throw.gripped else Aim(at, WITHIN_M, in_s, acts=True, origin=at)
    return Aim((_clearest_lane(places), at[1]), WITHIN_M, math.inf, origin=at)


def _clearest_lane(places: Places) -> float:
    """Of those that are clear, the nearest to the middle."""
    return max(LANES_M, key=lambda x: min([CLEAR_M, *(abs(x - at[0]) for at in places.values())]))
