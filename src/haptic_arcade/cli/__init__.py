"""The haptic-arcade command."""

import contextlib
import os
import signal
import sys

from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo.spawn import spawned_servo


def main() -> None:
    # A polite kill unwinds as Ctrl-C does, so that a recording is closed properly.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and sys.argv[1:2] in (["devices"], ["feel"]):
        # It may have a motor on, so a closed terminal must unwind it, and Ctrl-Z not halt it.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    # Nothing here does linear algebra, and a pool of threads for it would slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = [word for word in sys.argv[1:] if word != "--"]
    plays = arguments[:1] in ([], ["play"]) and not {"-h", "--help"} & set(arguments)
    try:
        # The servo takes the longest to load, so it starts before the options are even read.
        with spawned_servo() if plays else contextlib.nullcontext() as child:
            from haptic_arcade.cli.app import app

            app(prog_name="haptic-arcade", obj=child)
    except ArcadeError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
