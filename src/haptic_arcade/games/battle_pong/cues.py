"""What each event feels like on a vibration motor, and what it means."""

from haptic_arcade.games.terms import Hum, Touch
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
    "gravity": _TICK,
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

MEANINGS = {
    "serve": "The ball is in play. You feel it if it is yours.",
    "hit": "A paddle has struck the ball. You feel it if it was yours.",
    "spin-hit": "The spin paddle has struck the ball.",
    "swing": "A paddle has been swung.",
    "wall": "The ball has bounced off a wall.",
    "bounce": "The ball has bounced on the floor. On your side you feel it, and it costs 1.",
    "drain": "The ball has been on your side too long, which costs 1 a second.",
    "target": "In pong mode, the ball has hit the target behind you, which costs 5.",
    "target:others": "You have hit the other player's target.",
    "jump": "A player has jumped.",
    "switch": "You have switched between gun and paddle, or switched spin.",
    "gravity": "A player has switched gravity. Pong mode begins when both have it off.",
    "choose": "You have chosen a mine.",
    "refused": "That cannot be done now.",
    "fire": "A rocket is on its way. You feel it if it is yours.",
    "reload": "Your gun is ready again.",
    "burst": "A rocket has missed.",
    "shot": "A rocket has hit you, which costs 5.",
    "shot:others": "Your rocket has hit the other player.",
    "lay": "A mine has been laid.",
    "armed": "A mine is now armed.",
    "detonate": "A mine has been cleared by its owner.",
    "blast": "You have stepped on a mine, which costs 10.",
    "blast:others": "The other player has stepped on your mine.",
    "burn": "A player is standing in fire, which costs 2 a second.",
    "reset": "The game begins again.",
    "win": "You have won.",
    "win:others": "You have lost.",
    "game-over": "The game has ended with no winner.",
}
FIRE_HUM = Hum("In the fire", "You are standing in a mine's fire. Walk out of it.", (0.8, 0.35))
HUMS = (
    FIRE_HUM,
    Hum("Hampered", "A mine has made your paddle slow, heavy or towed.", (0.25, 0.25)),
)
