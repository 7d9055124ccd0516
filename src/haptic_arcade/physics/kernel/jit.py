"""How functions are compiled, cached and handed their memory."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, register_jitable

from haptic_arcade.physics.kernel.marking import MARKED, Params, Result
from haptic_arcade.physics.layout import Layout

State = TypeVar("State", bound=Layout)

_njit: Any = numba.njit
_register: Any = register_jitable
_COMPILED: set[object] = set()
# No allocator, since nothing allocates; division by zero gives inf, which the finite checks see.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry(function: Callable[Params, Result]) -> Callable[Params, Result]:
    """Compile, or load from the cache, a function that Python calls with ints and floats.

    The result is the machine code's own wrapper, which costs a third of Numba's dispatcher.
    """
    while MARKED:
        _COMPILED.add(helper := MARKED.pop())
        _register(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(helper)
    # Numba checks only the entry's own file, and would keep a stale copy of its callees.
    function.__qualname__ += "_" + _source_digest(function.__module__)
    kinds = {int: numba.int64, float: numba.float64}
    parameters = inspect.signature(function).parameters.values()
    signature = tuple(kinds[parameter.annotation] for parameter in parameters)
    wrapper = _njit(cache=True, **_OPTIONS)(function).compile(signature)
    return cast("Callable[Params, Result]", wrapper)


def pointer_to(layout: type[State]) -> Callable[[int], State]:
    """Make a compiled function that views an address as a `layout`.

    An integer crosses from Python far quicker than an array. The caller keeps the memory alive.
    """
    record = numba.from_dtype(np.dtype(layout))

    def view(_typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(record))

        return record(address), generate

    return cast("Callable[[int], State]", intrinsic(view))


def _source_digest(module_name: str) -> str:
    """Hash a module and every module that it takes compiled functions or layouts from."""
    names = [module_name]
    for name in names:
        for value in vars(sys.modules[name]).values():
            is_layout = isinstance(value, type) and issubclass(value, Layout)
            is_compiled = inspect.isfunction(value) and value in _COMPILED
            if (is_layout or is_compiled) and value.__module__ not in names:
                names.append(value.__module__)
    files = [__file__, *(inspect.getfile(sys.modules[name]) for name in names)]
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:12]
