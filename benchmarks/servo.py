"""The real `play` command's loop, beside empty loops under the same load."""

import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import time
from collections import defaultdict

from benchmarks import RIG_SEATS, Target, busiest, last_json, scenes, screen
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.seat import abilities_of
from haptic_arcade.servo.seat_spec import parse_seat
from support import rig

# Lateness on a shared machine swings from one second to the next, so rounds are short and many.
# The maze must get past its countdown, and in shuffleboard both bots must think and throw.
ROUNDS_AND_SECONDS = {
    "air-hockey": (15, 2.5),
    "ghost-maze": (7, 7),
    "shuffleboard": (7, 10),
    "battle-pong": (7, 5),
}


@contextlib.contextmanager
def drawing(command, server):
    """Run a command that opens a window, from the moment that the match is on screen."""
    while server.shows_match():
        time.sleep(0.01)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, env=os.environ | {"DISPLAY": server.display}, **options
    ) as process:
        while not server.shows_match() and process.poll() is None:
            time.sleep(0.01)
        yield process


def one_round(folder, server, game, seconds, rate_hz):
    play = [*rig.COMMAND, "play", busiest(game), "--seed", "1", "--json", "--seconds", str(seconds)]
    virtual = [*play, "--p1", RIG_SEATS[game]]
    on_screen = os.environ | {"DISPLAY": server.display}
    yield "window", last_json(virtual, env=on_screen)["servo"]
    paired = [
        sys.executable,
        "-m",
        "benchmarks.paired_loop",
        busiest(game),
        RIG_SEATS[game],
        str(seconds),
    ]
    late = last_json(paired, env=on_screen)
    yield "window_in_turns", late | {"ratio": late["servo_late_us_p99"] / late["empty_late_us_p99"]}
    with drawing(virtual, server) as window:
        time.sleep(0.5)
        window.send_signal(signal.SIGSTOP)
        time.sleep(1)
        window.send_signal(signal.SIGCONT)
        yield "window_frozen_1_s", json.loads(window.stdout.read().splitlines()[-1])["servo"]
    yield "headless", last_json([*virtual, "--headless"])["servo"]
    sleep_loop = [sys.executable, "-m", "benchmarks.sleep_loop", str(seconds), str(rate_hz)]
    yield "headless_plain_sleep", last_json(sleep_loop)
    with_pad = on_screen | rig.with_pad(folder)
    yield "window_pad_only", last_json([*play, "--p1", "pad"], env=with_pad)["servo"]
    yield "pymunk", {"tick_us": round(scenes.pymunk_tick_us(game), 3)}


def measure(folder, game):
    count, seconds = ROUNDS_AND_SECONDS[game]
    rate_hz = abilities_of(parse_seat(RIG_SEATS[game]), None).rate_hz
    rounds = defaultdict(lambda: defaultdict(list))
    with screen() as server:
        for _ in range(count):
            for case, timing in one_round(folder, server, game, seconds, rate_hz):
                for name, value in timing.items():
                    rounds[case][name].append(value)
    figures = {
        case: {name: statistics.median(values) for name, values in timings.items()}
        | {
            f"{name}_rounds": timings[name]
            for name in ("late_us_p99", "missed", "ratio")
            if name in timings
        }
        for case, timings in rounds.items()
    }

    def ratio(name, ours, peer):
        return figures[ours][name] / figures[peer][name]

    window, late = figures["window"], "late_us_p99"
    tick_ratio = ratio("tick_us", "window", "pymunk") * rate_hz / STEP_HZ
    extra_missed = figures["window_frozen_1_s"]["missed"] - window["missed"]
    return figures, [
        Target("rate with the window, Hz", window["rate_hz"], "at least", 0.99 * rate_hz),
        Target("whole tick / pymunk's, for each step", tick_ratio, "at most", 10),
        Target(
            "p99 lateness / an empty loop's",
            figures["window_in_turns"]["ratio"],
            "at most",
            1.5,
        ),
        Target(
            "p99 lateness / time.sleep's",
            ratio(late, "headless", "headless_plain_sleep"),
            "at most",
            0.5,
        ),
        Target("share of a core", window["cpu_share"], "at most", 0.3),
        Target(
            "share of a core with only a pad",
            figures["window_pad_only"]["cpu_share"],
            "at most",
            0.1,
        ),
        Target("more ticks missed with the window frozen", extra_missed, "at most", 0),
    ]


def run(folder, games):
    figures, targets = {}, []
    for game in games:
        figures[game], own = measure(folder, game)
        targets += [target._replace(what=f"{game}, {target.what}") for target in own]
    return figures, targets
