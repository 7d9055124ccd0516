"""What each event feels like on a vibration motor, and what it means."""

from haptic_arcade.games.terms import WALL_HUMS, Hum, Touch
from haptic_arcade.tracks import Cue

_KNOCK = ((0.0, 1.0), (0.04, 1.0), (0.07, 0.0))
_CLACK = Cue(_KNOCK, _KNOCK, taps_s=(0.0,))
_THUD = Cue.shaped(((0.1, 0.0), (0.1, 0.9), (0.18, 0.7), (0.35, 0.0)), sharpness=0.0)

TOUCHES = {
    "turn": Touch(Cue.buzz(0.04, 0.35, sharpness=1.0, times=2)),
    "grip": Touch(Cue.buzz(0.035, 0.45, sharpness=0.8)),
    "throw": Touch(Cue.shaped(((0.0, 0.4), (0.3, 0.15), (1.6, 0.0)), sharpness=1.0)),
    "knock": Touch(_CLACK, _CLACK),
    "fall": Touch(_THUD),
    "foul": Touch(Cue.buzz(0.1, 0.6, sharpness=0.2, times=2)),
    "point": Touch(Cue.buzz(0.06, 0.8, sharpness=0.9)),
    "hanger": Touch(Cue.buzz(0.05, 1.0, sharpness=0.9, times=4)),
    "win": Touch(Cue.buzz(0.09, 1.0, sharpness=0.6, times=6)),
}

MEANINGS = {
    "turn": "A new puck is ready. You feel it if it is yours.",
    "grip": "You have hold of the puck.",
    "throw": "The puck is sliding away.",
    "knock": "Two pucks have met.",
    "fall": "A puck has dropped into the gutter. You feel it if it was yours.",
    "foul": "A puck has stopped short of the line, and is taken off.",
    "rest": "The throw has ended, and all is still.",
    "point": "A puck has been counted. You feel it if it is yours.",
    "hanger": "A puck overhangs the far end, and counts 4.",
    "win": "The match is over. You feel it if you have won.",
}
HUMS = (*WALL_HUMS, Hum("Sand", "You are moving a gripped puck.", (0.12, 0.12)))
