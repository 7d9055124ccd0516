"""Battle Pong at its busiest: two rockets always flying, and two fires always burning in view."""

from haptic_arcade.games.battle_pong import GAME
from haptic_arcade.physics.kernel.vectors import add

# From the first player, who stands in the nearer one.
FIRES_AT = ((0.0, 0.9, 0.0), (-0.8, 4.0, 0.0))


class Firefight(GAME):
    def on_tick(self):
        self.scores[:] = 99, 99
        for fighter, at in zip(self.fighters, FIRES_AT, strict=True):
            fighter.status.fire_ticks = 50
            fighter.mines.fire.position = add(self.fighters[0].walker.at, at)
            if not fighter.gun.is_flying and fighter.gun.is_in_range:
                fighter.status.reload_ticks = 0
                fighter.gun.fire()
        super().on_tick()
