import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.image import imread

from support import rig
from support.programs import require_library, result_of

MATCH = ["air-hockey", "--seed", "4", "--p1", "bot:hard", "--json"]


def test_sim_prints_the_result_as_its_last_line(run):
    result = result_of(run("sim", *MATCH, "--set", "First-To=2", "--set", "mode=Classic").stdout)
    assert result.keys() >= {
        "game",
        "seconds",
        "finished",
        "winner",
        "scores",
        "events",
        "state_hash",
    }
    assert (result["game"], result["finished"]) == ("air-hockey", True)
    assert result["scores"][result["winner"] - 1] == 2
    assert result["events"]["goal"] == sum(result["scores"])


def test_play_sim_and_replay_agree_on_a_bot_match(run):
    simulated = result_of(run("sim", *MATCH, "--seconds", "3").stdout)
    played = result_of(
        run("play", *MATCH, "--seconds", "3", "--headless", "--record", "a.mcap").stdout
    )
    assert result_of(run("replay", "a.mcap", "--json").stdout) == played
    assert played.pop("servo").keys() >= {"rate_hz", "late_us_p99", "missed"}
    assert played == simulated
    assert (simulated["seconds"], simulated["winner"], simulated["finished"]) == (3, None, False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a screen")
def test_with_no_screen_bots_play_and_leave_a_recording_a_plot_and_a_clip(run, monkeypatch):
    require_library("EGL")
    monkeypatch.setenv("DISPLAY", ":54321")
    done = run("play", "air-hockey", "--seconds", "3")
    assert (done.returncode, done.stderr) == (0, "")
    assert "no screen" in done.stdout
    recording, plot, clip = re.findall(
        r"^(?:Recording|Force plot|Clip).*: (.+)$", done.stdout, re.M
    )
    assert result_of(run("replay", recording, "--json").stdout)["events"]["hit"] > 0
    assert imread(plot).std() > 0.05
    assert result_of(run("track", "info", clip, "--json").stdout)["changes"] > 5


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux draws through EGL")
def test_with_no_opengl_either_the_rest_is_still_left(run, monkeypatch):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json")
    done = run()
    assert done.returncode == 0
    assert "Force plot" in done.stdout
    assert "no clip" in done.stderr
    assert "libegl1" in done.stderr


def test_replay_plots_a_recording_and_notes_that_it_was_cut(run, tmp_path):
    run("sim", *MATCH, "--seconds", "20", "--record", "a.mcap")
    file = tmp_path / "a.mcap"
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    done = run("replay", "a.mcap", "--plot", "plots/a.png")
    assert "cut off" in done.stderr
    assert imread(tmp_path / "plots" / "a.png").std() > 0.05


def test_devices_lists_a_pad_that_is_plugged_in(launch):
    listed = launch("devices", "--json", pad=True).result["devices"]
    assert {"seat": "pad:1", "name": "Test Pad", "motors": 2} in listed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sim chess", "Choose air-hockey"),
        ("sim ghost-maze --p2 bot --record junk.py", "for one player, so --p2 is not used"),
        ("sim ghost-maze --set levels=0", "from 1 to 20"),
        ("sim ghost-maze --set ghost_level=21", "from 0 to 20"),
        ("sim ghost-maze --set drop_speed=2000", "from 0.1 to 1.5"),
        ("sim shuffleboard --set friction=nan", "from 0.02 to 0.8"),
        ("sim shuffleboard --set felt_mass=0", "from 0.045 to 1.495"),
        ("sim shuffleboard --set rules=curling", "knock-off, zones"),
        ("sim missing.py", "no file missing.py"),
        ("sim junk.py", "SyntaxError"),
        ("sim air-hockey --p1 mouse", "Seat a bot"),
        ("sim air-hockey --p2 bot:brutal", "bot:easy|medium|hard"),
        ("sim air-hockey --set puck_speed=nan", "from 0.6 to 5"),
        ("sim air-hockey --set first_to=2.5", "whole number from 0 to 99"),
        ("sim air-hockey --set colour=red", "The settings are: mode"),
        ("sim air-hockey --set mode", "KEY=VALUE"),
        ("sim air-hockey --set first_to=0", "--seconds"),
        (f"sim air-hockey --seed {2**63}", "fits in 64 bits"),
        ("sim air-hockey --seconds -1", "above 0"),
        ("sim air-hockey --seconds soon", "--seconds"),
        ("sim air-hockey --record junk.py", "must end in .mcap"),
        ("sim air-hockey --record junk.py/a.mcap", "Cannot record to"),
        ("play air-hockey --headless --record junk.py/a.mcap", "Cannot record to"),
        ("play air-hockey --headless --p1 pad --record junk.mcap", "No gamepad"),
        (f"sim air-hockey --record {'x' * 300}.mcap", "Cannot record to"),
        ("replay junk.mcap", "not a recording"),
        ("replay missing.mcap", "No such file"),
    ],
)
def test_a_mistake_gets_a_short_message_and_touches_no_file(run, tmp_path, arguments, message):
    for name in ("junk.py", "junk.mcap"):
        (tmp_path / name).write_text("not this (")
    done = run(*arguments.split())
    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["not this ("] * 2


def test_a_bad_settings_file_stops_play_and_stays_as_it_was(run, home):
    home.mkdir()
    (home / "settings.json").write_text(text := json.dumps({"effects_volume": "loud"}))
    done = run()
    assert done.returncode == 1
    assert "effects_volume must be a number from 0 to 1" in done.stderr
    assert (home / "settings.json").read_text() == text


@pytest.mark.parametrize("arguments", [["--help"], ["play", "--help"]])
def test_help_loads_neither_numba_nor_panda3d(monkeypatch, arguments):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = subprocess.run([*rig.COMMAND, *arguments], capture_output=True, text=True, check=True)
    assert "typer" in done.stderr
    assert not re.search("numba|panda3d", done.stderr)


def test_a_game_can_be_a_python_file(run):
    game = Path(__file__).parents[1] / "support" / "buzzer.py"
    assert result_of(run("sim", game, "--seconds", "1", "--json").stdout)["events"] == {"buzz": 50}


@pytest.mark.parametrize(
    "match",
    [
        ["ghost-maze", "--p1", "virtual:tilt"],
        ["shuffleboard", "--p1", "virtual:pantograph", "--set", "rules=zones"],
    ],
)
def test_a_whole_match_on_its_own_rig_is_recorded_and_plotted(run, tmp_path, match):
    result = result_of(run("sim", *match, "--json", "--record", "a.mcap").stdout)
    assert result["finished"]
    assert result_of(run("replay", "a.mcap", "--json", "--plot", "a.png").stdout) == result
    assert imread(tmp_path / "a.png").std() > 0.05
