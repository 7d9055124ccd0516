"""The sound in which places are found, and a quick, coarse scan of all of it."""

import functools

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.sync.bands import BANDS, ROWS_PER_S, Bands
from haptic_arcade.sync.onsets import CONTEXT_ROWS, Onsets, onsets_of

LONGEST_SCAN_ROWS = 24 * ROWS_PER_S
# A scan takes rows two at a time, which halves its work and its memory.
SCAN_STEP_ROWS = 2

_CHUNK_ROWS = 1024
# Onsets are kept as bytes, in steps that are far finer than their noise.
_ONSET_STEP = np.float32(1 / 32)
_FFT_STEPS = 8192
_LEAD_STEPS = LONGEST_SCAN_ROWS // SCAN_STEP_ROWS
_BLOCK_STEPS = _FFT_STEPS - _LEAD_STEPS
# Without this share of the usual energy, one faint click in silence would match anything well.
_ENERGY_FLOOR = 0.1


def _in_steps(onsets: Onsets) -> Onsets:
    """A row for each band, and a column for each step."""
    return np.ascontiguousarray((onsets[:-1:SCAN_STEP_ROWS] + onsets[1::SCAN_STEP_ROWS]).T)


class Reference:
    """It never changes, and costs nothing until it is used. Its methods count rows from 0."""

    def __init__(self, bands: Bands, first_row: int = 0) -> None:
        self.bands, self.first_row = bands, int(first_row)
        self._chunks: dict[int, NDArray[np.int8]] = {}

    def __len__(self) -> int:
        return len(self.bands)

    def onsets(self, start: int, count: int) -> Onsets:
        """Those beyond either end are zero."""
        onsets = np.zeros((count, BANDS), np.float32)
        row, stop = max(start, 0), min(start + count, len(self))
        while row < stop:
            number, skipped = divmod(row, _CHUNK_ROWS)
            part = self._chunk(number)[skipped : skipped + stop - row]
            np.multiply(part, _ONSET_STEP, out=onsets[row - start :][: len(part)])
            row += len(part)
        return onsets

    def scan(self, clip: Onsets) -> tuple[int, NDArray[np.float32]]:
        """A first row, and how well the clip fits if it starts there or at each later step."""
        spectra, energy_sums = self._index
        steps = _in_steps(clip)
        count = steps.shape[1]
        wanted = np.fft.rfft(steps, _FFT_STEPS, norm="ortho").conj()
        # Block by block, which keeps the products in the processor's cache.
        fits = np.fft.irfft([(block * wanted).sum(0) for block in spectra])[
            :, :_BLOCK_STEPS
        ].ravel()
        first, stop = _LEAD_STEPS - count, len(energy_sums) - _LEAD_STEPS
        energy = np.empty(stop - first, np.float32)
        np.subtract(energy_sums[first + count : stop + count], energy_sums[first:stop], out=energy)
        energy += _ENERGY_FLOOR * energy.mean() + _ONSET_STEP
        return -count * SCAN_STEP_ROWS, np.divide(fits[first:stop], np.sqrt(energy), out=energy)

    def _chunk(self, number: int) -> NDArray[np.int8]:
        if number not in self._chunks:
            start = number * _CHUNK_ROWS
            before = min(start, CONTEXT_ROWS)
            onsets = onsets_of(self.bands[start - before : start + _CHUNK_ROWS + CONTEXT_ROWS])
            steps = np.rint(onsets[before : before + _CHUNK_ROWS] / _ONSET_STEP)
            self._chunks[number] = steps.clip(-127, 127).astype(np.int8)
        return self._chunks[number]

    @functools.cached_property
    def _index(self) -> tuple[NDArray[np.complex64], NDArray[np.float64]]:
        """The spectra of overlapping blocks, and running sums of energy, from a silent lead-in."""
        step_count = _LEAD_STEPS + len(self) // SCAN_STEP_ROWS + 1
        starts = range(0, step_count, _BLOCK_STEPS)
        spectra = np.empty((len(starts), BANDS, _FFT_STEPS // 2 + 1), np.complex64)
        energy = np.zeros(starts[-1] + _FFT_STEPS + 1)
        for block, start in enumerate(starts):
            row = (start - _LEAD_STEPS) * SCAN_STEP_ROWS
            steps = _in_steps(self.onsets(row, _FFT_STEPS * SCAN_STEP_ROWS))
            spectra[block] = np.fft.rfft(steps, norm="ortho")
            energy[start + 1 :][:_FFT_STEPS] = np.einsum("bs,bs->s", steps, steps)
        return spectra, energy[: step_count + _LEAD_STEPS].cumsum()
