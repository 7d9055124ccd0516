"""What is compared: rises in each band, which outlast echo, noise and any change of volume."""

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.sync.bands import BANDS, FULL_SCALE_LEVEL, Bands

Onsets = NDArray[np.float32]
"""A row for each row of bands. Where nothing changes, it is zero."""

_NEARBY_ROWS = 50
CONTEXT_ROWS = 2 * _NEARBY_ROWS
"""An onset depends on this many rows to either side."""
# A meter's first two rows rise from nothing, whatever it hears, and this row is clear of them.
_FIRST_ONSET_ROW = 6

# Far above full scale, a level would swamp the running sums.
_POWERS = np.exp2(np.minimum(np.arange(256), FULL_SCALE_LEVEL + 6))
# Power counts only above a floor, which is these shares of what is nearby in its own band and in
# all of them. A clean reference then ignores much the same as a noisy room hides.
_FLOOR = 0.5 * np.eye(BANDS) + 0.5 / BANDS
# Every click rises in all bands at once, so most of that says little about which one it was.
_COLOUR = (np.eye(BANDS) - 0.7 / BANDS).astype(np.float32)


def _nearby_mean(rows: NDArray[np.floating]) -> NDArray[np.float64]:
    sums = np.zeros((len(rows) + 2 * _NEARBY_ROWS + 1, BANDS))
    sums[_NEARBY_ROWS + 1 : -_NEARBY_ROWS] = rows
    sums.cumsum(0, out=sums)
    places = np.arange(len(rows))
    counts = np.minimum(places, _NEARBY_ROWS) + np.minimum(places[::-1], _NEARBY_ROWS) + 1
    means: NDArray[np.float64] = (sums[-len(rows) :] - sums[: len(rows)]) / counts[:, None]
    return means


def onsets_of(bands: Bands) -> Onsets:
    """Each is the log of a row and the next, over the four rows before, if that is a rise."""
    rises = np.zeros((len(bands), BANDS), np.float32)
    if len(bands) <= _FIRST_ONSET_ROW + 1:
        return rises
    power = _POWERS.take(bands)
    floor = (_nearby_mean(power) @ _FLOOR)[4:-1]
    pairs = (power[:-1] + power[1:]) / 2
    rises[4:-1] = (pairs[4:] + floor) / ((pairs[:-4] + pairs[2:-2]) / 2 + floor)
    rises[:_FIRST_ONSET_ROW] = 0
    np.log(np.maximum(rises, 1), out=rises)
    rises -= _nearby_mean(rises)
    return rises @ _COLOUR
