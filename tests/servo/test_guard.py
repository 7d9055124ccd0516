"""The guard, the velocity estimate and the mapping, in a closed loop with a simulated handle."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from haptic_arcade import Feel, Material
from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.devices.virtual_kinds import HAPKIT
from haptic_arcade.games.reach import Reach
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.compiled import guard
from haptic_arcade.servo.mapping import Mapping
from support.matches import boxed_world

AXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))
WALL_M = 0.045 / 1.15


class Rig:
    def __init__(self, mechanism=HAPKIT, **abilities):
        abilities = structs.replace(mechanism.abilities, **abilities)
        self.handle = VirtualHandle(structs.replace(mechanism, abilities=abilities))
        self.world = boxed_world(Material(ring_n_s_m=0))
        self.hand = self.world.add_hand(self.world.add_disc((0, 0), radius_m=0.05, mass_kg=0.17))
        reach = Reach((0, 0, 0), AXES, (0.45, 0.45), (0, 0, 0))
        self.mapping = Mapping(self.hand, reach, abilities, STEP_HZ)

    def run(self, seconds, *, guarded=True):
        """Rows of position, force and estimated velocity along the first axis."""
        rows = []
        for _ in range(round(seconds * STEP_HZ)):
            time_s = self.world.time_s + 1 / STEP_HZ
            position = self.handle.read(time_s)
            self.mapping.sense(time_s, *position)
            self.world.step()
            force = self.mapping.drive(time_s) if guarded else self.hand.force
            self.handle.push(force)
            rows.append((position[0], force[0], self.hand.velocity[0] / self.mapping.scale))
        return np.array(rows).T


@pytest.mark.parametrize("speed_m_s", [0.002, 0.02, 0.2])
def test_velocity_from_sensor_steps_is_accurate_and_far_quieter_than_differencing(speed_m_s):
    rig = Rig()
    rig.handle.lead((0.035, 0, 0), 0.035 / speed_m_s)
    rig.run(0.1 if speed_m_s > 0.1 else 0.5)
    position, _, velocity = rig.run(0.07 if speed_m_s > 0.1 else 1)
    assert velocity.mean() == pytest.approx(speed_m_s, rel=0.1)
    assert velocity.std() < np.std(np.diff(position) * STEP_HZ) / 10
    assert velocity.std() * HAPKIT.abilities.damping_n_s_m < 0.01


def test_velocity_follows_a_sudden_start_within_two_milliseconds():
    rig = Rig()
    for step in range(1, 109):
        position = round(max(step - 100, 0) * 0.3 / STEP_HZ / 22e-6) * 22e-6
        rig.mapping.sense(step / STEP_HZ, position, 0, 0)
    assert rig.hand.velocity[0] / rig.mapping.scale == pytest.approx(0.3, rel=0.15)


@pytest.mark.parametrize("grip", [0.2, 1, 3])
def test_the_hapkits_wall_is_as_stiff_as_declared_and_does_not_buzz(grip):
    rig = Rig()
    rig.handle.grip(grip)
    rig.handle.lead((WALL_M + 0.005, 0, 0), 0.6)
    rig.run(1.5)
    position, force, _ = rig.run(0.5)
    assert -force.mean() / (position.mean() - WALL_M) == pytest.approx(600, rel=0.02)
    assert np.ptp(force) < 0.03


def test_the_guard_tames_a_wall_that_is_too_stiff_for_its_delay():
    def swing_m(guarded):
        rig = Rig(delay_s=0.012, stiffness_n_m=2000)
        rig.handle.grip(0.2)
        rig.handle.lead((WALL_M + 0.005, 0, 0), 0.6)
        rig.run(3, guarded=guarded)
        return np.ptp(rig.run(2, guarded=guarded)[0])

    assert swing_m(False) > 0.01
    assert swing_m(True) < swing_m(False) / 10


def test_force_ramps_in_from_zero_even_deep_inside_a_wall():
    rig = Rig()
    for _ in range(2):
        rig.mapping.restart()
        forces = []
        for _ in range(2400):
            rig.mapping.sense(rig.world.time_s + 1 / STEP_HZ, 0.054, 0, 0)
            rig.world.step()
            forces.append(-rig.mapping.drive(rig.world.time_s)[0])
        assert np.all(np.array(forces) <= 3.2 * np.arange(1, 2401) / 2000 + 1e-9)
        assert forces[-1] == pytest.approx(3.2)


@given(st.tuples(*[st.floats(-1e6, 1e6)] * 3), st.floats(0, 1))
def test_no_force_exceeds_the_peak_times_the_strength(force, strength):
    rig = Rig(sensed_axes=2, driven_axes=2)
    rig.mapping.set_strength(strength)
    rig.hand.push(force)
    rig.world.step()
    sent = rig.mapping.drive(1.0)
    assert math.hypot(*sent) == pytest.approx(min(math.hypot(*force[:2]), 3.2) * strength, abs=1e-9)
    assert sent[2] == 0


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_bad_reading_trips_the_guard_for_good(bad):
    rig = Rig()
    rig.hand.push((1, 0))
    rig.run(0.6)
    rig.mapping.sense(0.7, bad, 0, 0)
    assert rig.mapping.drive(0.7) == (0, 0, 0)
    rig.hand.place(0, 0)
    rig.mapping.restart()
    assert rig.mapping.drive(2.0) == (0, 0, 0)
    assert rig.mapping.tripped


def test_a_force_that_pumps_energy_into_a_let_go_handle_is_held_to_the_budget():
    rig = Rig()
    rig.handle.grip(0)
    work_j, last_m, force_n = 0.0, 0.0, 0.0
    for _ in range(3 * STEP_HZ):
        rig.hand.push((math.copysign(3, rig.hand.velocity[0] - 20 * rig.hand.position[0]), 0))
        [position_m], [next_n], _ = rig.run(1 / STEP_HZ)
        work_j += force_n * (position_m - last_m)
        last_m, force_n = position_m, next_n
    allowed_j = guard.BUDGET_J + 3 * guard.REFILL_W
    assert 0.5 * allowed_j < work_j < 1.2 * allowed_j


@pytest.mark.parametrize("grip", [0, 1])
@pytest.mark.parametrize(
    "feel", [Feel(mass_kg=1.5), Feel(damping_n_s_m=4), Feel(friction_n=0.06, texture_n=0.18)]
)
def test_each_feel_comes_to_rest_on_a_two_axis_handle(feel, grip):
    rig = Rig(sensed_axes=2, driven_axes=2)
    rig.hand.feel = feel
    rig.run(0.5)
    rig.handle.lead((0.015, 0.01, 0), 0.2)
    assert np.abs(rig.run(0.2)[1]).max() > 0.05
    rig.handle.grip(grip)
    rig.run(5)
    assert np.ptp(rig.run(0.5)[1]) < 0.03


def test_force_on_an_axis_that_is_not_driven_becomes_vibration():
    rig = Rig()
    rig.hand.push((1, 0))
    rig.run(0.6)
    assert rig.mapping.take_unshown_levels() == (0, 0)
    rig.hand.push((0, 2))
    rig.run(0.01)
    left, right = rig.mapping.take_unshown_levels()
    assert left == right > 0.2


def test_a_device_turns_round_to_follow_the_screen():
    rig = Rig()
    rig.mapping.face((-1.0, 0.0, 0.0))
    rig.handle.lead((WALL_M + 0.005, 0, 0), 0.6)
    force = rig.run(1.5)[1]
    assert rig.hand.position[0] < -0.45
    assert force[-1] < -0.5


def test_a_tow_is_cut_to_a_share_of_the_force_and_ends_in_time_however_often_it_is_renewed():
    rig, forces_n = Rig(), []
    rig.handle.grip(5)
    for _ in range(160):
        rig.hand.tow((5, 0, 0))
        forces_n.append(rig.run(0.05)[1].max())
    assert max(forces_n) == pytest.approx(guard.TOW_SHARE * 3.2)
    assert forces_n[100] == max(forces_n)
    assert not any(forces_n[121:])


def test_a_tow_that_is_not_renewed_expires():
    rig = Rig()
    rig.run(0.6)
    rig.hand.tow((0.4, 0, 0))
    assert rig.run(0.1)[1].max() > 0.5
    assert not rig.run(0.1)[1].any()


def test_a_felt_mass_may_give_back_the_momentum_that_the_hand_gave_it():
    rig = Rig()
    rig.hand.feel = Feel(mass_kg=1.5)
    rig.handle.lead((-0.03, 0, 0), 0.5)
    rig.run(2)
    rig.handle.lead((0.03, 0, 0), 0.35)
    for _ in range(100):
        rig.run(0.01)
        assert rig.mapping.softness == 1
