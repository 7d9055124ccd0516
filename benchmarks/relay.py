"""Our relay beside Nchan on loopback, with the same 100 changes a second."""

import contextlib
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import psutil
from websockets.sync.client import connect

from benchmarks import Target
from haptic_arcade import Broadcast
from support import servers
from support.relays import Relay, now_ms

SECONDS, CHANGES_PER_S, DELAY_S, ROUNDS = 12, 100, 2, 3
NCHAN = Path("/usr/lib/nginx/modules/ngx_nchan_module.so")
NCHAN_SERVER = """server {{ listen 127.0.0.1:{port} backlog=1024;
location /pub {{ nchan_publisher; nchan_channel_id one; nchan_message_buffer_length 12200;
    nchan_message_timeout 122s; }}
location /sub {{ nchan_subscriber websocket; nchan_channel_id one; }} }}"""


def changes():
    """Two motors in turn, at levels that never repeat the last."""
    chance = random.Random(7)
    count = SECONDS * CHANGES_PER_S
    levels = [1 + 2 * chance.randrange(499) + n // 2 % 2 for n in range(count - 2)]
    return [[n % 2, level] for n, level in enumerate([*levels, 0, 0])]


def cpu_s(process):
    return sum(process.cpu_times()[:2])


def measure(pid, url, viewers, publish, drain_s):
    server, sent = psutil.Process(pid), changes()
    command = [sys.executable, "-m", "benchmarks.crowd", url, str(viewers)]
    before_bytes = server.memory_info().rss
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as crowd:
        if crowd.stdout.readline() != "ready\n":
            raise SystemExit("The viewers could not join.")
        before_s, due_s = cpu_s(server), time.perf_counter()
        for channel, level in sent:
            # After a stall they stay apart, so that neither side can merge any.
            due_s = max(due_s + 1 / CHANGES_PER_S, time.perf_counter() + 0.003)
            time.sleep(max(due_s - time.perf_counter(), 0))
            publish(channel, level)
        time.sleep(drain_s)
        used_s, grown_bytes = cpu_s(server) - before_s, server.memory_info().rss - before_bytes
        seen = json.loads(crowd.communicate("\n")[0])
    return {
        "cpu_us_per_viewer_s": round(1e6 * used_s / viewers / SECONDS, 1),
        "cpu_us_per_message": round(1e6 * used_s / seen["messages"], 1),
        "messages_per_viewer_s": round(seen["messages"] / viewers / SECONDS, 1),
        "core_share": round(used_s / SECONDS, 3),
        "kb_per_viewer": round(grown_bytes / viewers / 1000, 1),
        "every_cue_arrived": seen["heard"] == [sent],
        **{key: seen[key] for key in ("median_ms", "p99_ms", "latest_ms")},
    }


def ours(folder, viewers, delay_s):
    with contextlib.closing(Relay(folder)) as relay, Broadcast(relay.url, session="new") as live:
        url = f"ws://127.0.0.1:{relay.port}/api/sessions/{live.id}/stream?delay={delay_s}"
        while not live.health.is_up:
            time.sleep(0.01)
        return measure(
            relay.process.pid,
            url,
            viewers,
            lambda motor, level: live.set(0, motor, level / 1000),
            1.3,
        )


def nchan(folder, viewers):
    port = servers.free_port()
    server = servers.nginx(folder, port, NCHAN_SERVER.format(port=port), f"load_module {NCHAN};")
    url = f"ws://127.0.0.1:{port}"
    with contextlib.closing(server), connect(f"{url}/pub", proxy=None, max_queue=None) as link:

        def publish(channel, level):
            link.send(json.dumps({"cues": [[now_ms(), channel, level, 1800]]}, separators=",:"))

        return measure(server.process.pid, f"{url}/sub", viewers, publish, 1.3)


def middle(runs):
    """The median run by its CPU, with the others' beside it."""
    runs = sorted(runs, key=lambda run: run["cpu_us_per_viewer_s"])
    return runs[len(runs) // 2] | {
        "every_cue_arrived": all(run["every_cue_arrived"] for run in runs),
        "cpu_of_each_run": [run["cpu_us_per_viewer_s"] for run in runs],
    }


def run(folder, _games):
    if not NCHAN.exists():
        raise SystemExit("This runs beside Nchan. Install it (Debian: nginx, libnginx-mod-nchan).")
    figures, targets = {}, []
    for viewers in (100, 1000, 10_000):
        own = figures[viewers] = {}
        if viewers <= 1000:
            rounds = [
                (nchan(folder, viewers), ours(folder / f"live-{viewers}-{n}", viewers, 0))
                for n in range(ROUNDS)
            ]
            peer, live = (middle(runs) for runs in zip(*rounds, strict=True))
            own |= {"Nchan": peer, "live": live}
        own["behind"] = behind = ours(folder / f"behind-{viewers}", viewers, DELAY_S)
        for name, limit in (("live", 0.5), ("behind", 0.1)):
            if name in own:
                ratio = own[name]["cpu_us_per_viewer_s"] / peer["cpu_us_per_viewer_s"]
                targets.append(Target(f"{viewers} {name}, CPU / Nchan's", ratio, "at most", limit))
        latest_ms = behind["latest_ms"]
        targets.append(
            Target(f"{viewers} behind, latest cue, ms", latest_ms, "at most", 1000 * DELAY_S)
        )
    lost = sum(not each["every_cue_arrived"] for own in figures.values() for each in own.values())
    return {str(viewers): own for viewers, own in figures.items()}, [
        *targets,
        Target("1000 live, p99 from capture, ms", figures[1000]["live"]["p99_ms"], "at most", 40),
        Target("10000 behind, share of a core", behind["core_share"], "at most", 1),
        Target("10000 behind, kB each", behind["kb_per_viewer"], "at most", 30),
        Target("runs in which a cue went missing", lost, "at most", 0),
    ]
