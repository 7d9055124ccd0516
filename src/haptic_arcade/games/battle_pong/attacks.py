"""What the three haptic mines do to their victim.

Each pushes on a force device, and also moves the paddle on the screen, which is what a mouse or a
pad can feel.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from haptic_arcade.games.battle_pong.arena import TICK_HZ, TICK_S
from haptic_arcade.games.battle_pong.paddle import FEEL
from haptic_arcade.games.battle_pong.status import Mine
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.checks import within
from haptic_arcade.physics.kernel.vectors import ZERO, add, along, limited, scaled, subtract

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.fighter import Fighter

LASTS_S: dict[Mine, int] = {"regular": 0, "slow": 8, "heavy": 8, "remote": 5}
_FEELS = {"slow": replace(FEEL, damping_n_s_m=5.0), "heavy": replace(FEEL, mass_kg=0.5)}
SLOW_M_S = 0.55
WEIGHT_N = 1.4
# A heavy paddle hangs this far below the hand, and sways after it.
SAG_M, SWAY_RAD_S, SWAY_DAMPING = 0.5, 5.0, 0.3
# How much of a paddle with no device to resist with goes to the attacker.
STOLEN_SHARE = 0.8


class Attacks:
    def __init__(self, victim: Fighter) -> None:
        self._victim = victim
        self._at = self._velocity = ZERO

    def begin(self, kind: Mine) -> None:
        if not LASTS_S[kind]:
            return
        self.end()
        status, hand = self._victim.status, self._victim.paddle.hand
        status.attack, status.attack_ticks = kind, LASTS_S[kind] * TICK_HZ
        self._at, self._velocity = hand.position, ZERO
        hand.feel = _FEELS.get(kind, FEEL)
        hand.push((0, 0, -WEIGHT_N * (kind == "heavy")))

    def end(self) -> None:
        status, hand = self._victim.status, self._victim.paddle.hand
        status.attack, status.attack_ticks = None, 0
        hand.feel = FEEL
        hand.push(ZERO)
        hand.tow(None)

    def end_remote_operation(self) -> None:
        if self._victim.status.attack == "remote":
            self.end()

    def tick(self) -> Vec3:
        """Give how far the attack holds the paddle from the hand."""
        victim, status = self._victim, self._victim.status
        status.attack_ticks -= 1
        if not status.attack_ticks or victim.enemy is None:
            self.end()
            return ZERO
        hand_at, reach = victim.paddle.hand.position, victim.paddle.reach
        if status.attack == "slow":
            self._at = add(self._at, limited(subtract(hand_at, self._at), SLOW_M_S * TICK_S))
        elif status.attack == "heavy":
            pull = scaled(subtract(add(hand_at, (0, 0, -SAG_M)), self._at), SWAY_RAD_S**2)
            pull = along(pull, self._velocity, -2 * SWAY_DAMPING * SWAY_RAD_S)
            self._velocity = along(self._velocity, pull, TICK_S)
            self._at = along(self._at, self._velocity, TICK_S)
        else:
            steered = reach.point_at(list(map(within, victim.enemy.status.hand_m, reach.half_m)))
            victim.paddle.hand.tow(steered)
            return scaled(subtract(steered, hand_at), STOLEN_SHARE)
        return subtract(self._at, hand_at)
