"""Loads a vendor's C library, or says which is missing, where it was sought and where to get it."""

import ctypes
import os
import sys
from pathlib import Path
from typing import NamedTuple

from haptic_arcade.errors import AbsentError


class VendorLibrary(NamedTuple):
    product: str
    files: dict[str, tuple[str, ...]]
    """By platform. Those for linux serve wherever none are given."""
    variable: str
    """Names the folder of the vendor's kit."""
    folders: tuple[str, ...]
    """Patterns, within that."""
    source: str

    def load(self) -> ctypes.CDLL:
        names = self.files.get(sys.platform, self.files["linux"])
        kit = os.environ.get(self.variable)
        patterns = [f"{folder}/{name}*" for folder in self.folders for name in names if kit]
        in_kit = [
            str(path) for pattern in patterns for path in sorted(Path(kit or "").glob(pattern))
        ]
        refusals = []
        for path in (*in_kit, *names):
            try:
                # Without winmode, Windows would not look along PATH, where installers put them.
                return ctypes.CDLL(path, winmode=0)
            except OSError as error:
                refusals.append(error)
        where = f"{kit} ({self.variable})" if kit else f"{self.variable}, which is not set"
        raise AbsentError(
            f"{self.product} is needed, and {' or '.join(names)} could not be loaded. It was "
            f"sought on the system's library path, and under {where}. The system says: "
            f"{refusals[0]}. Get it from {self.source}."
        )
