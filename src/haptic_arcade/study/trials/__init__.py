"""The two tasks as games, and the requests that start them.

The servo loads them by their paths, as it would anybody's game, so they are in no menu.
"""

import zlib
from pathlib import Path

from haptic_arcade.games.options import Value
from haptic_arcade.servo.messages import Start
from haptic_arcade.servo.seat_spec import SeatSpec
from haptic_arcade.study.design import Design
from haptic_arcade.study.records import Entrant
from haptic_arcade.study.schedule import Maze, Task

_MAZE, _LOCATE = (str(Path(__file__).with_name(name)) for name in ("maze.py", "locate.py"))


def trial_request(design: Design, entrant: Entrant, task: Task, seat: SeatSpec) -> Start:
    condition, stimulus = task.condition, task.stimulus
    settings: dict[str, Value] = {
        "cues": condition.haptics,
        "sound": condition.sound,
        "limit_s": design.limit_s,
    }
    if isinstance(stimulus, Maze):
        settings |= {
            "picture": condition.picture,
            "levels": design.levels,
            "ghost_level": design.ghost_level if condition.picture else 1,
            "holes_m": " ".join(map(str, stimulus.holes_m)),
        }
    else:
        settings |= {
            "target_m": stimulus.target_m,
            "velocity_m_s": stimulus.velocity_m_s,
            "weight": entrant.rig.pushes and condition.haptics,
            "shown": "at first" if task.practice else "never",
        }
    game = _MAZE if isinstance(stimulus, Maze) else _LOCATE
    seed = zlib.crc32(f"{design.seed}/{entrant.place}/{task.number}".encode())
    return Start(game, (seat,), seed, None, settings, windowed=not design.simulated)


def demonstration_request(seat: SeatSpec, *, cues: bool, weight: bool) -> Start:
    """A marble rolls in full view, and nothing is asked."""
    settings: dict[str, Value] = {"shown": "always", "cues": cues, "weight": weight}
    return Start(_LOCATE, (seat,), settings=settings, windowed=True)
