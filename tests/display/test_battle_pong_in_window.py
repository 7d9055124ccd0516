"""Battle Pong and network play in the real window, with real key, mouse and pad events."""

import json
import re

import numpy as np
import pytest

from haptic_arcade.servo.recording.reader import Recording
from support.matches import samples_of
from support.network import LOOPBACK
from support.programs import eventually, xdotool
from support.servers import free_port

SPIN_BLUE, WARNING_YELLOW = (26, 105, 235), (255, 217, 77)


def own_events(recording):
    return [event.name for event in recording.events if event.player != 1]


def test_the_manuals_keys_all_work(playing, screen, recorded, last_pose):
    playing("battle-pong", "--set", "practice=on")
    xdotool("key", "e")
    eventually(lambda: screen.count_of(SPIN_BLUE, 30) > 800)
    xdotool("keydown", "d", "keydown", "w", "sleep", 0.3, "keyup", "d", "keyup", "w")
    xdotool("key", "space", "sleep", 1.2, "key", "Control_L", "3", "z", "c", "grave", "Tab", "e")
    xdotool("key", "t", "g", "0")
    eventually(lambda: "reset" in (recorded(own_events) or ()))
    pressed = recorded(lambda r: [each.action for each in r.inputs if each.pressed])
    assert pressed == [
        *("use", "jump", "jump", "heavy-mine", "lay", "detonate", "next-mine", "gun", "use"),
        *("new-ball", "gravity", "reset"),
    ]
    x, y, _ = recorded(lambda r: next(e.at for e in r.events if e.name == "lay"))
    assert (x > 0.3, y > -4.9) == (True, True)
    eventually(lambda: last_pose(1)[:2] == [0, -5.2])


def test_the_mouse_places_deepens_turns_and_swings_the_paddle(playing, recorded, last_pose):
    playing("battle-pong", "--set", "practice=on", "--set", "assist=off")
    xdotool("sleep", 0.3, "mousemove", 800, 250, "sleep", 0.1, "click", "--repeat", 3, 4)
    eventually(lambda: (last_pose(2) or [0] * 3)[:3] == pytest.approx((0.6, -3.65, 1.56), abs=0.02))
    xdotool("mousedown", 3, "sleep", 0.2, "mousemove", 700, 250, "sleep", 0.2, "mouseup", 3)
    eventually(lambda: last_pose(2)[6] == pytest.approx(0.2, abs=0.02))
    assert last_pose(2)[0] == pytest.approx(0.6, abs=0.02)
    xdotool("click", 1)
    eventually(lambda: "swing" in recorded(own_events))


def test_on_keys_the_arrows_move_the_hand_and_wasd_the_player(playing, last_pose):
    playing("battle-pong", "--p1", "keys", "--set", "practice=on")
    xdotool("keydown", "Right", "keydown", "a")
    eventually(lambda: last_pose(1) and last_pose(1)[0] < -2.5)
    assert last_pose(2)[0] - last_pose(1)[0] > 1


def test_a_pad_walks_draws_the_gun_fires_and_feels_the_kick(playing, recorded, last_pose):
    game = playing("battle-pong", "--p1", "pad", "--set", "practice=on", pad=True)
    game.order("tilt 1 0", "squeeze left 1", "", "squeeze right 1")
    eventually(lambda: "fire" in (recorded(own_events) or ()))
    eventually(lambda: last_pose(1)[0] > 2.5)
    assert max(map(max, game.rumbles)) > 50_000


def test_the_stop_key_ends_all_force_until_it_is_pressed_again_even_in_the_next_match(
    playing, screen, recorded
):
    def kick_n(name, shot):
        xdotool("key", "e")
        fired = eventually(
            lambda: recorded(
                lambda r: [e.time_s for e in r.events if e.name == "fire"][shot:], name
            )
        )[0]
        eventually(lambda: recorded(lambda r: r.duration_s > fired + 2.05, name))
        return recorded(lambda r: abs(samples_of(r.frames(fired, fired + 0.2))[:, 4:]).max(), name)

    playing("battle-pong", "--p1", "virtual:phantom", "--set", "practice=on")
    xdotool("key", "f", "Escape")
    eventually(screen.shows_menu)
    xdotool("key", *["Down"] * 4, "Return")  # Restart
    eventually(lambda: recorded(lambda r: r.duration_s > 0.5, "a-2.mcap"))
    xdotool("key", "Tab")
    assert kick_n("a-2.mcap", 0) == 0
    xdotool("key", "f", "sleep", 0.7)
    assert kick_n("a-2.mcap", 1) > 2


def test_the_paddles_shadow_lies_straight_below_it_and_the_sky_camera_stands_still(playing, screen):
    playing("battle-pong", "--set", "practice=on")

    def shadow_x():
        dark = np.flatnonzero((screen.pixels[640:680, 300:980].max(axis=2) < 62).sum(axis=0) > 8)
        return 300 + np.median(dark) if len(dark) else 0

    xdotool("sleep", 0.3, "mousemove", 500, 250)
    eventually(lambda: 470 < shadow_x() < 540)

    def scenery_shift(key):
        before = screen.pixels[250:400, 20:300].astype(int)
        xdotool("keydown", key, "sleep", 0.5, "keyup", key)
        return np.abs(before - screen.pixels[250:400, 20:300]).mean()

    assert scenery_shift("a") > 2
    xdotool("key", "v", "sleep", 1)
    assert scenery_shift("d") < 2


def test_fire_is_drawn_and_a_recording_of_it_replays(screen, launch, run, tmp_path):
    run("sim", "battle-pong", "--p1", "bot:hard", "--seed", 2, "--record", "a.mcap")
    recording = Recording(tmp_path / "a.mcap")
    blast = next(event for event in recording.events if event.name == "blast")
    launch("replay", "a.mcap")
    eventually(screen.shows_match)

    def flame_pixels():
        red, green, blue = screen.pixels[130:660, 330:950].astype(int).T
        return int(((red > 250) & (green > 200) & (blue < 220)).sum())

    xdotool("mousemove", 640, 300, "key", "space", "Home", "v", "sleep", 0.5)
    before = flame_pixels()
    xdotool("mousemove", round(20 + 1240 * (blast.time_s + 1.5) / recording.duration_s), 682)
    xdotool("sleep", 0.2, "click", 1)
    eventually(lambda: flame_pixels() > before + 400)


def open_battle_pong(screen, launch):
    program = launch()
    eventually(screen.shows_menu)
    xdotool("key", "Down", "Down", "Down", "Return", "sleep", 0.3)
    return program


def test_the_menu_hosts_and_a_pause_holds_the_guest_and_leaving_lets_it_go(screen, launch):
    port, window = free_port(), open_battle_pong(screen, launch)
    xdotool("key", "Up", "Up", "Up", "Return", "Down", *["BackSpace"] * 5)
    xdotool("type", f"{LOOPBACK}:{port}")
    xdotool("key", "Up", "Return")
    (code,) = eventually(lambda: re.findall(r"the code (\S+)", window.errors))
    options = ("--headless", "--join", f"{LOOPBACK}:{port}", "--code", code, "--record", "a.mcap")
    guest = launch("play", "battle-pong", *options, beside="guest")
    eventually(lambda: screen.count_of((89, 255, 102)) > 3000)  # the second health bar
    xdotool("key", "Escape")
    eventually(lambda: "The other player has paused" in guest.errors)
    xdotool("key", "Escape")
    eventually(lambda: "Resumed" in guest.errors)
    xdotool("key", "Escape", "sleep", 0.3, "key", "Up", "Up", "Return")  # Main menu
    eventually(lambda: "is lost" in guest.errors)
    assert window.process.poll() is None


def test_the_menu_joins_after_a_wrong_code_and_asks_for_a_rematch(screen, launch, recorded, home):
    place = f"{LOOPBACK}:{free_port()}"
    options = ("--headless", "--host", place, "--code", "sw a", "--record", "a.mcap")
    launch("play", "battle-pong", *options, beside="host")
    open_battle_pong(screen, launch)
    xdotool("key", "Up", "Up", "Return")
    for text in (place, "sw b"):
        xdotool("type", text)
        xdotool("key", "Return")
    xdotool("key", "Return")
    eventually(lambda: screen.count_of(WARNING_YELLOW, 25, screen.pixels[655:700, :540]) > 100)
    xdotool("key", "Up", "BackSpace", "a", "Return", "Return")
    assert eventually(lambda: recorded(lambda r: r.header, "host/a.mcap")).seats[1].source == "peer"
    eventually(lambda: not screen.shows_menu())
    assert json.loads((home / "settings.json").read_text())["last_host"] == place
    xdotool("key", "Escape", "sleep", 0.3, "key", *["Down"] * 4, "Return")  # Restart
    eventually(lambda: recorded(lambda r: r.duration_s > 0.5, "host/a-2.mcap"))


def test_a_paused_host_stays_paused_when_a_guest_comes_and_when_it_goes(screen, launch, recorded):
    place = f"{LOOPBACK}:{free_port()}"
    window = launch("play", "battle-pong", "--host", place, "--code", "a", "--record", "a.mcap")
    eventually(lambda: screen.count_of((255, 153, 31)) > 3000)  # the health bar
    xdotool("key", "Escape")
    eventually(screen.shows_menu)
    guest = launch("play", "battle-pong", "--headless", "--join", place, "--code", "a", beside="b")
    eventually(lambda: "The other player has paused" in guest.errors)
    guest.process.terminate()
    eventually(lambda: "is lost" in window.errors and recorded(lambda r: r.header, "a-2.mcap"))
    xdotool("sleep", 1)
    assert screen.shows_menu()
    assert [recorded(lambda r: r.duration_s, name) for name in ("a.mcap", "a-2.mcap")] == [0, 0]
    xdotool("key", "Escape")
    eventually(lambda: recorded(lambda r: r.duration_s > 0.2, "a-2.mcap"))
