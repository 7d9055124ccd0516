"""Walls on a device without our firmware, as the engine fits them to its delay."""

import pytest

from haptic_arcade.devices.stiffness import Wall
from support.walls import GRIPS, press, safe_wall, through_engine


@pytest.mark.parametrize("grip", GRIPS.values())
@pytest.mark.parametrize("delay_s", [0.001, 0.002, 0.004, 0.016])
def test_the_wall_that_the_engine_chooses_is_quiet(delay_s, grip):
    wall = safe_wall(delay_s)
    verdict = press(through_engine(wall, delay_s), grip)
    assert verdict.is_quiet
    assert verdict.stiffness_n_m == pytest.approx(wall.stiffness_n_m, rel=0.05)


@pytest.mark.parametrize("delay_s", [0.001, 0.002, 0.004])
def test_the_same_stiffness_as_a_plain_spring_is_not(delay_s):
    plain = Wall(safe_wall(delay_s).stiffness_n_m, 0.0)
    assert not press(through_engine(plain, delay_s), GRIPS["light"]).is_quiet
