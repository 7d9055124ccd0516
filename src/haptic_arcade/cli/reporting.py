"""What commands print. Results go to standard output, and everything else to standard error."""

import contextlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from haptic_arcade.cli.terminal import progress_bar, say
from haptic_arcade.servo.messages import COMPILING, Notice, Report
from haptic_arcade.servo.records import Result


def say_notice(report: Report) -> None:
    if isinstance(report, Notice) and report.text:
        say(report.text)


@contextlib.contextmanager
def stopping_safely() -> Iterator[None]:
    """By the time that an interruption gets here, every device has been closed."""
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. All forces and motors are off.")
        raise


def _outcome(result: Result) -> str:
    if result.race_s is not None:
        return f"finished in {result.race_s:.2f} s"
    scores, after = "-".join(map(str, result.scores)), f"after {result.seconds:.1f} s"
    if result.winner:
        return f"{scores}, player {result.winner} wins, {after}"
    return f"{scores}, no winner, {after}" if result.scores[1:] else f"a score of {scores} {after}"


def print_result(result: Result, *, as_json: bool) -> None:
    if as_json:
        fields = msgspec.to_builtins(result)
        del fields["type"]
        print(json.dumps(fields))
        return
    print(f"{result.game}: {_outcome(result)} (seed {result.seed})")
    if servo := result.servo:
        print(
            f"servo: {servo.rate_hz:.0f} Hz, 99% of ticks within {servo.late_us_p99:.0f} us, "
            f"{servo.missed} missed"
        )


@contextlib.contextmanager
def compile_progress() -> Iterator[Callable[[float], None]]:
    """Give a function to call with the share done. Nothing shows unless it is called."""
    with contextlib.ExitStack() as stack:
        bars: list[Callable[[float], None]] = []

        def update(share_done: float) -> None:
            if not bars:
                say(COMPILING)
                bars.append(stack.enter_context(progress_bar()))
            bars[0](share_done)

        yield update


@contextlib.contextmanager
def recording_to(
    path: Path | None, *, announce: bool = True
) -> Iterator[Callable[[Report], None] | None]:
    """Give a recorder if there is a path, and afterward say what it wrote."""
    if path is None:
        yield None
        return
    from haptic_arcade.servo.recording.writer import Recorder

    recorder = Recorder(path)
    try:
        yield recorder
    finally:
        recorder.close()
        if recorder.moved_aside:
            say(f"The earlier {path} is now {recorder.moved_aside}")
        for written in recorder.written if announce else ():
            say(f"Recording: {written}")
