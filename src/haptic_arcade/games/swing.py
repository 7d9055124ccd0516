"""How fast a hand was swung, judged alike however often its place is sampled."""

import math
import struct

import numpy as np

from haptic_arcade.physics import Vec3

# Over half a second of the quickest pointer.
SLOTS = 160
LONGEST_GAP_S = 0.09
# A flick counts if it peaks this shortly before the release.
LOOK_BACK_S = 0.15
_MOMENTS = np.linspace(0.0, 1.0, 41)[:, None]
# For each stretch between two samples: its middle, its blur, its weight and its velocity.
_STRETCH = struct.Struct("6d")


class Swing:
    """The seat feeds it, and says what a comfortable flick is on its device."""

    def __init__(self) -> None:
        self.flick_m_s = 1.0
        self.blur_s = 0.035
        """Velocity is a Gaussian mean of this width."""
        self.follow_through_s = 0.0
        """A flick also counts if it peaks this long after the release.

        A pointer needs it, since its button is seen only once a frame.
        """
        self._stretches = np.tile((0.0, 1.0, 0.0, 0.0, 0.0, 0.0), (SLOTS, 1))
        self._memory = self._stretches.data.cast("B")
        self._count = 0
        self._last_s = -math.inf
        self._last: Vec3 = (0.0, 0.0, 0.0)

    @property
    def settling_s(self) -> float:
        """How long after a release `flick` may still change."""
        return self.follow_through_s + 3 * self.blur_s if self.follow_through_s else 0.0

    def note(self, time_s: float, at: Vec3) -> None:
        gap_s, last = time_s - self._last_s, self._last
        if gap_s <= 0:
            return
        self._last_s, self._last = time_s, at
        if gap_s < LONGEST_GAP_S:
            offset = self._count % SLOTS * _STRETCH.size
            self._count += 1
            # A long stretch is already a mean over its own length, so it is blurred the less.
            blur_s = math.sqrt(self.blur_s**2 - gap_s * gap_s / 12)
            x, y, z = (
                (at[0] - last[0]) / gap_s,
                (at[1] - last[1]) / gap_s,
                (at[2] - last[2]) / gap_s,
            )
            middle_s = time_s - gap_s / 2
            _STRETCH.pack_into(self._memory, offset, middle_s, blur_s, gap_s / blur_s, x, y, z)

    def flick(self, released_s: float, forward: Vec3) -> Vec3:
        """The velocity at its fastest along `forward`, in comfortable flicks."""
        first_s = released_s - LOOK_BACK_S
        last_s = min(released_s + self.follow_through_s, self._last_s)
        if last_s < first_s:
            return 0.0, 0.0, 0.0
        near = self._stretches[self._stretches[:, 0] > first_s - 4 * self.blur_s]
        middles_s, blurs_s, weights = near[:, :3].T
        apart = (first_s + _MOMENTS * (last_s - first_s) - middles_s) / blurs_s
        shares = weights * np.exp(-0.5 * np.minimum(apart * apart, 60.0))
        velocities = shares @ near[:, 3:] / (shares.sum(axis=1, keepdims=True) + 1e-9)
        x, y, z = (velocities[np.argmax(velocities @ forward)] / self.flick_m_s).tolist()
        return x, y, z
