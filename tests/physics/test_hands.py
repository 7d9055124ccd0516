import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade import Feel, Material, World
from haptic_arcade.physics import ALUMINIUM, RUBBER, STEP_HZ
from support.matches import advance, boxed_world


def holding(world, at=(0, 0), **options):
    mallet = world.add_disc(at, radius_m=0.05, mass_kg=0.17, **options)
    return mallet, world.add_hand(mallet)


def forces(world, hand, seconds):
    return np.array([hand.force for _ in range(round(seconds * STEP_HZ)) if world.step()])


@given(st.lists(st.tuples(st.floats(-0.44, 0.44), st.floats(-0.44, 0.44)), min_size=1, max_size=5))
def test_free_space_is_exactly_free(targets):
    world = boxed_world()
    mallet, hand = holding(world)
    for x, y in targets:
        hand.glide_to((x, y, 0), 0.5)
        assert not forces(world, hand, 0.52).any()
        assert mallet.position == pytest.approx((x, y, 0), abs=1e-4)


@given(st.floats(0.001, 0.3), st.floats(-0.4, 0.4))
def test_the_proxy_stays_on_the_wall_while_the_hand_sinks_in(depth_m, y):
    world = boxed_world()
    mallet, hand = holding(world)
    hand.place(0.45 + depth_m, y)
    advance(world, 0.5)
    assert mallet.position == pytest.approx((0.45, y, 0), abs=1e-6)
    assert hand.force == pytest.approx((-400 * depth_m, 0, 0), abs=1e-3)


def test_a_corner_pushes_back_on_both_axes_and_a_seam_is_no_stiffer_than_a_wall():
    world = boxed_world()
    world.add_box((1, 0, 0), size_m=(1, 2, 1))
    _, hand = holding(world)
    hand.place(0.46, 0.47)
    advance(world, 0.5)
    assert hand.force == pytest.approx((-4, -8, 0), abs=1e-3)


def test_the_proxy_does_not_follow_a_hand_that_jumps_through_a_thin_wall():
    world = World()
    world.add_box((0.2, 0, 0), size_m=(0.001, 2, 1))
    mallet, hand = holding(world)
    hand.place(3, 0)
    advance(world, 0.5)
    assert mallet.position[0] == pytest.approx(0.1495, abs=1e-4)


def test_a_quick_hand_feels_a_wall_before_a_slow_proxy_gets_there():
    world = boxed_world(Material(ring_n_s_m=0))
    mallet, hand = holding(world)
    mallet.max_speed_m_s = 1
    hand.place(0.455, 0)
    world.step()
    assert hand.force[0] == pytest.approx(-2)


def test_a_wall_never_pulls():
    world = boxed_world()
    _, hand = holding(world)
    hand.place(0.451, 0)
    advance(world, 0.5)
    hand.place(0.451, 0, 0, -5)
    world.step()
    assert hand.force == (0, 0, 0)


def test_stiffness_is_that_of_the_real_hand_whatever_the_scale():
    world = boxed_world()
    _, hand = holding(world)
    hand.fit(stiffness_n_m=600, damping_n_s_m=0, scale=10)
    hand.place(0.45 + 0.002 * 10, 0)
    advance(world, 0.5)
    assert hand.force[0] == pytest.approx(-600 * 0.002)


def test_a_felt_mass_resists_with_m_times_a_and_is_critically_damped():
    world = World()
    mallet, hand = holding(world)
    hand.feel = Feel(mass_kg=0.345)
    for step in range(2000):
        time_s = step / STEP_HZ
        hand.place(time_s**2, 0, 0, 2 * time_s)
        world.step()
    assert hand.force[0] == pytest.approx(-0.345 * 2, rel=0.03)

    hand.place(0.3, 0)
    mallet.position, mallet.velocity = (0.29, 0), (0, 0)
    path = [mallet.position[0] for _ in range(2000) if world.step()]
    assert 0.2999 < max(path) <= 0.3


def test_a_released_body_keeps_the_hands_velocity():
    world = World()
    puck, hand = holding(world)
    hand.glide_to((0, 1, 0), 0.5)
    advance(world, 0.3)
    hand.hold(None)
    advance(world, 1)
    assert puck.velocity == pytest.approx((0, 2, 0), abs=1e-3)


@pytest.mark.parametrize(("speed_m_s", "force_n"), [(0.025, 0.25 + 0.05), (1.0, 0.5 + 2.0)])
def test_friction_is_viscous_then_coulomb_and_adds_to_damping(speed_m_s, force_n):
    world = World()
    _, hand = holding(world)
    hand.feel = Feel(friction_n=0.5, slip_m_s=0.05, damping_n_s_m=2)
    hand.glide_to((speed_m_s, 0, 0), 1)
    advance(world, 0.5)
    assert hand.force == pytest.approx((-force_n, 0, 0))


def test_texture_ripples_at_its_pitch_and_only_ever_resists():
    world = World()
    _, hand = holding(world)
    hand.feel = Feel(texture_n=0.4, texture_pitch_m=0.01)
    hand.glide_to((1, 0, 0), 2)
    felt = forces(world, hand, 1)[:, 0]
    assert felt.max() <= 0
    assert np.abs(np.fft.rfft(felt - felt.mean())).argmax() == 50


def transient(material, speed_m_s):
    world = World()
    _, hand = holding(world)
    hand.feel = Feel(recoil=0)
    hand.fit(stiffness_n_m=1e-6, damping_n_s_m=0)
    world.add_disc((0.09, 0), radius_m=0.03, mass_kg=0.001, material=material).velocity = (
        -speed_m_s,
        0,
    )
    return forces(world, hand, 0.5)[:, 0]


@pytest.mark.parametrize("material", [RUBBER, ALUMINIUM])
def test_an_impact_rings_briefly_at_the_materials_pitch_in_proportion_to_speed(material):
    slow, fast = transient(material, 1), transient(material, 2)
    assert np.abs(fast).max() == pytest.approx(2 * np.abs(slow).max(), rel=0.01)
    assert slow[np.abs(slow) > 1e-3][0] < 0
    assert 2 * np.abs(np.fft.rfft(slow)).argmax() == pytest.approx(material.ring_hz, rel=0.1)
    assert not slow[1000:].any()


@given(st.floats(-0.03, 0.03), st.floats(0.5, 20))
def test_a_puck_pinched_against_a_wall_is_not_crushed_through_it(offset_m, speed_m_s):
    world = boxed_world(Material())
    mallet, hand = holding(world, (0.2, offset_m))
    puck = world.add_disc((0.46, 0), radius_m=0.036, mass_kg=0.03)
    hand.glide_to((0.6, offset_m, 0), 0.4 / speed_m_s)
    for _ in range(1000):
        world.step(4)
        assert puck.position[0] < 0.464 + 0.001
        assert math.dist(puck.position, mallet.position) > 0.086 - 0.005


def test_a_pinched_puck_is_felt_as_a_wall():
    world = boxed_world(Material())
    _, hand = holding(world, (0.3, 0))
    world.add_disc((0.464, 0), radius_m=0.036, mass_kg=0.03)
    hand.glide_to((0.383, 0, 0), 0.5)
    advance(world, 1)
    assert forces(world, hand, 0.1)[:, 0] == pytest.approx(-400 * 0.005, rel=0.1)


def test_force_can_ease_in_when_a_hand_takes_hold():
    world = boxed_world()
    mallet, hand = holding(world, (0.45, 0))
    hand.place(0.46, 0)
    hand.hold(mallet, ease_s=0.1)
    felt = forces(world, hand, 0.2)[:, 0]
    assert felt[[0, 200, 400, 799]] == pytest.approx([0, -2, -4, -4], abs=0.02)


def test_an_uneven_texture_keeps_its_mean_and_is_the_same_on_each_pass():
    def rubbed(spread, start, end):
        world = World()
        _, hand = holding(world, (start, 0))
        hand.feel = Feel(texture_n=0.4, texture_pitch_m=0.005, texture_spread=spread)
        hand.glide_to((end, 0, 0), 2)
        return np.abs(forces(world, hand, 2)[:, 0])

    even, sand, back = rubbed(0, -0.5, 0.5), rubbed(1, -0.5, 0.5), rubbed(1, 0.5, -0.5)
    assert sand.mean() == pytest.approx(even.mean(), rel=0.1)
    assert sand.reshape(200, -1).max(axis=1).std() > 0.08
    assert back[:0:-1] == pytest.approx(sand[1:], abs=1e-6)
