"""The examples and the tutorial, and what a student's own game is given."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import haptic_arcade
from haptic_arcade import ArcadeError, read_track
from haptic_arcade.devices.kinds import parse_address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.games.catalog import find_game
from haptic_arcade.games.options import settings_from
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.recording.reader import Recording
from support.matches import request
from support.programs import eventually, is_gone, xdotool
from support.relays import call, session_at
from support.terminals import Served, SliderBoard

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
GAMES = sorted(str(path) for path in EXAMPLES.glob("*.py") if "driver" not in path.name)


def felt(name, x, y=0.0, speed_m_s=0.0):
    """The force on a hand that is there, and moves right at that speed."""
    kind = find_game(str(EXAMPLES / f"{name}.py"))
    game = kind(settings_from(kind.settings_type, {}), 0, [2])
    hand = game.hands[0][0]
    for place in np.linspace(0, 1, 50):
        hand.place(x * place, y * place, 0, speed_m_s)
        game.on_tick()
        game.world.step(4)
    game.world.step(800)
    return hand.force[0]


def test_the_classics_obey_their_laws():
    assert felt("wall", 0.08) == 0
    assert felt("wall", 0.1 - 0.2 / 12 + 0.005) == pytest.approx(-400 * 0.005, rel=0.02)
    assert [felt("spring", x) for x in (-0.05, 0.1)] == pytest.approx([1.5, -3.0])
    assert [felt("damper", 0.1, speed_m_s=v) for v in (0, 0.2)] == pytest.approx([0, -0.6])
    trough, ridge = (felt("texture", x, speed_m_s=0.2) for x in (-0.09, -0.075))
    assert ridge < trough - 0.2 < -0.2
    pushes = np.sign([felt("bump_and_valley", x) for x in (-0.11, -0.07, 0.07, 0.11)])
    assert list(pushes) == [-1, 1, 1, -1]
    assert felt("force_law", 0.11) > 0.5 > -0.5 > felt("force_law", 0.13)


def test_the_mass_is_felt_as_its_mass():
    kind = find_game(str(EXAMPLES / "mass.py"))
    game = kind(kind.settings_type(), 0, [2])
    hand = game.hands[0][0]
    for time_s in np.arange(2400) / 4000:
        hand.place(time_s**2 / 2, 0, 0, time_s)
        game.world.step()
    assert hand.force[0] == pytest.approx(-0.5, rel=0.03)


@pytest.mark.parametrize("game", GAMES, ids=lambda path: Path(path).stem)
def test_each_example_pushes_a_handle_and_has_a_scene(game):
    records = []
    simulate(request("virtual:pantograph:bot", game=game, seconds=2.5), records.append)
    header, frames = records[0], [each for each in records if hasattr(each, "poses")]
    assert len(header.scene.props) >= 2
    forces_n = np.reshape([n for frame in frames for n in frame.seats[0].samples], (-1, 7))[:, 4:]
    assert 0.1 < np.linalg.norm(forces_n, axis=1).max() <= header.seats[0].peak_force_n + 1e-4


def test_examples_use_only_the_public_names_and_the_tutorial_quotes_them():
    for path in EXAMPLES.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and "haptic_arcade" in node.module:
                assert node.module == "haptic_arcade"
                assert {each.name for each in node.names} <= set(haptic_arcade.__all__)
            assert not (isinstance(node, ast.Attribute) and node.attr.startswith("_"))
    assert all(getattr(haptic_arcade, name) for name in haptic_arcade.__all__)
    assert len((EXAMPLES / "wall.py").read_text().splitlines()) <= 15
    assert len((EXAMPLES / "brick_breaker.py").read_text().splitlines()) < 100
    everything = "".join(path.read_text() for path in EXAMPLES.glob("*.*"))
    tutorial = (ROOT / "docs/your-own-game.md").read_text()
    quoted = re.findall(r"```(?:python|toml)\n(.*?)```", tutorial, re.DOTALL)
    assert len(quoted) > 4
    squeezed = "".join(everything.split())
    assert [each for each in quoted if "".join(each.split()) not in squeezed] == []


def test_the_brick_breaker_can_be_won_and_lost():
    game = str(EXAMPLES / "brick_breaker.py")
    won, lost = (simulate(request(f"bot:{level}", game=game)) for level in ("hard", "easy"))
    assert (won.winner, won.scores, won.events["brick"]) == (1, [320], 32)
    assert (lost.finished, lost.winner, lost.events["miss"]) == (True, None, 3)


def test_a_game_in_a_file_gets_a_pad_a_recording_and_a_broadcast(launch, relay, tmp_path):
    (tmp_path / "shared_cues.py").write_text(
        "from haptic_arcade import Cue\nHUM = Cue.buzz(1, 0.5)"
    )
    (tmp_path / "mine.py").write_text(
        (EXAMPLES / "wall.py").read_text()
        + "        self.emit('hum', 0, (0, 0))\n        self.readouts['score'] = 7\n\n"
        + "    import shared_cues\n    touches = {'hum': shared_cues.HUM}\n"
    )
    options = ("--headless", "--seconds", 0.5, "--record", "a.mcap", "--json")
    game = launch("play", "mine.py", *options, "--broadcast", relay.url, pad=True)
    assert (game.result["game"], game.result["events"]) == ("wall", {"hum": 1})
    assert any(map(any, game.rumbles))
    assert Recording(tmp_path / "a.mcap").last_frame.readouts == {"score": "7"}
    (tmp_path / "a.vtt").write_text(call(f"{session_at(game.link).api}/track.vtt")[1])
    assert read_track(tmp_path / "a.vtt").summary().motors[0].peak == 0.5


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("self.add_player()", "self.add_plyer()", "line 10)\n    self.add_plyer()"),
        ("size_m=(0.04,", "size_m=(-0.04,", "above 0, not -0.04 (", ),
        ("self.add_player()", "self.add_player().push((1e999, 0))", "line 10)"),
        ("self.add_player()", "__import__('haptic_arcade').load_cue('no.ahap')", "line 10)"),
        ("self.add_player()", "self.add_player(); self.finish('me')", "line 10)"),
        ("self.add_player()", "self.colors[self.world.add_disc((0, 0), radius_m=1)] = 'red'; "
         "self.add_player()", ".color"),
        ("build(self):", "build(self)", "line 9"),
        ("def build", "def biuld", "needs a method called build"),
        ("players = 1", "players = 1\n    def on_tick(self, dt): pass", "`def on_tick(self)` ("),
        ("players = 1", "players = 1\n    def on_tik(self): pass", "Name it on_tick"),
        ("players = 1", "players = 1\n    def target(self, player): pass", "line 8)"),
        ("players = 1", "players = 1\n    scene = property(lambda self: 1)", "`def scene(self)`"),
        ("players = 1", "players = 1\n    touches = {'a': 0.2}", "must be a cue"),
        ("players = 1", "players = 1\n    actions = 'kick'", "must be a list"),
        ("    players = 1", "    players = 1\n    from haptic_arcade import Action as A\n"
         "    actions = [A('a', 'A', 'Spacebar')]", "is not a key"),
        ("self.add_player()", "self.add_player(); self.scores[0] = 0.5", "whole numbers"),
        ("players = 1", "", "set `players = 1`"),
    ],
)  # fmt: skip
def test_a_mistake_is_named_with_its_line(tmp_path, before, after, words):
    (path := tmp_path / "mine.py").write_text(
        (EXAMPLES / "wall.py").read_text().replace(before, after)
    )
    with pytest.raises(ArcadeError) as raised:
        simulate(request("bot", "bot", game=str(path), seconds=0.1), lambda _record: None)
    assert words in str(raised.value)


def test_two_players_at_one_keyboard_each_have_a_key(playing, recorded):
    playing(EXAMPLES / "sumo.py", "--p1", "keys", "--p2", "keys")
    xdotool("key", "Return", "key", "space")
    inputs = eventually(lambda: recorded(lambda made: made.inputs[3:] and made.inputs))
    assert [each.player for each in inputs if each.pressed] == [1, 0]


def test_a_game_with_no_rules_is_not_simulated_for_ever():
    with pytest.raises(ArcadeError, match="endless"):
        simulate(request("bot", game=str(EXAMPLES / "wall.py")))


def test_an_installed_game_is_in_the_menu_and_a_broken_one_spoils_nothing(
    screen, launch, run, tmp_path, monkeypatch
):
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, EXAMPLES], check=True)
    (points,) = (tmp_path / "site").glob("*/entry_points.txt")
    points.write_text(points.read_text() + "\nBent = no_such_module:Game\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert "Cannot load bent: ModuleNotFoundError" in run("sim", "bent").stderr
    menu = launch()
    eventually(screen.shows_menu)
    xdotool("mousemove", 1000, 400)
    for key in (*["Down"] * 4, "Return", "Down", "Return", "Return"):
        xdotool("key", key)
    lime = (190, 230, 55)
    eventually(lambda: screen.count_of(lime, 40) > 5000 or is_gone(menu.process))
    assert not is_gone(menu.process), menu.errors


def test_the_example_driver_is_given_guarded_forces_and_its_mistakes_stop_them(launch, closing):
    slider = closing(Served(SliderBoard()))
    seat = f"driver:{EXAMPLES / 'slider_driver.py'}:{slider.port}"
    game = launch("play", EXAMPLES / "spring.py", "--headless", "--p1", seat)

    def forces_mn():
        return list(map(int, bytes(slider.received).rpartition(b"\n")[0].split()))

    eventually(lambda: min(forces_mn(), default=0) < -1150)  # 30 N/m at 40 mm
    assert -50 < next(filter(None, forces_mn())) < 0  # it ramps in
    assert min(forces_mn()) > -1300
    slider.device.line = b"%.2f mm\n"
    assert game.wait() == 1
    assert "slider_driver.py, line 37)\n    return (float(" in game.errors
    eventually(lambda: forces_mn()[-1] == 0)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("mass_kg=0.04,", "", "mass_kg"),
        ("def write", "def send", "a write method"),
        ("self.port = serial", "self.read = lambda: (20,); return; serial", "Give metres"),
        ("rate_hz=1000", "rate_hz=333", "rate_hz"),
        ("serial.Serial(place,", "serial.Serial('no-port',", "line 28)"),
        ("self.port = serial", "self.read = lambda: (1e999,); return; serial", "finite"),
    ],
)
def test_a_faulty_driver_is_refused(tmp_path, before, after, words):
    path = tmp_path / "mine.py"
    path.write_text((EXAMPLES / "slider_driver.py").read_text().replace(before, after))
    with pytest.raises(ArcadeError, match=re.escape(words)):
        Rack().open(parse_address(f"driver:{path}"))
