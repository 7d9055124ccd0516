"""Every command that takes an input, on a small one and on one as large as users bring."""

import contextlib
import random
import shutil
import sqlite3
import time

from benchmarks import Target
from benchmarks.tracks import CHANGES_PER_S, FFMPEG, cost, write_source
from support import rig
from support.relays import Relay, call, now_ms

# Each is the small size and the large.
MATCH_S, CLIP_S, TRACK_S, BOTS = (60, 3600), (5, 60), (60, 7200), (4, 48)


def ours(folder, *words, until=None):
    return cost(folder, *rig.COMMAND, *map(str, words), until=until)


def matches(folder, seconds):
    match = ["air-hockey", "--set", "first_to=0", "--seconds", seconds]
    yield "sim", ours(folder, "sim", *match)
    yield "sim --record", ours(folder, "sim", *match, "--record", "a.mcap")
    yield "replay --json", ours(folder, "replay", "a.mcap", "--json")
    yield "replay --track", ours(folder, "replay", "a.mcap", "--track", "a.vtt")
    yield "replay --plot", ours(folder, "replay", "a.mcap", "--plot", "a.png")


def clips(folder, seconds):
    ours(folder, "sim", "air-hockey", "--seconds", seconds, "--record", "a.mcap")
    yield "replay --video", ours(folder, "replay", "a.mcap", "--video", "a.mp4")


def tracks(folder, seconds):
    write_source(folder / "a.csv", seconds)
    ours(folder, "track", "convert", "a.csv", "a.vtt")
    yield "track plot", ours(folder, "track", "plot", "a.vtt", "a.png")
    yield "feel", ours(folder, "feel", "a.vtt", "--output", "stdout", until="Playing")
    cost(folder, *FFMPEG, "-f", "lavfi", "-i", "anoisesrc=d=60:c=pink", "-ac", "2", "part.m4a")
    loops = ["-stream_loop", str(seconds // 60 - 1), "-i", "part.m4a"]
    cost(folder, *FFMPEG, *loops, "-c", "copy", "film.m4a")
    with contextlib.closing(Relay(folder / "relay")) as relay:
        on_air = ["--relay", relay.url, "--json"]
        yield "broadcast", ours(folder, "broadcast", "--source", "a.vtt", *on_air, until="watch")
        for name in ("film", "film, again"):
            film = ["film", "film.m4a", "--track", "a.vtt", *on_air]
            yield name, ours(folder, *film, until="is ready")


def relays(folder, seconds):
    with contextlib.closing(Relay(folder)) as relay:
        session = relay.session()
    start_ms, chance = now_ms() - 1000 * seconds, random.Random(seconds)
    batches = (
        (session.id, ms, seq, ms, b"[%d,%d,%d,1800]" % (ms, seq % 2, chance.randrange(1000)))
        for seq, ms in enumerate(range(start_ms, now_ms(), 1000 // CHANGES_PER_S), 1)
    )
    with contextlib.closing(sqlite3.connect(folder / "relay.sqlite")) as database, database:
        database.execute("UPDATE sessions SET created_ms = ?", [start_ms])
        database.executemany("INSERT INTO batches VALUES (?, ?, ?, ?, ?)", batches)
    yield "relay", ours(folder, "relay", "--port", 0, "--data", ".", until="Relay:")
    with contextlib.closing(Relay(folder)) as relay:
        started_s = time.perf_counter()
        text = call(f"{session.through(relay).api}/track.vtt")[1]
        spent_s = round(time.perf_counter() - started_s, 2)
    if text.count("-->") < 0.9 * CHANGES_PER_S * seconds:
        raise SystemExit("The relay's track is not whole.")
    yield "relay's track.vtt", (spent_s, None)


def studies(folder, bots):
    dry_run = ["study", "run", "maze", "--p1", "bot:hard", "--folder", "data", "--bots", bots]
    yield "study run", ours(folder, *dry_run)
    yield "study report", ours(folder, "study", "report", "data")


def run(folder, _games):
    if not shutil.which("ffmpeg"):
        raise SystemExit("This benchmark makes a film with FFmpeg. Install it (Debian: ffmpeg).")
    ours(folder, "sim", "air-hockey")  # it may have to compile
    figures = {
        " ".join(words): {"seconds": ours(folder, *words)[0]}
        for words in (["devices"], ["devices", "stiffness", "virtual:hapkit"])
    }
    targets = []
    # The relay's download is last, since a child's peak memory counts this process's.
    groups = (matches, MATCH_S), (clips, CLIP_S), (tracks, TRACK_S), (studies, BOTS)
    for group, sizes in (*groups, (relays, TRACK_S)):
        costs = []
        for size in sizes:
            (own := folder / f"{group.__name__}-{size}").mkdir()
            costs.append(dict(group(own, size)))
        small, large = costs
        for name in small:
            seconds, peaks_mb = zip(small[name], large[name], strict=True)
            figures[name] = {"sizes": sizes, "seconds": seconds, "peak_mb": peaks_mb}
            growth = seconds[1] / seconds[0] * sizes[0] / sizes[1]
            targets.append(Target(f"{name}, growth in time / in size", growth, "at most", 1.25))
    return figures, targets
