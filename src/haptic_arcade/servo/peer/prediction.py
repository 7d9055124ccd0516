"""The ball, while the other machine decides it.

That machine takes the ball exactly as it was handed over, so its player loses no time to the
network. Word of it then comes a round trip late. The ball goes on here under the physics, in slow
motion, until that word has caught up.
"""

import math
from collections.abc import Sequence

from haptic_arcade.physics import Body
from haptic_arcade.servo.peer.mirror import Mirror
from haptic_arcade.servo.peer.packets import SYNC_HZ, Motion

# It runs ahead by no more than this share of the way to the other player, who may come to meet it.
NEARING_SHARE = 0.4


class Prediction:
    def __init__(self, ball: Body, usual_lead_s: float, mirror: Mirror) -> None:
        self._ball, self._usual_lead_s, self._mirror = ball, usual_lead_s, mirror
        self._lead_s: float | None = None
        """How far the ball here is ahead of the word of it, while it is."""
        self._is_heard = False

    def begin(self, round_trip_s: float, their_paddles: Sequence[Body]) -> None:
        """The pace is that at which word catches up before the other player is likely to strike."""
        ball, lead_s = self._ball, self._usual_lead_s
        if speed_m_s := math.hypot(*ball.velocity):
            for body in their_paddles:
                lead_s = min(
                    lead_s, NEARING_SHARE * math.dist(body.position, ball.position) / speed_m_s
                )
        lead_s = max(lead_s, 1 / SYNC_HZ)
        self._lead_s, self._is_heard = 0.0, False
        ball.pace = lead_s / (lead_s + max(round_trip_s, 0.0))

    def end(self) -> None:
        self._lead_s, self._ball.pace = None, 1.0

    def hear(self, motion: Motion, *, is_upset: bool) -> None:
        self._is_heard = True
        if is_upset or self._lead_s is None:
            self.end()
            self._mirror.place(self._ball, motion)

    def tick(self, *, link_is_live: bool) -> None:
        if self._lead_s is not None:
            self._lead_s += (self._ball.pace - self._is_heard) / SYNC_HZ
            if self._lead_s <= 0:
                self.end()
            elif self._lead_s > 2 * self._usual_lead_s:
                self._ball.pace = 0.0
        elif not link_is_live:
            self._ball.pace = 0.0
