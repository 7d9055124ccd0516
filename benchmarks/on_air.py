"""What a video costs the servo, and what listeners cost the viewers of the same relay."""

import asyncio
import contextlib
import json
import multiprocessing
import os
import shutil
import statistics
import time

import numpy as np
from websockets.asyncio.client import connect

from benchmarks import RIG_SEATS, Target, busiest, last_json
from support import rig, sounds
from support.relays import Relay, film_of, now_ms
from support.tracks import ffmpeg

ROUNDS, MATCH_S = 3, 8
LISTEN_S, SETTLE_S = 20, 25
FILM_S = 7200
# As an ordinary user is: with no right to real-time priority.
_UNPRIVILEGED = ["prlimit", "--rtprio=0", "setpriv", "--bounding-set=-sys_nice"]


def pictures_per_s(path):
    """Those that differ from the one before, in the second half of the match."""
    shown = ("-ss", MATCH_S / 2, "-t", MATCH_S / 2, "-i", path, "-s", "320x180", "-pix_fmt", "gray")
    frames = np.frombuffer(ffmpeg(*shown, "-f", "rawvideo", "-"), np.uint8).reshape(-1, 320 * 180)
    return float((np.abs(np.diff(frames.astype(int), axis=0)).max(axis=1) > 12).mean() * 30)


def filming(folder, game):
    play = [*rig.COMMAND, "play", busiest(game), "--headless", "--p1", RIG_SEATS[game], "--json"]
    play += ["--seed", "1", "--seconds", str(MATCH_S), "--broadcast"]
    priorities = {"as_run": []}
    if shutil.which("setpriv") and os.geteuid() == 0:
        priorities["ordinary_priority"] = _UNPRIVILEGED
    figures, targets = {}, []
    for name, prefix in priorities.items():
        rounds = [
            [last_json([*prefix, *play, *more])["servo"] for more in ([], ["--video"])]
            for _ in range(ROUNDS)
        ]
        figures[name] = {
            case: {key: [each[key] for each in timings] for key in ("missed", "late_us_p99")}
            for case, timings in zip(("plain", "video"), zip(*rounds, strict=True), strict=True)
        }
        more = statistics.median(video["missed"] - plain["missed"] for plain, video in rounds)
        targets.append(Target(f"{game}, {name}, more ticks missed with video", more, "at most", 0))
    videos = list((folder / "videos").glob("*.mp4"))
    figures["pictures_per_s"] = round(statistics.median(map(pictures_per_s, videos)), 1)
    for video in videos:
        video.unlink()
    return figures, targets


def listen(url, rows, count, locks_s):
    """Each from its own place in the rows, at the pace of a page."""

    async def one(number):
        await asyncio.sleep(number / count / 2)
        row, began_s = number * 997 % (len(rows) - 10_000), time.monotonic()
        async with connect(url, proxy=None, open_timeout=60) as ear:
            await ear.recv()
            for step in range(2 * (SETTLE_S + LISTEN_S) + 4):
                await asyncio.sleep(began_s + (step + 1) / 2 - time.monotonic())
                await ear.send(rows[row + 50 * step :][:50].tobytes())
                if json.loads(await ear.recv()) and not locks_s[number]:
                    locks_s[number] = time.monotonic() - began_s

    async def crowd():
        await asyncio.gather(*map(one, range(count)))

    asyncio.run(crowd())


def cue_lateness_ms(session):
    lateness_ms = []
    with session.socket("stream") as viewer, session.publishing() as publish:
        viewer.recv(30)
        for _ in range(LISTEN_S * 20):
            time.sleep(0.05)
            sent_s = time.perf_counter()
            publish([now_ms(), 0, 500, 20])
            while not json.loads(viewer.recv(30))["cues"]:
                pass
            lateness_ms.append(1000 * (time.perf_counter() - sent_s))
    return round(float(np.percentile(lateness_ms, 99)), 2)


def listening(folder):
    film, unrelated = (sounds.bands(sounds.music(n, s)) for n, s in ((1, FILM_S), (2, 600)))
    with contextlib.closing(Relay(folder / "relay")) as relay:
        cinema, live = relay.session(), relay.session()
        whole = film_of(film)
        for first in range(0, len(whole["segments"]), 100):
            some = whole["segments"][first : first + 100]
            cinema.upload(reel=whole["reel"], first_segment=first, segments=some)
        figures = {"no_listeners": {"cue_p99_ms": cue_lateness_ms(live)}}
        cases = {"100_lost": (unrelated, 100), "100_found": (film, 100), "500_found": (film, 500)}
        for name, (rows, count) in cases.items():
            locks_s = multiprocessing.Array("d", count)
            url = f"ws{cinema.api[4:]}/listen"
            crowd = multiprocessing.Process(target=listen, args=(url, rows, count, locks_s))
            crowd.start()
            time.sleep(SETTLE_S)
            spent_us = relay.metric("matching_microseconds_total")
            began_s, p99_ms = time.monotonic(), cue_lateness_ms(live)
            spent_us = relay.metric("matching_microseconds_total") - spent_us
            share = spent_us / 1e6 / (time.monotonic() - began_s)
            crowd.join()
            locked_s = [each for each in locks_s if each]
            figures[name] = {
                "cue_p99_ms": p99_ms,
                "matching_share_of_a_core": round(share, 3),
                "locked": len(locked_s),
                "lock_median_s": round(statistics.median(locked_s or [0]), 1),
                "lock_last_s": round(max(locked_s, default=0), 1),
            }
    later_ms = figures["100_lost"]["cue_p99_ms"] - figures["no_listeners"]["cue_p99_ms"]
    return figures, [Target("cues' p99 is later by, while searching, ms", later_ms, "at most", 1)]


def run(folder, games):
    figures, targets = listening(folder)
    for game in sorted({games[0], games[-1]}):
        figures[game], own = filming(folder, game)
        targets += own
    return figures, targets
