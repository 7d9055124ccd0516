import contextlib
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from haptic_arcade import ArcadeError
from haptic_arcade.devices.pads import Pads
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.servo.warm_up import load_compiled_code
from support import rig
from support.programs import (
    Launcher,
    eventually,
    is_gone,
    require_compilers,
    require_screen_programs,
    xdotool,
)
from support.relays import Relay
from support.virtual_pad import VirtualPad

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _compiled():
    load_compiled_code(lambda _share: None)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps tests off the user's own settings, screen, speakers and gamepads."""
    folder = tmp_path / "home"
    monkeypatch.setenv("HAPTIC_ARCADE_HOME", str(folder))
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    # Only pads with no vendor id, which is to say virtual ones, are seen.
    monkeypatch.setenv("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000")
    monkeypatch.delenv("DISPLAY", raising=False)
    return folder


@pytest.fixture
def run(tmp_path):
    """Runs haptic-arcade to its end."""

    def run(*arguments):
        command = [*rig.COMMAND, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "timeout": 120}
        return subprocess.run(command, cwd=tmp_path, check=False, **options)

    return run


@pytest.fixture
def launch(tmp_path):
    """Starts haptic-arcade, and makes sure that it is gone afterward."""
    launcher = Launcher(tmp_path)
    yield launcher
    launcher.kill_all()


@pytest.fixture
def screen(monkeypatch):
    require_screen_programs()
    with rig.x_server() as server:
        monkeypatch.setenv("DISPLAY", server.display)
        monkeypatch.setenv(
            "HAPTIC_ARCADE_KEEP_QUALITY", "1"
        )  # or a busy machine changes the pixels
        yield server


@pytest.fixture
def playing(screen, launch):
    def start(*arguments, pad=False):
        xdotool("mousemove", 640, 600)
        game = launch("play", *arguments, "--record", "a.mcap", pad=pad)
        eventually(lambda: screen.shows_match() or is_gone(game.process))
        assert not is_gone(game.process), game.errors
        return game

    return start


@pytest.fixture(scope="session")
def compilers():
    require_compilers()


@pytest.fixture
def closing():
    """Closes what it is given, last first, when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture
def relay(tmp_path, closing):
    return closing(Relay(tmp_path / "relay"))


@pytest.fixture
def recorded(tmp_path):
    """Asks a question of a recording that is still being written."""

    def ask(question, name="a.mcap"):
        try:
            return question(Recording(tmp_path / name))
        except ArcadeError:
            return None

    return ask


class Clock:
    now_s = 100.0

    def __call__(self):
        return self.now_s


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def pads(clock):
    pads = Pads(clock)
    yield pads
    pads.close()


@pytest.fixture
def plug(pads):
    """Plugs a virtual pad into this process."""
    made = []  # keeps each callback alive for as long as SDL may call it

    def plug(*arguments, **options):
        made.append(VirtualPad(*arguments, **options).plug())
        pads.poll()
        return made[-1]

    pads.keep_alive = made
    return plug
