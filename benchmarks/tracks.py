"""A two-hour track and one a tenth as long, through the command, beside FFmpeg and webvtt-py."""

import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import time

from benchmarks import Target
from haptic_arcade import read_track
from support import rig

LONG_S, CHANGES_PER_S, ROUNDS = 7200, 100, 5
OUTPUTS = {
    "WebVTT": ["a.vtt"],
    "CSV": ["a.csv"],
    "tx3g": ["a.mp4"],
    "wvtt": ["w.mp4", "--form", "wvtt"],
    "six columns": ["a.txt"],
    "Android": ["a.json"],
    ".haptic": ["a.haptic"],
    "AHAP": ["a.ahap"],
}
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
# Each is timed inside its own process, after its imports.
TIMED = "import time; {}; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
OUR_READING = TIMED.format(
    "from haptic_arcade import read_track", "read_track('a.vtt').levels_at(9)"
)
PEER_READING = TIMED.format("import webvtt", "webvtt.read('a.vtt')")


def write_source(path, seconds):
    """Two motors at random levels and uneven times, which leaves nothing to merge or repeat."""
    chance, period_ms = random.Random(seconds), 1000 // CHANGES_PER_S
    with path.open("w") as file:
        file.write("time,controller,motor,intensity\n")
        for start_ms in range(0, 1000 * seconds, period_ms):
            time_s = (start_ms + chance.randrange(period_ms)) / 1000
            file.write(f"{time_s},0,{chance.randrange(2)},{chance.random():.3f}\n")
        file.write(f"{seconds},0,0,0\n{seconds},0,1,0\n")


def cost(folder, *command, until=None):
    """Seconds and peak megabytes, to its end or until it prints those words."""
    started, said = time.perf_counter(), ""
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, **merged) as process:
        for line in process.stdout:
            said += line
            if until and until in line:
                os.kill(process.pid, signal.SIGKILL)
                break
        _, status, usage = os.wait4(process.pid, 0)
    has_succeeded = until in said if until else status == 0
    if not has_succeeded:
        raise SystemExit(said)
    return round(time.perf_counter() - started, 2), round(usage.ru_maxrss / 1024)


def lookup_us(path):
    track = read_track(path)
    times_s = [random.uniform(0, track.duration_s) for _ in range(100_000)]
    started = time.perf_counter()
    for time_s in times_s:
        track.levels_at(time_s)
    return round(1e6 * (time.perf_counter() - started) / len(times_s), 2)


def formats(folder, seconds):
    write_source(folder / "source.csv", seconds)
    figures = {}
    for name, output in OUTPUTS.items():
        write_s, write_mb = cost(folder, *rig.COMMAND, "track", "convert", "source.csv", *output)
        read_s, read_mb = cost(folder, *rig.COMMAND, "track", "info", output[0])
        figures[name] = {
            "file_mb": round((folder / output[0]).stat().st_size / 1e6, 1),
            "from_csv_s": write_s,
            "info_s": read_s,
            "peak_mb": max(write_mb, read_mb),
        }
    return figures


def side_by_side(ours, peer):
    rounds = [(ours(), peer()) for _ in range(ROUNDS)]
    ours_s, peer_s = (statistics.median(each) for each in zip(*rounds, strict=True))
    return {"ours_s": round(ours_s, 2), "peer_s": round(peer_s, 2), "ratio": ours_s / peer_s}


def reading(folder):
    def timed(program):
        return lambda: float(subprocess.check_output([sys.executable, "-c", program], cwd=folder))

    return side_by_side(timed(OUR_READING), timed(PEER_READING))


def embedding(folder):
    sources = [
        "-f",
        "lavfi",
        "-i",
        "testsrc2=s=1280x720:r=30:d=10",
        "-f",
        "lavfi",
        "-i",
        "sine=d=10",
    ]
    cost(folder, *FFMPEG, *sources, "-preset", "veryfast", "-b:v", "2M", "part.mp4")
    loops = ["-stream_loop", str(LONG_S // 10 - 1), "-i", "part.mp4"]
    cost(folder, *FFMPEG, *loops, "-c", "copy", "-movflags", "faststart", "film.mp4")
    peaks_mb = []

    def timed(*command):
        (folder / "copy.mp4").unlink(missing_ok=True)
        os.sync()
        seconds, peak_mb = cost(folder, *command, "copy.mp4")
        peaks_mb.append(peak_mb)
        return seconds

    figures = side_by_side(
        lambda: timed(*rig.COMMAND, "track", "embed", "film.mp4", "a.vtt"),
        lambda: timed(*FFMPEG, "-i", "film.mp4", "-c", "copy"),
    )
    film_gb = round((folder / "film.mp4").stat().st_size / 1e9, 1)
    return figures | {"film_gb": film_gb, "peak_mb": max(peaks_mb[::2])}


def video(folder, game):
    cost(folder, *rig.COMMAND, "sim", game, "--seconds", "15", "--record", "a.mcap")
    seconds, peak_mb = cost(folder, *rig.COMMAND, "replay", "a.mcap", "--video", "clip.mp4")
    result = subprocess.check_output([*rig.COMMAND, "replay", "a.mcap", "--json"], cwd=folder)
    return {
        "times_real_time": round(json.loads(result)["seconds"] / seconds, 1),
        "peak_mb": peak_mb,
    }


def run(folder, games):
    if not shutil.which("ffmpeg"):
        raise SystemExit("This benchmark runs beside FFmpeg. Install it (Debian: ffmpeg).")
    short = formats(folder, LONG_S // 10)
    shutil.copy(folder / "a.vtt", folder / "short.vtt")
    long = formats(folder, LONG_S)
    figures = {
        "12 minutes": short,
        "2 hours": long,
        "reading WebVTT": (read := reading(folder)),
        "embedding": (embed := embedding(folder)),
        "video": {game: video(folder, game) for game in games},
        # Last, since a child's peak memory counts this process's as it was at the fork.
        "lookup_us": (lookups := [lookup_us(folder / name) for name in ("short.vtt", "a.vtt")]),
    }
    growth = max(
        long[name][key] / short[name][key] for name in long for key in ("from_csv_s", "info_s")
    )
    return figures, [
        Target("time for ten times the length, at worst", growth, "at most", 11),
        *(Target(f"{name}, peak MB", long[name]["peak_mb"], "at most", 300) for name in long),
        Target("embedding, peak MB", embed["peak_mb"], "at most", 300),
        Target("a lookup in ten times the length", lookups[1] / lookups[0], "at most", 2),
        Target("embedding / ffmpeg -c copy", embed["ratio"], "at most", 1.5),
        Target("reading WebVTT / webvtt-py's parsing", read["ratio"], "at most", 0.5),
    ]
