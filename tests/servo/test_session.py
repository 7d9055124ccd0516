from pathlib import Path

import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.servo import messages, session
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.session import Session
from haptic_arcade.servo.spawn import spawned_servo
from support.programs import eventually

BUZZER = Path(__file__).parents[1] / "support" / "buzzer.py"


def test_a_match_waits_for_a_window_that_has_stopped_taking_frames(monkeypatch):
    monkeypatch.setattr(session, "MAX_WAITING_REPORTS", 50)
    heard = []
    with spawned_servo() as child, Session(child) as servo:
        servo.listeners.append(heard.append)
        servo.send(messages.Start("air-hockey"))
        eventually(lambda: messages.Held(True, "The window is not responding.") in heard)
        eventually(lambda: not list(servo.waiting_reports()) or messages.Held(False) in heard)
        eventually(lambda: messages.Held(False) in heard)


def test_a_game_that_hangs_while_it_is_built_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "BUILD_WITHIN_S", 0.5)
    build = "def build(self):\n"
    (game := tmp_path / "stuck.py").write_text(
        BUZZER.read_text().replace(build, build + "        while True: pass\n")
    )
    with spawned_servo() as child, Session(child) as servo:
        servo.send(messages.Start(str(game)))
        while not isinstance(report := servo.next_report(), messages.Failed):
            pass
        assert "did not respond" in report.reason
        assert child.process.poll() is not None


def test_a_game_that_exits_does_not_pass_for_a_finished_simulation():
    with pytest.raises(ArcadeError, match="SystemExit"):
        simulate(messages.Start(str(BUZZER), settings={"fault": "exit"}))
