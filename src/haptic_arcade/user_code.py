"""Loads a user's own Python file, and points at their line when it goes wrong."""

import difflib
import inspect
import os
import runpy
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from haptic_arcade.errors import ArcadeError

_MODULE = "user_code"
_PACKAGE_FOLDER, _PYTHON_FOLDER = Path(__file__).parent, Path(os.__file__).parent


def class_in(name: str, base: type) -> Any:
    """The one subclass of `base` that the file of this name defines."""
    if not os.path.isfile(name):  # noqa: PTH113 - unlike Path's, it never raises
        raise ArcadeError(f"There is no file {name}. Check the path.")
    # As a script can, it may import the files beside it. They come last, and so hide nothing.
    if (folder := str(Path(name).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        defined = runpy.run_path(name, run_name=_MODULE).values()
    except (Exception, SystemExit) as error:
        raise ArcadeError(f"Cannot load {name}: {describe_failure(error)}") from error
    own = [each for each in defined if isinstance(each, type) and each.__module__ == _MODULE]
    own = [each for each in dict.fromkeys(own) if issubclass(each, base)]
    last = [each for each in own if not any(each in other.__bases__ for other in own)]
    if len(last) != 1:
        raise ArcadeError(f"{name} must define exactly one {base.__name__}; it has {len(last)}.")
    if inspect.isabstract(last[0]):
        missing = " and ".join(sorted(last[0].__abstractmethods__))  # type: ignore[attr-defined]
        raise ArcadeError(f"{last[0].__name__} in {name} needs a method called {missing}.")
    check_methods(last[0], base)
    return last[0]


def where_is(method: Any) -> str:
    code = inspect.unwrap(getattr(method, "fget", method)).__code__
    return f"({code.co_filename}, line {code.co_firstlineno})"


def check_methods(own: type, base: type) -> None:
    """A method that we cannot call, or never would, fails later and in our code if at all."""
    expected = {name: each for name, each in vars(base).items() if inspect.isfunction(each)}
    for name, method in vars(own).items():
        if name not in expected:
            meant = difflib.get_close_matches(name, expected.keys() - vars(own), 1, 0.85)
            if meant and name.startswith("on_") and inspect.isfunction(method):
                raise ArcadeError(f"Nothing calls {name}. Name it {meant[0]} {where_is(method)}.")
        elif isinstance(method, property) or inspect.isfunction(method):
            words = list(inspect.signature(expected[name]).parameters)
            try:
                inspect.signature(method).bind(*words)  # type: ignore[arg-type]
            except TypeError:
                form = f"def {name}({', '.join(words)})"
                raise ArcadeError(f"Write {name} as `{form}` {where_is(method)}.") from None


def users_frame(frames: Sequence[traceback.FrameSummary]) -> traceback.FrameSummary | None:
    """The innermost in the first file that is neither ours nor Python's, or in one beside it."""

    def is_users(path: Path) -> bool:
        is_pythons = _PYTHON_FOLDER in path.parents and "site-packages" not in path.parts
        return not (path.name.startswith("<") or is_pythons or _PACKAGE_FOLDER in path.parents)

    outside = [(frame, path) for frame in frames if is_users(path := Path(frame.filename))]
    folders = [(frame, path.resolve().parent) for frame, path in outside]
    return next((frame for frame, folder in reversed(folders) if folder == folders[0][1]), None)


def describe_failure(error: BaseException) -> str:
    """With the line of the user's own code that was running, if any."""
    frames = traceback.extract_tb(error.__traceback__)
    is_ours = isinstance(error, ArcadeError)
    words = str(error) if is_ours else f"{type(error).__name__}: {error}"
    frame = users_frame(frames) or (frames[-1] if frames and not is_ours else None)
    if frame is None or (isinstance(error, SyntaxError) and error.lineno):
        return words
    return f"{words} ({frame.filename}, line {frame.lineno})\n    {frame.line}".rstrip()
