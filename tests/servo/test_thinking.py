"""Plans are made outside the servo, which never waits for one."""

from pathlib import Path

import pytest

from haptic_arcade.servo.recording.reader import Recording
from support import ponderer
from support.programs import eventually, is_gone, result_of

PLAY = ("play", ponderer.__file__, "--headless", "--json")


@pytest.fixture(autouse=True)
def _support_importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(ponderer.__file__).parents[1]))


def test_a_simulation_thinks_at_once_but_acts_only_when_the_thought_is_due(run):
    result = result_of(run("sim", ponderer.__file__, "--json").stdout)
    assert (result["seconds"], result["events"]["thought-here"]) == (0.5, 1)


def test_the_servo_has_another_process_think(run):
    result = result_of(run(*PLAY).stdout)
    assert result["events"]["thought-elsewhere"] == 1
    assert result["seconds"] >= 0.5


def test_a_plan_that_never_ends_holds_up_no_tick_and_is_not_left_running(launch):
    game = launch(*PLAY, "--seconds", 3, "--set", "fault=hang")
    thinker = eventually(game.servo.children)[0]
    assert game.result["events"] == {"tick": 150}
    eventually(lambda: is_gone(thinker))


def test_the_thinker_leaves_when_the_servo_is_killed(launch):
    game = launch(*PLAY, "--set", "fault=hang")
    thinker = eventually(game.servo.children)[0]
    game.servo.kill()
    eventually(lambda: is_gone(thinker))


@pytest.mark.parametrize(
    ("fault", "message"), [("raise", "slip of the mind"), ("die", "thinking process stopped")]
)
def test_a_failed_plan_stops_the_match_and_says_why(run, fault, message):
    done = run(*PLAY, "--set", f"fault={fault}")
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_shuffleboard_bot_makes_the_same_throw_in_real_time_as_in_a_simulation(run, tmp_path):
    match = ("shuffleboard", "--seed", 4, "--seconds", 9, "--json", "--record")
    run("play", *match, "live.mcap", "--headless")
    run("sim", *match, "simulated.mcap")
    live, simulated = (Recording(tmp_path / name) for name in ("live.mcap", "simulated.mcap"))
    # The y of the first puck thrown, in every frame.
    moves = [[frame.poses[25] for frame in each.frames()] for each in (live, simulated)]
    assert 1 < max(moves[0]) == pytest.approx(max(moves[1]), abs=1e-6)
