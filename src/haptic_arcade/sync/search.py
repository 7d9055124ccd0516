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
_LEAST_SHARE_GAINED = 0.06
# Three events, since any one sounds like some other, and any two may.
_LEAST_SPREAD = 1.5
_SHORTFALL_PENALTY, _REFUTING_SHORTFALL = 4.5, 0.4

# Curves, as their corners' x and y. Each was set against other matches of the same game.
# A few seconds of one match can be the very same as another's, such as a countdown.
_NEEDED_BY_SECONDS = (4, 6, 8, 9.5, 11, 14, 18), (8, 3.2, 2, 1.6, 1.6, 0.9, 0.6)
# Up to ten or so events can line up by chance, where a game's rules time some of them.
_CAUTION_BY_SPREAD = (3.3, 4), (2, 1)
# Music makes any fit broad, and then two matches that open alike are the danger.
_LEAST_BY_SPREAD = (3.3, 4.4), (1.1, 3.2)
# Chance hardly ever lines events up to the millisecond.
_CREDIT_BY_FIT = (0.93, 0.98), (1, 3)


class Finding(NamedTuple):
    best: Comparison
    evidence: float
    is_refuted: bool
    """If not, then more of the same sound may settle it."""

    def is_sure(self, *, as_if_s: float = 0) -> bool:
        """A clip shorter than `as_if_s` needs no more evidence than one of that length."""
        needed = np.interp(max(self.best.overlap_rows / ROWS_PER_S, as_if_s), *_NEEDED_BY_SECONDS)
        fit_spread = spread(self.best.products)
        needed *= np.interp(fit_spread, *_CAUTION_BY_SPREAD)
        return bool(self.evidence >= max(needed, np.interp(fit_spread, *_LEAST_BY_SPREAD)))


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
    share_gained = min(best.lead_over(rivals[0]) / best.fit, 0.9)
    fit_spread = spread(best.products)
    if share_gained < _LEAST_SHARE_GAINED or fit_spread < _LEAST_SPREAD:
        return 0
    lead_spread = min(spread(best.products - rival.products) for rival in rivals)
    credit = float(np.interp(best.fit, *_CREDIT_BY_FIT))
    return credit * -math.log(1 - share_gained) * max(lead_spread, 0) * fit_spread


def search(reference: Reference, clip: Bands, *, either_way: bool = False) -> Finding:
    """For a clip of SHORTEST_ROWS to LONGEST_SCAN_ROWS. `either_way` if it may be the cleaner."""
    best, *rivals = _candidates(reference, clip)
    if best.fit * math.sqrt(len(clip)) < _LEAST_SIGNIFICANCE:
        return Finding(best, 0, is_refuted=True)
    shortfall = best.shortfall(either_way=either_way)
    evidence = _distinction(best, rivals) * math.exp(-_SHORTFALL_PENALTY * shortfall)
    is_inside = best.overlap_rows >= _LEAST_OVERLAP * len(clip)
    return Finding(best, evidence * is_inside, shortfall > _REFUTING_SHORTFALL)
