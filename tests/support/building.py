"""Compiles the firmware and the C stand-ins, once in each process."""

import atexit
import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Each file that building needs, and the Debian package that has it.
NEEDS = {
    "/usr/bin/make": "make",
    "/usr/bin/gcc": "gcc",
    "/usr/bin/avr-g++": "gcc-avr",
    "/usr/share/arduino/Arduino.mk": "arduino-mk",
    "/usr/share/arduino/hardware/arduino/avr": "arduino-core-avr",
    "/usr/include/simavr": "libsimavr-dev",
}


def missing_packages():
    return [package for path, package in NEEDS.items() if not Path(path).exists()]


@functools.cache
def _folder():
    folder = tempfile.mkdtemp(prefix="haptic-arcade-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _build(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@functools.cache
def firmware():
    _build("make", "-C", ROOT / "firmware", f"OBJDIR={_folder() / 'firmware'}")
    return _folder() / "firmware" / "firmware.hex"


@functools.cache
def library(source, name, *links):
    """It is in a folder named lib, as in a vendor's kit."""
    path = _folder() / source / "lib" / name
    path.parent.mkdir(parents=True)
    code = Path(__file__).with_name("native") / f"{source}.c"
    _build("gcc", "-O2", "-shared", "-fPIC", "-o", path, code, "-lm", *links)
    return path
