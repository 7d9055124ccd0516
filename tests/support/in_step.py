"""Broadcasts of the drummer, and how far a viewer's vibration is from its picture or its sound.

Nothing here asks the page where it thinks it is. A cue's level tells which beat it belongs to.
"""

import itertools
import os
import re
import subprocess
import tempfile
import wave
from pathlib import Path

import numpy as np
import psutil

from haptic_arcade import Track, read_track, write_track
from support import drummer, rig, sounds
from support.programs import PATIENCE_S, eventually
from support.tracks import ffmpeg, ffprobe

# The drummer's part of the film begins here, so that it runs across an edge between segments.
FILM_LEAD_S = 54
_MICROPHONE_HZ, _MARKER_LEVEL, _MARKER_S = 44_100, 0.25, 0.02
# For each frame that the video presents: its address, media time, time on screen and brightness.
_WATCH_FRAMES = """(video) => {
  window.pictures = [];
  const note = async (_, { mediaTime, expectedDisplayTime }) => {
    video.requestVideoFrameCallback(note);
    if (video.paused) return;
    const [frame, address, pixels] = [new VideoFrame(video), video.src, new Uint8Array(16)];
    const mediaS = frame.timestamp / 1e6;
    const shownMs = Date.now() - performance.now() + expectedDisplayTime;
    // Only a corner, since reading the whole of it would hold up the page's timers.
    await frame.copyTo(pixels, { rect: { x: 0, y: 0, width: 2, height: 2 } });
    frame.close();
    pictures.push([address, mediaS, shownMs + 1000 * (mediaS - mediaTime), pixels[0]]);
  };
  video.requestVideoFrameCallback(note);
}"""
# Markers are the difference between the two channels, which cancels in what the page hears.
_WATCH_MICROPHONE = """(threshold) => {
  Object.assign(window, { markers: [], tracks: [] });
  const findMarkers = async (track) => {
    let lastMs = -Infinity;
    for await (const data of new TrackProcessor({ track, maxBufferSize: 1000 }).readable) {
      const [left, right] = [0, 1].map((planeIndex) => {
        const plane = new Float32Array(data.numberOfFrames);
        data.copyTo(plane, { planeIndex });
        return plane;
      });
      const index = left.findIndex((sample, index) => sample - right[index] > threshold);
      const atMs = data.timestamp / 1000 + (1000 * index) / data.sampleRate;
      data.close();
      if (index < 0 || atMs - lastMs < 200) continue;
      lastMs = atMs;
      markers.push(Date.now() - performance.now() + atMs);
    }
  };
  const { getUserMedia } = MediaDevices.prototype;
  MediaDevices.prototype.getUserMedia = async function (constraints) {
    const stream = await getUserMedia.call(this, constraints);
    tracks.push(...stream.getTracks());
    findMarkers(tracks.at(-1).clone());
    return stream;
  };
}"""


class Show:
    """A command that puts something on a relay, until it ends or is closed."""

    def __init__(self, folder, *arguments):
        self._log = folder / "show.log"
        environment = os.environ | {
            "PYTHONPATH": str(Path(__file__).parents[1]),
            "HAPTIC_ARCADE_HOME": tempfile.mkdtemp(dir=folder),  # so that it has a new session
        }
        with self._log.open("w") as log:
            self.process = psutil.Popen(
                [*rig.COMMAND, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment,
            )

    @property
    def watch_url(self):
        def find():
            assert self.process.poll() is None, self._log.read_text()
            return re.search(r"(https?)://[^:/]+(:\d+/watch/\w{24})", self._log.read_text())

        return eventually(find).expand(r"\1://127.0.0.1\2")

    def close(self):
        if self.process.poll() is None:
            self.process.terminate()
        self.process.wait(PATIENCE_S)


def live_show(folder, relay, seconds, *options):
    match = drummer.__file__, "--p1", "bot", "--seconds", seconds, "--headless"
    return Show(folder, "play", *match, "--broadcast", relay.url, *options)


def drumming(seconds):
    return sounds.game(drummer.__file__, 0, seconds)


def film_show(folder, drums, name="film"):
    """On the relay that the command has inside it."""
    sound = np.concatenate([sounds.knocks(1, FILM_LEAD_S), drums])
    picture = "-f", "lavfi", "-i", "color=navy:s=16x16:r=1", "-shortest"
    film = sounds.write(folder / f"{name}.mp4", sound, *picture, *sounds.AAC)
    changes = [
        (FILM_LEAD_S + time_s + after_s, 0, 0, level * (not after_s))
        for time_s, level in zip(drummer.BEATS_S, drummer.LEVELS, strict=True)
        for after_s in (0, drummer.CUE_S)
    ]
    write_track(Track.from_changes(changes), track := folder / "film.vtt")
    return Show(folder, "film", film, "--track", track, "--json")


def write_microphone(path, samples):
    """The samples as heard across a room, with a marker at each of the drummer's beats."""
    noise = sounds.noise(2, len(samples) / sounds.SAMPLE_HZ + 1)
    heard = sounds.at_level(sounds.mixed(sounds.in_room(samples, 3, 0.3, -6), noise, 15))
    heard = sounds.at_rate(heard, sounds.SAMPLE_HZ / _MICROPHONE_HZ)
    markers = np.zeros_like(heard)
    for time_s in drummer.BEATS_S:
        start = round(time_s * _MICROPHONE_HZ)
        markers[start : start + round(_MARKER_S * _MICROPHONE_HZ)] = _MARKER_LEVEL
    channels = np.column_stack([heard + markers, heard - markers]).clip(-1, 1)
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, _MICROPHONE_HZ, 0, "NONE", ""))
        file.writeframes((32767 * channels).astype("<i2").tobytes())


def watch_microphone(viewer):
    """Call before listening starts."""
    viewer.page.evaluate(_WATCH_MICROPHONE, _MARKER_LEVEL)


def watch_frames(viewer):
    viewer.page.locator("#screen video").evaluate(_WATCH_FRAMES)


def beats_felt(viewer):
    """Each beat with the call that began it. Not the first, which may have been joined late."""
    rumbles = viewer.rumbles
    return [
        (drummer.LEVELS.index(now.levels[0]), now)
        for before, now in itertools.pairwise(rumbles)
        if now.levels[0] and now.levels != before.levels
    ]


def errors_by_ear_ms(viewer):
    """How long after its marker reached the microphone each beat was felt."""
    felt, markers_ms = beats_felt(viewer), viewer.page.evaluate("markers")
    return np.array([call.time_ms - markers_ms[n] for n, call in felt if n < len(markers_ms)])


def _frames_of(mp4):
    """The time of each, and the brightness of its corner."""
    packets = ffprobe(mp4)["packets"]
    times_s = sorted(float(each["pts_time"]) for each in packets if each["codec_type"] == "video")
    corner = "-vf", "crop=2:2:0:0", "-pix_fmt", "yuv420p", "-fps_mode", "passthrough"
    pixels = np.frombuffer(ffmpeg("-i", mp4, *corner, "-f", "rawvideo", "-"), np.uint8)
    return np.array(times_s), pixels.reshape(len(times_s), -1)[:, 0]


def _presented_frames(viewer, mp4):
    """Rows of time on screen, media time and time in the MP4, found by the pattern of flashes."""
    mp4_s, mp4_brightness = _frames_of(mp4)
    rows = []
    for _, load in itertools.groupby(viewer.page.evaluate("pictures"), lambda frame: frame[0]):
        media_s, shown_ms, brightness = np.array([frame[1:] for frame in load]).T
        places_s = mp4_s[:, None] + media_s - media_s[0]
        misfits = np.abs(np.interp(places_s, mp4_s, mp4_brightness) - brightness).sum(axis=1)
        rows += zip(shown_ms, media_s, places_s[misfits.argmin()], strict=True)
    return np.array(rows)


def errors_in_video_ms(viewer, mp4):
    """How long after its time in the MP4's track each beat was felt.

    One row is by the video element's clock, and the other by when its frames reach the screen.
    """
    cues_s = {round(each.intensity, 3): each.time_s for each in read_track(mp4).changes()}
    frames, errors_ms = _presented_frames(viewer, mp4), []
    for _, call in beats_felt(viewer):
        shown_ms, media_s, mp4_s = frames[np.abs(frames[:, 0] - call.time_ms).argmin()]
        after_ms = np.array([1000 * (call.video_s - media_s), call.time_ms - shown_ms])
        errors_ms.append(after_ms - 1000 * (cues_s[call.levels[0]] - mp4_s))
    return np.array(errors_ms).T
