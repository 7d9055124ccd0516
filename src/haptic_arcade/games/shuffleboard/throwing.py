"""One turn with one puck: it follows the hand, is gripped, and is thrown."""

import math

from msgspec import structs

from haptic_arcade.games.reach import Reach
from haptic_arcade.games.shuffleboard.settings import ShuffleSettings
from haptic_arcade.games.shuffleboard.table import (
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    PEN_END_M,
    PEN_LAYER,
    PLAY_LAYER,
    PUCK_KG,
    PUCK_RADIUS_M,
    Table,
    speed_to_slide,
)
from haptic_arcade.physics import EARTH_M_S2, Body, Feel, Hand, Swing, Vec3
from haptic_arcade.physics.checks import within

FORWARD = (0.0, 1.0, 0.0)
HOME_Y = -HALF_LENGTH_M + 0.1
HALF_LANES_M = HALF_WIDTH_M - PUCK_RADIUS_M
# A comfortable flick slides a puck from the front of the pen to the far edge. Measuring from that
# line, and not from where the puck was let go, makes the moment of release not matter.
FLICK_SLIDE_M = HALF_LENGTH_M - PEN_END_M
# A gentler release only puts the puck down.
GENTLEST_FLICKS, HARDEST_FLICKS = 0.3, 2.0
# Sideways motion counts for less, or no hand could keep a puck on so narrow a table.
SIDEWAYS_SHARE = 0.2
GRIP_EASE_S = 0.12
# Below the speed at which friction turns from viscous to Coulomb, it has this slope. A steeper one
# buzzes on a light handle.
VISCOUS_N_S_M = 4.0
SAND_N, SAND_PITCH_M = 0.24, 0.009
# For a player with one axis, the puck drifts across the table and back in this time.
DRIFT_S = 7.0
DRIFT_M = 0.85 * HALF_LANES_M


def pen_reach(hand_axes: int, pace: float) -> Reach:
    centre, home = (0.0, (PEN_END_M - HALF_LENGTH_M) / 2, 0.0), (0.0, HOME_Y, 0.0)
    axes = ((1.0, 0.0, 0.0), FORWARD)[-hand_axes:]
    half_m = (HALF_LANES_M, (PEN_END_M + HALF_LENGTH_M) / 2 - PUCK_RADIUS_M)[-hand_axes:]
    reach = Reach(centre, axes, half_m, home, stick_m_s=0.27, throws=True, window_m=1.0)
    return structs.replace(reach, wind_up_s=reach.wind_up_s / pace)


def feel_of(settings: ShuffleSettings) -> Feel:
    friction_n = settings.friction * PUCK_KG * EARTH_M_S2
    return Feel(
        mass_kg=settings.felt_mass * settings.inertia,
        friction_n=friction_n,
        slip_m_s=(friction_n + SAND_N / 2) / VISCOUS_N_S_M,
        texture_n=SAND_N,
        texture_pitch_m=SAND_PITCH_M,
        texture_spread=1.0,
    )


class Throw:
    def __init__(
        self, table: Table, puck: Body, hand: Hand, reach: Reach, swing: Swing, gain: float
    ) -> None:
        self.puck, self.hand, self.reach, self.swing = puck, hand, reach, swing
        self.gripped = False
        self.flicks: float | None = None
        """How hard it was thrown, once it has been."""
        self._table, self._flick_gain = table, gain
        self._gripped_s = self._released_s = self._settled_s = -math.inf
        self._drift_rad = 0.0
        table.put(puck, (0, HOME_Y), PEN_LAYER)

    @property
    def _gain(self) -> float:
        return 1.0 if self.swing.is_wound_up else self._flick_gain

    @property
    def power(self) -> float:
        """The slide that it was thrown for, as a share of the way to the far edge."""
        return self.slide_of(self.flicks or 0.0) / FLICK_SLIDE_M

    def slide_of(self, flicks: float) -> float:
        return FLICK_SLIDE_M * min(max(flicks * self._gain, 0.0), HARDEST_FLICKS) ** 2

    def flick_at(self, released_s: float) -> Vec3:
        return self.swing.flick(self._gripped_s, released_s, FORWARD)

    def flicks_for(self, slide_m: float) -> float:
        return math.sqrt(max(slide_m, 0.0) / FLICK_SLIDE_M) / self._gain

    def follow_hand(self, now_s: float) -> None:
        """Until it is gripped, it goes where the hand is and the hand feels nothing."""
        x, y, _ = self.reach.nearest(self.hand.position)
        if len(self.reach.axes) == 1:
            self._drift_rad = math.tau * now_s * self._table.usual_pace / DRIFT_S
            x = DRIFT_M * math.sin(self._drift_rad)
        self.puck.position, self.puck.velocity = (x, y), (0, 0)

    def drift_to_s(self, x: float) -> float:
        """How long until it next drifts through that lane."""
        lane_rad = math.asin(within(x / DRIFT_M, 1.0))
        to_go_rad = min(
            (at_rad - self._drift_rad) % math.tau for at_rad in (lane_rad, math.pi - lane_rad)
        )
        return to_go_rad / math.tau * DRIFT_S / self._table.usual_pace

    def grip(self, feel: Feel, now_s: float) -> None:
        self.gripped, self._gripped_s = True, now_s
        self.puck.confine(moves="xy"[-len(self.reach.axes) :])
        self.puck.velocity = (0, 0)
        self.hand.feel = feel
        self.hand.hold(self.puck, ease_s=GRIP_EASE_S)

    def let_go(self) -> None:
        self.gripped = False
        self.hand.feel = Feel()
        self.hand.hold(None)
        self.puck.confine(moves="xy")

    def release(self, now_s: float) -> None:
        self.let_go()
        self._released_s, self._settled_s = now_s, now_s + self.swing.settling_s

    def launch(self, now_s: float) -> bool:
        """Send it off if its release has turned out to be a throw, and say whether it has."""
        if self.gripped or now_s > self._settled_s:
            return False
        if self.flick_at(self._released_s)[1] * self._gain < GENTLEST_FLICKS:
            return False
        self._table.enter(self.puck, PLAY_LAYER)
        self._send()
        return True

    def follow_through(self, now_s: float) -> bool:
        """A hand that is still gathering speed goes on pushing, as it would a real puck."""
        if pushing := now_s < self._settled_s:
            self._send()
        return pushing

    def settle(self) -> None:
        """From now on the puck is on its own."""
        self._settled_s = -math.inf

    def _send(self) -> None:
        across, self.flicks, _ = self.flick_at(self._released_s)
        left_m = PEN_END_M + self.slide_of(self.flicks) - self.puck.position[1]
        speed_m_s = speed_to_slide(left_m, self._table.friction) * self._table.pace
        angle_rad = math.atan2(SIDEWAYS_SHARE * across, self.flicks)
        self.puck.velocity = (speed_m_s * math.sin(angle_rad), speed_m_s * math.cos(angle_rad))
