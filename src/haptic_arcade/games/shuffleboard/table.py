"""The table and its pucks. x runs across and y along, from the middle. Players stand at -y."""

import math
from collections.abc import Callable

from haptic_arcade.physics import EARTH_M_S2, WOOD, Body, Contact, Material, World

HALF_WIDTH_M = 0.278
HALF_LENGTH_M = 2.553
PUCK_RADIUS_M = 0.02935
PUCK_KG = 0.345
PUCKS_A_SIDE = 4
GUTTER_WIDTH_M = 0.11
GUTTER_DEPTH_M = 0.065
GUTTER_FRICTION = 0.7
# A puck that tips over an edge leaves it at least this fast, which takes it clear.
TIPPING_M_S = 0.55
# The speed of a hurried throw for the whole table, and how far short of a puck the hurry ends.
HURRIED_M_S = 9.0
HURRY_CLEARANCE_M = 0.25

PUCK = Material(restitution=0.85, friction=0.0, ring_hz=300, ring_n_s_m=0.6)
CARPET = Material(restitution=0.0, friction=0.0)
PLAY_LAYER, PEN_LAYER, GUTTER_LAYER = 1, 2, 4

# The pen is where a puck is held. Its length is that of the original pantograph's reach.
PEN_END_M = -HALF_LENGTH_M + 0.4565


def owner(puck: int) -> int:
    return puck // PUCKS_A_SIDE


def speed_to_slide(distance_m: float, friction: float) -> float:
    return math.sqrt(2 * friction * EARTH_M_S2 * max(distance_m, 0.0))


class Table:
    def __init__(self, world: World, friction: float, usual_pace: float = 1.0) -> None:
        self.friction = friction
        self.pace = self.usual_pace = usual_pace
        """How many times faster than life the pucks in play are sliding."""
        world.gravity = (0, 0, -EARTH_M_S2)
        self.pucks = [
            world.add_disc(
                (0, 0), radius_m=PUCK_RADIUS_M, mass_kg=PUCK_KG, material=PUCK, watched=True
            )
            for _ in range(2 * PUCKS_A_SIDE)
        ]
        self.in_play: list[Body] = []
        self.clear()
        # A puck touches one of these just as its centre passes over an edge.
        self._edges = []
        for x, y, half_m in ((1, 0, HALF_WIDTH_M), (-1, 0, HALF_WIDTH_M), (0, 1, HALF_LENGTH_M)):
            edge_m, rail_m = half_m + PUCK_RADIUS_M, half_m + GUTTER_WIDTH_M
            self._edges.append(
                world.add_plane(
                    (x * edge_m, y * edge_m), normal=(-x, -y), layers=PLAY_LAYER, sensor=True
                )
            )
            world.add_plane(
                (x * rail_m, y * rail_m), normal=(-x, -y), material=CARPET, layers=GUTTER_LAYER
            )
        floor = (0, 0, -GUTTER_DEPTH_M - PUCK_RADIUS_M)  # a disc meets it as a ball would
        world.add_plane(floor, normal=(0, 0, 1), material=CARPET, layers=GUTTER_LAYER)
        for at, normal in (
            ((HALF_WIDTH_M, 0), (-1, 0)),
            ((-HALF_WIDTH_M, 0), (1, 0)),
            ((0, PEN_END_M), (0, -1)),
            ((0, -HALF_LENGTH_M), (0, 1)),
        ):
            world.add_plane(at, normal=normal, material=WOOD, layers=PEN_LAYER)

    @property
    def places(self) -> dict[int, tuple[float, float]]:
        """Of the pucks in play, by number."""
        return {puck.index: puck.position[:2] for puck in self.in_play}

    @property
    def sliding(self) -> list[Body]:
        return [puck for puck in self.in_play if any(puck.velocity)]

    def clear(self) -> None:
        self.in_play.clear()
        self.pace = self.usual_pace
        for puck in self.pucks:
            puck.enabled = False

    def take_over(self, is_in_play: Callable[[Body], bool]) -> None:
        """Go on from where another machine has left the pucks."""
        self.in_play.clear()
        self.pace = self.usual_pace
        for puck in self.pucks:
            puck.velocity, puck.layers = (0, 0), GUTTER_LAYER
            if is_in_play(puck):
                self.put(puck, puck.position[:2], PLAY_LAYER)

    def put(self, puck: Body, at: tuple[float, float], layer: int) -> None:
        """Stand a puck on the table, in play or in the pen."""
        puck.position, puck.velocity, puck.mass_kg = at, (0, 0), PUCK_KG
        puck.confine(moves="xy")
        puck.enabled = True
        self.enter(puck, layer)

    def enter(self, puck: Body, layer: int) -> None:
        puck.layers = layer
        puck.resist(floor_friction=self.friction * self.pace**2)
        if layer == PLAY_LAYER:
            self.in_play.append(puck)

    def take_off(self, puck: Body) -> None:
        self.in_play.remove(puck)
        puck.enabled = False

    def park_idle(self) -> None:
        """Fix in place what is not in play and lies still, which spares its contacts."""
        for puck in self.pucks:
            if puck not in self.in_play and math.hypot(*puck.velocity) < 1e-6:
                puck.mass_kg, puck.velocity = math.inf, (0, 0)

    def hurry(self, thrown: Body) -> None:
        """Speed it over the empty part of the table. Knocks are left alone, to end the same."""
        nearest_y = min(
            (puck.position[1] for puck in self.in_play if puck is not thrown), default=math.inf
        )
        pace = self.usual_pace
        if self.sliding == [thrown] and thrown.position[1] < nearest_y - HURRY_CLEARANCE_M:
            pace = max(HURRIED_M_S / speed_to_slide(2 * HALF_LENGTH_M, self.friction), 1.0)
        if pace != self.pace:
            self.set_pace(pace)

    def set_pace(self, pace: float) -> None:
        """Speeds times k and friction times k² give the same paths in a kth of the time."""
        for puck in self.in_play:
            x, y, _ = puck.velocity
            puck.velocity = (x * pace / self.pace, y * pace / self.pace)
            puck.resist(floor_friction=self.friction * pace**2)
        self.pace = pace

    def fallen_at(self, contact: Contact) -> Body | None:
        """The puck that this contact takes over an edge, if any."""
        over = contact.began and contact.second in self._edges and contact.first in self.in_play
        return contact.first if over else None

    def tip(self, puck: Body, inward: tuple[float, float, float]) -> None:
        """Let it fall into the gutter."""
        self.in_play.remove(puck)
        x, y = (part / self.pace for part in puck.velocity[:2])
        short_m_s = max(TIPPING_M_S + x * inward[0] + y * inward[1], 0.0)
        puck.velocity = (x - short_m_s * inward[0], y - short_m_s * inward[1])
        puck.layers = GUTTER_LAYER
        puck.confine(moves="xyz")
        puck.resist(floor_friction=GUTTER_FRICTION)
