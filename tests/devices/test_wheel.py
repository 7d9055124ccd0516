"""A wheel, as a joystick in the real SDL, with a stand-in for its haptic calls."""

import time

import pytest

from haptic_arcade.cli import device_setup, questions
from haptic_arcade.cli.device_list import list_devices
from haptic_arcade.devices.calibration import load_calibrations
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack, known_devices
from haptic_arcade.errors import ArcadeError, FaultError
from haptic_arcade.servo.match import Match
from support.matches import request
from support.programs import eventually
from support.virtual_wheel import RIM_M, VirtualWheel

WHEEL = Address("wheel")


def set_up(wheel, monkeypatch):
    def answer(question):
        if "quarter turn" in question or "Centre" in question:
            wheel.handle.grip(5)
            wheel.handle.lead((RIM_M * 1.5708 * ("quarter" in question), 0, 0), 0.1)
            time.sleep(0.5)
        wheel.handle.grip(0 if "Let go" in question else 5)
        return "2,5"

    monkeypatch.setattr(questions, "ask", answer)
    monkeypatch.setattr(device_setup, "require_terminal", lambda: None)
    device_setup.set_up("wheel")
    wheel.handle.grip(1)


@pytest.mark.parametrize("way", [1, -1])
def test_a_wheel_of_either_sign_is_set_up_and_feels_air_hockeys_wall(monkeypatch, closing, way):
    wheel, rack = closing(VirtualWheel(monkeypatch, way)), closing(Rack())
    with pytest.raises(ArcadeError, match="not set up"):
        rack.open(WHEEL)
    set_up(wheel, monkeypatch)
    assert [each.key for each in load_calibrations()] == [("wheel", "Test Wheel", 1)]
    assert known_devices() == [WHEEL]

    match = Match(request("wheel", mode="classic"), [].append, {}, open_device=rack.open)
    hand, reach = match.game.hands[0]
    wheel.handle.lead((0.105, 0, 0), 0.3)
    wheel.press(1)

    def play():
        for _ in range(20):
            match.tick(16)
            time.sleep(0.004)

    eventually(lambda: play() or (wheel.force_n < -2 and match.steps > 4000))
    assert hand.position[0] > reach.half_m[0]
    assert list(match.take_presses()) == [(0, "slower", True)]
    assert wheel.autocentre == 0
    eventually(lambda: wheel.force_n == 0)  # nothing renews it now
    assert wheel.wrongs == []


def test_a_strong_wheel_is_held_to_a_gentle_force_and_its_unplugging_is_named(monkeypatch, closing):
    wheel, rack = closing(VirtualWheel(monkeypatch)), closing(Rack())
    set_up(wheel, monkeypatch)
    device = rack.open(WHEEL)
    device.push((1e6, 0, 0))
    assert wheel.force_n == pytest.approx(10, abs=0.01)
    wheel.close()
    with pytest.raises(FaultError, match="unplugged"):
        device.idle(0.1)


def test_a_wheel_is_listed_and_one_with_no_force_says_why(monkeypatch, closing):
    closing(VirtualWheel(monkeypatch, features=0))
    assert "wheel  " in list_devices()[1]
    with pytest.raises(ArcadeError, match=r"no force feedback.*usermod -aG input"):
        Rack().open(WHEEL)
