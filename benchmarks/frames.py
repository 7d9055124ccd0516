"""Frames a second at 1280x720 on Xvfb, with the servo, a virtual rig and the sound running."""

import statistics
import time
from itertools import pairwise

from msgspec import structs
from panda3d.core import ExecutionEnvironment

from benchmarks import RIG_SEATS, Target, busiest, screen
from haptic_arcade.display.arcade import Arcade
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.viewport import QUALITIES
from haptic_arcade.servo.messages import Start
from haptic_arcade.servo.seat_spec import parse_seat
from haptic_arcade.servo.session import Session
from haptic_arcade.servo.spawn import spawned_servo

SETTLE_S, MEASURE_S = 3.0, 4.0
CASES = {
    "first_view": Preferences(),
    "second_view_with_scope": Preferences(scope=True),
    "menu": Preferences(),
}
# The tallest maze has the most to draw, and lasts for the whole of a measurement.
SETTINGS = {"air-hockey": {"mode": "table"}, "ghost-maze": {"levels": 20}}


def frame_times(arcade, seconds):
    times = [time.perf_counter()]
    while times[-1] - times[0] < seconds:
        arcade.step()
        times.append(time.perf_counter())
    return [late - early for early, late in pairwise(times)]


def measure(display, game, case):
    seats = (parse_seat(RIG_SEATS[game]), parse_seat("bot:hard"))
    request = Start(busiest(game), seats, 1, None, SETTINGS.get(game, {}), windowed=True)
    preferences = structs.replace(CASES[case])
    with spawned_servo() as child, Session(child) as session:
        arcade = Arcade(display, session, preferences, None if case == "menu" else request)
        if case == "menu":
            arcade.show_off(game)
        with arcade.sounding():
            while arcade.match is None:
                arcade.step()
            preferences.view = arcade.match.view.cameras[preferences.scope].name
            frame_times(arcade, SETTLE_S)
            paced = frame_times(arcade, MEASURE_S)
            most_fps, display.window.most_fps = display.window.most_fps, 1e6
            unpaced = frame_times(arcade, MEASURE_S)
            display.window.most_fps = most_fps
    return {
        "fps": round(1 / statistics.fmean(paced), 1),
        "frame_ms_p99": round(1e3 * statistics.quantiles(paced, n=100)[-1], 1),
        "fps_unpaced": round(1 / statistics.fmean(unpaced), 1),
        **QUALITIES[display.viewport.governor.level]._asdict(),
    }


def run(_folder, games):
    with screen() as server:
        ExecutionEnvironment.set_environment_variable("DISPLAY", server.display)
        display = Screen()
        figures = {
            f"{game}, {case}": measure(display, game, case) for game in games for case in CASES
        }
        renderer = display.window.output.get_gsg().get_driver_renderer()
        display.close()
    targets = [
        Target(f"{name}, fps", case["fps"], "at least", 60) for name, case in figures.items()
    ]
    return {"renderer": renderer, **figures}, targets
