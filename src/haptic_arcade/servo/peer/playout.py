"""Gives packets back the even spacing that they were sent with."""

from collections import deque

from haptic_arcade.servo.peer.packets import Packet, PeerError

# About three seconds of packets.
WINDOW = 128
# It waits for the slowest recent packet, but at most this much longer than for a typical one.
LONGEST_WAIT_TICKS = 8
MAX_WAITING = 1024


class Playout:
    def __init__(self) -> None:
        self.delay_ticks = 0
        """It includes the difference between the two clocks, which cancels over a round trip."""
        self.waiting: deque[Packet] = deque()
        self._transits: deque[int] = deque(maxlen=WINDOW)

    def put(self, packet: Packet, next_tick: int) -> None:
        if len(self.waiting) == MAX_WAITING:
            raise PeerError(f"it ran over {MAX_WAITING} messages ahead")
        self.waiting.append(packet)
        self._transits.append(next_tick - packet.tick)
        transits = sorted(self._transits)
        self.delay_ticks = min(transits[-1], transits[len(transits) // 2] + LONGEST_WAIT_TICKS)

    def has_due(self, tick: int) -> bool:
        return bool(self.waiting) and self.waiting[0].tick + self.delay_ticks <= tick
