"""How fast a hand was swung, judged alike however often its place is sampled."""

import math

import numpy as np

from haptic_arcade.physics import Vec3

# Over half a second of the quickest pointer.
SLOTS = 144
# Velocity is a Gaussian mean of this width, which is about one frame at 30 fps.
BLUR_S = 0.035
LONGEST_GAP_S = 0.09
# A flick counts if it peaks this shortly before the release.
LOOK_BACK_S = 0.15
_MOMENTS = np.linspace(0.0, 1.0, 41)[:, None]


class Swing:
    """The seat feeds it, and says what a comfortable flick is on its device."""

    def __init__(self) -> None:
        self.flick_m_s = 1.0
        self.follow_through_s = 0.0
        """A flick also counts if it peaks this long after the release.

        A pointer needs it, since its button is seen only once a frame.
        """
        self._velocities = np.zeros((SLOTS, 3))
        # For each stretch between two samples: its middle, its blur and its weight.
        self._stretches = np.tile((0.0, 1.0, 0.0), (SLOTS, 1))
        self._count = 0
        self._last_s = -math.inf
        self._last: Vec3 = (0.0, 0.0, 0.0)

    @property
    def settling_s(self) -> float:
        """How long after a release `flick` may still change."""
        return self.follow_through_s + 3 * BLUR_S if self.follow_through_s else 0.0

    def note(self, time_s: float, at: Vec3) -> None:
        gap_s, last = time_s - self._last_s, self._last
        if gap_s <= 0:
            return
        self._last_s, self._last = time_s, at
        if gap_s < LONGEST_GAP_S:
            slot = self._count % SLOTS
            self._count += 1
            # A long stretch is already a mean over its own length, so it is blurred the less.
            blur_s = math.sqrt(BLUR_S**2 - gap_s**2 / 12)
            self._stretches[slot] = time_s - gap_s / 2, blur_s, gap_s / blur_s
            self._velocities[slot] = [(a - b) / gap_s for a, b in zip(at, last, strict=True)]

    def flick(self, released_s: float, forward: Vec3) -> Vec3:
        """The velocity at its fastest along `forward`, in comfortable flicks."""
        first_s = released_s - LOOK_BACK_S
        last_s = min(released_s + self.follow_through_s, self._last_s)
        if last_s < first_s:
            return 0.0, 0.0, 0.0
        middles_s, blurs_s, weights = self._stretches.T
        apart = (first_s + _MOMENTS * (last_s - first_s) - middles_s) / blurs_s
        shares = weights * np.exp(-0.5 * np.minimum(apart * apart, 60.0))
        velocities = shares @ self._velocities / (shares.sum(axis=1, keepdims=True) + 1e-9)
        x, y, z = (velocities[np.argmax(velocities @ forward)] / self.flick_m_s).tolist()
        return x, y, z
