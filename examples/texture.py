"""A texture: friction that rises on each ridge. The left is ribbed, and the right is sand."""

from haptic_arcade import Feel, Game

RIBS = Feel(friction_n=0.05, texture_n=0.5, texture_pitch_m=0.03)
SAND = Feel(friction_n=0.1, texture_n=0.4, texture_pitch_m=0.006, texture_spread=1.0)


class Texture(Game):
    players = 1
    endless = True

    def build(self):
        self.hand = self.add_player()

    def on_tick(self):
        is_left = self.hand.position[0] < 0
        self.hand.feel = RIBS if is_left else SAND
        self.readouts["hint"] = "Ribs" if is_left else "Sand"
