"""Runs one benchmark beside its peers: scripts/bench NAME [--game GAME] [--json]."""

import argparse
import importlib
import json
import os
import platform
import tempfile
from pathlib import Path

from haptic_arcade.games.catalog import BUILT_IN

NAMES = (
    "tick",
    "sim",
    "servo",
    "frames",
    "start",
    "commands",
    "netplay",
    "bots",
    "cues",
    "guide",
    "drift",
    "flick",
    "stiffness",
    "drivers",
    "tracks",
    "relay",
    "sync",
    "in_step",
    "on_air",
    "fuzz",
)


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.add_argument("--game", choices=BUILT_IN, help="where it covers several, only this one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"HAPTIC_ARCADE_HOME": home, "SDL_AUDIODRIVER": "dummy"}
        benchmark = importlib.import_module(f"benchmarks.{arguments.name}")
        games = [arguments.game] if arguments.game else list(BUILT_IN)
        figures, targets = benchmark.run(Path(home), games)
    if arguments.json:
        machine = (
            f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}"
        )
        goals = [target._asdict() | {"met": target.met} for target in targets]
        print(json.dumps({"name": arguments.name, "machine": machine, **figures, "targets": goals}))
        return
    print(json.dumps(figures, indent=2))
    for target in targets:
        verdict = "met   " if target.met else "MISSED"
        print(f"{verdict} {target.what}: {target.value:.3g} ({target.bound} {target.limit:g})")


if __name__ == "__main__":
    main()
