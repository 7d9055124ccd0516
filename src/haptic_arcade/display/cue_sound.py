"""The window's mixer, which can also sound a cue on its own, as the hum of the motors."""

import numpy as np

from haptic_arcade.display.sound import SAMPLE_HZ, Samples, SoundMixer
from haptic_arcade.tracks import Cue

LONGEST_S = 5.0
_STEP_S = 0.002


class CueSoundMixer(SoundMixer):
    def __init__(self) -> None:
        super().__init__()
        self._hum: Samples = np.zeros((0, 2), np.float32)

    def hum(self, cue: Cue) -> None:
        steps_s = np.arange(-_STEP_S, min(cue.duration_s, LONGEST_S) + 2 * _STEP_S, _STEP_S)
        curves = np.array([cue.levels_at(time_s) for time_s in steps_s.tolist()]).T
        time_s = np.arange(0, steps_s[-1], 1 / SAMPLE_HZ)
        levels = np.stack([np.interp(time_s, steps_s, curve) for curve in curves], axis=1)
        self._hum = self._hum_of(time_s, levels).astype(np.float32)

    def render(self, count: int) -> Samples:
        block = super().render(count)
        part, self._hum = self._hum[:count], self._hum[count:]
        block[: len(part)] += part
        return np.clip(block, -1, 1, out=block)
