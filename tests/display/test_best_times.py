import json
import shutil
from pathlib import Path

import pytest
from msgspec import structs

from haptic_arcade.display.best_times import BestTimes
from support.matches import Played

COURSE = "7 levels, ghost from 4, 0.4 m/s"


def race(best, seconds, seat="keys", **settings):
    maze = Played("ghost-maze", seat, **settings)
    best(maze.records[0])
    best(structs.replace(maze.match.result(), winner=1, race_s=seconds))
    return best


def times(course=COURSE):
    return [time.seconds for time in BestTimes().on("ghost-maze", course)]


def test_the_five_quickest_are_kept_for_each_course():
    best = BestTimes()
    for seconds in (30, 12.5, 44, 20, 18, 50, 9):
        race(best, seconds)
    race(best, 2, levels=1)
    assert times() == [9, 12.5, 18, 20, 30]
    assert times("1 level, no ghost, 0.4 m/s") == [2]


def test_bots_and_unfinished_races_set_no_time(home):
    race(race(race(BestTimes(), 5, "bot"), 5, "virtual:tilt:bot"), None)
    assert not home.exists()


def test_two_copies_of_the_program_lose_no_time():
    one, other = BestTimes(), BestTimes()
    race(one, 10)
    race(other, 11)
    assert times() == [10, 11]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not JSON"),
        ('{"version": 2}', "version 2"),
        ('{"games": {"ghost-maze": {"x": [{"seconds": -1}]}}}', "seconds"),
        (" " * 2_000_000, "limit of 1 MB"),
    ],
    ids=["cut off", "newer", "negative", "huge"],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(home, content, cause):
    home.mkdir()
    (file := home / "best-times.json").write_text(content)
    problem = race(BestTimes(), 10).problem
    assert cause in problem
    assert str(file) in problem
    assert file.read_text() == content


def test_a_version_1_file_opens_whole_and_keeps_what_it_had(home):
    home.mkdir()
    file = shutil.copy(Path(__file__).with_name("best-times-1.json"), home / "best-times.json")
    before = json.loads(file.read_text())["games"]["ghost-maze"]
    race(BestTimes(), 15)
    assert times() == [14.312, 15, 21.04]
    after = json.loads(file.read_text())["games"]["ghost-maze"]
    del after[COURSE][1]
    assert after == before
