"""Sets up .venv if it needs it, then runs a task: python scripts/run.py TASK [ARGUMENTS]."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# For each task: the extra that it needs, and the interpreter's arguments.
TASKS = {
    "play": ("", ["-P", "-m", "haptic_arcade"]),
    "test": ("test", ["-m", "pytest", "-n", "4", "--dist", "worksteal"]),
    "bench": ("bench", ["-m", "benchmarks"]),
    "lint": ("lint", ["scripts/lint.py"]),
    # Once this has compiled the physics, lint and test can run side by side.
    "prepare": ("lint,test", ["-m", "haptic_arcade", "sim", "air-hockey", "--seconds", "1"]),
}


def set_up(extra):
    # The stamp is stale when the requirements change or the checkout moves.
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(wanted + os.fsencode(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in ("game", *filter(None, extra.split(",")))]
    if PYTHON.exists() and all(each.exists() and each.read_text() == digest for each in stamps):
        return
    print(f"Installing into {VENV}. This takes about a minute, once.", file=sys.stderr)
    if not (PYTHON.exists() and any(VENV.glob("installed-*"))):
        advice = "Python's venv module is needed; on Debian and Ubuntu, install python3-venv."
        call([sys.executable, "-m", "venv", "--clear", str(VENV)], advice)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    install += ["--constraint", "constraints.txt"]
    advice = "Check the messages above and the network, then run this again."
    call([*install, "--editable", f".[{extra}]" if extra else "."], advice)
    # pip does this for all but an editable package, and Python may be set never to do it.
    call([str(PYTHON), "-m", "compileall", "-q", "src"], advice)
    # Speech comes unasked, so that nobody needs sight to get it. Not every system has a wheel.
    speech = [*install, "--only-binary", ":all:", "prismatoid"]
    subprocess.run(speech, cwd=ROOT, capture_output=True, check=False)
    for stamp in stamps:
        stamp.write_text(digest)


def call(command, advice):
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Setting up failed. {advice}")


def main():
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the check that says so
        sys.exit(f"Haptic Arcade needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(f"Name a task: {', '.join(TASKS)}.")
    task = sys.argv[1]
    extra, arguments = TASKS[task]
    set_up(extra)
    if task != "play":  # a player's paths are relative to where they stand
        os.chdir(ROOT)
    command = [str(PYTHON), *arguments, *sys.argv[2:]]
    if os.name == "nt":
        sys.exit(subprocess.run(command, check=False).returncode)
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
