"""`track align` on a short file and a two-hour one, beside the BBC's audio-offset-finder."""

import json
import shutil
import statistics
import subprocess
import time

import psutil

from benchmarks import Target
from benchmarks.sync_sounds import KINDS, PART_S, STREAM_FROM_S, STREAM_S
from support import rig, sounds

# It needs NumPy 1, so it cannot share our environment: pipx install audio-offset-finder
PEER = "audio-offset-finder"
CLIP_S = 12


def _ours(reference, clip):
    return [*rig.COMMAND, "track", "align", reference, clip, "--json"], "offset_s"


def _peer(reference, clip):
    return [PEER, "--find-offset-of", clip, "--within", reference, "--json"], "time_offset"


def _measure(command, key):
    """Its answer, seconds and peak megabytes. The system's own peak would count this process's."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.005)
            peak = max(peak, process.memory_info().rss)
        return json.load(process.stdout)[key], time.perf_counter() - started, peak / 1e6


def _side_by_side(programs, trials):
    runs = {name: [] for name in programs}
    for reference, clip, true_s in trials:
        for name, program in programs.items():
            offset_s, *costs = _measure(*program(reference, clip))
            runs[name].append((None if offset_s is None else abs(offset_s - true_s), *costs))
    figures = {}
    for name, each in runs.items():
        errors_s, seconds, peaks_mb = zip(*each, strict=True)
        figures[name] = {
            "seconds": round(statistics.median(seconds), 2),
            "peak_mb": round(max(peaks_mb)),
            "of": len(each),
            "within_20_ms": sum(error is not None and error <= 0.02 for error in errors_s),
            "not_sure": errors_s.count(None),
        }
    return figures


def measure(library, folder):
    programs = {"ours": _ours} | ({"peer": _peer} if shutil.which(PEER) else {})
    trials = {}
    for number, kind in enumerate(KINDS):
        part_s = number * PART_S + STREAM_FROM_S
        part = sounds.write(folder / f"{kind}.wav", sounds.cut(library.film, part_s, STREAM_S))
        samples, start_s = library.excerpt(kind, CLIP_S)
        clip = sounds.write(folder / f"{kind}-clip.wav", library.heard(samples, "all"))
        trials[kind] = part, clip, start_s - part_s
    film = sounds.write(folder / "film.m4a", library.film, *sounds.AAC)
    _, clip, start_s = trials["mixture"]
    start_s += KINDS.index("mixture") * PART_S + STREAM_FROM_S
    _side_by_side(programs, [trials["speech"]])  # the peer compiles on its first run
    figures = {
        "8 minutes": _side_by_side(programs, trials.values()),
        "2 hours": _side_by_side(programs, [(film, clip, start_s)]),
    }
    return figures, [
        Target(
            f"track align / {PEER}, {length}",
            each["ours"]["seconds"] / each["peer"]["seconds"],
            "at most",
            0.5,
        )
        for length, each in figures.items()
        if "peer" in each
    ]
