import math
import sys

import numpy as np
import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.devices.fusion import TiltFusion
from haptic_arcade.devices.motion import Motion
from haptic_arcade.devices.virtual import simulated
from haptic_arcade.devices.virtual_kinds import TILT_BOARD
from support.matches import Played
from support.shaking import shaken


@pytest.mark.parametrize("seed", [0, 1])
def test_ten_minutes_of_shaking_leave_under_a_degree_where_integration_is_lost(seed):
    run = shaken(125, seed)
    assert np.abs(run.fused_deg).max() < 1
    assert abs(run.integrated_deg[-1]) > 30


def resting(roll_deg, turn_deg_s=(0, 0, 0)):
    roll = math.radians(roll_deg)
    return Motion(tuple(np.radians(turn_deg_s)), (-9.81 * math.sin(roll), 0, 9.81 * math.cos(roll)))


def fed(fusion, motion, seconds):
    return [math.degrees(fusion.update(motion)[0]) for _ in range(round(seconds * 125))][-1]


def test_the_first_still_second_removes_a_large_bias_and_a_small_lean():
    fusion = TiltFusion(1 / 125)
    assert fed(fusion, resting(3, (2, 7, -1)), 5) == pytest.approx(0, abs=0.01)


def test_a_large_lean_at_rest_is_not_taken_for_level():
    assert fed(TiltFusion(1 / 125), resting(20), 3) == pytest.approx(15, abs=0.01)


def test_it_does_not_calibrate_while_moving_nor_later_in_play():
    fusion = TiltFusion(1 / 125)
    for n in range(16):
        fed(fusion, resting(4, (0, 20 * (-1) ** n, 0)), 0.2)
    assert fed(fusion, resting(4), 20) == pytest.approx(4, abs=0.3)
    assert not fusion.calibrated


def test_the_virtual_board_reads_its_own_tilt_through_its_sensor():
    board, chance = simulated(TILT_BOARD), np.random.default_rng(0)
    errors_m = []
    for n in range(1, 100):
        board.lead((*chance.uniform(-0.04, 0.04, 2), 0), 0.2)
        errors_m.append(np.subtract(board.read(0.3 * n), board.true_position))
    assert 0 < np.degrees(np.abs(errors_m).max() / 0.15) < 1


def test_the_mazes_angle_is_the_boards():
    maze = Played("ghost-maze", "virtual:tilt:mouse")
    maze.seat.handle.lead((math.radians(8) * 0.15, 0, 0), 0.3)
    assert math.degrees(maze.play(1).game.board.tilt_rad) == pytest.approx(8, abs=0.3)


class GyroMaze(Played):
    """A pad held with its front raised, whose gyro is out by 2° a second."""

    def __init__(self, pads, virtual):
        super().__init__("ghost-maze", "pad", pads=pads.present)
        self._pads, self._virtual, self.roll_rad = pads, virtual, 0.0

    def turn(self, degrees_s, seconds):
        rate, raised = math.radians(degrees_s), math.radians(30)
        for _ in range(round(seconds / 0.004)):
            self.roll_rad += rate * 0.004
            up = 9.81 * math.cos(self.roll_rad)
            self._virtual.sense(
                (0, -rate * math.sin(raised), math.radians(2) - rate * math.cos(raised)),
                (-9.81 * math.sin(self.roll_rad), up * math.cos(raised), -up * math.sin(raised)),
            )
            self._pads.poll()
            self.play(0.004)
        return self

    @property
    def degrees(self):
        return math.degrees(self.game.board.tilt_rad)


def test_a_pads_gyro_tilts_the_maze_until_its_stick_is_used(pads, plug):
    virtual = plug()
    maze = GyroMaze(pads, virtual)
    assert maze.turn(0, 3).degrees == pytest.approx(0, abs=0.1)
    assert maze.turn(40, 0.2).turn(0, 0.1).degrees == pytest.approx(8, abs=0.4)
    virtual.tilt(-1, 0)
    assert maze.turn(0, 1).degrees == pytest.approx(-15)
    virtual.tilt(0, 0)
    assert maze.turn(0, 0.5).degrees == pytest.approx(0, abs=1e-6)


def test_the_board_levels_if_the_gyro_falls_silent(pads, plug):
    maze = GyroMaze(pads, plug()).turn(0, 1.5).turn(-40, 0.2)
    assert maze.degrees < -6
    assert maze.play(0.5).degrees == pytest.approx(0, abs=1e-6)


def test_with_no_gyro_the_sticks_deflection_is_the_tilt(pads, plug):
    plug().tilt(0.575, 0)
    pads.poll()
    maze = Played("ghost-maze", "pad", pads=pads.present).play(1)
    assert math.degrees(maze.game.board.tilt_rad) == pytest.approx(7.5, abs=0.1)


def test_a_pad_that_is_levelled_during_a_pause_reads_level_afterward(pads, plug):
    maze = GyroMaze(pads, plug()).turn(0, 5).turn(40, 0.3)
    maze.match.hold(True)
    maze.roll_rad = 0.0
    maze.match.hold(False)
    assert maze.turn(0, 0.1).degrees == pytest.approx(0, abs=0.2)


def test_without_vqf_the_stick_still_tilts_and_the_board_says_what_it_needs(
    pads, plug, monkeypatch
):
    monkeypatch.setitem(sys.modules, "vqf", None)
    virtual = plug()
    virtual.tilt(0.4, 0)
    assert GyroMaze(pads, virtual).turn(-40, 0.3).degrees == pytest.approx(4.4, abs=0.1)
    with pytest.raises(ArcadeError, match="pip install vqf"):
        Played("ghost-maze", "virtual:tilt")
