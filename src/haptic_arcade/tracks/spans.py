"""Mixes stretches of vibration into a track. As in a game, on each motor the strongest wins."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from haptic_arcade.tracks.limits import check_count
from haptic_arcade.tracks.track import Steps, Track, Whole, distinct


def _strongest(starts_ms: Whole, ends_ms: Whole, levels: Whole) -> Steps:
    """In n log n time however they overlap: a sparse table, filled from its widest row down.

    Two windows of the same power of two cover each span, and each row halves the windows.
    """
    edges_ms = distinct(starts_ms, ends_ms)
    firsts, lasts = edges_ms.searchsorted(starts_ms), edges_ms.searchsorted(ends_ms)
    powers = np.frexp(lasts - firsts)[1] - 1
    row = np.zeros(len(edges_ms), levels.dtype)
    for power in range(powers.max(), -1, -1):
        width, fits = 1 << power, powers == power
        row[width:] = np.maximum(row[width:], row[:-width])
        np.maximum.at(row, firsts[fits], levels[fits])
        np.maximum.at(row, lasts[fits] - width, levels[fits])
    return Steps.of(edges_ms, row)


class Spans:
    def __init__(self) -> None:
        self.count = 0
        self._parts: dict[int, list[tuple[Whole, Whole, Whole]]] = defaultdict(list)

    def add(self, starts_ms: Whole, ends_ms: Whole, channels: Whole, levels: Whole) -> None:
        runs = (levels > 0) & (ends_ms > starts_ms)
        self.count += int(np.count_nonzero(runs))
        check_count(self.count)
        for channel in np.flatnonzero(np.bincount(channels[runs])).tolist():
            own = runs & (channels == channel)
            self._parts[channel].append((starts_ms[own], ends_ms[own], levels[own].astype("i2")))

    def mixed(self, notes: Iterable[str] = ()) -> Track:
        channels = {
            channel: _strongest(*map(np.concatenate, zip(*parts, strict=True)))
            for channel, parts in self._parts.items()
        }
        return Track.of(channels, notes)
