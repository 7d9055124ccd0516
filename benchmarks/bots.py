"""How often each bot beats each other, and a player who does not try."""

import statistics

from benchmarks import Target
from support.opponents import duel

MATCHES = 200
FIRST_SEED = 10_000  # clear of the seeds that the tests use
PAIRS = ("hard-easy", "hard-medium", "medium-easy", "easy-random", "easy-still", "hard-hard")


def run(_folder):
    figures, targets = {}, []
    for mode in ("table", "classic"):
        figures[mode] = {}
        for pair in PAIRS:
            seeds = range(FIRST_SEED, FIRST_SEED + MATCHES)
            won, seconds = zip(*(duel(*pair.split("-"), mode, seed) for seed in seeds), strict=True)
            share = statistics.fmean(won)
            figures[mode][pair] = {
                "won": share,
                "median_s": round(statistics.median(seconds)),
                "longest_s": round(max(seconds)),
            }
            if pair in ("hard-easy", "easy-random"):
                targets.append(Target(f"{mode}, {pair}, share won", share, "at least", 0.9))
    return figures, targets
