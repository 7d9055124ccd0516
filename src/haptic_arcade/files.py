"""Where users' files live, and writing them without ever losing one."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import platformdirs

from haptic_arcade.errors import ArcadeError

HOME_VARIABLE = "HAPTIC_ARCADE_HOME"


def settings_folder() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or platformdirs.user_config_dir("haptic-arcade"))


def data_folder() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or platformdirs.user_data_dir("haptic-arcade"))


def unused_path(path: Path) -> Path:
    """`path` itself, or the first of name-2, name-3 and so on that does not exist."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())


@contextlib.contextmanager
def explained(doing: str, path: Path) -> Iterator[None]:
    """Turn the system's refusal into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise ArcadeError(f"Cannot {doing} {path}: {error.strerror or error}.") from error


def check_output(path: Path, what: str, suffixes: Sequence[str], *inputs: Path | None) -> None:
    """Refuse a name of the wrong kind, a folder, or any way of naming one of the inputs."""
    with explained("write", path):
        if path.exists() and any(each and each.exists() and path.samefile(each) for each in inputs):
            raise ArcadeError(f"{path} is what is being read. Give the output another name.")
        if path.exists() and not path.is_file():
            raise ArcadeError(f"Cannot write {path}, because it is a folder or a device.")
    if path.suffix.lower() not in suffixes:
        raise ArcadeError(f"{what}'s name must end in {', '.join(suffixes)}, and {path} does not.")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write, which takes the place of `path` only if the block succeeds."""
    with explained("write", path):
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{os.getpid()}-{target.name}")
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
