"""A damper: the faster you move, the harder it resists, like stirring honey."""

from haptic_arcade import Feel, Game


class Damper(Game):
    players = 1

    def build(self):
        self.add_player().feel = Feel(damping_n_s_m=3.0)
        self.readouts["hint"] = "F = -3 v"
