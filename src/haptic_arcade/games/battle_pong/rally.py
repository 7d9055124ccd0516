"""The ball's own rules: serves, bounces, holding, spin and pong mode."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from haptic_arcade.games.battle_pong.arena import (
    BALL_RADIUS_M,
    GRAVITY_M_S2,
    PLANE_M,
    SMOOTH_BALL,
    SPUN_BALL,
    TARGET_HALF_M,
    TICK_HZ,
    side_of,
)
from haptic_arcade.games.battle_pong.status import RallyState
from haptic_arcade.games.terms import own_end
from haptic_arcade.games.words import whose
from haptic_arcade.physics import Contact
from haptic_arcade.physics.kernel.vectors import ZERO, scaled

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.fighter import Fighter
    from haptic_arcade.games.battle_pong.rules import BattlePong

BOUNCE_COST, TARGET_COST = 1, 5
FREE_HOLD_S, DRAIN_PER_S = 5, 1
FIRST_SERVE_S, SERVE_S = 2.0, 0.5
SERVE_DEPTH_M = 2.2
SERVE_M_S, TOSS_M_S = 1.6, 1.8
# A ball that has lain on the floor for this long is served again, so that none is ever stuck.
LONGEST_LIE_S = 4
# A slower landing is the ball coming to rest.
SOFTEST_BOUNCE_M_S = 0.5
HARDEST_HIT_M_S = 16.0
# In pong mode it always makes this much headway.
SLOWEST_FLAT_M_S = 2.5


class Rally:
    def __init__(self, game: BattlePong) -> None:
        self._game, self._arena, self.ball = game, game.arena, game.arena.ball
        self.state = RallyState()
        self.pace = game.pace

    @property
    def gravity_m_s2(self) -> float:
        return 0.0 if self.state.is_flat else GRAVITY_M_S2 * self.pace**2

    @property
    def is_draining(self) -> bool:
        return self.state.held_ticks >= FREE_HOLD_S * TICK_HZ / self.pace

    def begin(self) -> None:
        self.restore(RallyState(is_flat=not self._game.has_gravity))
        self.serve(0, FIRST_SERVE_S)

    def restore(self, state: RallyState) -> None:
        before, self.state = self.state, state
        if (state.is_spun, state.is_flat) != (before.is_spun, before.is_flat):
            self._dress_ball()

    def serve(self, player: int, after_s: float = SERVE_S) -> None:
        """A new serve to the side that holds the ball does not stop its clock."""
        state = self.state
        if player != state.side or self._game.is_solo:
            state.side, state.held_ticks = player, 0
        state.serve_ticks, state.lying_ticks, state.is_spun = round(after_s * TICK_HZ), 0, False
        self._dress_ball()
        self.ball.enabled = False
        self.ball.position = (0, own_end(player) * SERVE_DEPTH_M, PLANE_M)
        self.ball.velocity = self.ball.spin_rad_s = ZERO

    def tick(self) -> None:
        state, ball, game = self.state, self.ball, self._game
        if state.is_flat == game.has_gravity:
            state.is_flat = not state.is_flat
            self.serve(state.side)
        if state.serve_ticks:
            state.serve_ticks -= 1
            if not state.serve_ticks:
                self._toss()
        at = ball.position
        if side_of(at[1]) != state.side:
            state.side, state.held_ticks = side_of(at[1]), 0
        # The wait for a serve counts as holding, or asking for serves would stop the drain.
        is_held = state.serve_ticks <= SERVE_S * TICK_HZ
        state.held_ticks += is_held
        if is_held and self.is_draining and state.held_ticks % (TICK_HZ // DRAIN_PER_S) == 0:
            game.hurt(state.side, 1, "drain", at)
        state.lying_ticks = state.lying_ticks + 1 if at[2] < 2 * BALL_RADIUS_M else 0
        if state.lying_ticks > LONGEST_LIE_S * TICK_HZ:
            self.serve(state.side)
        if state.is_flat and ball.enabled and not game.fighters[state.side].paddle.is_touching:
            vx, vy, _ = ball.velocity
            if abs(vy) < (slowest_m_s := SLOWEST_FLAT_M_S * self.pace):
                ball.velocity = (vx, math.copysign(slowest_m_s, vy))

    def meet_paddle(self, fighter: Fighter, contact: Contact) -> None:
        fighter.paddle.is_touching = contact.began
        has_spin = fighter.status.has_spin
        if contact.began and contact.speed_m_s > SOFTEST_BOUNCE_M_S:
            strength = math.sqrt(contact.speed_m_s / HARDEST_HIT_M_S)
            self._game.emit(
                "spin-hit" if has_spin else "hit", fighter.player, contact.position, strength
            )
        # The blue face grips at once. The plain one is knocked askew by spin, and then kills it.
        if has_spin == contact.began and has_spin != self.state.is_spun:
            self.state.is_spun = has_spin
            self._dress_ball()

    def meet_wall(self, contact: Contact) -> None:
        if not contact.began or contact.speed_m_s < SOFTEST_BOUNCE_M_S * self.pace:
            return
        game, arena, wall, at = self._game, self._arena, contact.second, contact.position
        side = 0 if game.is_solo else side_of(at[1])
        if wall is arena.floor:
            game.hurt(side, BOUNCE_COST, "bounce", at)
        elif self.state.is_flat and wall in arena.back_walls and abs(at[0]) < TARGET_HALF_M:
            game.hurt(side, TARGET_COST, "target", at, "Target!")
        else:
            game.emit("wall", side, at, math.sqrt(contact.speed_m_s / HARDEST_HIT_M_S))
        if wall is arena.middle_wall:
            self.state.held_ticks = 0

    def _toss(self) -> None:
        side = self.state.side
        self.ball.enabled = True
        velocity = (0, own_end(side) * SERVE_M_S, TOSS_M_S * (not self.state.is_flat))
        self.ball.velocity = scaled(velocity, self.pace)
        self._game.emit("serve", side, self.ball.position, words=f"{whose(side)} ball.")

    def _dress_ball(self) -> None:
        self.ball.coat(SPUN_BALL if self.state.is_spun else SMOOTH_BALL)
        self.ball.confine(moves="xy" if self.state.is_flat else "xyz", spins="xyz")
        if not self.state.is_spun:
            self.ball.spin_rad_s = ZERO
