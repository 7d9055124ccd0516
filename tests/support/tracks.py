"""Tracks to test with, and readers that are not ours."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from haptic_arcade import ArcadeError, Track, read_track
from support.programs import NODE_PACKAGES, require, require_mp4box

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"
ROWS = [
    (0.25, 0, 0, 0.5),
    (0.5, 1, 1, 1.0),
    (0.75, 0, 0, 0.125),
    (1.001, 0, 0, 0.0),
    (1.5, 1, 1, 0.0),
]
TRACK = Track.from_changes(ROWS)
BEAT = """{"Pattern": [{"Event": {"Time": 0, "EventType": "HapticTransient", "EventParameters": [
{"ParameterID": "HapticIntensity", "ParameterValue": 1}]}}]}"""

_MP4BOX = """
const { createFile, MP4BoxBuffer } = require("mp4box");
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
const file = createFile(true), tracks = [];
file.onError = (...why) => { throw new Error(why.join(" ")); };
file.onReady = (info) => {
  for (const { id, codec, name } of info.tracks) {
    tracks.push({ codec, name, flags: file.getTrackById(id).tkhd.flags, samples: [] });
    file.setExtractionOptions(id, tracks.at(-1));
  }
  file.start();
};
file.onSamples = (_, track, samples) => track.samples.push(...samples.map(
  (each) => [each.cts / each.timescale, Buffer.from(each.data).toString("latin1")]));
file.appendBuffer(MP4BoxBuffer.fromArrayBuffer(bytes.buffer, 0));
file.flush();
console.log(JSON.stringify(tracks));
"""


def sample(name):
    if not SAMPLES.exists():
        pytest.skip("the public sample files are not here")
    return SAMPLES / name


def read_text(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return read_track(folder / name)


def refusal(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(ArcadeError) as raised:
        read_track(folder / name)
    assert name in str(raised.value)
    return str(raised.value)


def grid(track, seconds):
    """Controller 0's two levels in each millisecond."""
    return np.array([track.levels_at(ms / 1000) for ms in range(round(1000 * seconds))])


def output_of(program, *arguments, **options):
    require(program)
    command = [program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=False, timeout=100, **options)
    assert done.returncode == 0, done.stderr
    return done


def ffmpeg(*arguments):
    done = output_of("ffmpeg", "-v", "error", "-y", *arguments)
    assert not done.stderr, done.stderr
    return done.stdout


def ffprobe(path):
    shown = ["-show_streams", "-show_chapters", "-show_format", "-show_packets"]
    done = output_of(
        "ffprobe", "-v", "error", "-of", "json", *shown, "-show_data_hash", "md5", path
    )
    assert not done.stderr, done.stderr
    return json.loads(done.stdout)


def _onsets_s(is_on, rate_hz):
    """When it comes on after 0.2 s or more of being off."""
    times_s = np.flatnonzero(is_on) / rate_hz
    return times_s[np.diff(times_s, prepend=-1) > 0.2]


def beats_in(clip):
    """When the metronome is seen, heard and felt."""
    pixels = ffmpeg("-i", clip, "-s", "2x2", "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    red = np.frombuffer(pixels, np.uint8).reshape(-1, 12)[:, 0].astype(int)
    mono = ffmpeg("-i", clip, "-ac", 1, "-f", "f32le", "-")
    return (
        _onsets_s(np.diff(red, prepend=red[0]) > 5, 30),
        _onsets_s(np.abs(np.frombuffer(mono, np.float32)) > 0.05, 48_000),
        [each.time_s for each in read_track(clip).changes() if each.intensity and not each.motor],
    )


def mp4box(path):
    require_mp4box()
    environment = os.environ | {"NODE_PATH": str(NODE_PACKAGES)}
    return json.loads(output_of("node", "-e", _MP4BOX, path, env=environment).stdout)
