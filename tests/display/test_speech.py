"""The voice, through a stand-in for Prism that runs in the real speaking process."""

import os
import sys

import pytest

from haptic_arcade.display import screen_reader, speech
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.speech import Voice
from support.programs import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it stands in for pgrep")

PRISM = """
import os, pathlib, time, types

class PrismError(Exception):
    pass

class Context:
    backends_count = 2

    def id_of(self, index):
        return types.SimpleNamespace(name=("ORCA", "SPEECH_DISPATCHER")[index])

    def create(self, kind):
        if kind.name not in os.environ["BACKENDS"]:
            raise PrismError

        def output(text, interrupt):
            if text == "Crash.":
                os._exit(1)
            time.sleep(60 * (text == "Hang."))
            with (pathlib.Path(__file__).parent / "heard").open("a") as heard:
                print(kind.name, interrupt, text, file=heard)

        features = types.SimpleNamespace(supports_is_speaking=False)
        return types.SimpleNamespace(output=output, features=features)
"""


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """Sets up what is running, and gives a function that lists what has been spoken."""

    def set_up(*backends, orca_runs=False):
        (tmp_path / "prism.py").write_text(PRISM)
        (tmp_path / "heard").touch()
        (tmp_path / "pgrep").write_text(f"#!/bin/sh\nexit {int(not orca_runs)}\n")
        (tmp_path / "pgrep").chmod(0o755)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        monkeypatch.setenv("BACKENDS", " ".join(backends))
        monkeypatch.setattr(speech, "CLOSE_WITHIN_S", 30.0)
        return lambda: (tmp_path / "heard").read_text().splitlines()

    return set_up


CURE = "For a voice, install Speech Dispatcher."


@pytest.mark.parametrize(
    ("setting", "backends", "orca_runs", "spoken", "printed"),
    [
        ("auto", ["SPEECH_DISPATCHER"], False, [], ""),
        ("auto", ["ORCA", "SPEECH_DISPATCHER"], True, ["ORCA True Hello."], ""),
        ("auto", ["SPEECH_DISPATCHER"], True, ["SPEECH_DISPATCHER True Hello."], ""),
        ("auto", [], True, [], f"{speech.NO_VOICE} {CURE}\nHello.\n"),
        ("on", ["SPEECH_DISPATCHER"], False, ["SPEECH_DISPATCHER True Hello."], ""),
        ("terminal", ["ORCA"], True, [], "Hello.\n"),
        ("off", ["ORCA"], True, [], ""),
    ],
)
def test_who_is_spoken_to(desktop, capsys, setting, backends, orca_runs, spoken, printed):
    heard = desktop(*backends, orca_runs=orca_runs)
    with Voice(Preferences(speech=setting)) as voice:
        voice.say("Hello")
    assert (heard(), capsys.readouterr()) == (spoken, ("", printed))


def test_text_stays_text(desktop):
    heard = desktop("ORCA")
    with Voice(Preferences(speech="on")) as voice:
        voice.say("<break/> [[h@loU]]\x1b\x00\ud800\n1second line")
    assert heard() == ["ORCA True (break/) ((h@loU)). 1second line."]


def test_news_waits_its_turn_unless_it_would_be_stale(desktop):
    heard = desktop("ORCA")
    with Voice(Preferences(speech="on")) as voice:
        voice.say("Short")
        voice.say_news("Long " * 400)
        voice.say_news("Goal")
        voice.repeat()
    assert [line[:15] for line in heard()[1:]] == ["ORCA False Long", *["ORCA True Goal."] * 2]


@pytest.mark.parametrize("fault", ["Crash", "Hang"])
def test_a_failing_reader_gives_way_to_the_terminal_and_is_tried_again(
    desktop, capsys, monkeypatch, fault
):
    heard = desktop("ORCA")
    monkeypatch.setattr(screen_reader, "ANSWER_WITHIN_S", 0.2)
    monkeypatch.setattr(speech, "RETRY_AFTER_S", 0.0)
    with Voice(Preferences(speech="on")) as voice:
        voice.say(fault)
        assert eventually(lambda: capsys.readouterr().err) == f"{fault}.\n"
        monkeypatch.setattr(screen_reader, "ANSWER_WITHIN_S", 30.0)
        voice.say("Back")
    assert heard() == ["ORCA True Back."]


def test_turning_speech_off_is_the_last_thing_said(capsys):
    preferences = Preferences(speech="terminal")
    with Voice(preferences) as voice:
        voice.say("Printed elsewhere", is_printed=True)
        preferences.speech = "off"
        voice.say("Off")
        voice.say("Unheard")
    assert capsys.readouterr().err == "Off.\n"
