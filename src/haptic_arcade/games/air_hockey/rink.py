"""The table and what is on it. x runs across, y along, and player 0 defends the -y end."""

from dataclasses import replace

from haptic_arcade.games.reach import Reach
from haptic_arcade.games.terms import own_end
from haptic_arcade.physics import Body, Feel, Material, World

HALF_WIDTH_M = 0.52
HALF_LENGTH_M = 0.97
PUCK_RADIUS_M = 0.036
PUCK_KG = 0.03
MALLET_KG = 0.17
MALLET_RADIUS_M = 0.052
FLAT_MALLET_DEPTH_M = 0.04
# Cut corners send a dying puck back to where a round mallet can get behind it.
CORNER_M = 0.08
CLASSIC_GOAL_HALF_M = 0.25
TABLE_GOAL_HALF_M = 0.17
MALLET_TOP_M_S = 10.0
PUCK_SPAN_M = HALF_WIDTH_M - PUCK_RADIUS_M
TOUCHING_M = MALLET_RADIUS_M + PUCK_RADIUS_M
# Where the puck is as it meets the flat mallet of player 0.
CLASSIC_FACE_Y_M = -HALF_LENGTH_M + FLAT_MALLET_DEPTH_M + PUCK_RADIUS_M

# The lower value of a pair applies, so the puck leaves restitution and friction to what it hits.
PUCK = Material(restitution=1.0, friction=1.0, ring_hz=180, ring_decay_per_s=110, ring_n_s_m=0.5)
ELASTIC_RAIL = Material(restitution=1.0, friction=0.0, ring_hz=120, ring_n_s_m=0.25)
TABLE_RAIL = replace(ELASTIC_RAIL, restitution=0.88, friction=0.04)
FLAT_MALLET = Material(restitution=1.0, friction=0.2, stiffness_n_m=800, give_m=0.025)
ROUND_MALLET = Material(restitution=0.8, friction=0.08)

# A flat mallet feels the whole of the spring, so that its sideways drag is not scaled down.
CLASSIC_FEEL = Feel(contact_limit_n=30.0)
TABLE_FEEL = Feel(friction_n=0.06, texture_n=0.18, texture_pitch_m=0.04)

# The puck shares one layer with the mallets, and each mallet another with its own boundary lines.
PUCK_LAYER = 1
_STRIKE_LAYER = 2
_BOUNDARY_LAYERS = (4, 8)


class Rink:
    def __init__(self, world: World, *, classic: bool, flat_width_m: float, pace: float) -> None:
        self.classic, self.pace = classic, pace
        self.goal_half_m = CLASSIC_GOAL_HALF_M if classic else TABLE_GOAL_HALF_M
        self.mallet_half_m = flat_width_m / 2 if classic else MALLET_RADIUS_M
        self.feel = CLASSIC_FEEL if classic else TABLE_FEEL
        self._world = world
        self.puck = world.add_disc(
            (0, 0),
            radius_m=PUCK_RADIUS_M,
            mass_kg=PUCK_KG,
            material=PUCK,
            layers=PUCK_LAYER | _STRIKE_LAYER,
            watched=True,
        )
        if classic:
            self.puck.confine(moves="xy")  # it slides along a mallet, and never rolls
        else:
            self.puck.resist(drag_per_s=0.22 * pace, floor_friction=0.002 * pace**2)
        self._add_rails()
        self.reaches = [self._reach(player) for player in range(2)]
        self.mallets = [self._add_mallet(player) for player in range(2)]

    def let_mallets_strike(self, strike: bool) -> None:
        self.puck.layers = PUCK_LAYER | _STRIKE_LAYER * strike

    def _add_rails(self) -> None:
        world, rail = self._world, ELASTIC_RAIL if self.classic else TABLE_RAIL
        # Thick, and wider than the table, so that nothing finds a way round.
        end_size = (1.0, 0.4, 1.0)
        for side in (-1, 1):
            world.add_plane((side * HALF_WIDTH_M, 0), normal=(-side, 0), material=rail)
            for end in (-1, 1):
                centre = (side * (self.goal_half_m + 0.5), end * (HALF_LENGTH_M + 0.2))
                world.add_box(
                    centre, size_m=end_size, rounding_m=0.01, material=rail, layers=PUCK_LAYER
                )
                if not self.classic:
                    corner = (side * (HALF_WIDTH_M - CORNER_M), end * HALF_LENGTH_M)
                    world.add_plane(corner, normal=(-side, -end), material=rail)

    def _reach(self, player: int) -> Reach:
        end = own_end(player)
        right, forward = (-end, 0.0, 0.0), (0.0, -end, 0.0)
        across_m = HALF_WIDTH_M - self.mallet_half_m
        if self.classic:
            home = (0.0, end * (HALF_LENGTH_M - FLAT_MALLET_DEPTH_M / 2), 0.0)
            return Reach(home, (right,), (across_m,), home, stick_m_s=1.3)
        centre = (0.0, end * HALF_LENGTH_M / 2, 0.0)
        along_m = HALF_LENGTH_M / 2 - MALLET_RADIUS_M
        home = (0.0, end * (HALF_LENGTH_M - 0.14), 0.0)
        return Reach(centre, (right, forward), (across_m, along_m), home, stick_m_s=1.5)

    def _add_mallet(self, player: int) -> Body:
        world, end, home = self._world, own_end(player), self.reaches[player].home
        own_layer = _BOUNDARY_LAYERS[player]
        if self.classic:
            mallet = world.add_box(
                home,
                size_m=(2 * self.mallet_half_m, FLAT_MALLET_DEPTH_M, 0.2),
                rounding_m=FLAT_MALLET_DEPTH_M / 2,
                mass_kg=MALLET_KG,
                material=FLAT_MALLET,
                layers=_STRIKE_LAYER | own_layer,
            )
            mallet.confine(moves="x")
        else:
            mallet = world.add_disc(
                home,
                radius_m=MALLET_RADIUS_M,
                mass_kg=MALLET_KG,
                material=ROUND_MALLET,
                layers=_STRIKE_LAYER | own_layer,
            )
            mallet.confine(moves="xy")
            # Only this mallet meets these two: its goal line and the centre line.
            for y, facing in ((end * HALF_LENGTH_M, -end), (0.0, end)):
                world.add_plane((0, y), normal=(0, facing), material=TABLE_RAIL, layers=own_layer)
        mallet.max_speed_m_s = MALLET_TOP_M_S
        return mallet
