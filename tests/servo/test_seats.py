import numpy as np
import pytest

from haptic_arcade import ArcadeError
from haptic_arcade.servo.seat_spec import parse_seat, settle_seats
from haptic_arcade.tracks import Cue
from support.matches import Played, Table


def settled(p1, p2, windowed=True, pads=(), turns=False):
    seats = [parse_seat(p1), parse_seat(p2)]
    specs = settle_seats(seats, windowed=windowed, pads=pads, turns=turns)
    return [str(spec) for spec in specs]


@pytest.mark.parametrize(
    ("given", "options", "expected"),
    [
        ((None, None), {}, ["mouse", "bot:medium"]),
        ((None, None), {"pads": [1]}, ["pad:1", "bot:medium"]),
        ((None, "pad"), {"pads": [1]}, ["mouse", "pad:1"]),
        (("mouse", "mouse"), {"turns": True}, ["mouse", "mouse"]),
        ((None, "mouse"), {"turns": True}, ["mouse", "mouse"]),
        ((None, "mouse"), {}, ["keys", "mouse"]),
        (("pad", "PAD:1"), {"pads": [1, 2]}, ["pad:2", "pad:1"]),
        ((None, None), {"windowed": False}, ["bot:medium", "bot:medium"]),
        (("virtual:hapkit",) * 2, {}, ["virtual:hapkit:mouse", "virtual:hapkit:bot:medium"]),
    ],
)
def test_open_seats_take_the_best_that_is_free(given, options, expected):
    assert settled(*given, **options) == expected


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (("mouse", "mouse"), {}, "same device"),
        (("pad", "pad"), {"pads": [1]}, "No gamepad was found for player 2"),
        (("keys", None), {"windowed": False}, "needs a window"),
        (("pad", None), {"pads": None}, "simulation cannot seat"),
        (("pad:0", None), {}, "count from 1"),
        (("virtual:toaster", None), {}, "virtual:hapkit"),
    ],
)
def test_a_seating_that_cannot_work_says_why(given, options, message):
    with pytest.raises(ArcadeError, match=message):
        settled(*given, **options)


@pytest.mark.parametrize("fps", [30, 60, 240])
def test_a_pointer_gives_smooth_motion_at_any_frame_rate(fps):
    table = Table("mouse", mode="table")
    table.seat.pointer.point((-0.4, -0.5, 0), -1)
    table.play(0.3)
    speeds = []
    for ms in range(0, 700, 4):
        # Samples are taken at each frame, and handed over every 4 ms.
        for frame in range(int((ms - 4) * fps / 1000) + 1, int(ms * fps / 1000) + 1):
            table.seat.pointer.point(
                (-0.4 + frame / fps, -0.5, 0), frame / fps, ms / 1000 - frame / fps
            )
        speeds.append(table.play(0.004).mallet.velocity[0])
    assert np.array(speeds[120:]) == pytest.approx(1, rel=0.04)


@pytest.mark.parametrize(
    ("right", "up", "axis", "sign"),
    [
        ((1, 0, 0), (0, 0.6, 0.8), 0, 1),
        ((-1, 0, 0), (0, -0.6, 0.8), 0, -1),
        ((0, 1, 0), (-1, 0, 0), 1, 1),
    ],
)
def test_keys_move_the_way_that_the_screen_shows(right, up, axis, sign):
    table = Table(mode="table")
    before = table.mallet.position
    table.seat.face(right, up)
    table.seat.keys = (1.0, 0.0, False)
    moved = np.subtract(table.play(0.2).mallet.position, before)
    assert sign * moved[axis] > 0.15
    assert moved[1 - axis] == pytest.approx(0)


def test_a_wall_rumbles_its_own_side_for_only_as_long_as_it_is_pressed():
    table = Table(mode="classic")
    table.seat.keys = (-1.0, 0.0, False)
    left, right = table.play(0.9).motors()[-1]
    assert left > 0.2
    assert right == 0
    table.seat.keys = (0.0, 0.0, False)
    assert tuple(table.play(0.3).motors()[-1]) == (0, 0)


@pytest.mark.parametrize("seat", ["keys", "virtual:hapkit:keys"])
@pytest.mark.parametrize("right", [-1.0, 1.0])
def test_letting_go_in_a_cut_corner_ends_its_force_and_hum(seat, right):
    table = Table(seat, mode="table")
    table.seat.keys = (right, -1.0, False)
    assert abs(table.play(0.9).samples()[-1, 4]) > 0.3
    table.seat.keys = (0.0, 0.0, False)
    assert tuple(table.play(0.4).motors()[-1]) == (0, 0)
    assert np.abs(table.samples()[-1, 4:]).max() < 0.05


def test_a_change_of_view_leaves_a_virtual_handle_where_it_is():
    table = Table("keys", "virtual:hapkit:mouse")
    table.match.seats[1].pointer.point((0.3, 0, 0), 0)
    for right in ((1, 0, 0), (0, 1, 0)):
        table.match.seats[1].face(right, (0, 0, 1))
        assert table.play(0.4).game.rink.mallets[1].position[0] == pytest.approx(0.3, abs=0.005)


def test_stopping_a_match_zeroes_a_handles_force_and_motor_and_it_ramps_in_again():
    table = Table("virtual:hapkit:keys")
    handle = table.seat.handle
    table.seat.keys = (1.0, 0.0, False)
    table.play(1)
    table.seat.mixer.play(Cue.buzz(1), 1)
    table.play(0.02)
    assert handle.command[0] < -0.3
    assert handle.motor_levels == (1,)
    table.match.stop_outputs()
    assert (handle.command, handle.motor_levels) == ((0, 0, 0), (0,))
    table.play(0.001)
    assert abs(handle.command[0]) < 0.01


def test_a_hum_that_is_not_a_level_stops_the_match():
    maze = Played("ghost-maze")
    maze.game.hums[0] = (float("nan"), 0.0)
    with pytest.raises(ArcadeError, match="hum"):
        maze.play(0.1)
