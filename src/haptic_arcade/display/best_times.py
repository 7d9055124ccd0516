"""The quickest races that people have run, for each game and course."""

import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import data_folder
from haptic_arcade.games.options import settings_from
from haptic_arcade.servo.messages import Report
from haptic_arcade.servo.records import Header, Result
from haptic_arcade.stored import load_stored, save_stored

FORMAT_VERSION = 1
KEPT_PER_COURSE = 5


class BestTime(Struct, frozen=True, forbid_unknown_fields=True):
    seconds: Annotated[float, Meta(gt=0, le=86_400)]
    date: str = ""
    device: str = ""


class _File(Struct):
    version: int = FORMAT_VERSION
    games: dict[str, dict[str, list[BestTime]]] = {}


def best_times_path() -> Path:
    return data_folder() / "best-times.json"


class BestTimes:
    """Call it with every report. A file that cannot be used is left alone, and stops no game."""

    def __init__(self) -> None:
        self.problem = ""
        self.latest: BestTime | None = None
        """The time of the last match, if a person finished a race in it."""
        self._file = _File()
        self._header: Header | None = None
        self._update(None)

    def on(self, game: str, course: str) -> list[BestTime]:
        return sorted(self._file.games.get(game, {}).get(course, ()), key=lambda time: time.seconds)

    def __call__(self, report: Report) -> None:
        if isinstance(report, Header):
            self._header, self.latest = report, None
        elif isinstance(report, Result) and report.race_s and (header := self._header):
            seat = header.seats[(report.winner or 1) - 1]
            if header.course and seat.is_person:
                self.latest = BestTime(report.race_s, str(datetime.date.today()), seat.name)
                self._update(header)

    def _update(self, raced: Header | None) -> None:
        # It is read afresh each time, since another copy of the program may have added to it.
        path, self.problem = best_times_path(), ""
        try:
            self._file = load_stored(path, FORMAT_VERSION, partial(settings_from, _File))
            if raced is not None and self.latest is not None:
                times = self.on(raced.game, raced.course)
                place = sum(time.seconds <= self.latest.seconds for time in times)
                if place < KEPT_PER_COURSE:
                    times.insert(place, self.latest)
                    self._file.games.setdefault(raced.game, {})[raced.course] = times[
                        :KEPT_PER_COURSE
                    ]
                    save_stored(path, self._file)
        except ArcadeError as error:
            self.problem = f"Best times are not being saved. {error}"
