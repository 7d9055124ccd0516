"""A sound's fingerprint: coarse band energies. The page's bands.js gives the same rows."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

VERSION = 1
ROW_MS = 10
BANDS = 16
ROWS_PER_S = 1000 // ROW_MS

Bands = NDArray[np.uint8]
"""Rows of BANDS levels, in steps of 3 dB. A row of zeros is silence, or is missing."""

# A band's level is log2 of its mean square plus this, so zero is 108 dB below full scale.
FULL_SCALE_LEVEL = 36
_WINDOW_MS = 30
# What small speakers play, and what even a telephone's sampling rate keeps.
_LOWEST_HZ, _HIGHEST_HZ = 100, 3800
# As on the mel scale, bands are about equally wide below this, and widen above it.
_KNEE_HZ = 700


def _band_weights(sample_hz: int, fft_size: int) -> NDArray[np.float64]:
    """Overlapping triangles, as a row for each bin that any of them covers."""
    bin_hz = np.arange(_HIGHEST_HZ * fft_size // sample_hz + 1) * sample_hz / fft_size
    span = np.log((_KNEE_HZ + _HIGHEST_HZ) / (_KNEE_HZ + _LOWEST_HZ))
    place = (BANDS + 1) * np.log((_KNEE_HZ + bin_hz) / (_KNEE_HZ + _LOWEST_HZ)) / span
    weights: NDArray[np.float64] = 1 - np.abs(place[:, None] - np.arange(1, BANDS + 1))
    return weights.clip(0)


class BandMeter:
    """Row k measures the 30 ms that end (k + 1) × 10 ms after the first sample."""

    def __init__(self, sample_hz: int) -> None:
        self._sample_hz = sample_hz
        size = sample_hz * _WINDOW_MS // 1000
        self._fft_size = 1 << (size - 1).bit_length()
        window = np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2
        to_mean_square = np.sqrt(2 / np.sum(window**2))
        self._window = (to_mean_square * window).astype(np.float32)
        self._weights = _band_weights(sample_hz, self._fft_size).astype(np.float32)
        self._tail = np.zeros(size, np.float32)
        self._sample_count = self._row_count = 0

    def push(self, samples: NDArray[np.float32]) -> Bands:
        """Take the next mono samples, and give the rows that they complete."""
        size, first_sample = len(self._window), self._sample_count
        recent = np.concatenate([self._tail, samples], dtype=np.float32)
        self._tail = recent[-size:].copy()
        self._sample_count += len(samples)
        first_row = self._row_count
        self._row_count = self._sample_count * ROWS_PER_S // self._sample_hz
        # Counted from the very first sample, so that a fraction of one in each row never adds up.
        ends = np.arange(first_row + 1, self._row_count + 1) * self._sample_hz // ROWS_PER_S
        # An end that was rounded down can be the last sample of the block before.
        frames = sliding_window_view(recent, size)[ends - first_sample]
        padded = np.zeros((len(frames), self._fft_size), np.float32)
        with np.errstate(all="ignore"):  # silence, and samples that are not finite, become zero
            np.multiply(frames, self._window, out=padded[:, :size])
            spectra = np.fft.rfft(padded, norm="ortho")[:, : len(self._weights)]
            power = np.einsum("rf,fb->rb", spectra.real**2 + spectra.imag**2, self._weights)
            levels = np.floor(np.log2(power) + FULL_SCALE_LEVEL + 0.5)
        rows: Bands = np.nan_to_num(levels, posinf=0).clip(0, 255).astype(np.uint8)
        return rows
