"""Whole bot matches, rules included, beside pymunk merely ticking the scene at 4 kHz."""

import statistics
import time

from benchmarks import RIG_SEATS, Target, scenes
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.recording.writer import Recorder
from support.matches import request

SEEDS = range(9000, 9005)
# The first of each game's modes is also run on the game's rig, and recorded.
MODES = {
    "air-hockey": {"table": {"mode": "table"}, "classic": {"mode": "classic"}},
    "ghost-maze": {"7 levels": {}, "20 levels": {"levels": 20}},
    "shuffleboard": {"knock-off": {}, "zones": {"rules": "zones"}},
    "battle-pong": {"gravity": {}, "pong mode": {"gravity": False}},
}


def measure(game, settings, seat="bot:medium", folder=None):
    ours, peers = [], []
    for seed in SEEDS:
        recorder = Recorder(folder / f"{game}-{seed}.mcap") if folder else None
        started = time.perf_counter()
        seconds = simulate(request(seat, seed=seed, game=game, **settings), recorder).seconds
        ours.append(seconds / (time.perf_counter() - started))
        peers.append(1e6 / STEP_HZ / scenes.pymunk_tick_us(game))
    speed, peer = statistics.median(ours), statistics.median(peers)
    return {
        "times_real_time": round(speed),
        "pymunk_times_real_time": round(peer),
        "ratio": round(speed / peer, 2),
    }


def run(folder, games):
    figures, targets = {}, []
    for game in games:
        for mode, settings in MODES[game].items():
            figures[f"{game}, {mode}"] = own = measure(game, settings)
            targets.append(Target(f"{game}, {mode}, speed / pymunk's", own["ratio"], "at least", 2))
        mode, settings = next(iter(MODES[game].items()))
        figures[f"{game}, {mode}, on its rig"] = measure(game, settings, RIG_SEATS[game])
        figures[f"{game}, {mode}, recorded"] = measure(game, settings, folder=folder)
    return figures, targets
