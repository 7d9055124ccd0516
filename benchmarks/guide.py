"""Whether the guide is enough to play by: a listening bot with it and without, and its cost."""

import math
import statistics
import time

from benchmarks import Target
from haptic_arcade.games.signals import SIGNALS
from haptic_arcade.physics import STEP_HZ
from haptic_arcade.servo.match import Match
from haptic_arcade.servo.messages import Aids
from haptic_arcade.servo.records import FRAME_HZ
from support.blindfold import CASES, play_blind
from support.matches import request
from support.opponents import maze_time_s

FIRST_SEED = 10_000  # clear of the seeds that the tests use, and that tuned the guide and the bot
MATCHES = {"classic": 16, "table": 24, "zones": 30, "knock-off": 6, "pong": 6}
BY_TOUCH, MAZES, MAZE_LIMIT_S = 12, 30, 120
COSTED_S = 20


def share(count, total):
    """With Wilson's interval."""
    z = statistics.NormalDist().inv_cdf(0.975)
    margin = z * math.sqrt(count * (total - count) / total + z**2 / 4)
    interval = [(count + z**2 / 2 + side * margin) / (total + z**2) for side in (-1, 1)]
    return {"count": count, "of": total, "95%": [round(end, 2) for end in interval]}


def matches(case, count, **conditions):
    played = [play_blind(case, FIRST_SEED + n, **conditions) for n in range(count)]
    return {
        "won": share(sum(result.winner == player + 1 for result, player in played), count),
        "own_score": sum(result.scores[player] for result, player in played),
        "their_score": sum(result.scores[1 - player] for result, player in played),
    }


def contest(case):
    count = MATCHES[case]
    figures = {"guided": matches(case, count, guide=True)}
    figures["unguided"] = matches(case, count, guide=False)
    guided, unguided = (each["won"]["count"] for each in figures.values())
    # Fisher's exact test, one-sided.
    wins = guided + unguided
    ways = (math.comb(count, n) * math.comb(count, wins - n) for n in range(guided, wins + 1))
    chance = sum(ways) / math.comb(2 * count, wins)
    if case == "classic":
        figures["guided, one motor alone"] = matches(case, BY_TOUCH, guide=True, hears=False)
    return figures, [
        Target(f"{case}, won with the guide", guided / count, "at least", 0.5),
        Target(f"{case}, p that it does no worse without", chance, "at most", 0.05),
    ]


def mazes():
    seeds = range(FIRST_SEED, FIRST_SEED + MAZES)
    times_s = {
        name: [
            play_blind("maze", seed, guide=guide, seconds=MAZE_LIMIT_S)[0].race_s or MAZE_LIMIT_S
            for seed in seeds
        ]
        for name, guide in (("guided", True), ("unguided", False))
    }
    times_s["easy bot"] = [maze_time_s(seed, "bot:easy") for seed in seeds]
    figures = {}
    for name, own_s in times_s.items():
        figures[name] = {
            "finished": share(sum(time_s < MAZE_LIMIT_S for time_s in own_s), MAZES),
            "median_s": round(statistics.median(own_s), 1),
        }
        if name != "guided":
            pairs = zip(times_s["guided"], own_s, strict=True)
            figures[name]["slower than guided"] = share(sum(a < b for a, b in pairs), MAZES)
    slower = figures["unguided"]["slower than guided"]["95%"][0]
    return figures, [Target("maze, slower without the guide, lower bound", slower, "at least", 0.5)]


def cost(game):
    """Two matches take turns, so that a busy machine slows both alike."""
    signals = []

    def count(record):
        signals.append(getattr(record, "name", "") in SIGNALS)

    pair = [
        Match(request(seconds=COSTED_S, game=game, aids=Aids(on)), count) for on in (False, True)
    ]
    spent_s = [0.0, 0.0]
    while not pair[0].over:
        for index, match in enumerate(pair):
            began_s = time.process_time()
            match.tick(10 * STEP_HZ // FRAME_HZ)
            spent_s[index] += time.process_time() - began_s
    seconds = pair[0].steps / STEP_HZ
    return {
        "percent_of_a_core": round(100 * (spent_s[1] - spent_s[0]) / seconds, 2),
        "signals_per_s": round(sum(signals) / seconds, 1),
    }


def run(_folder, games):
    figures, targets = {}, []
    for case, (game, *_) in CASES.items():
        if game in games:
            figures[case], own_targets = mazes() if case == "maze" else contest(case)
            targets += own_targets
    figures["cost"] = {game: cost(game) for game in games}
    return figures, targets
