"""Battle Pong in which the first player is remote operated from the start, and for ever."""

from haptic_arcade.games.battle_pong import GAME


class Operated(GAME):
    def build(self):
        super().build()
        victim, attacker = self.fighters
        victim.attacks.begin("remote")
        victim.status.attack_ticks = 10**6
        attacker.paddle.hand.place(-0.8, -1.25, 1.15)
