"""A mass on a virtual coupling: a stiff spring and damper join your hand to it."""

from haptic_arcade import Feel, Game


class Mass(Game):
    players = 1

    def build(self):
        block = self.world.add_box((0, 0), size_m=(0.05, 0.05, 0.05), mass_kg=0.5)
        self.add_player(block).feel = Feel(mass_kg=block.mass_kg)
        self.readouts["hint"] = "Shake it: F = -0.5 a"
