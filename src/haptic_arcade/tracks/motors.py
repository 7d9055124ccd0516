"""Fits two levels to whatever motors a device has."""

from typing import NamedTuple

from haptic_arcade.tracks.cue import Levels

# Short enough for a motor's inertia to blur the pulses into a level.
PULSE_PERIOD_S = 0.04
# A shorter pulse would not start the motor.
FAINTEST_PULSE = 0.15
# Below this a motor rests, rather than idling at its threshold.
FAINTEST_LEVEL = 0.004


class MotorRange(NamedTuple):
    """As shares of full drive: the most that is not yet felt, and the most that it is given."""

    threshold: float = 0.0
    ceiling: float = 1.0

    def drive(self, level: float) -> float:
        if level < FAINTEST_LEVEL:
            return 0.0
        return self.threshold + min(level, 1.0) * (self.ceiling - self.threshold)


class MotorFit:
    """Two motors become one, and strength becomes pulses where a motor is only on or off."""

    def __init__(self, motors: int, *, graded: bool) -> None:
        self._motors = motors
        self._graded = graded
        self._onset_s = 0.0
        self._was_still = True

    def __call__(self, levels: Levels, time_s: float) -> tuple[float, ...]:
        fitted = (max(levels),) if self._motors == 1 else levels[: self._motors]
        if self._graded:
            return fitted
        # Pulses count from the onset, so that an impact is felt at once.
        if self._was_still:
            self._onset_s = time_s
        self._was_still = max(levels) < FAINTEST_PULSE
        phase = (time_s - self._onset_s) / PULSE_PERIOD_S % 1
        return tuple(float(level >= FAINTEST_PULSE and phase < level) for level in fitted)
