"""What each event feels like on a vibration motor."""

from haptic_arcade.games.game import Touch
from haptic_arcade.tracks import Cue

_KNOCK = ((0.0, 1.0), (0.05, 1.0), (0.09, 0.0))
_STING = Touch(Cue.buzz(0.07, 0.55, sharpness=0.1))
_TICK = Touch(Cue.buzz(0.035, 0.35, sharpness=1.0))
_GOT_THEM = Cue.buzz(0.05, 0.6, sharpness=0.9, times=2)
_FALLING = Cue.shaped(((0.0, 1.0), (0.4, 0.8), (1.2, 0.0)), sharpness=0.1)

TOUCHES = {
    "hit": Touch(Cue(_KNOCK, _KNOCK, taps_s=(0.0,))),
    "spin-hit": Touch(Cue.shaped(((0.0, 1.0), (0.06, 0.9), (0.25, 0.0)), sharpness=0.8)),
    "bounce": _STING,
    "drain": _STING,
    "target": Touch(Cue.buzz(0.12, 0.9, sharpness=0.1, times=2), _GOT_THEM),
    "serve": _TICK,
    "switch": _TICK,
    "choose": _TICK,
    "reload": Touch(Cue.buzz(0.03, 0.5, sharpness=1.0, times=2)),
    "fire": Touch(Cue.shaped(((0.0, 1.0), (0.08, 0.8), (0.22, 0.0)), sharpness=0.3)),
    "shot": Touch(Cue.shaped(((0.0, 1.0), (0.15, 0.9), (0.4, 0.0)), sharpness=0.2), _GOT_THEM),
    "lay": Touch(Cue.buzz(0.06, 0.5, sharpness=0.2)),
    "armed": _TICK,
    "blast": Touch(Cue.shaped(((0.0, 1.0), (0.3, 1.0), (0.7, 0.0))), _GOT_THEM),
    "win": Touch(Cue.buzz(0.09, 1.0, sharpness=0.6, times=6), _FALLING),
    "game-over": Touch(_FALLING),
}
