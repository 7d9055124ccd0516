"""What each event feels like on a vibration motor, and what it means."""

from haptic_arcade.games.terms import WALL_HUMS, Hum, Touch
from haptic_arcade.tracks import Cue

_SCORED = Cue.buzz(0.06, 0.7, sharpness=0.9, times=3)
_CONCEDED = Cue.shaped(((0.0, 1.0), (0.15, 0.8), (0.55, 0.0)), sharpness=0.1)
_SERVE = Cue.buzz(0.04, 0.35, sharpness=1.0)
_SINKING = Cue.shaped(((0.0, 0.2), (0.25, 0.8), (0.4, 0.0)), sharpness=0.0)

TOUCHES = {
    # Long enough to spin a motor up, and short enough to read as one knock.
    "hit": Touch(Cue.shaped(((0.0, 1.0), (0.045, 1.0), (0.08, 0.0)))),
    "wall": Touch(Cue.buzz(0.035, 0.3, sharpness=1.0)),
    "serve": Touch(_SERVE, _SERVE),
    "goal": Touch(_SCORED, _CONCEDED),
    "foul": Touch(Cue.buzz(0.1, 0.6, sharpness=0.2, times=2)),
    "power-up": Touch(Cue.buzz(0.04, 0.5, sharpness=1.0, times=2), _SINKING),
    "win": Touch(Cue.buzz(0.09, 1.0, sharpness=0.6, times=6)),
}

MEANINGS = {
    "serve": "The puck is in play, from the centre.",
    "hit": "A mallet has struck the puck. You feel it only if it was yours.",
    "wall": "The puck has bounced off a rail. You feel it only in your half.",
    "goal": "You have scored.",
    "goal:others": "The other player has scored.",
    "hurry": "The puck must leave its half within 3 seconds.",
    "speed": "The speed of the Classic puck has been changed.",
    "foul": "The puck stayed too long in one half. You feel it if that was yours.",
    "token": "A token has appeared near the centre line.",
    "power-up": "You have hit a token, which hampers the other player.",
    "power-up:others": "The other player has hit a token, which hampers you for 8 seconds.",
    "win": "The match is over. You feel it if you have won.",
}
HUMS = (*WALL_HUMS, Hum("Grain", "Your mallet is moving over the table.", (0.08, 0.08)))
