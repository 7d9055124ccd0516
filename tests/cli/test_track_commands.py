"""`track`, `feel` and `replay`'s exports, as their users run them."""

import itertools
import signal
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

from haptic_arcade import Track, read_track, write_track
from haptic_arcade.servo.recording.reader import Recording
from support import rig, rigs
from support.programs import eventually, on_terminal, require_library, result_of
from support.terminals import Served
from support.tracks import BEAT, TRACK, beats_in, ffmpeg, ffprobe

ENDLESS = Track.from_changes([(0, 0, 0, 1), (999, 0, 0, 0)])


@pytest.fixture(autouse=True)
def _files(tmp_path):
    write_track(TRACK, tmp_path / "a.csv")
    write_track(ENDLESS, tmp_path / "long.vtt")
    (tmp_path / "beat.ahap").write_text(BEAT)


def test_a_track_is_converted_embedded_described_and_plotted(run, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:d=2", tmp_path / "film.mp4")
    assert "film.mp4 has no haptics" in run("track", "info", "film.mp4").stderr
    assert "Dropped controller 1" in run("track", "convert", "a.csv", "a.ahap").stderr
    assert run("track", "convert", "a.csv", "b.haptic", "--controller", 1).stderr == ""
    assert read_track(tmp_path / "b.haptic").levels_at(1) == (0, 1)
    assert run("track", "embed", "film.mp4", "a.csv", "out/b.mp4", "--form", "wvtt").stderr == ""
    assert result_of(run("track", "info", "out/b.mp4", "--json").stdout) == {
        "format": "MP4 (wvtt)",
        "duration_s": 1.5,
        "changes": 5,
        "transients": 0,
        "motors": [
            {"controller": 0, "motor": 0, "running_s": 0.751, "mean": 0.375, "peak": 0.5},
            {"controller": 1, "motor": 1, "running_s": 1.0, "mean": 1.0, "peak": 1.0},
        ],
    }
    assert "controller 1, right motor: runs for 1.0 s" in run("track", "info", "a.csv").stdout
    run("track", "plot", "out/b.mp4", "a.png")
    assert imread(tmp_path / "a.png").std() > 0.1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("track info missing.vtt", "No such file"),
        ("track info .", "not a file"),
        ("track convert a.csv a.wav", "must end in .vtt"),
        ("track convert a.csv ./a.csv", "what is being read"),
        ("track convert a.csv b.vtt --controller 5", "Those that do: 0, 1"),
        ("track embed long.vtt a.csv b.mp4", "not an MP4 file"),
        ("feel a.csv", "No device with motors was found"),
        ("feel a.csv --output mouse", "no vibration motors"),
        ("feel a.csv --output phantom", "no vibration motors"),
        ("feel a.csv --output stdout --delay nan", "from 0 to 120"),
    ],
)
def test_a_mistake_gets_a_short_message_and_touches_no_file(run, tmp_path, arguments, message):
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    done = run(*arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_feel_prints_six_levels_at_each_change(run):
    lines = run("feel", "a.csv", "--output", "stdout").stdout.split()
    assert lines == [
        "0.5,0,0,0,0,0",
        "0.5,0,0,1,0,0",
        "0.125,0,0,1,0,0",
        "0,0,0,1,0,0",
        "0,0,0,0,0,0",
    ]


def test_feel_plays_one_controller_on_a_pad_at_its_users_strength(launch, home):
    home.mkdir()
    (home / "settings.json").write_text(
        '{"haptic_strength": 0.5, "pad_thresholds": {"Test Pad": [0, 0]}}'
    )
    feeling = launch("feel", "a.csv", pad=True)
    assert feeling.wait() == 0
    assert "Controller 1 is left out" in feeling.errors
    levels = [level for level, _ in itertools.groupby(feeling.rumbles)]
    assert levels == [(0, 0), (0x4000, 0), (0x1000, 0), (0, 0)]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_pad_stops_when_feel_is_interrupted(launch, stop):
    feeling = launch("feel", "long.vtt", pad=True)
    eventually(lambda: feeling.rumble == (0xFFFF, 0))
    feeling.process.send_signal(stop)
    assert (feeling.wait(), feeling.rumble) == (130, (0, 0))


@pytest.mark.usefixtures("compilers")
def test_feel_shakes_a_hapkit_with_no_force_and_a_kill_stops_it(launch, closing):
    served = closing(Served(board := rigs.Hapkits(1)))
    served.set_up("hapkit")
    feeling = launch("feel", "long.vtt")
    eventually(lambda: board.pins.highs[0] > 0.9)
    assert not any(board.pins.torques)
    feeling.process.kill()
    eventually(lambda: not board.pins.highs[0])


def test_a_matchs_touch_is_exported_for_each_player(run, tmp_path):
    run("sim", "air-hockey", "--seconds", 8, "--record", "a.mcap")
    assert run("replay", "a.mcap", "--track", "a.vtt").returncode == 0
    track = read_track(tmp_path / "a.vtt")
    assert track.controllers == [0, 1]
    for frame in list(Recording(tmp_path / "a.mcap").frames())[:-1]:
        for player, seat in enumerate(frame.seats):
            assert track.levels_at(frame.time_s, player) == pytest.approx(seat.motors, abs=1e-3)


def test_a_videos_picture_sound_and_touch_are_within_one_frame(run, tmp_path, monkeypatch):
    require_library("EGL")
    support = Path(rig.__file__).parent
    monkeypatch.setenv("PYTHONPATH", str(support.parent))
    done = run("sim", support / "metronome.py", "--seconds", 2, "--record", "a.mcap")
    assert done.returncode == 0, done.stderr
    shown = on_terminal(tmp_path, "replay", "a.mcap", "--video", "a.mp4")
    assert "Rendering" in shown
    assert "100%" in shown
    clip = tmp_path / "a.mp4"
    assert [each["codec_name"] for each in ffprobe(clip)["streams"]] == ["h264", "aac", "mov_text"]
    times_s = [*beats_in(clip), [event.time_s for event in Recording(tmp_path / "a.mcap").events]]
    assert np.shape(times_s) == (4, 3)
    assert np.ptp(times_s, axis=0).max() < 1 / 30
    assert not list(tmp_path.glob(".*"))
