"""High contrast, measured on what is really drawn."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from haptic_arcade.display.contrast import at_least, luminance
from haptic_arcade.games.catalog import BUILT_IN
from support.programs import require_library

BRICK_BREAKER = str(Path(__file__).parents[2] / "examples" / "brick_breaker.py")
# The piece is the ball or has a trail, or else is the last body. Its pixels are those that change
# when it is taken away.
MEASURE = """
import json, sys
import numpy as np
from haptic_arcade.display.contrast import luminance
from haptic_arcade.display.shooting import Shoot
from haptic_arcade.servo.match import simulate
from haptic_arcade.servo.messages import Start
from haptic_arcade.servo.records import POSE_WIDTH, Frame

shoot, ratios = Shoot(), {}
for game in sys.argv[1:]:
    records = []
    simulate(Start(game, seconds=2.5), records.append)
    header, frames = records[0], [each for each in records if isinstance(each, Frame)]
    props = [prop for prop in header.scene.props if prop.body is not None]
    piece = ([prop for prop in props if prop.trail_m or prop.skin == "ball"] or props)[-1].body
    scale_at = header.scene.followed_bodies.index(piece) * POSE_WIDTH + 7
    view = shoot.view_of(header)
    view.set_contrast(is_high=True)
    view.stage.aim(view.cameras[0])
    for frame in frames[::-100]:  # until it is in sight
        pictures = []
        for scale in (1.0, 0.0):
            frame.poses[scale_at] = scale
            view.pose(frame.time_s, [frame], [])
            shoot.photograph(view, [])
            pictures.append(shoot.photograph(view, [])[..., 2::-1] / 255)
        if (differs := (pictures[0] != pictures[1]).any(axis=2)).any():
            break
    over, under = (np.median([luminance(each) for each in p[differs]]) for p in pictures)
    ratios[game] = (over + 0.05) / (under + 0.05)
print(json.dumps(ratios))
"""


@pytest.mark.parametrize("color", [(0, 0, 0), (0, 0, 1), (1, 0, 0), (0.17, 0.08, 0.04)])
def test_any_colour_can_be_made_bright_enough(color):
    assert luminance(at_least(color, 0.55)) == pytest.approx(0.55, abs=0.005)


def test_in_every_game_the_piece_stands_out_from_what_is_behind_it():
    require_library("EGL")
    command = [sys.executable, "-c", MEASURE, *BUILT_IN, BRICK_BREAKER]
    ratios = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert all(ratio >= 4.5 for ratio in ratios.values()), ratios
