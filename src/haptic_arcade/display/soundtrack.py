"""A match's sound on a timeline of its own, for a video or a fingerprint."""

import numpy as np

from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.sound import SAMPLE_HZ, Samples, SoundMixer

# The mixer fades over a block, and judges by blocks that frames have stopped.
LONGEST_BLOCK = SAMPLE_HZ // 50


class Soundtrack:
    """Each sound starts on the very sample of its moment."""

    def __init__(self, volumes: Preferences) -> None:
        self.mixer = SoundMixer()
        self.mixer.set_volumes(volumes)
        self.count = 0
        """Of the samples that have been made."""
        self._blocks: list[Samples] = []

    def hear(self, time_s: float, record: object) -> None:
        self._render_to(time_s)
        self.mixer.hear(record)

    def take(self, time_s: float) -> Samples:
        """All that is new, up to that time or to the last record, whichever is later."""
        self._render_to(time_s)
        blocks, self._blocks = self._blocks, []
        return np.concatenate([np.zeros((0, 2), np.float32), *blocks])

    def _render_to(self, time_s: float) -> None:
        while (count := min(round(time_s * SAMPLE_HZ) - self.count, LONGEST_BLOCK)) > 0:
            self._blocks.append(self.mixer.render(count))
            self.count += count
