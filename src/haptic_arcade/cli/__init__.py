"""The haptic-arcade command."""

import contextlib
import itertools
import os
import signal
import sys

from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo.spawn import spawned_servo


def _with_broadcast_url(words: list[str]) -> list[str]:
    """The parser has no optional values, so a bare --broadcast is given an empty one."""
    filled = list(words)
    for index, (word, after) in enumerate(itertools.zip_longest(words, words[1:], fillvalue="")):
        is_url = "://" in after or ({".", ":"} & set(after) and not after.endswith(".py"))
        if word == "--broadcast" and (after.startswith("-") or not is_url):
            filled[index] = "--broadcast="
    return filled


def main() -> None:
    # A polite kill unwinds as Ctrl-C does, so that a recording is closed properly.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and sys.argv[1:2] in (["devices"], ["feel"], ["broadcast"]):
        # It may have a motor on, so a closed terminal must unwind it, and Ctrl-Z not halt it.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    if sys.platform != "win32" and sys.argv[1:2] == ["play"]:  # it may have a video to finish
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    # Nothing here does linear algebra, and a pool of threads for it would slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = [word for word in sys.argv[1:] if word != "--"]
    command = next((word for word in arguments if not word.startswith("-")), "play")
    seats_person = arguments[:2] == ["study", "run"] and "bot" not in " ".join(arguments).lower()
    plays = (command == "play" or seats_person) and not {"-h", "--help"} & set(arguments)
    try:
        # The servo takes the longest to load, so it starts before the options are even read.
        with spawned_servo() if plays else contextlib.nullcontext() as child:
            from haptic_arcade.cli.app import app

            app(_with_broadcast_url(sys.argv[1:]), prog_name="haptic-arcade", obj=child)
    except ArcadeError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
