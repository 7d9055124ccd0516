"""The engine's walls, springs and drag, as the emulated board renders them."""

import math

import numpy as np
import pytest

from haptic_arcade import Feel, Material
from haptic_arcade.physics import STEP_S
from support import rigs
from support.walls import GRIPS, WALL_M, OnBoard, press

pytestmark = pytest.mark.usefixtures("compilers")
# A quick link, a slow one, and an FTDI chip that holds readings for 16 ms.
LINKS = [{"delay_s": 0.002}, {"delay_s": 0.016}, {"batch_s": 0.016}]


def at_rest(loop, settle_s=1.0):
    loop.run(settle_s)
    position_m, force_n = loop.run(0.2).T
    assert np.ptp(position_m) < 10e-6
    return position_m.mean(), force_n.mean()


def leaning_hard():
    loop = OnBoard()
    loop.handle.grip(5)
    loop.run(0.1)  # a handle that starts in a wall gets no force
    loop.handle.lead((WALL_M + 0.004, 0, 0), 0.1)
    return loop


@pytest.mark.parametrize(
    ("link", "grip"), [(LINKS[0], "light"), (LINKS[1], "firm"), (LINKS[2], "light")]
)
def test_a_wall_is_as_stiff_as_declared_and_quiet_whatever_the_delay(link, grip):
    verdict = press(OnBoard(**link), GRIPS[grip])
    assert verdict.is_quiet
    assert verdict.stiffness_n_m == pytest.approx(4000, rel=0.05)


@pytest.mark.parametrize("delay_s", [0.002, 0.016])
def test_the_delay_is_measured_and_a_long_one_comes_with_its_cure(delay_s):
    device = OnBoard(delay_s=delay_s).device
    assert delay_s < device.delay_s < delay_s + 0.002
    assert ("latency timer" in device.advice) == (delay_s > 0.01)


@pytest.mark.parametrize("whose", ["host", "board"])
def test_force_ramps_in_again_after_a_silence(whose):
    loop = leaning_hard()
    assert loop.run(0.6)[-1, 1] < -3
    if whose == "host":
        loop.cable.wait(0.1)
        loop.stage.world.step(400)
    else:
        loop.cable.spoil_read = lambda _: b""
        assert loop.run(0.06)[-1, 1] == 0
        loop.cable.spoil_read = bytes
    assert -0.7 < loop.run(0.1)[:, 1].min() < -0.3


@pytest.mark.parametrize("make", [rigs.Hapkits, rigs.Pantograph])
def test_free_space_gives_no_force_at_all_even_with_a_noisy_sensor(make):
    rig = make()
    rig.pins.noise_counts = 1
    loop = OnBoard(rig, "hapkit" if make is rigs.Hapkits else "pantograph", wall_m=0.03)
    loop.run(0.5)
    duties = []
    rig.watchers.append(lambda: duties.extend(rig.pins.duties))
    for target_m in (-0.03, 0.029):
        rig.handle.lead((target_m, 0, 0), 0.3)
        loop.run(0.4)
    assert rig.handle.true_position[0] > 0.0285
    assert not any(duties)


def test_force_starts_at_zero_and_ramps_in_though_the_hand_starts_deep_in_a_wall():
    loop = OnBoard(wall_m=-0.003)
    loop.handle.grip(5)
    force_n = -loop.run(0.6)[:, 1]
    assert np.all(force_n <= 3.2 * np.arange(len(force_n)) * STEP_S / 0.5 + 0.01)
    assert force_n[-1] > 3.1


def test_a_pantograph_keeps_to_its_peak_force_where_its_motors_could_give_more():
    loop = OnBoard(rigs.Pantograph(), "pantograph", wall_m=0.2)
    loop.handle.grip(5)
    loop.handle.lead((0, 0.08, 0), 0.3)
    loop.stage.hand.tether((0, 0.2), 200)
    loop.stage.mapping._guard.own_damping_n_s_m = 1e6  # so that passivity does not do the job
    loop.run(1)
    sag_m = np.subtract(loop.handle.true_position, loop.handle.arm_position)
    assert 2500 * sag_m[1] == pytest.approx(3.0, abs=0.15)


def test_the_strength_setting_scales_the_wall_and_its_limit():
    loop = leaning_hard()
    loop.stage.mapping.set_strength(0.25)
    assert at_rest(loop)[1] == pytest.approx(-0.8, abs=0.03)
    loop.stage.mapping.set_strength(0)
    assert at_rest(loop, 0.1)[1] == 0


def test_the_scope_and_the_recording_get_the_force_that_the_board_gave():
    loop = OnBoard()
    loop.handle.lead((WALL_M + 0.002, 0, 0), 0.2)
    force_n = at_rest(loop)[1]
    loop.stage.mapping.take_samples()
    loop.run(0.002)
    assert loop.stage.mapping.take_samples()[-3] == pytest.approx(force_n, abs=0.02)


@pytest.mark.parametrize("lag_s", [0.003, 0.006])
def test_a_wall_is_softened_until_it_is_quiet_when_the_motor_is_slower_than_we_think(lag_s):
    loop = OnBoard()
    loop.handle._state.delay_steps = round(lag_s / STEP_S)
    loop.handle.grip(0.2)
    loop.run(0.5)
    loop.handle.lead((WALL_M + 0.005, 0, 0), 0.1)
    buzzing_m = np.ptp(loop.run(0.4)[-600:, 0])
    loop.run(2)
    assert np.ptp(loop.run(0.3)[:, 0]) < 1e-4 < buzzing_m / 3


@pytest.mark.parametrize("link", LINKS[:2])
def test_a_pantograph_slides_along_a_slanting_wall_that_stays_flat(link):
    normal = np.array((-0.8, -0.6))
    loop = OnBoard(rigs.Pantograph(), "pantograph", wall_m=0.03, normal=tuple(normal), **link)
    along, inside = np.array((0.6, -0.8)), -normal * 0.032
    loop.handle.lead((*(inside - 0.02 * along), 0), 0.4)
    loop.run(0.9)
    depths_m = []
    loop.rig.watchers.append(
        lambda: depths_m.append(-normal @ loop.handle.true_position[:2] - 0.03)
    )
    loop.handle.lead((*(inside + 0.07 * along), 0), 0.4)
    loop.run(0.8)
    assert 0 < min(depths_m) < max(depths_m) < 0.0005
    assert depths_m[-1] == pytest.approx(0.002 * 500 / 4500, rel=0.3)


def test_two_boxes_side_by_side_are_one_wall_and_a_far_one_is_not_sent():
    loop = OnBoard(wall_m=0.2)
    for side in (-1, 1):
        loop.stage.world.add_box(
            (0.064, 0.05 * side), size_m=(0.1, 0.1, 0.1), material=Material(ring_n_s_m=0)
        )
    loop.handle.lead((0.007, 0, 0), 0.2)
    position_m, force_n = at_rest(loop)
    assert -force_n / (position_m - 0.004) == pytest.approx(4000, rel=0.06)
    assert len(loop.device._part.walls) == 1


@pytest.mark.parametrize("link", LINKS[1:])
@pytest.mark.parametrize(("mass_kg", "grip"), [(0.045, 0), (0.345, 0.2), (1.5, 0), (1.5, 3)])
def test_a_coupled_mass_is_felt_and_comes_to_rest_on_a_slow_link(mass_kg, grip, link):
    loop = OnBoard(wall_m=0.2, **link)
    loop.stage.hand.feel = Feel(mass_kg=mass_kg)
    loop.run(0.5)
    loop.handle.lead((0.02, 0, 0), 0.15)
    assert loop.run(0.1)[:, 1].min() < -0.15
    loop.handle.grip(grip)
    assert at_rest(loop, 1.6)[1] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("link", LINKS[1:])
@pytest.mark.parametrize("grip", GRIPS.values())
def test_a_puck_that_strikes_the_hand_and_is_then_pinched_settles_on_a_slow_link(grip, link):
    loop = OnBoard(wall_m=0.04, **link)
    loop.handle.grip(grip)
    puck = loop.stage.world.add_disc((0.038, 0), radius_m=0.01, mass_kg=0.03)
    puck.resist(drag_per_s=6)
    loop.run(0.5)
    puck.velocity = (-1.0, 0)
    assert loop.run(0.3)[:, 1].min() < -0.3
    loop.handle.lead((0.028, 0, 0), 0.4)
    assert at_rest(loop, 1.6)[1] < -0.15
    assert puck.position[0] == pytest.approx(0.04, abs=0.001)


@pytest.mark.parametrize("link", LINKS[:2])
def test_drag_and_a_tether_are_rendered_and_a_let_go_handle_settles(link):
    loop = OnBoard(wall_m=0.2, **link)
    hand = loop.stage.hand
    hand.feel = Feel(damping_n_s_m=4)
    loop.run(0.5)
    loop.handle.lead((0.04, 0, 0), 0.4)
    assert loop.run(0.4)[-600:, 1].mean() == pytest.approx(-0.4, rel=0.05)
    hand.tether((0.04, 0), 50)
    loop.handle.lead((0.01, 0, 0), 0.2)
    position_m, force_n = at_rest(loop, 0.5)
    assert force_n == pytest.approx(50 * (0.04 - position_m), rel=0.03)
    loop.handle.grip(0)
    assert at_rest(loop)[0] == pytest.approx(0.04, abs=0.001)


def test_the_guard_counts_the_work_that_the_board_does():
    loop = OnBoard(wall_m=0.2)
    loop.handle.grip(0)
    loop.run(0.5)
    loop.stage.hand.tether((0.03, 0), 100)  # 45 mJ that no hand put in
    speeds_m_s = np.diff(loop.run(0.15)[:, 0]) / STEP_S
    assert 0.04 * speeds_m_s.max() ** 2 / 2 < 0.01
    assert loop.stage.mapping.softness < 0.2


def test_a_let_go_handle_that_a_force_pushes_to_its_stop_loses_the_force_until_it_is_moved():
    loop = OnBoard(wall_m=0.2)
    loop.stage.hand.push((-0.8, 0))
    loop.handle.grip(0)
    assert loop.run(1.5)[-1] == pytest.approx((-0.055, -0.8), abs=0.02)
    assert loop.run(1.2)[-1, 1] == 0
    assert "has been let go" in loop.hookup.notice
    loop.handle.grip(1)
    assert loop.run(0.8)[-1, 1] == pytest.approx(-0.8, abs=0.02)
    assert not loop.hookup.notice


def test_a_motor_that_is_reversed_in_play_pulls_for_two_seconds_at_most():
    loop = OnBoard()
    loop.run(0.5)
    loop.rig.motor_ways[0] = -1
    loop.handle.lead((WALL_M + 0.002, 0, 0), 0.1)
    assert loop.run(0.5)[-1, 1] > 1
    assert loop.run(1.7)[-1, 1] == 0
    assert "If it pulled you there, run `haptic-arcade devices setup" in loop.hookup.notice
    loop.rig.motor_ways[0] = 1
    for place_m, seconds in ((0, 0.2), (WALL_M + 0.002, 0.7)):
        loop.handle.lead((place_m, 0, 0), 0.1)
        force_n = loop.run(seconds)[-1, 1]
    assert force_n < -0.7


def test_a_number_that_is_not_finite_never_reaches_the_board():
    loop = OnBoard(wall_m=-0.001)
    assert loop.run(0.6)[-1, 1] < 0
    loop.stage.hand._state.tether_n_m, loop.stage.hand._state.tether_at.x = 10, math.nan
    loop.hookup.drive(0.601)
    loop.cable.wait(0.004)
    assert loop.rig.is_off
    assert loop.stage.mapping.tripped


def test_taking_hold_with_ease_fades_the_walls_in():
    loop = OnBoard(wall_m=-0.001)
    stage = loop.stage
    stage.hand.hold(None)
    loop.run(0.6)
    stage.body.position = (-0.001, 0)
    stage.hand.hold(stage.body, ease_s=1.0)
    assert -0.2 < loop.run(0.03)[:, 1].min() < 0
