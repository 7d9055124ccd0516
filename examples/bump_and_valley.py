"""A sideways force alone feels like a shape: it is gravity's pull along the slope."""

import math

from haptic_arcade import Game, Neon, Prop, hue

WIDTH_M, WEIGHT_N = 0.04, 2.0
HEIGHTS_M = {-0.09: 0.03, 0.09: -0.03}


def height_m(x):
    return sum(top * math.exp(-(((x - at) / WIDTH_M) ** 2)) for at, top in HEIGHTS_M.items())


class BumpAndValley(Game):
    players = 1
    endless = True
    tick_hz = 1000

    def build(self):
        self.hand = self.add_player(half_m=(0.2,))
        outline = [(mm / 1000, height_m(mm / 1000)) for mm in range(-200, 201, 4)]
        self.props.append(Prop(Neon(outline, width_m=0.002, halo_m=0.008), hue(0.3)))

    def on_tick(self):
        x = self.hand.position[0]
        slope = (height_m(x + 0.0005) - height_m(x - 0.0005)) / 0.001
        self.hand.push((-WEIGHT_N * slope, 0))
