"""How fast a hand was swung, judged alike however often its place is sampled."""

import ctypes

from haptic_arcade.physics.state import SwingState, Vec3


class Swing:
    """A seat feeds it, and says what a comfortable flick is on its device."""

    def __init__(self) -> None:
        from haptic_arcade.physics.kernel import swings  # noqa: PLC0415 - it loads Numba

        self.flick_m_s = 1.0
        self.blur_s = 0.035
        """Velocity is a Gaussian mean of this width."""
        self.is_wound_up = False
        """Its speed comes from holding a stick or key, and not from a hand's own motion."""
        self.look_back_s = 0.15
        """A flick counts if it peaks this shortly before the release."""
        self.follow_through_s = 0.0
        """A flick also counts if it peaks this long after the release.

        A pointer needs it, since its button is seen only once a frame.
        """
        self._state = SwingState()
        self._address = ctypes.addressof(self._state)
        self._note, self._peak = swings.note, swings.peak

    @property
    def settling_s(self) -> float:
        """How long after a release `flick` may still change."""
        return self.follow_through_s + 3 * self.blur_s if self.follow_through_s else 0.0

    def note(self, time_s: float, at: Vec3) -> None:
        self._note(self._address, time_s, self.blur_s, *at)

    def forget(self) -> None:
        self._state.count, self._state.last_s = 0, 0.0

    def flick(self, gripped_s: float, released_s: float, forward: Vec3) -> Vec3:
        """The velocity at its fastest along `forward`, in comfortable flicks."""
        first_s = max(released_s - self.look_back_s, gripped_s)
        last_s = released_s + self.follow_through_s
        x, y, z = self._peak(self._address, first_s, last_s, *forward)
        return x / self.flick_m_s, y / self.flick_m_s, z / self.flick_m_s
