"""What viewers keep in step by, through the real commands: video, fingerprints and films."""

import json
import os
import shutil
import signal
import ssl
import urllib.request
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from haptic_arcade import Broadcast, embed_track, read_track, write_track
from haptic_arcade.broadcast import stamper
from haptic_arcade.broadcast.film import Film
from haptic_arcade.cli.on_air import await_upload
from haptic_arcade.sync.media import bands_of
from support import rig, sounds
from support.programs import eventually, require_library
from support.relays import call, session_at
from support.tracks import BEAT, TRACK, beats_in, ffmpeg, ffprobe, read_text

SUPPORT = Path(rig.__file__).parent


@pytest.fixture
def filming(launch, tmp_path, monkeypatch):
    require_library("EGL")
    monkeypatch.setenv("PYTHONPATH", str(SUPPORT.parent))
    (tmp_path / "beat.ahap").write_text(BEAT)

    def start(game, relay_url, *options):
        options = ("--headless", "--p1", "bot", "--json", "--video", *options)
        running = launch("play", game, *options, "--broadcast", *filter(None, [relay_url]))
        return running, session_at(eventually(lambda: running.link))

    return start


def test_picture_sound_and_touch_share_one_clock_in_hls_and_the_download(filming, relay, tmp_path):
    game, session = filming(SUPPORT / "metronome.py", relay.url, "--seconds", 4)
    eventually(lambda: session.about.get("reel", {}).get("count"))
    relay.kill()  # the segments wait
    eventually(lambda: list(tmp_path.glob("home/videos/*.mp4")))
    relay.start()
    assert game.result["events"] == {"beat": 3}
    reel = f"{session.api}/reels/latest"
    (clip := tmp_path / "a.mp4").write_bytes(call(f"{reel}/video.mp4")[1])
    (kept,) = (tmp_path / "home/videos").iterdir()
    assert f"Video: {kept}" in game.errors
    assert clip.read_bytes() == kept.read_bytes()
    assert [each["codec_name"] for each in ffprobe(clip)["streams"]] == ["h264", "aac", "mov_text"]
    pictures_s, sounds_s, touches_s = beats_in(clip)
    assert np.abs(np.subtract(sounds_s, touches_s)).max() < 0.01
    # A busy machine repeats pictures, which can make a flash late but never early.
    assert min(pictures_s) > touches_s[0] - 1 / 30

    # Another player of HLS finds the same sound, and the segments have the same track.
    count = session.about["reel"]["count"]
    playlist = f"{session.api}/reels/{session.about['reel']['id']}/ts.m3u8"
    ffmpeg("-i", playlist, "-c", "copy", tmp_path / "b.mp4")
    embed_track(tmp_path / "b.mp4", read_track(clip), tmp_path / "c.mp4")
    assert beats_in(tmp_path / "c.mp4")[1] == pytest.approx(sounds_s, abs=0.001)
    cues = [call(f"{reel}/{number}.vtt")[1].partition("\n")[2] for number in range(count)]
    joined = read_text(tmp_path, "a.vtt", "WEBVTT\n" + "".join(cues))
    assert list(joined.changes()) == list(read_track(clip).changes())
    (tmp_path / "2.ts").write_bytes(call(f"{reel}/2.ts")[1])
    packets = ffprobe(tmp_path / "2.ts")["packets"]
    first = min(packets, key=lambda packet: float(packet["pts_time"]))
    assert (first["codec_type"], first["pts_time"], first["flags"][0]) == ("video", "2.000000", "K")


def test_a_studio_that_hangs_or_dies_does_not_touch_the_match(filming, relay):
    game, session = filming(SUPPORT / "buzzer.py", relay.url)
    eventually(lambda: session.about.get("reel", {}).get("count"))
    (studio,) = (each for each in game.process.children() if "studio" in str(each.cmdline()))
    assert studio.nice() > game.process.nice()
    studio.suspend()
    with session.socket("stream") as viewer:
        seq = json.loads(viewer.recv(30))["seq"]
        eventually(lambda: json.loads(viewer.recv(30))["seq"] > seq + 1)
    studio.kill()
    eventually(lambda: "The video has stopped" in game.errors)
    eventually(lambda: session.about["reel"]["is_finished"])
    assert any(session.levels)
    game.process.send_signal(signal.SIGINT)
    game.wait()
    playlist = Path(game.errors.partition("plays from ")[2].splitlines()[0])
    assert "Traceback" not in game.errors

    # A start that fails leaves viewers the last video. A later one that works finishes it.
    before = session.about["reel"]
    assert filming("air-hockey", relay.url, "--p2", "pad:9")[0].wait() == 1
    assert session.about["reel"] == before
    os.utime(playlist, (0, 0))
    assert filming(SUPPORT / "buzzer.py", relay.url, "--seconds", 0.1)[0].result
    assert read_track(playlist.parent.with_suffix(".mp4")).duration_s > 0.9
    assert not playlist.parent.exists()


def test_a_match_is_found_by_its_sound_and_a_relay_inside_waits_for_viewers(filming, tmp_path):
    options = ("--p2", "bot:hard", "--seed", 3, "--seconds", 11)
    game, session = filming("air-hockey", None, *options)
    with session.socket("stream?delay=120") as viewer:
        cues = json.loads(viewer.recv(30))["cues"]
        while "until they leave" not in game.errors:
            cues += json.loads(viewer.recv(30))["cues"]
        (clip := tmp_path / "a.mp4").write_bytes(call(f"{session.api}/reels/latest/video.mp4")[1])
        start_ms = session.place_of(bands_of(clip)[:1100])
    assert game.result["seconds"] == 11
    first_cue_ms = next(time_ms for time_ms, _, level, _ in cues if level)
    assert first_cue_ms - start_ms == pytest.approx(read_track(clip).moments_ms()[0], abs=10)


def test_an_audio_input_is_fingerprinted(launch, relay, tmp_path, monkeypatch):
    heard = sounds.knocks(4, 40, per_s=8)
    sounds.write(tmp_path / "heard.raw", heard, "-ar", 48_000, "-f", "f32le")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILEIN", str(tmp_path / "heard.raw"))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "1")  # ten times as fast as it would sound
    options = ("--source", "helper:0", "--relay", relay.url, "--sound-input")
    running = launch("broadcast", *options, "Default")
    session = session_at(eventually(lambda: running.link))
    eventually(lambda: len(list(relay.folder.glob("parts/*/live/*"))) > 40)
    assert session.place_of(sounds.bands(sounds.cut(heard, 5, 10))) is not None
    assert max(each.stat().st_size for each in relay.folder.glob("parts/*/live/*")) < 1000
    refused = launch("broadcast", *options, "kazoo", beside="other")
    assert refused.wait() == 1
    assert "No audio input has 'kazoo' in its name" in refused.errors
    assert "\n  default" in refused.errors


def test_a_film_is_prepared_once_and_served_over_https(launch, tmp_path, home):
    heard = sounds.knocks(5, 31)
    film = sounds.write(tmp_path / "<b>Jaws & co.m4a", heard, *sounds.AAC)
    write_track(TRACK, tmp_path / "a.csv")
    links = []
    for beside in ("first", "second"):
        options = ("--track", tmp_path / "a.csv", "--qr", "code.png", "--json")
        running = launch("film", film, *options, beside=beside)
        eventually(lambda: "is ready" in running.errors)  # noqa: B023
        links.append((running.link, *(each.stat().st_mtime_ns for each in home.glob("films/*"))))
        if beside == "first":
            running.process.terminate()
            running.wait()
            assert not list(home.rglob("*.bands"))
            (home / "broadcasts/certificate.pem").write_text("damaged")
    assert links[0][0][-24:] == links[1][0][-24:]
    assert links[0][1] == links[1][1]
    other = launch("film", shutil.copy(film, tmp_path / "b.m4a"), "--track", tmp_path / "a.csv")
    assert eventually(lambda: other.link)[-24:] != links[0][0][-24:]
    assert ffprobe(tmp_path / "second/code.png")["streams"][0]["width"] > 500

    session, (certificate,) = session_at(running.link), home.rglob("certificate.pem")
    assert certificate.stat().st_mode & 0o077 == 0
    trusting = ssl.create_default_context(cafile=certificate)
    trusting.check_hostname = False
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trusting)
    fetch = urllib.request.build_opener(*handlers).open
    about = json.load(fetch(f"{session.api}/about"))
    assert session.url == f"https://127.0.0.1:{about['secure_port']}"
    assert (about["reel"]["title"], about["reel"]["count"]) == ("<b>Jaws & co", 7)
    first = fetch(f"{session.api}/reels/latest/0.vtt").read().decode()
    assert list(read_text(tmp_path, "0.vtt", first).changes()) == list(TRACK.changes())
    in_room = sounds.in_room(sounds.cut(heard, 12, 10), 1, 0.4, -3)
    assert session.place_of(sounds.bands(in_room), ssl=trusting) == pytest.approx(12_000, abs=20)


def test_a_film_that_is_sent_again_puts_back_what_has_expired(relay, tmp_path):
    film = Film(sounds.write(tmp_path / "a.wav", sounds.knocks(5, 6)), TRACK, lambda _share: None)
    with Broadcast(relay.url, session="new") as live:
        live.uploader.show(film.reel, film.segment)
        await_upload(live)
        parts = {path: path.read_bytes() for path in relay.folder.glob(f"parts/*/{film.reel.id}/*")}
        assert len(parts) == 4
        for path in parts:
            path.unlink()
        live.uploader.send_again()
        eventually(lambda: all(path.exists() for path in parts))
    assert {path: path.read_bytes() for path in parts} == parts


def test_mistakes_are_explained(run, tmp_path):
    write_track(TRACK, tmp_path / "a.vtt")
    sounds.write(tmp_path / "silent.m4a", np.zeros(16_000))
    for arguments, words in [
        (("play", "air-hockey", "--video"), "Add --broadcast"),
        (("film", "silent.m4a"), "--track"),
        (("film", "silent.m4a", "--track", "a.vtt"), "is silent"),
        (("film", "gone.mp4", "--track", "a.vtt"), "Cannot read gone.mp4"),
    ]:
        done = run(*arguments)
        assert (done.returncode, done.stdout) == (1, "")
        assert words in done.stderr
        assert "Traceback" not in done.stderr


@pytest.mark.parametrize("rate", [0.999, 1, 1.001])
def test_stamps_shed_jitter_and_stalls_and_follow_drift(rate, monkeypatch):
    stamps, chance, now_s, errors_s = stamper.Stamper(), np.random.default_rng(1), 0.0, []
    monkeypatch.setattr(stamper, "time", SimpleNamespace(perf_counter=lambda: now_s))
    for number in range(10_000):
        true_s = 100 + number * 0.008 * rate
        now_s = max(now_s, true_s + chance.exponential(0.003) + 0.06 * (number % 500 == 499))
        errors_s.append(stamps.stamp(number * 0.008) - true_s)
    assert np.abs(errors_s[20:]).max() < 0.004
