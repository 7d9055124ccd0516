"""Sends a session's cues to its viewers.

A write to a socket is nearly all of the cost. So viewers are grouped into lanes, each lane builds
one WebSocket frame for all that has come since its last, and those who are behind get few frames.
"""

import asyncio
import random
import struct
from collections import Counter
from collections.abc import Iterable

import msgspec

from haptic_arcade.relay.protocol import About
from haptic_arcade.relay.store import Batch

LIVE_PERIOD_S = 0.024
PERIODS_S = ((2.0, 1.0), (0.5, 0.2), (0.0, LIVE_PERIOD_S))
"""The least delay for each, and the time between its messages."""
# A lane is written to in one go, which keeps live viewers waiting. So delayed lanes are small.
DELAYED_LANE_VIEWERS = 100
BEAT_AFTER_S = 2.0
MAX_BUFFER_BYTES = 256 << 10


def frame(text: bytes) -> bytes:
    """A whole text frame from a server, as RFC 6455 has it."""
    size = len(text)
    if size < 126:
        return bytes((0x81, size)) + text
    head = (
        struct.pack(">BBH", 0x81, 126, size) if size < 1 << 16 else b"\x81\x7f" + size.to_bytes(8)
    )
    return head + text


def cue_list(batches: Iterable[Batch]) -> bytes:
    return b"[%b]" % b",".join([batch.cues for batch in batches if batch.cues])


def about_field(about: About) -> bytes:
    return b',"about":' + msgspec.json.encode(about)


class Lane:
    def __init__(self, period_s: float, seq: int, counts: Counter[str]) -> None:
        self.period_s = period_s
        self.seq = seq
        """Of the last batch that it has sent."""
        self.viewers: dict[asyncio.Transport, int] = {}
        """With the bytes that each may have waiting."""
        self._counts = counts
        self._loop = asyncio.get_running_loop()
        self._waiting: list[Batch] = []
        self._timer: asyncio.TimerHandle | None = None
        self._sent_s = self._loop.time()
        self._phase_s = random.random() * period_s

    def add(self, batch: Batch) -> None:
        self._waiting.append(batch)
        self._send_soon()

    def tend(self) -> None:
        """Drop those who have stalled, and show the rest that the link lives."""
        for viewer, allowed in list(self.viewers.items()):
            if viewer.get_write_buffer_size() > allowed:
                self._counts["viewers_dropped_total"] += 1
                viewer.abort()
        if self._loop.time() - self._sent_s > BEAT_AFTER_S:
            self._send_soon()

    def _send_soon(self) -> None:
        if self._timer is None:
            now_s, due_s = self._loop.time(), self._sent_s + self.period_s
            if self.period_s > LIVE_PERIOD_S:  # each at its own phase, so that they take turns
                due_s = now_s + (self._phase_s - now_s) % self.period_s
            self._timer = self._loop.call_at(due_s, self.send)

    def send(self, more_fields: bytes = b"") -> None:
        if self._timer is not None:
            self._timer.cancel()
        batches, self._waiting, self._timer = self._waiting, [], None
        self._sent_s = self._loop.time()
        self.seq = batches[-1].seq if batches else self.seq
        data = frame(b'{"seq":%d,"cues":%b%b}' % (self.seq, cue_list(batches), more_fields))
        for viewer in self.viewers:
            if not viewer.is_closing():
                viewer.write(data)
        self._counts["messages_sent_total"] += len(self.viewers)


class Audience:
    def __init__(self, counts: Counter[str]) -> None:
        self._counts = counts
        self._lanes: list[Lane] = []

    def __len__(self) -> int:
        return sum(len(lane.viewers) for lane in self._lanes)

    def lane_for(self, delay_s: float, seq: int) -> Lane:
        """One with room. If it is new, it starts after `seq`."""
        period_s = next(period_s for least_s, period_s in PERIODS_S if delay_s >= least_s)
        for lane in reversed(self._lanes):
            has_room = period_s == LIVE_PERIOD_S or len(lane.viewers) < DELAYED_LANE_VIEWERS
            if lane.period_s == period_s and has_room:
                return lane
        self._lanes.append(Lane(period_s, seq, self._counts))
        return self._lanes[-1]

    def add(self, batch: Batch) -> None:
        for lane in self._lanes:
            lane.add(batch)

    def flush(self) -> None:
        for lane in self._lanes:
            lane.send()

    def tell(self, about: About) -> None:
        for lane in self._lanes:
            lane.send(about_field(about))

    def tend(self) -> None:
        self._lanes = [lane for lane in self._lanes if lane.viewers]
        for lane in self._lanes:
            lane.tend()
