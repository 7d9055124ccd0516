"""One haptic tick through the public API, and the bare step, beside pymunk and MuJoCo."""

import statistics
from collections import defaultdict

from benchmarks import Target, disc_scenes, scenes

ROUNDS = 9
CROWDS = (10, 100)


def measure(scene):
    """Engines take turns, on a fresh scene each time, and the median round counts."""
    rounds = defaultdict(list)
    for _ in range(ROUNDS):
        for engine in scene.builders:
            rounds[f"{engine}_tick_us"].append(scene.tick_us(engine))
            rounds[f"{engine}_step_us"].append(scene.step_us(engine))
    figures = {name: round(statistics.median(times), 4) for name, times in rounds.items()}
    best_peer_us = min(figures["pymunk_tick_us"], figures["mujoco_tick_us"])
    figures["tick_ratio"] = round(figures["ours_tick_us"] / best_peer_us, 3)
    figures["batched_ratio"] = round(figures["ours_step_us"] / figures["pymunk_step_us"], 3)
    return figures


def run(_folder, games):
    figures, targets = {}, []
    for game in games:
        figures[game] = own = measure(scenes.OF_GAME[game])
        targets += [
            Target(f"{game}, tick / the faster peer's", own["tick_ratio"], "at most", 0.5),
            Target(f"{game}, batched step / pymunk's", own["batched_ratio"], "at most", 0.2),
        ]
    for count in CROWDS if "air-hockey" in games else ():
        figures[f"{count} discs"] = measure(scenes.of_discs(disc_scenes.hockey(count)))
    return figures, targets
