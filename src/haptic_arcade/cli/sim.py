"""haptic-arcade sim"""

from __future__ import annotations

import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from haptic_arcade.cli import match_options as options
from haptic_arcade.cli.terminal import say

if TYPE_CHECKING:
    from haptic_arcade.servo.messages import Start
    from haptic_arcade.servo.records import Result


def sim(
    game: options.Game,
    p1: options.Player1 = None,
    p2: options.Player2 = None,
    seed: options.Seed = 0,
    seconds: options.Seconds = None,
    settings: options.Settings = None,
    record: options.Record = None,
    as_json: options.Json = False,
) -> None:
    """Play a match between bots with no window, as fast as possible."""
    from haptic_arcade.cli.reporting import print_result

    request = options.checked_request(game, (p1, p2), seed or 0, seconds, settings)
    print_result(run_simulation(request, record), as_json=as_json)


def run_simulation(request: Start, record: Path | None, *, announce: bool = True) -> Result:
    from haptic_arcade.cli.reporting import compile_progress, recording_to
    from haptic_arcade.servo.warm_up import load_compiled_code

    with recording_to(record, announce=announce) as recorder:
        with compile_progress() as report_progress:
            load_compiled_code(report_progress)
        from haptic_arcade.servo.match import simulate
        from haptic_arcade.user_code import users_frame

        try:
            return simulate(request, recorder)
        except KeyboardInterrupt as error:  # it may be stuck there
            if frame := users_frame(traceback.extract_tb(error.__traceback__)):
                say(f"It was in {frame.filename}, line {frame.lineno}.")
            raise
