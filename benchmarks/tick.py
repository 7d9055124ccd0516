"""One haptic tick through the public API, and the bare step, beside pymunk and MuJoCo."""

import statistics
import time
from collections import defaultdict

from benchmarks import Target, scenes

ENGINES = {"ours": scenes.ours, "pymunk": scenes.with_pymunk, "mujoco": scenes.with_mujoco}
ROUNDS = 9
STEPS = 8000


def measure(count):
    """Engines take turns, on a fresh scene each time, and the median round counts."""
    rounds = defaultdict(list)
    for _ in range(ROUNDS):
        for name, build in ENGINES.items():
            rounds[f"{name}_tick_us"].append(scenes.tick_us(build(count)[0], laps=2))
            _, run_steps = build(count)
            started = time.perf_counter()
            run_steps(STEPS)
            rounds[f"{name}_step_us"].append((time.perf_counter() - started) * 1e6 / STEPS)
    figures = {name: round(statistics.median(times), 4) for name, times in rounds.items()}
    best_peer_us = min(figures["pymunk_tick_us"], figures["mujoco_tick_us"])
    figures["tick_ratio"] = round(figures["ours_tick_us"] / best_peer_us, 3)
    figures["batched_ratio"] = round(figures["ours_step_us"] / figures["pymunk_step_us"], 3)
    return figures


def run(_folder):
    figures = {f"bodies_{count}": measure(count) for count in (3, 10, 100)}
    hockey = figures["bodies_3"]
    return figures, [
        Target("tick / the faster peer's", hockey["tick_ratio"], "at most", 0.5),
        Target("batched step / pymunk's bare step", hockey["batched_ratio"], "at most", 0.2),
    ]
