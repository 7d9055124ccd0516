"""A study's folder: its design, and for each code a folder of trials. Nothing is ever deleted."""

import contextlib
import itertools
import re
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained
from haptic_arcade.games.options import settings_from
from haptic_arcade.stored import load_stored, plain_key, save_stored
from haptic_arcade.study.design import FORMAT_VERSION, Design
from haptic_arcade.study.records import Entrant, Rig, Trial
from haptic_arcade.study.schedule import Task, tasks_for

DESIGN_FILE, ENTRANT_FILE = "study.json", "code.json"
TABLE_FILE, PAGE_FILE = "trials.csv", "report.html"
# With no vowels a code spells nothing, and none of these is mistaken for another.
CODE_LETTERS = "CDFHJKMNPRTVWX3479"
_OUTPUT = re.compile(r"study\.json|(trials|report)(-old(-\d+)?)?\.(csv|html)")
_RECORDING = re.compile(r"trial-\d+(-old(-\d+)?)?\.mcap")

Loaded = TypeVar("Loaded")
Stamped = TypeVar("Stamped", Entrant, Trial)


@dataclass
class Progress:
    entrant: Entrant
    tasks: list[Task]
    trials: dict[int, Trial] = field(default_factory=dict)
    damaged: set[int] = field(default_factory=set)
    """Trials that were done and cannot be read. They are not done again."""

    @property
    def remaining(self) -> list[Task]:
        done = self.trials.keys() | self.damaged
        return [task for task in self.tasks if task.number not in done]


@dataclass
class Contents:
    entrants: list[Progress] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def trial_name(number: int) -> str:
    return f"trial-{number:03}"


def _visible(folder: Path) -> list[Path]:
    with explained("read", folder):
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _is_a_codes(path: Path) -> bool:
    with explained("read", path):
        return (path / ENTRANT_FILE).exists() or any(path.glob("trial-*.json"))


def _load(path: Path, parse: Callable[[dict[str, Any]], Loaded]) -> Loaded:
    """A refusal gives only the cause. The usual cure, deleting the file, would lose data."""
    if not path.exists():
        raise ArcadeError("It is missing.")
    try:
        return load_stored(path, FORMAT_VERSION, parse)
    except ArcadeError as error:
        cause = error.__cause__
        words = cause.strerror if isinstance(cause, OSError) else cause
        if isinstance(cause, ArcadeError):
            raise ArcadeError(str(cause)) from error
        raise ArcadeError(f"It cannot be read: {words}.") from error


def _whole_design(values: dict[str, Any]) -> Design:
    given = set(map(plain_key, values))
    if missing := [name for name in Design.__struct_fields__ if name not in given]:
        raise ArcadeError(f"It has no {missing[0]}.")
    return settings_from(Design, values)


def design_in(path: Path) -> Design | None:
    """None if no study has begun there."""
    with explained("read", path):
        if not (path / DESIGN_FILE).exists():
            return None
    try:
        return _load(path / DESIGN_FILE, _whole_design)
    except ArcadeError as error:
        raise ArcadeError(
            f"Cannot use {path / DESIGN_FILE}. {error} Correct it, or restore it from a copy."
        ) from error


class StudyFolder:
    def __init__(self, path: Path, design: Design) -> None:
        self.path, self.design = path, design
        self.fingerprint = design.fingerprint
        with explained("read", path):
            if path.exists() and not (path / DESIGN_FILE).exists() and _visible(path):
                raise ArcadeError(
                    f"{path} has other files in it, and no {DESIGN_FILE}. Give an empty --folder."
                )

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """SQLite's lock works on every system, and ends with the process however that ends."""
        with explained("write", self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            try:
                lock = sqlite3.connect(self.path / ".lock", timeout=0)
                stack.callback(lock.close)
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    message = f"A study is already running in {self.path}. Let it end first."
                else:
                    message = f"Cannot write in {self.path}: {error}. Give another --folder."
                raise ArcadeError(message) from error
            yield

    def trial_path(self, code: str, number: int) -> Path:
        return self.path / code / f"{trial_name(number)}.json"

    def enrol(self, rig: Rig, others: list[Progress]) -> Progress:
        """In the first free place, so that whoever replaces a withdrawal gets their order."""
        taken = {each.entrant.place for each in others}
        place = next(place for place in itertools.count(1) if place not in taken)
        code = f"SIM-{place:03}"
        while not self.design.simulated and (code[0] != "P" or (self.path / code).exists()):
            code = "P-" + "".join(secrets.choice(CODE_LETTERS) for _ in range(4))
        if not (self.path / DESIGN_FILE).exists():
            save_stored(self.path / DESIGN_FILE, self.design)
        entrant = Entrant(
            design=self.fingerprint,
            simulated=self.design.simulated,
            code=code,
            place=place,
            rig=rig,
        )
        save_stored(self.path / code / ENTRANT_FILE, entrant)
        return Progress(entrant, tasks_for(self.design, place))

    def read(self, *, to_add: bool = False) -> Contents:
        """More can be added only if every code's place in the queue is known."""
        contents = Contents()
        for path in _visible(self.path):
            if not _is_a_codes(path):
                if not _OUTPUT.fullmatch(path.name):
                    contents.problems.append(f"{path.name}. It is not part of this study.")
                continue
            try:
                entrant = self._stamped(path / ENTRANT_FILE, Entrant)
            except ArcadeError as error:
                if to_add:
                    raise ArcadeError(
                        f"Cannot use {path / ENTRANT_FILE}. {error} "
                        f"Restore it, or move {path.name} out of the study's folder."
                    ) from error
                contents.problems.append(f"All of {path.name}, for its {ENTRANT_FILE}. {error}")
            else:
                contents.entrants.append(self._progress(entrant, contents.problems))
        contents.entrants.sort(key=lambda each: each.entrant.place)
        return contents

    def _progress(self, entrant: Entrant, problems: list[str]) -> Progress:
        progress = Progress(entrant, tasks_for(self.design, entrant.place))
        tasks = {f"{trial_name(task.number)}.json": task for task in progress.tasks}
        for path in _visible(self.path / entrant.code):
            if path.name == ENTRANT_FILE or _RECORDING.fullmatch(path.name):
                continue
            try:
                if (task := tasks.get(path.name)) is None:
                    raise ArcadeError("It is not part of this study.")
                progress.damaged.add(task.number)
                trial = self._stamped(path, Trial)
                if trial.task != task:
                    raise ArcadeError("Its task is not the one that was set for that trial.")
                progress.damaged.remove(task.number)
                progress.trials[task.number] = trial
            except ArcadeError as error:
                problems.append(f"{entrant.code}/{path.name}. {error}")
        return progress

    def _stamped(self, path: Path, kind: type[Stamped]) -> Stamped:
        record = _load(path, lambda values: msgspec.convert(values, kind))
        if record.simulated != self.design.simulated:
            raise ArcadeError("Simulated and real data are never pooled.")
        if record.design != self.fingerprint:
            raise ArcadeError(f"It was made with another design than the one in {DESIGN_FILE}.")
        if record.code != path.parent.name:
            raise ArcadeError(f"It belongs in a folder called {record.code}.")
        return record


def unfinished_with(code: str, entrants: list[Progress]) -> Progress:
    unfinished = {each.entrant.code: each for each in entrants if each.remaining}
    if (progress := unfinished.get(code.strip().upper())) is None:
        raise ArcadeError(
            f"Nobody with the code {code} has trials left in this folder. "
            f"Those who do: {', '.join(unfinished) or 'none'}."
        )
    return progress
