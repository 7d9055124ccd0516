"""The real window on Xvfb, played with real key, mouse and pad events."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest
from matplotlib.image import imread

from haptic_arcade.servo.recording.reader import Recording
from support.matches import samples_of
from support.programs import eventually, is_gone, xdotool


def remembered(home):
    file = home / "settings.json"
    return json.loads(file.read_text()) if file.exists() else {}


def hands(path, player=0):
    """Where a hand has been so far, in a recording that is still being written."""
    try:
        return samples_of(Recording(path).frames(), player)[:, 1:3]
    except Exception:
        return np.zeros((1, 2))


@pytest.fixture
def playing(screen, launch):
    def start(*options, pad=False):
        xdotool("mousemove", 640, 600)
        game = launch("play", "air-hockey", "--record", "a.mcap", *options, pad=pad)
        eventually(lambda: screen.shows_table() or is_gone(game.process))
        assert not is_gone(game.process), game.errors
        return game

    return start


def test_the_mallet_is_drawn_under_the_mouse(playing, screen):
    playing("--p1", "mouse", "--p2", "keys")
    for x, y in ((500, 520), (760, 420)):
        xdotool("mousemove", x, y)

        def is_cyan(x=x, y=y):
            red, green, _ = screen.pixels[y - 6 : y + 6, x - 6 : x + 6].mean(axis=(0, 1))
            return green > 110 > red

        eventually(is_cyan)


def test_resuming_by_mouse_puts_the_pointer_back_on_the_mallet(playing, screen, tmp_path):
    playing("--p1", "mouse", "--p2", "keys")
    xdotool("sleep", 0.3, "mousemove", 760, 560, "sleep", 0.3, "key", "Escape")
    eventually(screen.shows_menu)
    xdotool("mousemove", 100, 174, "sleep", 0.2, "click", 1)
    eventually(lambda: not screen.shows_menu())
    paused = hands(tmp_path / "a.mcap")
    xdotool("sleep", 0.3, "mousemove_relative", 3, 0)
    eventually(lambda: len(hands(tmp_path / "a.mcap")) > len(paused) + 1000)
    moved = hands(tmp_path / "a.mcap")[len(paused) :] - paused[-1]
    assert 0 < np.abs(moved).max() < 0.02


def test_seen_from_above_the_up_arrow_moves_a_classic_mallet(playing, tmp_path):
    playing("--p1", "keys", "--p2", "keys", "--set", "mode=classic")
    xdotool("key", "v", "sleep", 0.3, "keydown", "Up")
    eventually(lambda: hands(tmp_path / "a.mcap", 1)[-1, 0] < -0.4)
    assert Recording(tmp_path / "a.mcap").inputs == []


def test_two_players_share_the_keyboard_and_then_quit_from_the_pause_menu(
    playing, screen, tmp_path
):
    game = playing("--p1", "keys", "--p2", "keys", "--json")
    xdotool("keydown", "a", "keydown", "Right")
    eventually(lambda: hands(tmp_path / "a.mcap")[-1, 0] < -0.45)
    eventually(lambda: hands(tmp_path / "a.mcap", 1)[-1, 0] > 0.45)
    xdotool("keyup", "a", "keyup", "Right", "key", "Escape")
    eventually(screen.shows_menu)
    time.sleep(0.5)
    paused_at_s = Recording(tmp_path / "a.mcap").duration_s
    time.sleep(0.5)
    xdotool("key", "Up", "Return")
    assert game.result["seconds"] == pytest.approx(paused_at_s, abs=0.01)


def test_speed_view_and_scope_change_live_and_are_remembered(playing, screen, home, run, tmp_path):
    game = playing("--p1", "virtual:hapkit")
    scope_green = (102, 255, 153)
    assert screen.count_of(scope_green) < 20
    xdotool("key", "Up", "Up", "o", "v")
    eventually(lambda: screen.count_of(scope_green) > 400)
    eventually(lambda: remembered(home).get("games") == {"air-hockey": {"puck_speed": 2.2}})
    eventually(lambda: remembered(home)["view"] == "Overhead")
    game.process.terminate()
    game.wait()
    assert run("play", "air-hockey", "--seconds", "0.1", "--record", "b.mcap").returncode == 0
    assert Recording(tmp_path / "b.mcap").header.settings["puck_speed"] == 2.2


def test_the_menu_works_by_mouse_and_a_rebound_key_takes_effect(screen, launch, home):
    launch()
    eventually(screen.shows_menu)

    def click(x, y):
        xdotool("mousemove", x, y, "sleep", 0.2, "click", 1, "sleep", 0.3)

    click(100, 342)  # Settings
    click(290, 194)  # less effects volume
    eventually(lambda: remembered(home).get("effects_volume") == 0.7)
    click(100, 404)  # Keys
    xdotool(
        "key", "Home", "mousemove", 100, 152, "sleep", 0.3, "click", 1, "sleep", 0.3, "key", "i"
    )
    eventually(lambda: remembered(home)["keys"] == {"keys1.up": "i"})
    xdotool("key", "Escape", "Escape")
    click(100, 174)  # Air Hockey
    click(100, 174)  # Play
    eventually(lambda: screen.shows_table() and not screen.shows_menu())


def test_a_pad_alone_starts_a_match_feels_it_and_is_waited_for(screen, launch):
    game = launch(pad=True)
    eventually(screen.shows_menu)
    game.tap("a", "a")
    eventually(lambda: screen.shows_table() and not screen.shows_menu())
    game.order("tilt -1 0")
    eventually(lambda: game.rumble[0] > 10_000)
    game.tap("start")
    eventually(lambda: screen.shows_menu() and game.rumble == (0, 0))
    game.tap("b")
    eventually(lambda: not screen.shows_menu())
    warning = (255, 217, 77)
    game.order("unplug")
    eventually(
        lambda: (np.abs(screen.pixels[345:375].astype(int) - warning).max(axis=2) < 5).sum() > 1500
    )
    game.order("plug", "", "tilt 1 0")
    eventually(lambda: game.rumble[1] > 10_000)


def test_help_pauses_the_match_and_shows_more_than_the_pause_menu(playing, screen):
    playing("--p1", "keys")

    def lettering():
        return int((screen.pixels[110:, :520] > 200).all(axis=2).sum())

    xdotool("key", "Escape")
    eventually(screen.shows_menu)
    on_pause_menu = lettering()
    xdotool("key", "Escape")
    eventually(lambda: not screen.shows_menu())
    xdotool("key", "h")
    eventually(lambda: screen.shows_menu() and lettering() > 2 * on_pause_menu)


def test_a_pad_changes_the_pucks_speed_and_its_own_strength(playing, screen, home):
    game = playing("--p1", "pad", "--set", "mode=classic", pad=True)
    game.tap("rightshoulder")
    eventually(lambda: remembered(home).get("games") == {"air-hockey": {"puck_speed": 2.0}})
    game.tap("start")
    eventually(screen.shows_menu)
    game.tap(*["dpdown"] * 3, "a", *["dpdown"] * 6, "dpright")
    eventually(lambda: remembered(home)["pad_strengths"] == {"Test Pad": 1.1})


def test_a_motors_threshold_is_tried_as_it_is_set(playing, screen, home):
    game = playing("--p1", "pad", pad=True)
    game.tap("start")
    eventually(screen.shows_menu)
    game.tap(*["dpdown"] * 3, "a", *["dpdown"] * 8, "dpright")
    eventually(lambda: remembered(home).get("pad_thresholds") == {"Test Pad": [0.1, 0.08]})
    eventually(lambda: (0, round(0.08 * 0xFFFF)) in game.rumbles)


def test_the_window_plays_the_matchs_sound(playing, tmp_path, monkeypatch):
    file = tmp_path / "sound.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(file))
    playing("--p1", "bot")
    eventually(lambda: file.exists() and (np.abs(np.fromfile(file, np.float32)) > 0.1).any())


def test_a_finished_match_offers_a_rematch(playing, screen, tmp_path):
    settings = ["mode=classic", "first_to=1", "puck_speed=5", "mallet_width=0.08"]
    playing("--seed", "1", *(f"--set={setting}" for setting in settings))
    eventually(screen.shows_menu)
    assert Recording(tmp_path / "a.mcap").result.finished
    xdotool("key", "Return")
    eventually((tmp_path / "a-2.mcap").exists)


def test_a_replay_pauses_and_seeks(screen, launch, run):
    run("sim", "air-hockey", "--seconds", "60", "--record", "a.mcap")
    replay = launch("replay", "a.mcap")
    eventually(screen.shows_table)

    def position_s():
        return 60 * (screen.pixels[681, 20:1260, 1] > 200).sum() / 1240

    xdotool("mousemove", 640, 300, "key", "space", "Home", "Right", "Right")
    eventually(lambda: position_s() == pytest.approx(10, abs=0.2))
    time.sleep(0.5)
    assert position_s() == pytest.approx(10, abs=0.2)
    xdotool("mousemove", 950, 682, "sleep", 0.2, "click", 1)
    eventually(lambda: position_s() == pytest.approx(45, abs=0.2))
    xdotool("key", "space")
    eventually(lambda: position_s() > 45.5)
    xdotool("key", "Escape")
    assert replay.wait() == 0


STILL_LIFE = """
import sys
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.stage import Stage
from haptic_arcade.games.scene import Box, Camera, Prop, Scene
floor = Prop(Box((3, 3, 0.01)), (1, 1, 1))
block = Prop(Box((0.3, 0.3, 0.1)), (1, 0, 0), (0, 0, 0.4), 20, glow=1, casts_shadow=True)
camera = Camera("Above", (0, 0, 3), (0, 0, 0), (0, 1, 0))
screen = Screen()
stage = Stage(screen.viewport, Scene((floor, block), (camera,), toward_lamp=(-1, 0, 1)))
for level in sys.stdin:
    for _ in range(3):
        with screen.frame():
            screen.viewport.governor.level = int(level)
            stage.aim(camera)
            screen.overlay.text("Sharp text", 300, 60, 30, (0, 0, 1))
    screen.window.output.get_screenshot()  # waits for the drawing to finish
    print(flush=True)
screen.close()
"""


def test_every_quality_keeps_shadows_and_sharp_text_and_the_best_is_antialiased(screen):
    pictures = []
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", STILL_LIFE], **options) as process:
        for level in range(4):
            print(level, file=process.stdin, flush=True)
            assert process.stdout.readline()
            time.sleep(0.3)
            pictures.append(screen.pixels.astype(int))
    for picture in pictures:
        assert picture[360, 772, 1] < 0.6 * picture[360, 500, 1]
        assert np.abs(picture[30:70, 290:460] - pictures[1][30:70, 290:460]).max() <= 3
    assert np.ptp(pictures[1][30:70, 290:460, 0]) > 200

    def edge_pixels(picture):
        green = picture[280:440, 560:640, 1]
        return ((green > 40) & (green < 200)).sum()

    assert edge_pixels(pictures[0]) > 50 > 5 > edge_pixels(pictures[1])


EFFECTS = """
import sys
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.stage import Stage
from haptic_arcade.games.terms import Event
from haptic_arcade.games.scene import Box, Camera, Prop, Reaction, Scene
from haptic_arcade.servo.records import Frame
puck = Prop(Box((0.05, 0.05, 0.01)), (0, 1, 0), body=0, trail_m=0.06)
camera = Camera("Above", (0, 0, 3), (0, 0, 0), (0, 1, 0))
screen = Screen()
stage = Stage(screen.viewport, Scene((puck,), (camera,), reactions={"hit": Reaction(flash_m=0.2)}))
past = [Frame(n / 125, [0.02 * (n - 40), 0, 0, 1, 0, 0, 0, 1], [], {}, []) for n in range(41)]
for time_s, file in zip((0.05, 1.0), sys.argv[1:]):
    for _ in range(3):
        with screen.frame():
            stage.aim(camera)
            stage.show(time_s, past[-1].poses, past, [Event("hit", 0, 1, (1, 0, 0), 1)])
    screen.window.output.save_screenshot(file)
screen.close()
"""


def test_a_trail_fades_behind_a_body_and_an_impact_flashes_briefly(screen, tmp_path):
    names = ("during.png", "after.png")
    subprocess.run([sys.executable, "-c", EFFECTS, *names], cwd=tmp_path, check=True)
    during, after = (imread(tmp_path / name)[360] for name in names)
    near, far, ahead = during[[610, 520, 700], 1]
    assert near > far > ahead + 0.05
    assert during[970, 0] > 0.5 > 0.1 > after[970, 0]
