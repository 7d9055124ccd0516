"""Loads the compiled code, and reports progress on a run that has to compile it."""

import contextlib
import importlib
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import event

from haptic_arcade.servo.messages import COMPILING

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


def _reporting(report_progress: Callable[[float], None]) -> contextlib.AbstractContextManager[Any]:
    install: Any = event.install_listener
    return install("numba:compile", _Progress(report_progress))  # type: ignore[no-any-return]


@contextlib.contextmanager
def announcing_compiles(tell: Callable[[str], None]) -> Iterator[None]:
    """Code that only one device needs is compiled at its first use. A blank ends the notice."""
    told = False

    def announce(_share_done: float) -> None:
        nonlocal told
        if not told:
            told = True
            tell(COMPILING)

    try:
        with _reporting(announce):
            yield
    finally:
        if told:
            tell("")


def load_compiled_code(report_progress: Callable[[float], None]) -> None:
    with _reporting(report_progress):
        importlib.import_module("haptic_arcade.physics.kernel.step")
        importlib.import_module("haptic_arcade.servo.match")
