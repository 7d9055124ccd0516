"""Any force law, in plain Python at 4 kHz: here, magnets that the hand snaps to."""

import numpy as np

from haptic_arcade import Game, Neon, Prop, hue

MAGNETS = np.array([(-0.12, 0.0), (0.0, 0.06), (0.0, -0.06), (0.12, 0.0)])
RANGE_M, PULL_N_M, DRAG_N_S_M = 0.03, 100.0, 0.3


class Magnets(Game):
    players = 1
    endless = True
    tick_hz = 4000

    def build(self):
        self.hand = self.add_player()
        ring = Neon.arc(RANGE_M, width_m=0.002, halo_m=0.008)
        self.props += [Prop(ring, hue(0.0), (x, y, 0)) for x, y in MAGNETS]

    def on_tick(self):
        toward = MAGNETS - self.hand.position[:2]
        nearness = np.exp(-(toward**2).sum(axis=1) / RANGE_M**2)
        drag = DRAG_N_S_M * nearness.sum() * np.array(self.hand.velocity[:2])
        self.hand.push(PULL_N_M * nearness @ toward - drag)
