"""The real command, in its two processes, with a pad rumbling when things go wrong."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest

from haptic_arcade.servo.recording.reader import Recording
from support.programs import eventually, is_gone

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

BUZZER = Path(__file__).parents[1] / "support" / "buzzer.py"
OFF = (0, 0)


@pytest.fixture
def buzzing(launch):
    def start(*options):
        game = launch("play", BUZZER, "--headless", "--p1", "pad", *options, pad=True)
        servo = game.servo
        eventually(lambda: game.rumble != OFF or is_gone(game.process))
        return game, servo

    return start


def assert_all_stopped(game, servo):
    game.wait()
    eventually(lambda: is_gone(servo))
    assert game.rumble == OFF
    assert "Traceback" not in game.errors


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_stops_the_motors_and_closes_the_recording(buzzing, tmp_path, number):
    game, servo = buzzing("--record", "a.mcap")
    os.killpg(game.process.pid, number)
    assert_all_stopped(game, servo)
    assert game.wait() == 130
    assert Recording(tmp_path / "a.mcap").complete


def test_killing_the_main_process_stops_the_motors_and_keeps_the_recording(buzzing, tmp_path):
    game, servo = buzzing("--record", "a.mcap")
    started = time.monotonic()
    time.sleep(2.5)
    game.process.kill()
    played_s = time.monotonic() - started
    assert_all_stopped(game, servo)
    recording = Recording(tmp_path / "a.mcap")
    assert not recording.complete
    assert recording.duration_s > played_s - 1


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_killing_the_servo_stops_the_motors(buzzing, number):
    game, servo = buzzing()
    servo.send_signal(number)
    assert_all_stopped(game, servo)
    assert game.wait() == 1
    assert "servo process stopped" in game.errors


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("raise", f"RuntimeError: a slip of the pen ({BUZZER}, line "),
        ("exit", "SystemExit"),
        ("nan", "not a finite number"),
        ("hang", f"did not respond, and was stuck here ({BUZZER}, line "),
        ("stubborn", "did not respond for 2 seconds"),
    ],
)
def test_a_fault_in_a_game_stops_the_motors_and_is_named(buzzing, fault, message):
    game, servo = buzzing("--set", f"fault={fault}")
    assert_all_stopped(game, servo)
    assert game.wait() == 1
    assert message in game.errors


def test_a_hung_servo_whose_main_process_is_killed_still_stops(buzzing):
    game, servo = buzzing("--set", "fault=hang")
    time.sleep(1)
    game.process.kill()
    assert_all_stopped(game, servo)


def test_an_unplugged_pad_pauses_the_match_until_it_is_back(buzzing):
    game, _ = buzzing("--seconds", "2", "--json")
    game.order("unplug")
    eventually(lambda: "unplugged" in game.errors)
    time.sleep(2.5)
    assert not is_gone(game.process)
    game.order("plug")
    assert game.result["seconds"] == 2
    assert "Resumed" in game.errors


def test_the_match_plays_on_while_the_main_process_is_frozen(buzzing, tmp_path):
    game, _ = buzzing("--seconds", "1.5", "--json", "--record", "a.mcap")
    game.process.suspend()
    eventually(lambda: game.rumble == OFF)  # the match has reached its end without it
    game.process.resume()
    assert game.result["seconds"] == 1.5
    assert len(list(Recording(tmp_path / "a.mcap").frames())) == 189
