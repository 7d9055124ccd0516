"""Fingerprints a broadcast match's own sound, on the cues' clock. It needs no sound card."""

import threading
import time
from collections import deque

import numpy as np

from haptic_arcade.broadcast.fingerprint import Fingerprinter
from haptic_arcade.broadcast.matches import Aired
from haptic_arcade.broadcast.stamper import LONGEST_JITTER_S
from haptic_arcade.broadcast.uploader import Uploader
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.sound import SAMPLE_HZ
from haptic_arcade.display.soundtrack import Soundtrack

MIX_EVERY_S = 0.1
_MONO = np.array([0.5, 0.5], np.float32)


class GameSound:
    """An outlet of `MatchCapture`."""

    def __init__(self, uploader: Uploader, volumes: Preferences) -> None:
        self._volumes, self._has_begun = volumes, False
        self._soundtrack, self._out = Soundtrack(volumes), Fingerprinter(SAMPLE_HZ, uploader)
        self._start_s = time.perf_counter()
        self._coming: deque[tuple[float, Aired]] = deque()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._mix, name="fingerprint", daemon=True)
        self._thread.start()

    def __call__(self, time_s: float, record: Aired) -> None:
        self._coming.append((time_s - self._start_s, record))
        self._has_begun = True

    def close(self) -> None:
        self._done.set()
        self._thread.join()

    def _mix(self) -> None:
        soundtrack = self._soundtrack
        while not self._done.wait(MIX_EVERY_S):
            if not self._has_begun:
                continue
            soundtrack.mixer.set_volumes(self._volumes)
            settled_s = time.perf_counter() - self._start_s - LONGEST_JITTER_S
            while self._coming:
                soundtrack.hear(*self._coming.popleft())
            mono = soundtrack.take(settled_s) @ _MONO
            self._out.push(mono, self._start_s + soundtrack.count / SAMPLE_HZ)
