"""Playing by what is said, which here goes to the terminal."""

import json
from unittest.mock import Mock

import pytest

from haptic_arcade import Cue
from haptic_arcade.display import router
from haptic_arcade.display.cue_sound import CueSoundMixer
from haptic_arcade.display.keymap import Keymap
from haptic_arcade.display.preferences import (
    Overrides,
    Preferences,
    load_preferences,
    save_preferences,
)
from haptic_arcade.servo.recording.reader import Recording
from support.programs import eventually, result_of, xdotool

TALKER = """
from haptic_arcade import Cue, Game

class Talker(Game):
    players = 1
    touches = {"ping": Cue.buzz(0.3, sharpness=0)}
    meanings = {"ping": "Something pinged."}

    def build(self):
        self.add_player()
        self.emit("hello", words="Hello there")

    def status(self, player):
        return "All is well."
"""


class Listener:
    def __init__(self, game):
        self._game, self._heard = game, 0

    def hears(self, words):
        eventually(lambda: words in self._game.errors[self._heard :])
        self._heard = self._game.errors.index(words, self._heard) + len(words)


def test_a_newcomer_turns_speech_on_sets_the_aids_and_plays(screen, launch, home, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(home))  # where a Prism that finds no voice is
    home.mkdir()
    (home / "prism.py").touch()
    ear = Listener(game := launch())
    eventually(screen.shows_menu)
    assert "Air Hockey" not in game.errors
    xdotool("mousemove", 900, 100, "key", "F2")
    ear.hears("Speech is on.\nHaptic Arcade. Games that you feel")
    xdotool("key", "Up", "Up", "Return", "Return", "Down", "Down")
    ear.hears("Game speed, 100%, adjustable, 3 of 7.")
    xdotool("key", "Left")
    ear.hears("75%.")
    xdotool("key", "Down", "Return")
    eventually(lambda: screen.count_of((255, 217, 77), 2) > 15_000)  # the selected row
    assert not screen.pixels[500:640, :530].any()
    xdotool("key", "Escape", "Escape", "Down", "Down", "Down", "Return", "Return")
    ear.hears("Ghost Maze. Player 1: Mouse.")
    xdotool("key", "q")
    ear.hears("Level 1 of 7.")
    xdotool("key", "Escape")
    ear.hears("Paused. The clock has stopped.")
    xdotool("key", "x")
    ear.hears("Paused. The clock has stopped.")
    stored = json.loads((home / "settings.json").read_text())
    assert (stored["speech"], stored["speed"], stored["high_contrast"]) == ("on", 0.75, True)


def test_a_pad_asks_for_the_status_and_feels_the_glossary(screen, launch, tmp_path):
    (tmp_path / "talker.py").write_text(TALKER)
    options = ("--p1", "pad", "--speech-as-text", "--speed", "0.5", "--record", "a.mcap")
    ear = Listener(game := launch("play", "talker.py", *options, pad=True))
    ear.hears("Hello there.")
    game.tap("leftstick")
    ear.hears("All is well.")
    game.tap("start")
    ear.hears("Paused.")
    game.tap("dpdown", "dpdown", "a")
    ear.hears("Ping, 1 of")
    ear.hears("Something pinged.")
    before = len(game.rumbles)
    game.tap("a")
    eventually(lambda: game.rumbles[before:] and game.rumble == (0, 0))
    assert max(game.rumbles[before:]) == (0xFFFF, 0)
    before = len(game.rumbles)
    game.tap("rightstick")
    ear.hears("Forces and motors are off.")
    game.tap("a", "dpdown")
    ear.hears(", 2 of")
    assert not game.rumbles[before:]
    assert Recording(tmp_path / "a.mcap").header.pace == 0.5


def test_a_match_with_no_window_speaks_and_keeps_its_json_apart(run, tmp_path):
    (tmp_path / "talker.py").write_text(TALKER)
    done = run("play", "talker.py", "--headless", "--speech-as-text", "--seconds", 0.1, "--json")
    assert done.stderr.splitlines() == [
        "Talker. Player 1: Medium bot.",
        "Hello there.",
        "Match over. The score is 0.",
    ]
    assert result_of(done.stdout)["game"] == "talker"


@pytest.mark.parametrize(("name", "key"), [("status", "q"), ("repeat", "x"), ("speech", "f2")])
def test_a_new_default_leaves_a_stored_key_alone(name, key):
    assert Keymap({})[name] == key
    for owner in ("keys1.left", "battle-pong.jump"):
        keymap = Keymap.for_all_games({owner: key})
        assert (keymap[owner], keymap[name]) == (key, "")


def test_options_last_for_one_run_unless_the_menu_changes_them():
    save_preferences(Preferences(speed=0.75))
    overrides = Overrides(load_preferences(), {"guide": True, "speed": 0.5})
    overrides.preferences.speed = 1.0
    overrides.save_the_rest()
    assert (overrides.preferences.guide, load_preferences()) == (True, Preferences())


def test_with_no_pad_a_cue_hums_on_its_motors_side_and_then_ends():
    mixer = CueSoundMixer()
    mixer.hum(Cue.buzz(0.05, sharpness=0))
    left, right = abs(mixer.render(4800)).max(axis=0)
    assert left > 0.2 > right == 0
    assert not mixer.render(4800).any()


def test_a_button_that_is_hammered_as_a_match_ends_does_not_skip_the_result(monkeypatch, clock):
    monkeypatch.setattr(router, "time", Mock(monotonic=clock))
    program = Mock(menu=Mock(is_open=False))
    pad = router.Router(Mock(), program)
    pad.press_pad("a")
    program.menu.is_open = True
    for rest_s, choices in ((0.3, 0), (0.5, 0), (1.0, 1), (0.1, 2)):
        clock.now_s += rest_s
        pad.press_pad("a")
        assert program.menu.move.call_count == choices
