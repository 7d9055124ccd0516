"""Real drivers under the real window."""

import pytest

from haptic_arcade.servo.recording.reader import Recording
from support import rigs
from support.programs import eventually, is_gone, xdotool
from support.terminals import Served
from support.vendors import Touch

pytestmark = pytest.mark.usefixtures("compilers")


def test_a_hapkit_grips_by_the_keyboard_and_loses_its_force_to_a_pause(playing, closing, tmp_path):
    served = closing(Served(rig := rigs.Hapkits()))
    served.set_up("hapkit")
    game = playing("shuffleboard", "--seed", 1)
    eventually(lambda: game.has_begun)
    xdotool("keydown", "space")
    served.do(lambda: rig.handle.lead((-0.0405, 0, 0), 0.3))
    eventually(lambda: rig.handle.true_position[0] < -0.038 and rig.force_n > 0.2)
    xdotool("keyup", "space", "key", "Escape")
    eventually(lambda: rig.is_off)
    served.unplug()
    eventually(lambda: is_gone(game.process))
    assert "was unplugged" in game.errors
    assert Recording(tmp_path / "a.mcap").header.seats[0].name == "Hapkit"


def test_a_phantoms_player_walks_by_the_keys_and_swings_by_its_button(
    playing, tmp_path, monkeypatch, recorded, last_pose
):
    touch = Touch(tmp_path, monkeypatch)
    playing("battle-pong", "--p1", "phantom", "--set", "practice=on")
    eventually(lambda: last_pose(1))
    xdotool("keydown", "a")
    touch.place((0.03, 0, 0), buttons=1)
    eventually(lambda: last_pose(1)[0] < -2.5)
    assert recorded(lambda r: [each.action for each in r.inputs]) == ["swing"]
    assert last_pose(2)[0] - last_pose(1)[0] > 0.3
    assert touch.wrongs == []
