import numpy as np
import pytest

from haptic_arcade.sync.bands import BANDS
from haptic_arcade.sync.follower import Follower
from haptic_arcade.sync.matcher import Reference
from support import sounds
from support.following import UNIX_S, answers, live
from support.programs import require

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SOUND = sounds.mixed(sounds.music(1, 120), sounds.knocks(1, 120), 0)
REFERENCE = Reference(sounds.bands(SOUND))


def in_room(samples):
    echoing = sounds.in_room(samples, 1, decay_s=0.5, echo_db=0)
    return sounds.bands(sounds.mixed(echoing, sounds.noise(2, len(samples) / sounds.SAMPLE_HZ), 3))


def listen(samples, reference=REFERENCE):
    return list(answers(in_room(samples), lambda _: reference))


def assert_follows(given, start_s, *, since_s=10, rate=1):
    """From `since_s` on, every answer is right."""
    later = [each for each in given if each.heard_s >= since_s]
    true_s = [start_s + rate * each.heard_s for each in later]
    assert later
    assert [each.at_s for each in later] == pytest.approx(true_s, abs=0.02)


def assert_never_sure(given):
    assert {each.at_s for each in given} == {None}


@pytest.mark.parametrize("rate", [0.999, 1.001])
def test_it_follows_drift_without_searching_again(rate):
    given = listen(sounds.at_rate(sounds.cut(SOUND, 20.004, 70), rate))
    assert_follows(given, 20.004, rate=rate)
    assert not any(each.searched for each in given if each.heard_s > 10)


def test_it_locks_ahead_of_a_live_reference_that_has_holes():
    bands = REFERENCE.bands.copy()
    bands[1000:4000] = bands[6300:6340] = 0
    given = answers(in_room(sounds.cut(SOUND, 60, 15)), live(bands, 60 - 1.5))
    assert_follows(given, UNIX_S + 60)


@pytest.mark.parametrize(
    ("between", "resumed_s"),
    [(np.zeros(500), 32), (np.zeros(50_000), 32), (SOUND[:0], 90), (sounds.music(2, 15), 32)],
    ids=["stutter", "stall", "seek", "advert"],
)
def test_it_locks_again_within_ten_seconds(between, resumed_s):
    parts = sounds.cut(SOUND, 20, 12), between, sounds.cut(SOUND, resumed_s, 12)
    given, since_s = listen(np.concatenate(parts)), 12 + len(between) / sounds.SAMPLE_HZ
    assert_follows(given[:24], 20)
    assert_follows(given, resumed_s - since_s, since_s=since_s + 10)


def test_silence_ends_a_lock_and_is_not_searched():
    rows = np.concatenate([REFERENCE.bands[:1000], np.zeros((1000, BANDS), np.uint8)])
    given = list(answers(rows, lambda _: REFERENCE))
    assert_follows(given[:20], 0)
    assert_never_sure(given[25:])
    assert not any(each.searched for each in given[28:])


def test_a_lost_place_comes_back_without_a_search():
    rows, follower, places = REFERENCE.bands[:2200].copy(), Follower(), []
    rows[1000:1500] = 0
    for start in range(0, len(rows), 50):
        follower.hear(rows[start : start + 50])
        places.append(follower.locate(REFERENCE, may_search=start == 900))
    assert (places[17], places[29], follower.searches) == (None, None, 1)
    assert places[-1] == pytest.approx((22_000, 22_000, 1), abs=1)


def test_a_loop_gives_no_lock_but_does_not_end_one():
    loop = sounds.looped(sounds.music(3, 3.217), 60)
    programme = np.concatenate([sounds.cut(SOUND, 0, 12), loop])
    reference = Reference(sounds.bands(programme))
    assert_never_sure(listen(sounds.cut(programme, 20, 26), reference))
    assert_follows(listen(sounds.cut(programme, 1, 30), reference), 1)


def test_a_match_is_told_from_another_with_the_same_music_and_effects():
    require("ffmpeg")
    match, other = sounds.game("battle-pong", 1, 70), sounds.game("battle-pong", 2, 25)
    reference = Reference(sounds.bands(match))
    assert_follows(listen(sounds.cut(match, 40, 12), reference), 40)
    assert_never_sure(listen(other, reference))


def test_any_rows_and_any_reference_are_safe():
    chance, follower = np.random.default_rng(1), Follower()
    follower.hear(REFERENCE.bands[:1000])
    assert follower.locate(REFERENCE, may_search=True)
    for rows in (0, 1, 450, 5000):
        follower.hear(chance.integers(256, size=(rows, BANDS), dtype=np.uint8))
        for length, first_row in ((0, 0), (3, 1000), (2000, 10**11)):
            reference = Reference(REFERENCE.bands[5000:][:length], first_row)
            assert follower.locate(reference, may_search=True) is None
