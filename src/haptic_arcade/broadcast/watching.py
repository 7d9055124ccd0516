"""Feels a live broadcast."""

import re
import time
from collections import deque
from collections.abc import Callable

from websockets.sync.client import ClientConnection

from haptic_arcade.broadcast.connection import Connection
from haptic_arcade.broadcast.outputs import Output
from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.addresses import checked_url
from haptic_arcade.relay.protocol import CHANNELS, CONTROLLERS, FULL, Cue, Down, still_cues

# A viewer stays far enough behind for cues to come in time, judged by how late they have been.
# Those that are later than the most are from an outage, and are never played.
LEAST_LAG_MS, MOST_LAG_MS, LAG_MEMORY_MS = 40, 500, 10_000
# Past this the playhead has leapt, and what it passed over is not played.
LEAP_MS = 100
TICK_S = 0.004


class Viewer(Connection):
    ping_every_s, silence_s = 15.0, 10.0

    def __init__(self, link: str, delay_s: float) -> None:
        found = re.fullmatch(r"(.*)/(?:watch|api/sessions)/(\w+)(?:/stream)?", checked_url(link))
        if found is None:
            raise ArcadeError("A broadcast's link ends in /watch/ and its session. Copy all of it.")
        super().__init__(f"{found[1]}/api/sessions/{found[2]}", {})
        self.has_joined = self.is_film = False
        self._delay_s, self._seq = delay_s, 0
        self._coming: deque[Cue] = deque()
        self._ruling = still_cues()
        self._lags: deque[tuple[float, float]] = deque()
        """When and how late, in falling order of lateness."""
        self._lag_ms = 0.0
        self._playhead_ms = 0.0

    def _path(self) -> str:
        return f"stream?delay={self._delay_s}&after={self._seq}"

    def _take(self, socket: ClientConnection, message: Down) -> None:
        now_ms, lags = self.clock.now_ms(), self._lags
        late_ms = now_ms - message.cues[0].time_ms if message.cues else 0.0
        if message.version is None and late_ms <= MOST_LAG_MS:
            while lags and lags[-1][1] <= late_ms:
                lags.pop()
            lags.append((now_ms, late_ms))
            while lags[0][0] < now_ms - LAG_MEMORY_MS:
                lags.popleft()
            self._lag_ms = lags[0][1]
        if (about := message.about) is not None:
            self.is_film = about.reel is not None and about.reel.kind == "film"
        self._coming += message.cues
        self._seq, self.has_joined = self._seq if message.seq is None else message.seq, True

    def advance(self) -> list[list[float]]:
        """The six levels after each change since the last call, and as they now are."""
        behind_ms = max(1000 * self._delay_s, self._lag_ms, LEAST_LAG_MS)
        self._playhead_ms = max(self._playhead_ms, self.clock.now_ms() - behind_ms)
        states, coming = [], self._coming
        while coming and coming[0].time_ms <= self._playhead_ms:
            cue = coming.popleft()
            self._ruling[cue.channel] = cue
            is_last_then = not coming or coming[0].time_ms != cue.time_ms
            if is_last_then and cue.time_ms > self._playhead_ms - LEAP_MS:
                states.append(self._levels_at(cue.time_ms))
        return [*states, self._levels_at(self._playhead_ms)]

    def _levels_at(self, time_ms: float) -> list[float]:
        return [cue.level_at(time_ms) / FULL for cue in self._ruling]


def watch(
    viewer: Viewer, output: Output, controller: int | None, tell: Callable[[str], None]
) -> None:
    """Until it is interrupted, or the session is gone. With `controller`, only that one is felt."""
    felt, was_up, started_s = [0.0] * CHANNELS, False, time.monotonic()
    while not viewer.ending:
        if viewer.trouble and not viewer.has_joined:
            raise ArcadeError(f"Cannot reach the relay: {viewer.trouble}. Check the link.")
        if viewer.is_up != was_up:
            was_up = not was_up
            tell(f"Live, on {output.name}." if was_up else "The link is down. Trying again.")
            if was_up and viewer.is_film:
                tell("This link is a film's, which only its page can follow. Open it in a browser.")
        time_s = time.monotonic() - started_s
        for levels in viewer.advance():
            chosen = levels if controller is None else levels[2 * controller :][:2] + [0.0] * 4
            if chosen != felt:
                felt = chosen
                output.change([(felt[2 * n], felt[2 * n + 1]) for n in range(CONTROLLERS)], time_s)
        output.tend(time_s)
        time.sleep(min(output.period_s, TICK_S))
    raise ArcadeError(viewer.ending)
