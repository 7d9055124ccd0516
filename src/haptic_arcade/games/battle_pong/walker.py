"""A player's body, which walks and jumps anywhere in the court and always faces the far end."""

import math

from haptic_arcade.games.battle_pong.arena import HALF_LENGTH_M, HALF_WIDTH_M, TICK_HZ, TICK_S
from haptic_arcade.games.terms import own_end
from haptic_arcade.physics import Vec3, World
from haptic_arcade.physics.checks import within
from haptic_arcade.physics.kernel.vectors import ZERO, along

BODY_RADIUS_M = 0.4
START_DEPTH_M = 5.2
WALK_M_S = 4.8
WALK_M_S2 = 32.0
JUMP_M_S = 4.0
# A body falls faster than the ball, or a jump would last for seconds.
FALL_M_S2 = 9.0


class Walker:
    def __init__(self, world: World, player: int) -> None:
        self.forward = -own_end(player)
        """The sign of y ahead, which is also that of x to the right."""
        self.body = world.add_ball(ZERO, radius_m=BODY_RADIUS_M, layers=0)
        self.start: Vec3 = (0.0, -self.forward * START_DEPTH_M, 0.0)
        self.stand_at(self.start)

    @property
    def next_at(self) -> Vec3:
        """Where it will be at the next tick."""
        return along(self.at, self.velocity, TICK_S)

    @property
    def is_grounded(self) -> bool:
        return self.at[2] < 1e-6 and self._rising_m_s <= 0

    def stand_at(self, at: Vec3) -> None:
        self.body.position = self.at = at
        self.body.velocity = self.velocity = ZERO
        self._rising_m_s = 0.0

    def jump(self) -> bool:
        if grounded := self.is_grounded:
            self._rising_m_s = JUMP_M_S
        return grounded

    def tick(self, right: float, ahead: float) -> None:
        """Set the velocity for the next tick, so that it ends inside the court."""
        self.at = x, y, z = self.body.position
        vx, vy, _ = self.velocity
        speed_m_s = self.forward * WALK_M_S
        gain_x, gain_y = right * speed_m_s - vx, ahead * speed_m_s - vy
        share = min(WALK_M_S2 * TICK_S / (math.hypot(gain_x, gain_y) or 1.0), 1.0)
        next_x = within(x + (vx + share * gain_x) * TICK_S, HALF_WIDTH_M - BODY_RADIUS_M)
        next_y = within(y + (vy + share * gain_y) * TICK_S, HALF_LENGTH_M - BODY_RADIUS_M)
        vz = 0.0
        if not self.is_grounded:
            vz = max(self._rising_m_s, -z * TICK_HZ)
            self._rising_m_s -= FALL_M_S2 * TICK_S
        velocity = ((next_x - x) * TICK_HZ, (next_y - y) * TICK_HZ, vz)
        if velocity != self.velocity:
            self.body.velocity = self.velocity = velocity
