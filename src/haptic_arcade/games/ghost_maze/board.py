"""The board, in its own frame: x along the beams, y up, and z toward the player.

Tilting it turns gravity. The original's constants are in pixels, with gravity at 9.8 × 5000, so
5,000 of its pixels make a metre.
"""

import math
import random

from haptic_arcade.games.reach import Reach
from haptic_arcade.physics import EARTH_M_S2, Material, World

HALF_BEAM_M = 0.5
LEVEL_PITCH_M = 0.08
MARBLE_RADIUS_M = 0.023
MARBLE_KG = 0.12
HALF_RUN_M = HALF_BEAM_M - MARBLE_RADIUS_M
"""How far the marble's centre can go either way."""
HALF_HOLE_M = 0.02
"""The marble can drop while its centre is this close to a hole's."""
# The rim of a hole takes any more speed than this, or the marble could not clear the beam.
FASTEST_FALL_M_S = 0.18
TILT_RAD = math.radians(15)
ROLLING_FRICTION = 0.002
# A rolling ball keeps two sevenths of its energy in its spin.
ROLLING_SHARE = 5 / 7

HOLE_FROM_WALL_M = 0.13
HOLE_FROM_LAST_M = 0.28

# For each kilogram of marble, 100,000 N/m and 500 N·s/m, which is what this restitution means.
WALL = Material(restitution=0.183, friction=0.0, stiffness_n_m=1e5 * MARBLE_KG, give_m=0.008)
BEAM = Material(restitution=0.15, friction=0.5)
MARBLE = Material(restitution=1.0, friction=1.0)
KNOB_STOP = Material(ring_n_s_m=0.1)
HALF_SLIDE_M = 0.3
_MARBLE_LAYER, _KNOB_LAYER = 1, 2


def _scatter_holes(count: int, chance: random.Random) -> list[float]:
    holes = [0.0]
    while len(holes) <= count:
        x = chance.uniform(-1, 1) * (HALF_BEAM_M - HOLE_FROM_WALL_M)
        if abs(x - holes[-1]) >= HOLE_FROM_LAST_M:
            holes.append(x)
    return holes[1:]


class Board:
    def __init__(self, world: World, levels: int, chance: random.Random) -> None:
        self._world = world
        self.holes_m = _scatter_holes(levels, chance)
        self.half_height_m = (levels + 1) * LEVEL_PITCH_M / 2
        self.marble = world.add_ball(
            (0, self.beam_y(0) + MARBLE_RADIUS_M),
            radius_m=MARBLE_RADIUS_M,
            mass_kg=MARBLE_KG,
            material=MARBLE,
            layers=_MARBLE_LAYER,
        )
        self.marble.confine(moves="xy", spins="z")
        self.marble.resist(floor_friction=ROLLING_FRICTION)
        # Only the beam that the marble is on exists. It is lowered to let the marble through.
        self.beam = world.add_plane(
            (0, self.beam_y(0)), normal=(0, 1), material=BEAM, layers=_MARBLE_LAYER
        )
        self.walls = [
            world.add_plane(
                (side * HALF_BEAM_M, 0),
                normal=(-side, 0),
                material=WALL,
                layers=_MARBLE_LAYER,
                watched=True,
            )
            for side in (-1, 1)
        ]

        # The hand slides a knob below the board, and the knob's place is the tilt.
        home = (0.0, -self.half_height_m - 0.045, 0.0)
        self.reach = Reach(
            home, ((1.0, 0.0, 0.0),), (HALF_SLIDE_M,), home, tilt_rad=TILT_RAD, window_m=0.45
        )
        self.knob = world.add_disc(home, radius_m=0.01, mass_kg=0.1, layers=_KNOB_LAYER)
        self.knob.confine(moves="x")
        for side in (-1, 1):
            stop = (side * (HALF_SLIDE_M + 0.01), 0)
            world.add_plane(stop, normal=(-side, 0), material=KNOB_STOP, layers=_KNOB_LAYER)
        self.room = world.add_ball((0, 0), radius_m=1.0, layers=0)
        """Stays level while the board tilts. The camera rides on it."""
        self.tilt_rad = math.nan
        self.tilt(0.0)

    def beam_y(self, level: int) -> float:
        """Of its top. One past the last is the tray at the bottom."""
        return self.half_height_m - (level + 1) * LEVEL_PITCH_M

    def tilt(self, angle_rad: float) -> None:
        """Positive lowers the right end."""
        if angle_rad != self.tilt_rad:
            self.tilt_rad = angle_rad
            pull_m_s2 = (EARTH_M_S2 * math.sin(angle_rad), -EARTH_M_S2 * math.cos(angle_rad))
            self._world.gravity = pull_m_s2
            self.room.turn_to((0, 0, 1), angle_rad)
