"""The three-axis devices, each against a stand-in for its vendor's library or service."""

import socket
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.devices.kinds import Address, parse_address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.devices.turns import turn_of_matrix
from haptic_arcade.errors import AbsentError, FaultError
from haptic_arcade.servo.match import Match
from support.matches import request
from support.programs import eventually
from support.vendors import InverseService, Omega, Touch, rotation_of

pytestmark = pytest.mark.usefixtures("compilers")
FORCE_N = (0.5, -1.0, 2.0)


@pytest.fixture
def stand_in(tmp_path, monkeypatch, closing):
    made = []

    def make(kind, **options):
        made.append(closing(kind(tmp_path, monkeypatch, **options)))
        rack = closing(Rack())
        return made[0], lambda: rack.open(parse_address(made[0].seat))

    yield make
    assert made[0].wrongs == []


def until(device, condition, force_n=(0, 0, 0)):
    eventually(lambda: device.idle(0.004, force_n) or condition())


@given(st.tuples(*[st.floats(-1.8, 1.8)] * 3))
def test_any_rotation_comes_back_as_its_turn(turn):
    assert turn_of_matrix(rotation_of(turn)) == pytest.approx(turn, abs=1e-9)


@pytest.mark.parametrize("kind", [Touch, Omega, InverseService])
class TestEach:
    def test_all_six_axes_the_buttons_and_the_force_are_ours(self, stand_in, kind):
        vendor, connect = stand_in(kind)
        device = connect()
        assert device.position_m == (0, 0, 0)
        assert 0 < device.delay_s < 0.05
        vendor.place((0.01, 0.02, -0.03), (0.3, -0.2, 1.1), buttons=0b10)
        until(device, lambda: device.buttons == 0b10 and any(vendor.force_n), FORCE_N)
        device.idle(0.02, FORCE_N)
        assert device.position_m == pytest.approx((0.01, 0.02, -0.03))
        assert device.turn == pytest.approx((0.3, -0.2, 1.1))
        until(device, lambda: vendor.force_n == FORCE_N, FORCE_N)
        device.stop()
        eventually(lambda: vendor.is_off)

    def test_it_plays_battle_pong_and_gives_no_force_until_it_is_calibrated(self, stand_in, kind):
        vendor, connect = stand_in(kind)
        vendor.set_calibrated(False)
        match = Match(
            request(vendor.seat, game="battle-pong"), [].append, {}, open_device=lambda _: connect()
        )
        hand, hookup = match.game.hands[0][0], match.seats[0].hookup
        vendor.place((0.01, 0, 0), (0, 0, 0.4), buttons=1)
        hand.push((0, 0, -1))

        def play():
            for _ in range(30):
                match.tick(4)
                time.sleep(0.001)

        eventually(lambda: play() or hand.turn[2])
        assert hand.turn == pytest.approx((0, 0, 0.4))
        assert list(match.take_presses()) == [(0, "swing", True)]
        assert "until it is calibrated" in hookup.notice
        assert vendor.is_off
        vendor.set_calibrated(True)
        eventually(lambda: play() or vendor.force_n[2] < -0.3)
        assert not hookup.notice
        assert match.game.hand_axes[0] == 3

    def test_an_absent_device_is_named(self, stand_in, kind):
        vendor, connect = stand_in(kind)
        vendor.remove()
        with pytest.raises(AbsentError, match="Check its cable and power"):
            connect()

    def test_an_unplugged_one_is_named(self, stand_in, kind):
        vendor, connect = stand_in(kind)
        device = connect()
        vendor.unplug()
        with pytest.raises(FaultError, match="Check its cable"):
            until(device, lambda: False, FORCE_N)


def test_a_phantom_that_is_moved_too_fast_rests_and_then_ramps_in_again(stand_in):
    touch, connect = stand_in(Touch)
    match = Match(
        request("phantom", game="battle-pong"), [].append, {}, open_device=lambda _: connect()
    )
    match.game.hands[0][0].push((1, 0, 0))
    hookup, forces_n = match.seats[0].hookup, []

    def play():
        for _ in range(10):
            match.tick(4)
            time.sleep(0.001)
        forces_n.append(touch.force_n[0])

    eventually(lambda: play() or forces_n[-1] > 0.5)
    touch.desk.error = 0x203
    eventually(lambda: play() or "moved too fast" in hookup.notice)
    forces_n.clear()
    eventually(lambda: play() or forces_n[-1] > 0.5)
    assert forces_n[0] == 0
    assert np.diff(forces_n).max() < 0.1
    assert not hookup.notice


def test_a_phantom_lets_go_by_itself_when_the_loop_stalls(stand_in):
    touch, connect = stand_in(Touch)
    until(connect(), lambda: not touch.is_off, FORCE_N)
    eventually(lambda: touch.is_off)


def test_a_phantom_is_opened_by_name_and_declares_its_own_limits(stand_in, closing):
    stand_in(Touch)
    rack = closing(Rack())
    with pytest.raises(AbsentError, match="cannot open Right Touch"):
        rack.open(Address("phantom", "Right Touch"))
    abilities = rack.open(parse_address("PHANTOM:Left Touch")).abilities
    assert (abilities.peak_force_n, abilities.stiffness_n_m) == (3.3, 500)


def test_an_older_inverse_service_gets_its_force_too(stand_in):
    service, connect = stand_in(InverseService, force_key="values")
    until(connect(), lambda: service.force_n == FORCE_N, FORCE_N)


def test_an_inverse_service_that_sends_nonsense_is_a_fault(stand_in):
    service, connect = stand_in(InverseService)
    device, service.garbles = connect(), True
    with pytest.raises(FaultError, match="Expected `array`"):
        until(device, lambda: False)


def test_an_inverse_service_that_is_not_running_says_where_to_get_it():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(AbsentError, match=f"does not answer at {url}.*haply.co"):
            Rack().open(Address("inverse3", url))


@pytest.mark.parametrize(
    ("kind", "variable", "file", "source"),
    [
        ("phantom", "OH_SDK_BASE", "libHD.so", "3dsystems.com"),
        ("forcedimension", "FDSDK", "libdrd.so", "forcedimension.com"),
    ],
)
def test_a_missing_library_says_which_where_it_was_sought_and_where_to_get_it(
    run, monkeypatch, tmp_path, kind, variable, file, source
):
    monkeypatch.setenv(variable, str(tmp_path))
    done = run("devices", "stiffness", kind)
    assert done.returncode == 1
    assert all(each in done.stderr for each in (file, "library path", str(tmp_path), source))
