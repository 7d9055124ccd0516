"""Turns what motors are set to into cues that each end by themselves."""

import math

from haptic_arcade.relay.protocol import CHANNELS, LEASE_MS, RENEW_MS, Cue, still_cues

# Changes to a motor that are closer than this become one, which keeps within the relay's rate.
FINEST_MS = 4


class Leases:
    def __init__(self) -> None:
        self.unsent: list[Cue] = []
        self._latest = still_cues()
        self._until_ms = [0.0] * CHANNELS

    def levels_at(self, time_ms: int) -> list[int]:
        return [cue.level_at(time_ms) for cue in self._latest]

    def set(self, time_ms: int, channel: int, level: int, length_ms: float = math.inf) -> None:
        last = self._latest[channel]
        time_ms = max(time_ms, last.time_ms)
        self._until_ms[channel] = until_ms = time_ms + length_ms if level else 0
        will_be_renewed = last.length_ms > RENEW_MS and until_ms >= last.time_ms + last.length_ms
        if level == last.level_at(time_ms) and (will_be_renewed or not level):
            return
        if time_ms - last.time_ms < FINEST_MS and last in self.unsent:
            self.unsent.remove(last)
            time_ms = last.time_ms
        self._issue(time_ms, channel, level)

    def renew(self, time_ms: int) -> None:
        for cue, until_ms in zip(self._latest, self._until_ms, strict=True):
            is_due = time_ms >= cue.time_ms + RENEW_MS
            if is_due and until_ms > max(cue.time_ms + cue.length_ms, time_ms) + 1:
                self._issue(time_ms, cue.channel, cue.level)

    def take(self) -> list[Cue]:
        cues, self.unsent = sorted(self.unsent, key=lambda cue: cue.time_ms), []
        return cues

    def _issue(self, time_ms: int, channel: int, level: int) -> None:
        length_ms = round(min(max(self._until_ms[channel] - time_ms, 0), LEASE_MS))
        self._latest[channel] = cue = Cue(time_ms, channel, level, length_ms)
        self.unsent.append(cue)
