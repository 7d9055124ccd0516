"""One vocabulary of vibration: cues, the mixer, and fitting levels to a device's motors."""

from haptic_arcade.tracks.cue import STILL, Cue, Curve, Levels
from haptic_arcade.tracks.mixer import Mixer
from haptic_arcade.tracks.motors import MotorFit, MotorRange

__all__ = ["STILL", "Cue", "Curve", "Levels", "Mixer", "MotorFit", "MotorRange"]
