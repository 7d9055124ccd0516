"""Loads the compiled code, and reports progress on the one run that has to compile it."""

import importlib
from collections.abc import Callable
from typing import Any

from numba.core import event

# Roughly how many functions a full compile takes. It only paces the progress bar.
_FUNCTIONS = 75


class _Progress(event.Listener):
    def __init__(self, report: Callable[[float], None]) -> None:
        self._report = report
        self._done = 0

    def on_start(self, _event: Any) -> None:
        self._report(min(self._done / _FUNCTIONS, 0.99))

    def on_end(self, _event: Any) -> None:
        self._done += 1


def load_compiled_code(report_progress: Callable[[float], None]) -> None:
    install: Any = event.install_listener
    with install("numba:compile", _Progress(report_progress)):
        importlib.import_module("haptic_arcade.physics.kernel.step")
        importlib.import_module("haptic_arcade.servo.match")
