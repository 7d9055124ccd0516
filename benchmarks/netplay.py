"""Bot matches over a slow, uneven link: most on a simulated clock, some through a real proxy."""

import json
import math
import multiprocessing
import subprocess
from collections import defaultdict
from itertools import cycle, islice

import numpy as np

from benchmarks import Target
from haptic_arcade.servo.match import simulate
from support import rig
from support.matches import request
from support.network import LOOPBACK, Proxy
from support.servers import free_port
from support.twins import Twins, strike_delays_s

ROUND_TRIPS_MS = (0, 50, 150, 300)
# For each round trip, shared among the games.
MATCHES = 100
FIRST_SEED = 20_000
SETTINGS = {"battle-pong": {}, "air-hockey": {"first_to": 3}, "shuffleboard": {"rules": "zones"}}
LEVELS = ("bot:easy", "bot:medium", "bot:hard")
WATCHED_S, REAL_S = 90, 6


def whole_match(game, round_trip_ms, seed):
    seats = LEVELS[seed // 3 % 3], LEVELS[seed // 9 % 3]
    twins = Twins(game, round_trip_ms / 1000, seats, seed, **SETTINGS[game])
    host, guest = twins.play_out()
    return {
        "matches": 1,
        "disagreements": int(host != guest or not host.finished),
        "lost_balls": int(twins.lost > 0),
        "doubled_balls": int(twins.doubled > 0),
        "handovers": sum(line.handovers for line in twins.lines),
        "kb_s": max(line.sent_bytes for line in twins.lines) / twins.time_s / 1000,
    }


def note_corrections(match, sizes_mm):
    """A correction is how far a packet moves a body that is in sight and already in motion."""
    mirror, sharing = match.peer.mirror, match.game.sharing()
    place, players = mirror.place, [*sharing.own[0], *sharing.own[1]]
    drawn = {prop.body for prop in match.game.scene().props}

    def noting(body, motion):
        before, was_moving = body.pose, any(body.velocity)
        place(body, motion)
        if was_moving and before[7] and body.pose[7] and body.index in drawn:
            size_mm = 1000 * math.dist(before[:3], body.position)
            sizes_mm["players" if body in players else "ball"].append(size_mm)

    mirror.place = noting


def slowest_strike_ms(records_by_player):
    delays_s = [
        s for n, records in enumerate(records_by_player) for s in strike_delays_s(records, n)
    ]
    return round(1000 * max(delays_s), 2) if delays_s else None


def watched_match(game, round_trip_ms):
    twins = Twins(game, round_trip_ms / 1000, ("bot:hard",) * 2, FIRST_SEED, WATCHED_S, keeps=True)
    sizes_mm = defaultdict(list)
    for match in twins.matches:
        note_corrections(match, sizes_mm)
    twins.play_out()
    figures = {
        f"{kind}_correction_mm": dict(
            zip(
                ("median", "p99", "most"), np.percentile(sizes, (50, 99, 100)).round(1), strict=True
            )
        )
        for kind, sizes in sorted(sizes_mm.items())
    }
    return figures | {"slowest_strike_ms": slowest_strike_ms(twins.records)}


def offline_strike_ms(game):
    records = []
    simulate(request("bot:hard", "bot:hard", FIRST_SEED, WATCHED_S, game), records.append)
    return slowest_strike_ms([records, records])


def real_match(game, round_trip_ms):
    port = free_port()
    play = [
        *rig.COMMAND,
        "play",
        game,
        "--headless",
        "--json",
        "--code",
        "bench",
        "--p1",
        "bot:hard",
    ]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    hosting = ["--host", f"{LOOPBACK}:{port}", "--seconds", str(REAL_S), "--seed", "1"]
    with (
        Proxy(port, round_trip_ms / 1000) as proxy,
        subprocess.Popen([*play, *hosting], **options) as host,
        subprocess.Popen([*play, "--join", f"{LOOPBACK}:{proxy.port}"], **options) as guest,
    ):
        results = [json.loads(each.stdout.read().splitlines()[-1]) for each in (host, guest)]
    rates_hz = [result.pop("servo")["rate_hz"] for result in results]
    return {
        "real_disagreements": int(results[0] != results[1]),
        "real_payload_kb_s": round(max(proxy.passed_bytes) / REAL_S / 1000, 1),
        "real_rate_hz": min(rates_hz),
    }


def run(_folder, games):
    games = [game for game in SETTINGS if game in games]
    cases = [(game, round_trip_ms) for game in games for round_trip_ms in ROUND_TRIPS_MS]
    jobs = [
        (game, round_trip_ms, FIRST_SEED + number)
        for round_trip_ms in ROUND_TRIPS_MS
        for number, game in enumerate(islice(cycle(games), MATCHES))
    ]
    with multiprocessing.get_context("spawn").Pool() as pool:
        played = pool.starmap(whole_match, jobs, chunksize=4)
        watched = dict(zip(cases, pool.starmap(watched_match, cases), strict=True))
    figures, targets = {}, []
    offline_ms = {game: offline_strike_ms(game) for game in games}
    for case in cases:
        own = [each for job, each in zip(jobs, played, strict=True) if job[:2] == case]
        name = f"{case[0]}, {case[1]} ms"
        figures[name] = row = {key: sum(each[key] for each in own) for key in own[0]}
        row["kb_s"] = round(max(each["kb_s"] for each in own), 1)
        row |= watched[case] | {"offline_strike_ms": offline_ms[case[0]]} | real_match(*case)
        faults = ("disagreements", "real_disagreements", "lost_balls", "doubled_balls")
        targets += [
            Target(
                f"{name}, disagreements and stray balls", sum(map(row.get, faults)), "at most", 0
            ),
            Target(f"{name}, kB/s each way", row["kb_s"], "at most", 20),
        ]
        if row["slowest_strike_ms"] is not None:
            what = f"{name}, ms from a hit to its force"
            targets.append(
                Target(what, row["slowest_strike_ms"], "at most", row["offline_strike_ms"])
            )
    return figures, targets
