"""haptic-arcade devices"""

import enum
import json
from typing import Annotated

import typer

from haptic_arcade.cli import match_options as options


class Task(enum.StrEnum):
    SETUP = "setup"
    TEST = "test"
    STIFFNESS = "stiffness"


def devices(
    task: Annotated[
        Task | None,
        typer.Argument(
            metavar="[setup|test|stiffness]",
            case_sensitive=False,
            help="Home and calibrate a device; feel a wall, spring and texture; or measure its "
            "delay and the stiffness that this allows.",
        ),
    ] = None,
    seat: Annotated[
        str | None,
        typer.Argument(metavar="[SEAT]", help="Such as hapkit:/dev/ttyUSB0, or tap:PORT to test."),
    ] = None,
    seconds: options.Seconds = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """List the devices, or set up, test or measure one."""
    from haptic_arcade.cli.reporting import stopping_safely

    options.check_seconds(seconds)
    with stopping_safely():
        if task is None:
            from haptic_arcade.cli.device_list import list_devices

            facts, text = list_devices()
        elif task is Task.SETUP:
            from haptic_arcade.cli.device_setup import set_up

            facts, text = set_up(seat)
        elif task is Task.TEST:
            from haptic_arcade.cli.device_trial import try_out

            facts, text = try_out(seat, seconds, as_json=as_json)
        else:
            from haptic_arcade.cli.device_trial import measure_stiffness

            facts, text = measure_stiffness(seat)
    print(json.dumps(facts) if as_json else text)
