from pathlib import Path

import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.servo import messages, session
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.records import Frame, Result
from haptic_arcade.servo.seat_spec import parse_seat
from haptic_arcade.servo.session import Session
from haptic_arcade.servo.spawn import spawned_servo
from support.matches import samples_of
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
        assert "while True: pass" in report.reason


def test_compiling_for_a_match_is_announced_and_not_taken_for_a_hang(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "BUILD_WITHIN_S", 2.0)
    slow = "        import numba, time; numba.njit(lambda: 1)(); time.sleep(2.2)\n"
    build = "def build(self):\n"
    (game := tmp_path / "slow.py").write_text(BUZZER.read_text().replace(build, build + slow))
    with spawned_servo() as child, Session(child) as servo:
        servo.send(messages.Start(str(game), seconds=0.1))
        reports = [servo.next_report()]
        while not isinstance(reports[-1], Result | messages.Failed):
            reports.append(servo.next_report())
    assert isinstance(reports[-1], Result)
    notices = [report.text for report in reports if isinstance(report, messages.Opening)]
    assert notices == [messages.COMPILING, ""]


def test_a_game_that_exits_does_not_pass_for_a_finished_simulation():
    with pytest.raises(ArcadeError, match="SystemExit"):
        simulate(messages.Start(str(BUZZER), settings={"fault": "exit"}))


def test_a_force_law_in_plain_python_runs_on_every_step_and_passes_the_guard(tmp_path):
    law = """    tick_hz = 4000

    def on_tick(self):
        hand, _ = self.hands[0]
        hand.push((1 - 500 * hand.position[0], 0))
"""
    (game := tmp_path / "law.py").write_text(BUZZER.read_text().split("    def on_tick")[0] + law)
    records = []
    simulate(messages.Start(str(game), (parse_seat("virtual:hapkit"),), seconds=1), records.append)
    samples = samples_of(record for record in records if isinstance(record, Frame))
    assert samples[0, 4] < 0.01
    assert samples[-1, 4] == pytest.approx(1 - 500 * samples[-1, 1], abs=0.01)
    assert samples[-1, 1] > 0.001
