"""Whole bot matches, rules included, beside pymunk merely ticking the scene at 4 kHz."""

import statistics
import time

from benchmarks import Target, scenes
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.messages import Start
from haptic_arcade.servo.recording.writer import Recorder
from haptic_arcade.servo.seat_spec import parse_seat

SEEDS = range(9000, 9005)
CASES = {
    "table": ("bot:medium", "table", False),
    "classic": ("bot:medium", "classic", False),
    "classic_on_virtual_hapkit": ("virtual:hapkit", "classic", False),
    "table_recorded": ("bot:medium", "table", True),
}


def run(folder):
    figures = {}
    for name, (seat, mode, recorded) in CASES.items():
        ours, peers = [], []
        for seed in SEEDS:
            request = Start(
                "air-hockey", (parse_seat(seat), parse_seat("bot")), seed, None, {"mode": mode}
            )
            recorder = Recorder(folder / f"{seed}.mcap") if recorded else None
            started = time.perf_counter()
            seconds = simulate(request, recorder).seconds
            ours.append(seconds / (time.perf_counter() - started))
            peers.append(1e6 / STEP_HZ / scenes.tick_us(scenes.with_pymunk(3)[0], laps=10))
        speed, peer = statistics.median(ours), statistics.median(peers)
        figures[name] = {
            "times_real_time": round(speed),
            "pymunk_times_real_time": round(peer),
            "ratio": round(speed / peer, 2),
        }
    return figures, [
        Target(f"{mode} match speed / pymunk's", figures[mode]["ratio"], "at least", 2)
        for mode in ("table", "classic")
    ]
