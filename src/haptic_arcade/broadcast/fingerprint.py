"""Publishes the fingerprint of a live sound. The sound itself goes no further than here."""

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.broadcast.uploader import Uploader
from haptic_arcade.relay.protocol import SOUND_MS, now_ms
from haptic_arcade.sync.bands import BANDS, ROW_MS, BandMeter

_PIECE_BYTES = SOUND_MS // ROW_MS * BANDS


class Fingerprinter:
    def __init__(self, sample_hz: int, uploader: Uploader) -> None:
        self._meter, self._sample_hz, self._uploader = BandMeter(sample_hz), sample_hz, uploader
        # Rows are numbered from the epoch, so that one broadcast's follow on from the last one's.
        self._first_row = now_ms() // ROW_MS
        self._sent_rows = self._samples = 0
        self._waiting = b""

    def push(self, samples: NDArray[np.float32], end_s: float) -> None:
        """Mono samples, the last of which sounded at `end_s` of time.perf_counter."""
        self._waiting += self._meter.push(samples).tobytes()
        self._samples += len(samples)
        while len(self._waiting) >= _PIECE_BYTES:
            rows, self._waiting = self._waiting[:_PIECE_BYTES], self._waiting[_PIECE_BYTES:]
            age_s = self._samples / self._sample_hz - self._sent_rows * ROW_MS / 1000
            self._uploader.add_sound(self._first_row + self._sent_rows, end_s - age_s, rows)
            self._sent_rows += SOUND_MS // ROW_MS
