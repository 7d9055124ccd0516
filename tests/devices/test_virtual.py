import math

import pytest
from msgspec import structs

from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.devices.virtual_kinds import HAPKIT


def let_go(**changes):
    handle = VirtualHandle(structs.replace(HAPKIT, **changes))
    handle.grip(0)
    return handle


def test_force_is_limited_and_arrives_late_on_a_mass():
    handle = let_go(damping_n_s_m=0, friction_n=0)
    handle.push((100, 0, 0))
    assert handle.read(0.001) == (0, 0, 0)
    assert handle.read(0.021)[0] == pytest.approx(0.5 * 3.2 / 0.04 * 0.02**2, rel=0.02)


def test_it_sticks_below_its_friction_and_has_only_its_own_axis():
    handle = let_go()
    handle.push((0.03, 0, 0))
    assert handle.read(1) == (0, 0, 0)
    handle.push((0.1, 1, 1))
    assert handle.read(5) == pytest.approx((HAPKIT.travel_m, 0, 0), abs=22e-6)


def test_the_hand_leads_it_and_it_reads_in_sensor_steps():
    handle = VirtualHandle(HAPKIT)
    handle.lead((0.0123, 0, 0), 0.2)
    position = handle.read(1)[0]
    assert position == pytest.approx(0.0123, abs=2e-4)
    assert math.remainder(position, 22e-6) == pytest.approx(0, abs=1e-12)


def test_its_motor_stops_unless_renewed():
    handle = VirtualHandle(HAPKIT)
    handle.vibrate((1.0,), 0)
    assert handle.motor_levels == (1,)
    handle.read(0.3)
    assert handle.motor_levels == (0,)
