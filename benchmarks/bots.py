"""How often each bot beats each other, and a player who does not try."""

import statistics

from benchmarks import Target
from support.opponents import duel

FIRST_SEED = 10_000  # clear of the seeds that the tests use
BOT_PAIRS = ("hard-easy", "hard-medium", "medium-easy", "hard-hard")
HOCKEY_PAIRS = (*BOT_PAIRS, "easy-random", "easy-still")
# For each game: the setting that picks a mode, then each mode's pairs and count of matches.
CASES = {
    "air-hockey": ("mode", {"table": (HOCKEY_PAIRS, 200), "classic": (HOCKEY_PAIRS, 200)}),
    "shuffleboard": ("rules", {"knock-off": (BOT_PAIRS, 50), "zones": (BOT_PAIRS, 400)}),
    "battle-pong": ("gravity", {"on": (BOT_PAIRS, 100), "off": (BOT_PAIRS, 50)}),
}


def measure(pair, matches, **settings):
    seeds = range(FIRST_SEED, FIRST_SEED + matches)
    won, seconds = zip(*(duel(*pair.split("-"), seed, **settings) for seed in seeds), strict=True)
    return {
        "won": statistics.fmean(won),
        "median_s": round(statistics.median(seconds)),
        "longest_s": round(max(seconds)),
    }


def run(_folder, games):
    figures, targets = {}, []
    for game in [game for game in games if game in CASES]:
        key, modes = CASES[game]
        for mode, (pairs, matches) in modes.items():
            for pair in pairs:
                name = f"{game}, {key} {mode}, {pair}"
                figures[name] = measure(pair, matches, game=game, **{key: mode})
                if pair in ("hard-easy", "easy-random"):
                    targets.append(Target(f"{name}, won", figures[name]["won"], "at least", 0.9))
    return figures, targets
