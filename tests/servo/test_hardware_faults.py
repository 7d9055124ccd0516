"""The real command and driver, through a pseudo-terminal, with a force on when things go wrong."""

import os
import random
import signal
from pathlib import Path

import pytest

from support import rigs
from support.programs import eventually, is_gone
from support.stock_haply import StockHaply
from support.terminals import Served
from support.vendors import InverseService, Omega, Touch

pytestmark = pytest.mark.usefixtures("compilers")
PRESSER = Path(__file__).parents[1] / "support" / "presser.py"
SERIAL = ["hapkit", "haply"]


@pytest.fixture
def pressing(launch, closing):
    def start(kind, *options):
        rig = rigs.Hapkits() if kind == "hapkit" else StockHaply()
        served = closing(Served(rig))
        game = launch(
            "play",
            PRESSER,
            "--headless",
            "--p1",
            served.set_up(kind),
            "--record",
            "a.mcap",
            *options,
        )
        servo = game.servo
        eventually(lambda: game.has_begun or is_gone(game.process))
        served.do(lambda: rig.handle.lead((0, 0, 0), 0.2))
        eventually(lambda: abs(rig.handle.command[0]) > 0.2 or is_gone(game.process))
        assert not is_gone(game.process), game.errors
        return game, servo, served

    return start


def assert_ends_at_zero(game, servo, rig, message):
    game.wait()
    eventually(lambda: is_gone(servo))
    eventually(lambda: rig.is_off)
    assert message in game.errors
    assert "Traceback" not in game.errors


@pytest.mark.parametrize("kind", SERIAL)
class TestEach:
    def test_ctrl_c(self, pressing, kind):
        game, servo, served = pressing(kind)
        os.killpg(game.process.pid, signal.SIGINT)
        assert_ends_at_zero(game, servo, served.device, "Stopped. All forces and motors are off.")
        assert game.wait() == 130

    def test_a_killed_main_process(self, pressing, kind):
        game, servo, served = pressing(kind)
        game.process.kill()
        assert_ends_at_zero(game, servo, served.device, "The main process has gone. All forces")

    def test_a_killed_servo(self, pressing, kind):
        game, servo, served = pressing(kind)
        servo.kill()
        assert_ends_at_zero(game, servo, served.device, "servo process stopped unexpectedly")

    def test_a_stalled_servo_loses_its_force_long_before_it_is_given_up(self, pressing, kind):
        game, servo, served = pressing(kind)
        servo.suspend()
        eventually(lambda: served.device.is_off)
        assert not is_gone(servo)
        assert_ends_at_zero(game, servo, served.device, "did not respond")

    def test_a_number_that_is_not_finite(self, pressing, kind):
        game, servo, served = pressing(kind, "--set", "fault=nan")
        assert_ends_at_zero(game, servo, served.device, "not a finite number")

    def test_corrupt_bytes(self, pressing, kind):
        game, servo, served = pressing(kind)
        served.spoil_read = lambda data: random.Random(len(data)).randbytes(len(data))
        assert_ends_at_zero(game, servo, served.device, "corrupt bytes")


def test_an_unplugged_cable(pressing):
    game, servo, served = pressing("hapkit")
    served.unplug()
    assert_ends_at_zero(game, servo, served.device, "was unplugged")
    assert game.wait() == 1


def test_an_unplugged_2diy_is_not_said_to_be_off(pressing):
    game, _, served = pressing("haply")
    served.unplug()
    assert game.wait() == 1
    assert "switch its power off" in game.errors
    assert "motors off" not in game.errors


def test_a_board_reset(pressing):
    game, servo, served = pressing("hapkit")
    served.do(served.device.chip.reset)
    assert_ends_at_zero(game, servo, served.device, "was reset")


def test_a_hung_servo_whose_main_process_is_killed_still_zeroes_a_2diy(pressing):
    game, servo, served = pressing("haply", "--set", "fault=hang")
    game.process.suspend()
    eventually(lambda: served.device.time_s > 3 and not served.device.is_off)
    game.process.kill()
    assert_ends_at_zero(game, servo, served.device, "")


def test_a_let_go_2diy_loses_its_force_and_says_so(pressing):
    game, _, served = pressing("haply", "--set", "fault=weight")
    eventually(lambda: "has been let go" in game.errors)
    eventually(lambda: served.device.is_off)
    assert served.device.wrongs == []


@pytest.mark.parametrize(("way", "message"), [(-1, "pushes the wrong way"), (0, "has power")])
def test_a_motor_that_was_rewired_or_unplugged_since_its_setup_is_refused(
    run, closing, way, message
):
    served = closing(Served(rig := rigs.Hapkits()))
    rig.motor_ways[0] = way
    forces_n = []
    rig.watchers.append(lambda: forces_n.append(abs(rig.force_n)))
    done = run("play", "air-hockey", "--headless", "--p1", served.set_up("hapkit"))
    assert done.returncode == 1
    assert message in done.stderr
    assert max(forces_n) < 0.81
    eventually(lambda: rig.is_off)


def test_with_the_strength_at_zero_not_even_a_nudge_is_given(run, closing, home):
    served = closing(Served(rig := rigs.Hapkits()))
    seat, offs = served.set_up("hapkit"), []
    rig.watchers.append(lambda: offs.append(rig.is_off))
    (home / "settings.json").write_text('{"haptic_strength": 0}')
    assert run("play", PRESSER, "--headless", "--p1", seat, "--seconds", 0.7).returncode == 0
    assert all(offs)


@pytest.mark.parametrize("kind", [Touch, Omega, InverseService])
@pytest.mark.parametrize("victim", ["main", "servo"])
def test_a_vendors_device_ends_at_zero_when_either_process_is_killed(
    launch, closing, tmp_path, monkeypatch, kind, victim
):
    vendor = closing(kind(tmp_path, monkeypatch))
    game = launch("play", PRESSER, "--headless", "--p1", vendor.seat)
    servo = game.servo
    eventually(lambda: not vendor.is_off or is_gone(game.process))
    (servo if victim == "servo" else game.process).kill()
    assert_ends_at_zero(game, servo, vendor, "All forces and motors are off")
    assert vendor.wrongs == []
