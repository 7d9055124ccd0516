"""Whether the maze's cues carry enough: a bot's time by feel, against its time by sight."""

import statistics

from benchmarks import Target
from support.opponents import maze_time_s

SEEDS = range(10_000, 10_400)  # clear of the seeds that the tests use, and that tuned the bots


def run(_folder, _games):
    figures, targets = {}, []
    for level in ("hard", "medium", "easy"):
        seeing_s = [maze_time_s(seed, f"bot:{level}", ghost_level=0) for seed in SEEDS]
        figures[f"{level}, in sight"] = {"median_s": round(statistics.median(seeing_s), 1)}
        for ghost_level in (4, 1):
            for cues in (True, False):
                settings = {"ghost_level": ghost_level, "cues": cues}
                times_s = [maze_time_s(seed, f"bot:{level}", **settings) for seed in SEEDS]
                pairs = zip(times_s, seeing_s, strict=True)
                share = statistics.fmean(time_s <= 2 * seen_s for time_s, seen_s in pairs)
                name = f"{level}, ghost from {ghost_level}, cues {'on' if cues else 'off'}"
                median_s = round(statistics.median(times_s), 1)
                figures[name] = {"median_s": median_s, "within_twice": share}
                if level == "hard":
                    goal = ("at least", 0.95) if cues else ("at most", 0.499)
                    targets.append(Target(f"{name}, within twice", share, *goal))
    return figures, targets
