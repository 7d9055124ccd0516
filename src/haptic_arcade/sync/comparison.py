"""How well a clip agrees with the reference around one place."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from haptic_arcade.sync.bands import BANDS, Bands
from haptic_arcade.sync.onsets import Onsets
from haptic_arcade.sync.reference import Reference

# About one event's worth.
_BLOCK_ROWS = 25
# In levels of 3 dB: what rooms and codecs take away anyway, and the most that one miss counts for.
_ALLOWED_SHORTFALL, _GREATEST_SHORTFALL = 1.5, 4
# The share of a block's energy that timing and codecs alone hardly ever change.
_LEAST_UNLIKE = 0.45
_TINY = 1e-6


def _in_blocks(values: NDArray[np.float32], per_row: int = 1) -> NDArray[np.float32]:
    return np.add.reduceat(values, np.arange(0, len(values), _BLOCK_ROWS * per_row))


def spread(products: NDArray[np.float32]) -> float:
    """The root of the number of events that agree, if all are alike. Any that disagree lower it."""
    blocks = _in_blocks(products)
    return float(blocks.sum() / (np.linalg.norm(blocks) + _TINY))


def _loudest(bands: Bands, count: int) -> NDArray[np.float32]:
    """Of each row and the next few, since an onset is marked just before its sound peaks."""
    loudest = bands.copy()
    for later in range(1, count):
        np.maximum(loudest[:-later], bands[later:], out=loudest[:-later])
    return loudest.astype(np.float32)


def _shortfall(played: Bands, played_onsets: Onsets, heard: Bands, heard_onsets: Onsets) -> float:
    gains = _loudest(heard, 3) - _loudest(played, 2)
    rises = np.maximum(played_onsets, 0)
    # Each band's gain is read from the onsets in both, and leans on all bands where it has few.
    shared = np.square(rises * np.maximum(heard_onsets, 0))
    weights, sums = np.einsum("rb->b", shared), np.einsum("rb,rb->b", shared, gains)
    band_gains = (sums + 0.02 * sums.sum()) / (weights + 0.02 * weights.sum() + _TINY)
    missing = (band_gains - _ALLOWED_SHORTFALL - gains).clip(0, _GREATEST_SHORTFALL)
    return float(np.vdot(rises * rises, missing) / (np.vdot(rises, rises) + _TINY))


class Comparison:
    """At the best start within `reach` rows of `near_row`, which is `row`, or finer, `place`."""

    def __init__(
        self, reference: Reference, clip: Bands, onsets: Onsets, near_row: int, reach: int
    ) -> None:
        self._reference, self._clip, self._heard = reference, clip, onsets
        around = reference.onsets(near_row - reach - 1, len(clip) + 2 * reach + 2)
        shifted = sliding_window_view(around.ravel(), onsets.size)[::BANDS]
        sums = np.einsum("sv,v->s", shifted, onsets.ravel())
        best = 1 + int(sums[1:-1].argmax())
        before, peak, after = map(float, sums[best - 1 : best + 2])
        self.is_peak = before < peak > after
        # The top of a parabola through those three.
        fraction = (after - before) / (4 * peak - 2 * (before + after)) if self.is_peak else 0.0
        self.row = near_row - reach - 1 + best
        self.place = self.row + fraction
        self._neighbours = shifted[best - 1 : best + 2]
        self._played = around[best : best + len(clip)]
        scale = float(np.linalg.norm(self._played) * np.linalg.norm(onsets)) + _TINY
        self.fit = (peak + (after - before) * fraction / 4) / scale
        """The correlation, which is at most about 1."""
        self.products: NDArray[np.float32] = np.einsum("rb,rb->r", self._played, onsets) / scale
        """What each row adds to the fit."""
        first = max(-self.row, 0)
        self.overlap = slice(first, max(min(len(reference) - self.row, len(clip)), first))
        """The clip's rows that fall inside the reference."""
        self.overlap_rows = self.overlap.stop - first

    @property
    def middle_row(self) -> float:
        """Where in the clip the evidence is centred. With drift, `place` is true only there."""
        weights = np.maximum(self.products, _TINY)
        return float(weights @ np.arange(len(weights)) / weights.sum())

    def shortfall(self, *, either_way: bool = False) -> float:
        """By how many levels the reference's onsets are missing, on average.

        Noise, echo and talk only ever add sound, so this refutes a place where a poor fit cannot.
        """
        rows = self.overlap
        bands = self._reference.bands[self.row + rows.start : self.row + rows.stop]
        played, heard = (bands, self._played[rows]), (self._clip[rows], self._heard[rows])
        shortfall = _shortfall(*played, *heard)
        return min(shortfall, _shortfall(*heard, *played)) if either_way else shortfall

    def lead_over(self, other: "Comparison") -> float:
        """The fit that is gained where the reference really differs between the two places.

        Two turns of a loop differ a little throughout, just by falling differently across rows.
        """
        here, there = self._played.ravel(), np.ascontiguousarray(other._neighbours)
        blend = np.linalg.solve(there @ there.T + 1e-3 * np.eye(len(there)), there @ here)
        unlike = here - blend.astype(np.float32) @ there
        differs = _in_blocks(unlike * unlike, BANDS) > _LEAST_UNLIKE * _in_blocks(
            here * here, BANDS
        )
        gained = float(_in_blocks(self.products - other.products)[differs].sum())
        return min(gained, self.fit - other.fit)
