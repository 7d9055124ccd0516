"""Running the real command, and waiting for what it does."""

import contextlib
import ctypes.util
import json
import os
import pty
import re
import shutil
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from support import building, rig
from support.virtual_pad import ORDERS, RUMBLE_LOG

PATIENCE_S = 30
NODE_PACKAGES = Path(__file__).parents[2] / ".node" / "node_modules"


def _missing(name):
    if os.environ.get("REQUIRE_SYSTEM_PROGRAMS"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            _missing(program)


def require_compilers():
    for package in building.missing_packages():
        _missing(package)


def require_library(name):
    if not ctypes.util.find_library(name):
        _missing(f"lib{name}")


def require_screen_programs():
    require("Xvfb", "xdotool")
    require_library("GL")


def require_mp4box():
    require("node")
    if not (NODE_PACKAGES / "mp4box").exists():
        _missing("mp4box (npm install --no-save --prefix .node mp4box)")


def eventually(condition):
    """Wait for something that must happen. How long it takes is never the point."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def result_of(output):
    return json.loads(output.splitlines()[-1])


class Running:
    def __init__(self, folder, arguments, pad, terminal):
        self._folder = folder
        for name in (ORDERS, RUMBLE_LOG):
            (folder / name).write_text("")
        environment = os.environ | (rig.with_pad(folder) if pad else {})
        with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
            self.process = psutil.Popen(
                [*rig.COMMAND, *map(str, arguments)],
                cwd=folder,
                env=environment,
                stdin=terminal or subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )

    @property
    def servo(self):
        def find():
            with contextlib.suppress(psutil.Error):
                children = self.process.children()
                return [child for child in children if "haptic_arcade.servo" in child.cmdline()]

        return eventually(find)[0]

    @property
    def errors(self):
        return (self._folder / "err").read_text()

    @property
    def link(self):
        """Of a broadcast, once it has been printed."""
        found = re.search(r"https?://\S+/watch/\w{24}", (self._folder / "out").read_text())
        return found and found[0]

    @property
    def has_begun(self):
        """For a match that is recorded to a.mcap, which its header creates."""
        return (self._folder / "a.mcap").exists()

    @property
    def result(self):
        assert self.wait() == 0, self.errors
        return result_of((self._folder / "out").read_text())

    @property
    def rumbles(self):
        """The levels sent to the pad so far, by either process."""
        lines = (self._folder / RUMBLE_LOG).read_text().splitlines()
        return [(0, 0), *(tuple(map(int, line.split()[1:])) for line in lines)]

    @property
    def rumble(self):
        return self.rumbles[-1]

    def order(self, *orders):
        with (self._folder / ORDERS).open("a") as file:
            file.write("".join(order + "\n" for order in orders))

    def tap(self, *buttons):
        for button in buttons:
            self.order(f"press {button} 1", "", f"press {button} 0", "")

    def wait(self):
        return self.process.wait(PATIENCE_S)


class Launcher:
    def __init__(self, folder):
        self._folder, self._started = folder, []

    def __call__(self, *arguments, pad=False, beside="", terminal=None):
        """Programs that run at once each need a folder `beside` the others."""
        (self._folder / beside).mkdir(exist_ok=True)
        self._started.append(Running(self._folder / beside, arguments, pad, terminal))
        return self._started[-1]

    def kill_all(self):
        for running in self._started:
            with contextlib.suppress(psutil.Error):
                for process in (*running.process.children(), running.process):
                    process.kill()
            running.wait()


def on_terminal(folder, *arguments):
    ours, theirs = pty.openpty()
    environment, shown = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen([*rig.COMMAND, *arguments], cwd=folder, stderr=theirs, env=environment):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while part := os.read(ours, 4096):
                shown += part
    os.close(ours)
    return shown.decode()


def xdotool(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True, timeout=PATIENCE_S)
