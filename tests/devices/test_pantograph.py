import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.devices.five_bar import FiveBar, pose_at, safe_torques, transposed
from haptic_arcade.devices.virtual import simulated
from haptic_arcade.devices.virtual_kinds import PANTOGRAPH
from haptic_arcade.devices.virtual_pantograph import LINKS, PEAK_N_M


@pytest.mark.parametrize(
    ("links", "degrees", "tip_mm", "jacobian_mm"),
    [
        (LINKS, (49.2, 130.8), (0, 257.404), (-128.702, -128.702, 95.291, -95.291)),
        (LINKS, (30, 100), (116.482, 249.795), (-89.223, -160.573, 134.746, -18.265)),
        (
            (0.063, 0.075, 0, -0.025),
            (60, 110),
            (-3.724, 120.773),
            (-49.309, -51.098, 34.293, -27.183),
        ),
        ((0.07, 0.09), (-61, 241), (0, 22.133), (-11.067, -11.067, 4.505, -4.505)),
        ((0.07, 0.09, 0.038, 0), (50, 120), (28.016, 124.879), (-49.29, -53.902, 48.338, -41.59)),
    ],
)
def test_the_tip_and_jacobian_match_the_reference(links, degrees, tip_mm, jacobian_mm):
    pose = pose_at(FiveBar(*links), *map(math.radians, degrees))
    assert 1000 * np.array(pose.tip_m) == pytest.approx(tip_mm, abs=0.001)
    by_rows = np.transpose([pose.by_first, pose.by_second]).ravel()
    assert 1000 * by_rows == pytest.approx(jacobian_mm, abs=0.001)


FORCES = st.tuples(st.floats(-50, 50), st.floats(-50, 50))


@given(st.floats(0, 1.2), st.floats(1.7, 3), FORCES)
def test_torques_do_the_same_work_as_the_force(first, second, force):
    pose, moved = pose_at(LINKS, first, second), pose_at(LINKS, first + 1e-7, second - 2e-7)
    work = np.dot(force, np.subtract(moved.tip_m, pose.tip_m))
    assert np.dot(transposed(pose, force), (1e-7, -2e-7)) == pytest.approx(work, abs=1e-11)


@given(st.floats(-7, 7), st.one_of(st.floats(-7, 7), st.floats(-0.3, 0.3)), FORCES)
def test_in_any_pose_torque_is_bounded_and_the_force_is_never_larger_or_turned(
    first, spread, force
):
    pose = pose_at(LINKS, first, first + spread)
    torques = safe_torques(pose, force, PEAK_N_M)
    assert np.abs(torques).max() <= PEAK_N_M * (1 + 1e-12)
    if any(torques):
        given_n = np.linalg.solve([pose.by_first, pose.by_second], torques)
        share = np.hypot(*given_n) / np.hypot(*force)
        assert share <= 1 + 1e-9
        assert given_n == pytest.approx(share * np.array(force), abs=1e-6)


@pytest.mark.parametrize("spread_deg", [0, 1e-9, 3, -3, -40, 360])
def test_there_is_no_torque_at_full_stretch_or_with_the_arms_crossed(spread_deg):
    pose = pose_at(LINKS, 1.5, 1.5 + math.radians(spread_deg))
    assert safe_torques(pose, (1.0, -3.0), PEAK_N_M) == (0, 0)


def test_a_force_that_is_not_a_number_gives_no_torque():
    assert safe_torques(pose_at(LINKS, 0.8, 2.3), (math.nan, 1.0), PEAK_N_M) == (0, 0)


@pytest.mark.parametrize("at", [(0, 0, 0), (-0.1, 0.08, 0), (0.1, -0.08, 0)])
@pytest.mark.parametrize("force", [(1.0, 0.0, 0), (-0.5, 1.2, 0)])
def test_its_motors_push_the_hand_the_way_that_was_asked(at, force):
    handle = simulated(PANTOGRAPH)
    handle.lead(at, 0.5)
    assert handle.read(1) == pytest.approx(at, abs=4e-4)
    assert handle.read(1) == pytest.approx(handle.true_position, abs=5e-5)
    for ms in range(1000, 1500):
        handle.push(force)
        shift = np.subtract(handle.read(ms / 1000), at)
    assert 500 * shift == pytest.approx(force, abs=0.2)


@pytest.mark.parametrize("target", [(0, 0.3, 0), (-0.3, 0.2, 0), (0, -0.25, 0)])
def test_dragged_out_of_its_reach_it_stops_stays_calm_and_comes_back(target):
    handle, path = simulated(PANTOGRAPH), []
    handle.lead(target, 0.3)
    for step in range(6000):
        handle.push((0, -3, 0))
        path.append(handle.read(step / 4000))
    assert np.hypot(*(np.array(path)[:, :2] + (-0.01, 0.22)).T).max() < 0.157 + 0.1724
    assert np.ptp(path[-400:], axis=0).max() < 0.001
    handle.stop()
    handle.lead((0, 0, 0), 0.5)
    assert handle.read(3) == pytest.approx((0, 0, 0), abs=4e-4)
