"""Looks through a whole reference for a clip, and decides whether it can be sure."""

import math
from typing import NamedTuple

import numpy as np

from haptic_arcade.sync.bands import ROWS_PER_S, Bands
from haptic_arcade.sync.comparison import Comparison, spread
from haptic_arcade.sync.onsets import onsets_of
from haptic_arcade.sync.reference import SCAN_STEP_ROWS, Reference

SHORTEST_ROWS = 2 * ROWS_PER_S

_CANDIDATES = 6
# Peaks closer than this are one place and its echoes.
_SAME_PLACE_STEPS = 6
_LEAST_OVERLAP = 0.6
# A fit times the root of its rows. Noise alone reaches about 2.
_LEAST_SIGNIFICANCE = 4
# Two turns of a loop differ this much, just by falling differently across rows.
_LEAST_LEAD, _LEAST_UNLIKE = 1.08, 0.1
_REFUTING_SHORTFALL = 0.4


class Finding(NamedTuple):
    best: Comparison
    confidence: float
    is_refuted: bool
    """If not, then more of the same sound may settle it."""

    @property
    def needed_confidence(self) -> float:
        """A few seconds of one match can be the very same as another's, such as a countdown."""
        seconds = max(self.best.overlap.stop - self.best.overlap.start, 1) / ROWS_PER_S
        return max(2.2 * (8.5 / seconds) ** 3, 1.1)


def _candidates(reference: Reference, clip: Bands) -> list[Comparison]:
    onsets, found = onsets_of(clip), []
    first_row, fits = reference.scan(onsets)
    for _ in range(_CANDIDATES):
        step = int(fits.argmax())
        fits[max(step - _SAME_PLACE_STEPS, 0) : step + _SAME_PLACE_STEPS + 1] = -np.inf
        row = first_row + step * SCAN_STEP_ROWS
        found.append(Comparison(reference, clip, onsets, row, SCAN_STEP_ROWS))
    return sorted(found, key=lambda each: -each.fit)


def _distinction(best: Comparison, rivals: list[Comparison]) -> float:
    """Grows with the lead over the runner-up, and the number of events behind fit and lead."""
    lead = best.fit / max(rivals[0].fit, best.fit / 100)
    if lead < _LEAST_LEAD or best.share_unlike(rivals[0]) < _LEAST_UNLIKE:
        return 0
    lead_spread = min(spread(best.products - rival.products) for rival in rivals)
    return math.log(lead) * max(lead_spread, 0) * spread(best.products)


def search(reference: Reference, clip: Bands, *, either_way: bool = False) -> Finding:
    """For a clip of SHORTEST_ROWS to LONGEST_SCAN_ROWS. `either_way` if it may be the cleaner."""
    best, *rivals = _candidates(reference, clip)
    if best.fit * math.sqrt(len(clip)) < _LEAST_SIGNIFICANCE:
        return Finding(best, 0, is_refuted=True)
    shortfall = best.shortfall(either_way=either_way)
    is_inside = best.overlap.stop - best.overlap.start >= _LEAST_OVERLAP * len(clip)
    confidence = _distinction(best, rivals) * math.exp(-3 * shortfall) if is_inside else 0
    return Finding(best, confidence, shortfall > _REFUTING_SHORTFALL)
