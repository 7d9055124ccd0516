import numpy as np
import pytest

from haptic_arcade.sync.bands import BANDS
from haptic_arcade.sync.matcher import Reference, align
from support import sounds

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SOUND = sounds.knocks(1, 150)
REFERENCE = Reference(sounds.bands(SOUND))


def aligned(reference, clip):
    return align(Reference(sounds.bands(reference)), sounds.bands(clip))


@pytest.mark.parametrize(("start_s", "seconds"), [(0, 150), (0, 5), (133.337, 4), (140, 10)])
def test_a_clip_is_placed_more_finely_than_a_row(start_s, seconds):
    clip = sounds.bands(sounds.cut(SOUND, start_s, seconds))
    assert align(REFERENCE, clip) == pytest.approx(start_s, abs=0.002)


def test_a_clip_may_overhang_either_end_or_both():
    middle = sounds.cut(SOUND, 50, 40)
    for start_s, seconds in ((38, 21), (15, 60), (80, 30), (0, 150)):
        offset_s = aligned(middle, sounds.cut(SOUND, start_s, seconds))
        assert offset_s == pytest.approx(start_s - 50, abs=0.003)


def test_either_recording_may_be_the_noisy_one():
    noisy = sounds.mixed(sounds.cut(SOUND, 0, 60), sounds.music(2, 60), 0)
    assert aligned(noisy, sounds.cut(SOUND, 30, 10)) == pytest.approx(30, abs=0.01)


@pytest.mark.parametrize("rate", [0.999, 1.001])
def test_drift_is_traced_back_to_the_start(rate):
    clip = sounds.at_rate(SOUND, rate)
    assert aligned(sounds.cut(SOUND, 80, 70), clip) == pytest.approx(-80, abs=0.01)
    assert align(REFERENCE, sounds.bands(clip)[:9000]) == pytest.approx(0, abs=0.005)


def test_times_count_from_the_first_row():
    later = Reference(REFERENCE.bands[1000:3000], 180_000_000_000)
    for clip, offset_s in ((REFERENCE.bands[1500:2500], 5), (REFERENCE.bands, -10)):
        assert align(later, clip) - 1_800_000_000 == pytest.approx(offset_s, abs=0.002)


def test_other_sound_has_no_place():
    for clip in (sounds.music(1, 30), sounds.noise(1, 10), sounds.tone(440, 10), SOUND[::-1]):
        assert align(REFERENCE, sounds.bands(clip)) is None


def test_a_clip_that_occurs_twice_has_no_place():
    clip = sounds.cut(SOUND, 10, 12)
    for gap_s in (30, 30.005):
        twice = np.concatenate([sounds.cut(SOUND, 0, gap_s), clip])
        assert aligned(twice, clip) is None
        assert aligned(clip, twice) is None


@pytest.mark.parametrize("rows", [0, 1, 199, 200, 3000])
@pytest.mark.parametrize("level", [0, 255])
def test_empty_and_constant_rows_have_no_place(rows, level):
    flat = np.full((rows, BANDS), level, np.uint8)
    assert align(REFERENCE, flat) is None
    assert align(Reference(flat), flat) is None
