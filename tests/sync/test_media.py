import json
import socket

import numpy as np
import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.sync import media
from haptic_arcade.sync.matcher import Reference, align
from haptic_arcade.sync.media import bands_of
from support import sounds
from support.programs import require

SOUND = sounds.knocks(1, 10, per_s=6)
PICTURE = ("-f", "lavfi", "-i", "color=s=32x32:r=5:d=12")


@pytest.fixture(autouse=True)
def _ffmpeg():
    require("ffmpeg")


def start_s(bands, since_s=0):
    """Where the sound's own time 0 falls, judging by what follows `since_s`."""
    return align(Reference(bands), sounds.bands(sounds.cut(SOUND, since_s, 5))) - since_s


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.m4a", (*sounds.AAC, "-ar", "44100")),
        ("a.mp3", ()),
        ("a.webm", sounds.OPUS),
        ("a.flac", ("-af", "pan=5.1|FC=c0")),
        ("a.mkv", ("-c:a", "pcm_s16le", "-output_ts_offset", "100")),
    ],
)
def test_row_zero_is_the_first_sound_played(tmp_path, name, options):
    shares = []
    bands = bands_of(sounds.write(tmp_path / name, SOUND, *options), shares.append)
    assert start_s(bands) == pytest.approx(0, abs=0.005)
    assert 0 < shares[0] < shares[-1] <= 1


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_sound_that_starts_after_the_picture_keeps_its_time(tmp_path, name):
    late = "-itsoffset", 1.5, "-i", sounds.write(tmp_path / "a.wav", SOUND)
    sounds.ffmpeg(*PICTURE, *late, "-c:v", "mpeg4", *sounds.AAC, tmp_path / name)
    assert start_s(bands_of(tmp_path / name)) == pytest.approx(1.5, abs=0.003)


def test_a_gap_is_silence_and_what_follows_keeps_its_time(tmp_path):
    options = "-af", "aselect='not(between(t,2,4))'", "-c:a", "pcm_s16le"
    bands = bands_of(sounds.write(tmp_path / "a.mkv", SOUND, *options))
    assert not bands[230:390].any()
    assert start_s(bands, 4.5) == pytest.approx(0, abs=0.003)


def test_a_stream_goes_on_when_its_clock_and_its_form_change(tmp_path):
    first = sounds.write(tmp_path / "1.ts", sounds.noise(1, 3), "-c:a", "aac", "-ac", "2")
    second = sounds.write(tmp_path / "2.ts", SOUND, *sounds.AAC, "-ar", "22050")
    (tmp_path / "a.ts").write_bytes(first.read_bytes() + second.read_bytes())
    assert start_s(bands_of(tmp_path / "a.ts")) == pytest.approx(3.1, abs=0.1)


def test_mistakes_are_explained(tmp_path, monkeypatch):
    (tmp_path / "words.mp4").write_text("not a film")
    (tmp_path / "empty.wav").touch()
    sounds.ffmpeg(*PICTURE, tmp_path / "mute.mp4")
    sounds.write(tmp_path / "long.wav", sounds.looped(SOUND, 40))
    monkeypatch.setattr(media, "MAX_HOURS", 0.01)
    for name, words in {
        "missing.mp4": "No such file",
        "": "folder",
        "words.mp4": "as video or sound",
        "empty.wav": "as video or sound",
        "mute.mp4": "has no sound",
        "long.wav": "longer than",
    }.items():
        with pytest.raises(ArcadeError, match=words):
            bands_of(tmp_path / name)


def test_a_playlist_is_not_followed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"
        (tmp_path / "a.m3u8").write_text(playlist)
        with pytest.raises(ArcadeError, match="as video or sound"):
            bands_of(tmp_path / "a.m3u8")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_command_gives_an_offset_or_says_that_it_is_not_sure(tmp_path, run):
    music = sounds.music(1, 40)
    heard = sounds.in_room(sounds.cut(music, 21.234, 10), 2, 0.4, 0)
    sounds.write(tmp_path / "film.m4a", music, *sounds.AAC)
    sounds.write(tmp_path / "clip.opus", sounds.mixed(heard, sounds.noise(3, 10), 0), *sounds.OPUS)
    sounds.write(tmp_path / "silence.wav", np.zeros(sounds.count(5)))

    found = json.loads(run("track", "align", "film.m4a", "clip.opus", "--json").stdout)
    assert found == {"offset_s": pytest.approx(21.234, abs=0.02)}
    assert " s before clip.opus" in run("track", "align", "clip.opus", "film.m4a").stdout
    unsure = run("track", "align", "film.m4a", "silence.wav", "--json")
    assert (unsure.returncode, json.loads(unsure.stdout)) == (0, {"offset_s": None})
