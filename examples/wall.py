"""A wall. Move right until you meet it: haptic-arcade play examples/wall.py"""

from haptic_arcade import WOOD, Game


class Wall(Game):
    players = 1

    def build(self):
        self.add_player()
        self.world.add_box((0.12, 0), size_m=(0.04, 0.26, 0.04), material=WOOD)
