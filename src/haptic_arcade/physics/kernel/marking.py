"""Marks functions for compiled code to call, without loading Numba."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

Params = ParamSpec("Params")
Result = TypeVar("Result")

MARKED: list[object] = []


def compiled(function: Callable[Params, Result]) -> Callable[Params, Result]:
    """Let compiled code call a function. From Python it still runs as plain Python."""
    MARKED.append(function)
    return function
