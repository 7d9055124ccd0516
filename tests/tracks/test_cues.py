import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.tracks import STILL, Cue, Mixer, MotorFit, MotorRange

shares = st.floats(0, 1)


def test_a_curve_joins_its_points_and_is_zero_outside_them():
    cue = Cue(left=((0.1, 1.0), (0.3, 0.0), (0.3, 0.6), (0.4, 0.6)))
    levels = [cue.levels_at(time_s)[0] for time_s in (0.05, 0.1, 0.2, 0.3, 0.4)]
    assert levels == pytest.approx([0, 1, 0.5, 0.6, 0])


def test_sharpness_moves_a_buzz_from_the_heavy_motor_to_the_light_one():
    levels = [Cue.buzz(1, sharpness=sharpness).levels_at(0) for sharpness in (0, 0.5, 1)]
    assert levels == [(1, 0), (1, 1), (0, 1)]


def test_repeated_buzzes_rest_between():
    cue = Cue.buzz(0.1, times=2)
    assert [cue.levels_at(time_s)[0] for time_s in (0.05, 0.15, 0.25, 0.35)] == [1, 0, 1, 0]


@pytest.mark.parametrize("curve", [((0, 2),), ((1, 0), (0, 0)), ((float("inf"), 1),)])
def test_a_cue_that_could_overdrive_or_never_end_is_refused(curve):
    with pytest.raises(ValueError, match="cue"):
        Cue(curve)


@given(st.lists(st.tuples(st.floats(0.01, 1), shares, shares), min_size=1, max_size=20))
def test_the_strongest_cue_wins_and_all_of_them_expire(cues):
    mixer = Mixer()
    for seconds, level, strength in cues:
        mixer.play(Cue.buzz(seconds, level), 5.0, strength)
    assert mixer.levels_at(5.0)[0] == max(level * strength for _, level, strength in cues)
    assert mixer.levels_at(6.0) == STILL


def test_two_motors_become_one():
    assert MotorFit(1, graded=True)((0.2, 0.7), 0) == (0.7,)


@given(st.floats(0.2, 1), st.floats(0, 100))
def test_strength_becomes_pulses_that_start_at_once(level, start_s):
    fit = MotorFit(1, graded=False)
    states = [fit((level, 0), start_s + n / 1000)[0] for n in range(400)]
    assert states[0] == 1
    assert set(states) <= {0, 1}
    assert sum(states) / 400 == pytest.approx(level, abs=0.03)


@given(st.floats(0.01, 1))
def test_a_level_runs_from_a_motors_threshold_to_its_ceiling_and_zero_is_off(level):
    motor = MotorRange(0.2, 0.7)
    assert (motor.drive(0), motor.drive(level)) == pytest.approx((0, 0.2 + 0.5 * level))


def test_each_tap_comes_once_and_on_time():
    mixer = Mixer()
    mixer.play(Cue(left=((0, 1), (0.3, 1)), taps_s=(0.0, 0.25)), 1.0)
    assert [mixer.take_tap(s) for s in (0.9, 1.0, 1.2, 1.3, 9)] == [False, True, False, True, False]


def test_a_tap_outside_its_cue_is_refused():
    with pytest.raises(ValueError, match="taps"):
        Cue(left=((0, 1), (0.3, 1)), taps_s=(5,))
