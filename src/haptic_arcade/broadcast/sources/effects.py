"""Linux force-feedback effects, timed and mixed as the kernel does it for a real gamepad."""

import math
from typing import NamedTuple

from haptic_arcade.tracks import Levels

# A ramp is cut into steps, or each look at it would be a change.
RAMP_STEP_S = 0.02


class Ramp(NamedTuple):
    """An attack from this level, or a fade to it."""

    seconds: float = 0.0
    level: float = 0.0

    def shape(self, levels: Levels, from_edge_s: float) -> Levels:
        share = from_edge_s // RAMP_STEP_S * RAMP_STEP_S / self.seconds
        strong, weak = (self.level + (each - self.level) * share for each in levels)
        return strong, weak


class Effect(NamedTuple):
    levels: Levels
    delay_s: float
    """Before each repeat, as well as the first."""
    length_s: float
    """With 0 it lasts until it is stopped."""
    attack: Ramp = Ramp()
    fade: Ramp = Ramp()


class _Run(NamedTuple):
    started_s: float
    repeats: int


class Effects:
    def __init__(self) -> None:
        self.gain = 1.0
        self._effects: dict[int, Effect] = {}
        self._runs: dict[int, _Run] = {}

    def upload(self, effect_id: int, effect: Effect, now_s: float) -> None:
        """One that is playing starts again in its new form, with the repeats that it had left."""
        left = self._progress(effect_id, now_s)[0] if effect_id in self._runs else 0
        self._effects[effect_id] = effect
        self.play(effect_id, left, now_s)

    def erase(self, effect_id: int) -> None:
        self._effects.pop(effect_id, None)
        self._runs.pop(effect_id, None)

    def play(self, effect_id: int, repeats: int, now_s: float) -> None:
        """No repeats stops it."""
        self._runs.pop(effect_id, None)
        if repeats > 0 and effect_id in self._effects:
            self._runs[effect_id] = _Run(now_s, repeats)

    def levels(self, now_s: float) -> Levels:
        """Effects that overlap add up."""
        parts = [self._levels_of(effect_id, now_s) for effect_id in self._runs]
        strong, weak = (
            round(min(self.gain * sum(part[motor] for part in parts), 1.0), 3) for motor in (0, 1)
        )
        return strong, weak

    def _progress(self, effect_id: int, now_s: float) -> tuple[int, float]:
        """The repeats left, counting this one, and the time since this one's delay ended."""
        effect, run = self._effects[effect_id], self._runs[effect_id]
        done, into_s = divmod(now_s - run.started_s, effect.delay_s + (effect.length_s or math.inf))
        return run.repeats - int(done), into_s - effect.delay_s

    def _levels_of(self, effect_id: int, now_s: float) -> Levels:
        effect = self._effects[effect_id]
        left, played_s = self._progress(effect_id, now_s)
        if left <= 0 or played_s < 0:
            return 0.0, 0.0
        if played_s < effect.attack.seconds:
            return effect.attack.shape(effect.levels, played_s)
        if 0 < (remaining_s := effect.length_s - played_s) < effect.fade.seconds:
            return effect.fade.shape(effect.levels, remaining_s)
        return effect.levels
