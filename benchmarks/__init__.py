"""Each module has run(folder, games), which returns its figures and its targets."""

import contextlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# The screen and the virtual pad are the ones that the tests use.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import rig

RIG_SEATS = {
    "air-hockey": "virtual:hapkit:bot:hard",
    "ghost-maze": "virtual:tilt:bot:hard",
    "shuffleboard": "virtual:pantograph:bot:hard",
    "battle-pong": "virtual:phantom:bot:hard",
}


def busiest(game):
    """The name to play a game by, so that it has the most to do and to draw."""
    return str(Path(__file__).with_name("firefight.py")) if game == "battle-pong" else game


class Target(NamedTuple):
    what: str
    value: float
    bound: str
    limit: float

    @property
    def met(self):
        return bool(
            self.value <= self.limit if self.bound == "at most" else self.value >= self.limit
        )


@contextlib.contextmanager
def screen():
    if not shutil.which("Xvfb"):
        raise SystemExit("This benchmark draws on Xvfb. Install it (Debian: xvfb).")
    with rig.x_server() as server:
        yield server


def last_json(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])
