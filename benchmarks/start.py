"""Time until a match is on screen, what --help loads, and memory."""

import os
import statistics
import subprocess
import sys
import time

import psutil

from benchmarks import Target, last_json, screen
from support import rig

ROUNDS = 9
PLAY = [*rig.COMMAND, "play", "air-hockey", "--p1", "mouse"]
ONE_FUNCTION = """
import numba
@numba.njit(cache=True)
def double(x):
    return 2 * x
double(1.0)
print(flush=True)
"""
AN_HOUR = """
import json, psutil
from haptic_arcade.servo.match import Match
from haptic_arcade.servo.messages import Start
import gc, msgspec
match = Match(Start("air-hockey", seconds=4000, settings={"first_to": 0}), msgspec.msgpack.encode)
gc.disable()
sizes = []
for minutes in (5, 60):
    while match.steps < minutes * 60 * 4000:
        match.tick(4)
    sizes.append(psutil.Process().memory_info().rss / 1e6)
print(json.dumps(sizes))
"""


def numba_s(script):
    """Until the function has run; the interpreter's exit is not counted."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - started


def playable(server, linger_s=0.0, **environment):
    """Seconds until the screen shows the table, and then the megabytes of both processes."""
    while server.shows_table():
        time.sleep(0.01)
    environment = os.environ | {"DISPLAY": server.display} | environment
    started = time.perf_counter()
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(PLAY, env=environment, **options) as process:
        while not server.shows_table():
            if process.poll() is not None:
                raise SystemExit("The game did not start.")
            time.sleep(0.004)
        seconds = time.perf_counter() - started
        time.sleep(linger_s)
        resident = sum(each.memory_info().rss for each in (process, *process.children()))
        process.terminate()
    return seconds, resident / 1e6


def run(folder, _games):
    script = folder / "one_function.py"
    script.write_text(ONE_FUNCTION)
    numba_s(script)
    with screen() as server:
        first_s, _ = playable(server, NUMBA_CACHE_DIR=str(folder / "empty cache"))
        playable(server)
        pairs = [(playable(server)[0], numba_s(script)) for _ in range(ROUNDS)]
        _, megabytes = playable(server, linger_s=10)
    ours_s, peer_s = map(statistics.median, zip(*pairs, strict=True))

    started = time.perf_counter()
    traced = [sys.executable, "-X", "importtime", *rig.COMMAND[1:], "--help"]
    imports = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
    help_s = time.perf_counter() - started
    heavy = [name for name in ("numba", "panda3d") if name in imports]
    early_mb, late_mb = last_json([sys.executable, "-c", AN_HOUR])
    figures = {
        "playable_s": round(ours_s, 3),
        "numba_and_one_function_s": round(peer_s, 3),
        "first_run_s": round(first_s, 1),
        "help_s": round(help_s, 3),
        "help_loads": heavy,
        "both_processes_mb": round(megabytes),
        "servo_after_5_minutes_mb": round(early_mb, 1),
        "servo_after_60_minutes_mb": round(late_mb, 1),
    }
    return figures, [
        Target("time to play / Numba's", ours_s / peer_s, "at most", 2),
        Target("heavy libraries loaded by --help", len(heavy), "at most", 0),
        Target("memory, MB", megabytes, "at most", 600),
        Target("growth over an hour, MB", late_mb - early_mb, "at most", 1),
    ]
