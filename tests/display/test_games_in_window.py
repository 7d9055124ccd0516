"""The maze and shuffleboard in the real window, played with real key, mouse and pad events."""

import json

import numpy as np
import psutil
import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.servo.recording.reader import Recording
from support.programs import eventually, xdotool

CONFETTI_PINK = (230, 69, 138)


@pytest.fixture
def happened(tmp_path):
    """The players of the events of one name, in a recording that is still being written."""

    def players(name):
        try:
            return [e.player for e in Recording(tmp_path / "a.mcap").events if e.name == name]
        except ArcadeError:
            return []

    return players


def top_of_board(screen, column):
    red, _, blue = screen.pixels[:, column].astype(int).T
    return int(np.argmax((red > 60) & (red > 2 * blue)))


def test_the_mouse_tilts_the_maze_and_a_finish_is_celebrated_and_saved(playing, screen, home):
    playing("ghost-maze", "--seed", 1, "--set", "levels=1", "--set", "drop_speed=1.5")

    def lean():
        return top_of_board(screen, 900) - top_of_board(screen, 380)

    assert abs(lean()) < 3
    xdotool("sleep", 0.3, "mousemove", 1000, 360)
    eventually(lambda: lean() > 60)
    xdotool("mousemove", 280, 360)  # where this seed puts the hole
    eventually(lambda: screen.count_of(CONFETTI_PINK, 30) > 60)
    eventually(screen.shows_menu)
    (times,) = json.loads((home / "best-times.json").read_text())["games"]["ghost-maze"].values()
    assert [time["device"] for time in times] == ["Mouse"]


def test_keys_roll_the_marble_into_each_wall(playing, happened):
    playing("ghost-maze", "--p1", "keys", "--set", "drop_speed=0.1")
    xdotool("keydown", "a")
    eventually(lambda: happened("left-wall"))
    xdotool("keyup", "a", "keydown", "Right")
    eventually(lambda: happened("right-wall"))


def test_a_pad_feels_the_marble_on_the_side_that_it_is_on(playing):
    game = playing("ghost-maze", "--p1", "pad", "--set", "drop_speed=0.1", pad=True)
    game.order("tilt 0.4 0")
    eventually(lambda: any(right > 2 * left > 10_000 for left, right in game.rumbles))


def flick():
    rise = [
        word for _ in range(12) for word in ("mousemove_relative", "--", 0, -14, "sleep", 0.015)
    ]
    xdotool("mousemove", 640, 470, "sleep", 0.4, "mousedown", 1, "sleep", 0.3, *rise, "mouseup", 1)


def test_two_players_share_the_mouse_to_throw(playing, happened):
    playing("shuffleboard", "--p1", "mouse", "--p2", "mouse")
    for player in (0, 1):
        eventually(lambda player=player: player in happened("turn"))
        eventually(lambda player=player: player in happened("throw") or flick())
        xdotool("key", "n")
    assert happened("throw")[:2] == [0, 1]


def test_keys_throw_and_turn_inertia_off_and_reset(playing, happened, home):
    playing("shuffleboard", "--p1", "keys")
    xdotool(
        "key", "i", "keydown", "space", "keydown", "w", "sleep", 1, "keyup", "space", "keyup", "w"
    )
    eventually(lambda: happened("throw") == [0])
    settings = json.loads((home / "settings.json").read_text())
    assert settings["games"] == {"shuffleboard": {"inertia": False}}
    xdotool("key", "r")
    eventually(lambda: happened("turn").count(0) == 2)


def test_a_pad_throws_and_asks_for_a_new_puck_and_resets(playing, happened, tmp_path):
    game = playing("shuffleboard", "--p1", "pad", pad=True)
    game.order("press a 1", "tilt 0 1", *[""] * 35, "press a 0", "tilt 0 0")
    game.tap("b", "leftshoulder")
    eventually(lambda: happened("turn").count(0) == 2)
    assert happened("throw")[0] == 0
    pressed = [each.action for each in Recording(tmp_path / "a.mcap").inputs if each.pressed]
    assert pressed[:3] == ["grip", "new-puck", "reset"]


def test_a_replay_shows_the_far_end_in_the_inset_and_each_pucks_points(
    screen, launch, run, tmp_path
):
    run("sim", "shuffleboard", "--seed", 1, "--set", "rules=zones", "--record", "a.mcap")
    recording = Recording(tmp_path / "a.mcap")
    point = next(event for event in recording.events if event.name == "point")
    launch("replay", "a.mcap")
    eventually(screen.shows_match)

    def in_inset():
        red, green, blue = screen.pixels[350:660, 1095:1255].astype(int).T
        return int(((blue > red + 80) | (red > green + 130)).sum())

    def lettering():
        return int((screen.pixels[150:600, 330:950] > 250).all(axis=2).sum())

    def seek(time_s):
        xdotool("mousemove", round(20 + 1240 * time_s / recording.duration_s), 682, "sleep", 0.2)
        xdotool("click", 1, "sleep", 0.5)

    xdotool("mousemove", 640, 300, "key", "space", "Home")
    eventually(lambda: in_inset() == 0)
    seek(point.time_s - 0.3)
    eventually(lambda: in_inset() > 80)
    before = lettering()
    seek(point.time_s + 0.6)
    eventually(lambda: lettering() > before + 150)


@pytest.mark.parametrize(("place", "own_color"), [(1, (77, 255, 140)), (2, (250, 190, 115))])
def test_each_game_starts_from_the_menu_and_has_help(screen, launch, place, own_color):
    launch()
    eventually(screen.shows_menu)
    xdotool("key", *["Down"] * place, "Return", "sleep", 0.3, "key", "Return")
    eventually(lambda: screen.count_of(own_color) > 500 and not screen.shows_menu())
    xdotool("key", "h")
    eventually(screen.shows_menu)


def test_pausing_in_a_wind_up_costs_no_turn(playing, screen, happened, tmp_path):
    playing("shuffleboard", "--p1", "keys")
    xdotool("keydown", "space", "keydown", "w", "sleep", 0.8, "key", "Escape")
    eventually(screen.shows_menu)
    xdotool("keyup", "space", "keyup", "w", "key", "Escape")
    eventually(lambda: happened("grip"))
    resumed_s = Recording(tmp_path / "a.mcap").duration_s
    eventually(lambda: Recording(tmp_path / "a.mcap").duration_s > resumed_s + 1)
    assert happened("throw") == []


def test_software_drawing_and_thinking_give_way_to_the_servo(playing):
    game = playing("shuffleboard")
    threads = [psutil.Process(thread.id) for thread in game.process.threads()]
    drawing = [thread for thread in threads if thread.name().startswith("llvmpipe")]
    thinker = eventually(game.servo.children)[0]
    eventually(lambda: thinker.nice() > game.servo.nice())
    assert drawing or psutil.cpu_count() == 1
    assert all(thread.nice() > game.servo.nice() for thread in drawing)
