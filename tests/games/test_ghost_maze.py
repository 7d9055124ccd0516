import itertools
import math
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.display.sound import SAMPLE_HZ, SoundMixer
from haptic_arcade.games.ghost_maze import board
from haptic_arcade.games.ghost_maze.cues import HUM_CEILING, TOUCHES, hum
from haptic_arcade.games.terms import Event
from haptic_arcade.servo.match import simulate
from support.matches import Played, request
from support.opponents import maze_slowdowns, maze_time_s

SIGNALS = ("left-wall", "right-wall", "drop", "too-fast")
PAIRS = list(itertools.combinations(SIGNALS, 2))


class Maze(Played):
    """Past the countdown, with the first hole where a test wants it."""

    def __init__(self, seat="mouse", hole_m=9.0, **settings):
        super().__init__("ghost-maze", seat, **settings)
        self.marble = self.game.marble
        if hole_m is not None:
            self.game.board.holes_m[0] = hole_m
        self.play(3.1).records.clear()

    def tilt(self, degrees):
        y = self.game.board.reach.home[1]
        self.seat.pointer.point((degrees / 15 * board.HALF_SLIDE_M, y, 0), self.time_s)
        return self

    def roll(self, x, speed_m_s):
        self.marble.position = (x, self.marble.position[1])
        self.play(0.008).records.clear()
        self.marble.velocity = (speed_m_s, 0)
        self.marble.spin_rad_s = (0, 0, -speed_m_s / board.MARBLE_RADIUS_M)
        return self

    def signals(self):
        return [event.name for event in self.of_kind("Event") if event.name in SIGNALS]


@pytest.mark.parametrize("degrees", [-10, 2, 15])
def test_the_marble_gathers_speed_as_a_rolling_ball_does(degrees):
    maze = Maze().tilt(degrees).play(0.15)
    before = maze.marble.velocity[0]
    gained = maze.play(0.2).marble.velocity[0] - before
    pull = math.sin(math.radians(degrees)) - math.copysign(0.002, degrees)
    assert gained / 0.2 == pytest.approx(5 / 7 * 9.81 * pull, rel=0.01)


def test_friction_stops_it_on_a_level_beam():
    maze = Maze().roll(-0.3, 0.1).play(9)
    assert maze.marble.velocity[0] == pytest.approx(0, abs=1e-3)
    assert maze.marble.position[0] + 0.3 == pytest.approx(
        0.01 / (2 * 5 / 7 * 0.002 * 9.81), rel=0.03
    )


def test_the_walls_are_the_originals_spring_and_damper():
    stiffness_per_kg = board.WALL.stiffness_n_m / board.MARBLE_KG
    damping_per_kg = 2 * board.WALL.damping_ratio * math.sqrt(stiffness_per_kg)
    assert (stiffness_per_kg, damping_per_kg) == pytest.approx((1e5, 500), rel=0.01)
    maze = Maze().roll(0.45, 1.0)
    path = [(maze.play(0.001).marble.position[0], maze.marble.velocity[0]) for _ in range(60)]
    places, speeds = np.transpose(path)
    assert 0.0005 < places.max() - board.HALF_RUN_M < 0.003
    assert speeds.min() == pytest.approx(-0.17, abs=0.03)


@pytest.mark.parametrize("drop_speed", [0.1, 0.4, 1.5])
@pytest.mark.parametrize("way", [-1, 1])
def test_it_drops_only_when_over_the_hole_and_slow_enough(drop_speed, way):
    for share, signal, level in ((0.9, "drop", 1), (1.15, "too-fast", 0)):
        maze = Maze(hole_m=0.2 * way, drop_speed=drop_speed)
        maze.roll(0.17 * way, share * drop_speed * way).play_until(maze.signals)
        assert maze.signals() == [signal]
        assert maze.events(signal)[0].at[0] == pytest.approx(0.2 * way, abs=0.035)
        height_m = maze.play(0.5).marble.position[1] - board.MARBLE_RADIUS_M
        assert height_m == pytest.approx(maze.game.board.beam_y(level), abs=1e-3)


@pytest.mark.parametrize(("degrees", "wall"), [(-15, "left-wall"), (4, "right-wall")])
def test_a_wall_taps_once_until_the_marble_has_left_it(degrees, wall):
    maze = Maze().tilt(degrees).play(4)
    assert maze.signals() == [wall]
    maze.tilt(-degrees / 4).play(0.12).tilt(degrees).play(2)
    assert maze.signals() == [wall]
    maze.tilt(-degrees).play(0.45).tilt(degrees).play(3)
    assert maze.signals() == [wall, wall]


@given(st.floats(-1, 1), st.floats(-2, 2))
def test_each_motor_gets_a_power_of_place_times_a_capped_speed(place, speed_m_s):
    left, right = hum(place * board.HALF_RUN_M, speed_m_s, 0.4)
    pace = HUM_CEILING * min(abs(speed_m_s) / 0.4, 1)
    assert (left, right) == pytest.approx(
        (pace * (1 - place) ** 2 / 4, pace * (1 + place) ** 2 / 4)
    )


def test_the_boards_motors_run_from_their_threshold_to_their_ceiling():
    maze = Maze("virtual:tilt:keys")
    motors = maze.seat.handle
    assert maze.play(0.5).marble.position[0] == pytest.approx(0, abs=0.002)
    maze.roll(0.2, 0.02).play(0.03)
    assert [255 * duty for duty in motors.motor_levels] == pytest.approx([0, 8.6], abs=0.3)
    maze.roll(0.475, -0.5).play(0.016)
    assert 255 * motors.motor_levels[1] == pytest.approx(32, abs=1)


def test_the_solenoid_strikes_once_for_a_wall_twice_for_a_drop_and_never_for_a_miss():
    for x, speed_m_s, taps in ((0.45, 0.6, 1), (0.15, 0.3, 2), (0.1, 0.6, 0)):
        maze = Maze("virtual:tilt:keys", hole_m=0.2).roll(x, speed_m_s).play(0.4)
        assert (len(maze.signals()), maze.seat.handle.taps) == (1, taps)


def _correlation(one, other):
    return np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other))


@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_the_four_signals_feel_different_even_on_one_motor(one, other):
    felt = [
        np.array([TOUCHES[name].own.levels_at(ms / 1000) for ms in range(300)])
        for name in (one, other)
    ]
    assert _correlation(*felt) < 0.5
    assert _correlation(*(levels.max(axis=1) for levels in felt)) < 0.65


@pytest.mark.parametrize(("one", "other"), PAIRS)
def test_the_four_signals_sound_different_even_in_mono(one, other):
    header, spectra = Played("ghost-maze", "bot").records[0], []
    for name in (one, other):
        mixer = SoundMixer()
        mixer.hear(header)
        mixer.hear(Event(name, 0, 0, (0, 0, 0), 1))
        power = np.abs(np.fft.rfft(mixer.render(SAMPLE_HZ // 2)[:, 0])) ** 2
        spectra.append(np.add.reduceat(power, 50 * 2 ** np.arange(8)))  # by octave, from 100 Hz
    assert _correlation(*spectra) < 0.6


def test_a_knock_stands_out_from_the_hum_that_leads_up_to_it():
    left = Maze().roll(-0.2, -0.7).play(0.8).motors()[:, 0]
    knock = left.argmax()
    assert left[knock] > 1.5 * left[knock - 2]
    assert left[knock + 18] == 0


def test_with_cues_off_nothing_is_felt():
    maze = Maze(cues=False).tilt(10).play(2)
    assert maze.signals() == ["right-wall"]
    assert not maze.motors().any()


@pytest.mark.parametrize(("levels", "ghost_level"), [(7, 4), (3, 1), (2, 0), (20, 20)])
def test_the_marble_is_unseen_from_the_ghost_level_to_the_finish(levels, ghost_level):
    maze = Maze("bot:hard", None, levels=levels, ghost_level=ghost_level)
    maze.play_until(lambda: maze.game.finished).play(0.1)
    seen = {frame.scores[0] + 1: frame.poses[7] > 0 for frame in maze.of_kind("Frame")}
    assert seen == {n: not 0 < ghost_level <= n <= levels for n in range(1, levels + 2)}


def test_the_view_tilts_with_the_board():
    maze = Maze().tilt(10).play(0.3)
    camera = maze.game.scene().cameras[0]
    w, _, _, z = maze.game.world.bodies[camera.body].pose[3:7]
    assert math.degrees(2 * math.atan2(z, w)) == pytest.approx(10)


def test_the_clock_runs_from_the_countdown_to_the_last_drop():
    records = []
    result = simulate(request("bot:hard", game="ghost-maze"), records.append)
    at_s = {record.name: record.time_s for record in records if isinstance(record, Event)}
    assert result.race_s == pytest.approx(at_s["drop"] - at_s["go"], abs=1e-3)
    assert records[-2].readouts["clock"] == f"{result.race_s:.2f}"
    assert (result.winner, result.scores, result.events["finish"]) == (1, [7], 1)


def test_a_maze_that_nobody_plays_runs_out_of_time():
    match = Played("ghost-maze", "mouse").match
    match.tick(4000 * 700)
    assert (match.over, match.result().winner, match.result().race_s) == (True, None, None)


@given(st.integers(0, 10**6))
def test_holes_are_random_but_clear_of_the_walls_and_of_the_last(seed):
    holes = np.array(Played("ghost-maze", seed=seed, levels=20).game.board.holes_m)
    assert np.abs(holes).max() < board.HALF_RUN_M - 0.1
    assert np.abs(np.diff(holes, prepend=0)).min() >= 0.28
    assert len(set(holes)) == 20


@pytest.mark.parametrize("ghost_level", [4, 1])
def test_the_cues_carry_enough_to_play_by(ghost_level):
    felt = np.array(maze_slowdowns(range(20), ghost_level=ghost_level))
    numb = np.array(maze_slowdowns(range(12), ghost_level=ghost_level, cues=False))
    assert (felt <= 2).mean() >= 0.95
    assert (numb <= 2).mean() < 0.5


def test_a_better_bot_is_quicker():
    hard, medium, easy = (
        statistics.median(maze_time_s(seed, f"bot:{level}") for seed in range(15))
        for level in ("hard", "medium", "easy")
    )
    assert hard < medium < easy < 60


@pytest.mark.parametrize("drop_speed", [0.1, 1.5])
@pytest.mark.parametrize("level", ["easy", "hard"])
def test_a_bot_finishes_at_either_end_of_the_settings(level, drop_speed):
    for seed in range(4):
        assert maze_time_s(seed, f"bot:{level}", drop_speed=drop_speed, ghost_level=1) < 300


@pytest.mark.parametrize("kind", ["tilt", "hapkit", "pantograph"])
def test_a_bot_finishes_on_every_virtual_device(kind):
    assert maze_time_s(3, f"virtual:{kind}:bot:hard") < 15


def test_a_force_device_feels_the_marbles_weight():
    maze = Maze("virtual:hapkit:keys").roll(-0.4, 0).play(0.1)
    assert maze.samples()[-1, 4] < -0.4


def test_a_key_tilts_gradually_and_the_board_levels_when_it_is_let_go():
    maze = Maze("keys")
    maze.seat.keys = (1.0, 0.0, False)
    angles = [math.degrees(maze.play(seconds).game.board.tilt_rad) for seconds in (0.1, 0.5)]
    assert angles == pytest.approx([3, 15], abs=0.5)
    maze.seat.keys = (0.0, 0.0, False)
    assert maze.play(0.25).game.board.tilt_rad == pytest.approx(0, abs=1e-6)
