import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.games.shuffleboard.scoring import Markings
from haptic_arcade.games.shuffleboard.settings import ShuffleSettings
from haptic_arcade.games.shuffleboard.table import (
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    PEN_END_M,
    PLAY_LAYER,
    PUCK_RADIUS_M,
)
from haptic_arcade.games.shuffleboard.throwing import HOME_Y
from support.flicks import flick, thrown
from support.matches import Played

END = HALF_LENGTH_M
KNOCK_OFF = Markings.of(ShuffleSettings())
ZONES = Markings.of(ShuffleSettings(rules="zones"))


class Board(Played):
    def __init__(self, p1="mouse", p2="mouse", **settings):
        super().__init__("shuffleboard", p1, p2, **settings)
        self.table = self.game.table

    def press(self, action, pressed=True):
        self.match.act(self.game.player, action, pressed)
        return self

    def lead(self, start, end, seconds):
        """Move the pointer of the player whose turn it is, at a steady speed."""
        pointer = self.match.seats[self.game.player].pointer
        for point in np.linspace(start, end, round(seconds / 0.004) + 1)[1:].tolist():
            pointer.point((*point, 0), self.time_s)
            self.play(0.004)
        return self

    def grip_at(self, point):
        return self.lead(point, point, 0.6).press("grip").lead(point, point, 0.2)

    def throw(self, x, stop_y):
        """Throw for a place, and leave the puck sliding."""
        throw = self.game.throw
        speed_m_s = throw.flicks_for(stop_y - PEN_END_M) * throw.swing.flick_m_s
        start, release = (x, HOME_Y), (x, HOME_Y + 0.4 * speed_m_s)
        self.grip_at(start).lead(start, release, 0.4).press("grip", False)
        return self.lead(release, (x, release[1] + 0.4 * speed_m_s), 0.4)

    def take_turns(self, *shots):
        for x, stop_y in shots:
            throw = self.game.throw
            self.throw(x, stop_y).press("new-puck")
            self.play_until(lambda throw=throw: self.game.throw is not throw or self.game.finished)
        return self

    def at_rest(self):
        return self.play_until(lambda: not self.table.sliding)


def lanes(*stops):
    return [(0.065 * lane - 0.23, stop_y) for lane, stop_y in enumerate(stops)]


@pytest.mark.parametrize("friction", [0.02, 0.06, 0.8])
@pytest.mark.parametrize("slide_m", [0.3, 2.0, 4.4])
def test_a_puck_stops_where_coulomb_friction_says(friction, slide_m):
    board = Board(friction=friction)
    puck, speed_m_s = board.table.pucks[0], (2 * friction * 9.81 * slide_m) ** 0.5
    board.table.put(puck, (-0.2, -2), PLAY_LAYER)
    puck.velocity = (0.08 * speed_m_s, (1 - 0.08**2) ** 0.5 * speed_m_s)
    slid_m = np.hypot(*np.subtract(board.at_rest().table.places[0], (-0.2, -2)))
    assert slid_m == pytest.approx(slide_m, rel=0.01)


def test_a_knock_keeps_momentum_and_is_felt_by_both():
    board = Board()
    striker, struck = board.table.pucks[0], board.table.pucks[4]
    board.table.put(striker, (0, 0), PLAY_LAYER)
    board.table.put(struck, (0.02, 0.06), PLAY_LAYER)
    striker.velocity = (0, 1.5)
    board.play(0.01)
    assert (striker.mass_kg, struck.mass_kg) == (0.345, 0.345)
    assert np.add(striker.velocity, struck.velocity) == pytest.approx((0, 1.5, 0), abs=0.015)
    assert struck.velocity[1] > 1 > 0.4 > striker.velocity[1]
    assert min(board.play(0.02).motors(player).max() for player in (0, 1)) > 0.8


@pytest.mark.parametrize(
    ("start", "way"), [((0, END - 0.1), (0, 1)), ((0.178, 0), (1, 0)), ((-0.178, 0), (-1, 0))]
)
@pytest.mark.parametrize(("slide_m", "falls"), [(0.098, False), (0.102, True), (3, True)])
def test_a_puck_falls_into_the_gutter_once_its_centre_is_over_an_edge(start, way, slide_m, falls):
    board = Board()
    puck = board.table.pucks[0]
    board.table.put(puck, start, PLAY_LAYER)
    puck.velocity = np.multiply(way, (2 * 0.06 * 9.81 * slide_m) ** 0.5).tolist()
    board.play(1.5)
    x, y, z = puck.position
    assert (len(board.events("fall")), puck not in board.table.in_play) == (falls, falls)
    assert z == pytest.approx(-0.065 * falls, abs=1e-3)
    assert (max(abs(x) - HALF_WIDTH_M, y - END) > PUCK_RADIUS_M) == falls
    assert puck.velocity == pytest.approx((0, 0, 0), abs=1e-6)


@pytest.mark.parametrize("friction", [0.02, 0.06, 0.8])
def test_a_comfortable_flick_reaches_the_far_end_at_any_friction(friction):
    assert thrown(60, 0.35, 1.45, friction=friction)[1] == pytest.approx(2 * END, rel=0.02)


def test_the_throw_is_the_hands_velocity_times_a_gain():
    slow, fast = (thrown(60, 0.3, peak)[0] for peak in (0.8, 1.6))
    assert fast == pytest.approx(2 * slow, rel=0.01)
    assert thrown(60, 0.3, 0.8, throw_gain=1.5)[0] == pytest.approx(1.5 * slow, rel=0.001)


@pytest.mark.parametrize(("seconds", "peak", "release"), [(0.2, 1.6, 0.3), (0.45, 1.3, 1)])
@pytest.mark.parametrize("seat", ["mouse", "virtual:pantograph:mouse"])
def test_the_same_flick_gives_the_same_throw_at_any_frame_rate(seconds, peak, release, seat):
    throws = np.array(
        [
            thrown(fps, seconds, peak, release, phase, seat=seat)
            for fps in (30, 60, 144, 240)
            for phase in (0.1, 0.6)
        ]
    )
    assert (throws.max(axis=0) / throws.min(axis=0) < 1.02).all()


def test_a_slanted_flick_veers_by_less_than_its_slant():
    board = Board()
    flick(board, 60, 0.3, 1.3, slant=0.2)
    across, along, _ = board.game.throw.puck.velocity
    assert across / along == pytest.approx(0.04, rel=0.1)


def test_letting_go_gently_only_puts_the_puck_down():
    board = Board().grip_at((0, HOME_Y)).lead((0, HOME_Y), (0, HOME_Y + 0.1), 0.5)
    board.press("grip", False).play(1)
    assert (board.events("throw"), board.game.player) == ([], 0)
    assert len(board.throw(0, 2).events("throw")) == 1


def test_only_the_player_whose_turn_it_is_can_grip():
    board = Board()
    board.match.act(1, "grip", True)
    assert not board.game.throw.gripped


@pytest.mark.parametrize("seconds", [0.6, 1.2, 1.7])
def test_on_keys_the_slide_grows_evenly_with_the_wind_up_and_the_bar_foretells_it(seconds):
    board = Board("keys", throw_gain=0.5).press("grip")
    board.seat.keys = (0.0, 1.0, False)
    board.play(seconds)
    foretold_y = board.game.aids.bar.position[1]
    stop_y = board.press("grip", False).at_rest().table.places[3][1]
    assert stop_y - PEN_END_M == pytest.approx((END - PEN_END_M) * (seconds - 0.03) / 1.8, rel=0.02)
    assert stop_y == pytest.approx(foretold_y, abs=0.03)


def test_nothing_is_felt_until_the_puck_is_gripped_and_then_the_force_eases_in():
    beyond = (0.3, HOME_Y + 0.2)
    board = Board("virtual:pantograph:mouse").lead((0, HOME_Y + 0.2), beyond, 1).play(0.3)
    assert not board.samples()[:, 4:].any()
    board.records.clear()
    force_n = board.press("grip").play(0.4).samples()[:, 4]
    assert force_n[-1] < -1.5
    assert np.abs(np.diff(force_n)).max() < 0.25
    board.press("grip", False).play(0.02)
    assert board.seat.handle.command == (0, 0, 0)


@pytest.mark.parametrize(
    ("target", "axis", "wall_m"),
    [((-1, HOME_Y + 0.15), 0, -0.13), ((1, HOME_Y + 0.15), 0, 0.11), ((0, -1.9), 1, 0.32)],
)
@pytest.mark.parametrize("firmness", [0.3, 1.0])
def test_the_pantograph_meets_stiff_quiet_walls_where_the_originals_were(
    target, axis, wall_m, firmness
):
    board = Board("virtual:pantograph:mouse")
    handle, start = board.seat.handle, (0, HOME_Y + 0.15)
    handle.grip(firmness)
    board.grip_at(start)
    # The arm goes 3 mm past the wall.
    goal = list(handle.arm_position)
    centre_m, side = (-0.01, 0.22)[axis], np.sign(target[axis] - start[axis])
    goal[axis] = wall_m - centre_m - side * (0.02 - 0.003)
    handle.lead(tuple(goal), 0.6)
    board.play(1.2).records.clear()
    force_n = board.play(0.3).samples()[:, 4 + axis]
    depth_m = side * (handle.true_position[axis] + centre_m + side * 0.02 - wall_m)
    assert -side * force_n.mean() / depth_m == pytest.approx(1200, rel=0.2)
    assert np.ptp(force_n) < 0.15


def _inertia_n(board):
    """Half the difference in force between gaining and losing 1 m/s² at the device."""
    scale, hand = board.seat.mapping.scale, board.game.hands[0][0]
    hand.fit(stiffness_n_m=4000, damping_n_s_m=0, scale=scale)
    board.grip_at((0, HOME_Y))
    y, forces = hand.position[1], []
    for ms in range(400):
        y += scale * (0.3 - abs(ms - 200) / 1000) / 1000
        hand.glide_to((0, y, 0), 0.001)
        board.play(0.001)
        forces.append(hand.force[1])
    return (np.mean(forces[290:]) - np.mean(forces[90:200])) / 2


@pytest.mark.parametrize("felt_mass", [0.2, 0.345, 0.8])
def test_the_felt_mass_is_a_setting_and_a_key_turns_it_off(felt_mass):
    assert _inertia_n(Board(felt_mass=felt_mass)) == pytest.approx(felt_mass, abs=0.04)
    board = Board(felt_mass=felt_mass).press("inertia")
    assert _inertia_n(board) == pytest.approx(0, abs=0.03)
    assert board.of_kind("Frame")[2].readouts["notice"] == "INERTIA OFF"


def test_friction_is_viscous_when_slow_and_coulomb_when_fast_with_an_uneven_grain():
    def drag_n(speed_m_s):
        board = Board(inertia=False).grip_at((0, HOME_Y))
        hand = board.game.hands[0][0]
        hand.glide_to((0, HOME_Y + 0.3, 0), 0.3 / (speed_m_s * board.seat.mapping.scale))
        forces = []
        while hand.position[1] < HOME_Y + 0.29:
            board.play(0.001)
            forces.append(-hand.force[1])
        return np.array(forces)

    slowest, slow, fast, fastest = map(drag_n, (0.02, 0.04, 0.15, 0.3))
    assert slow.mean() == pytest.approx(2 * slowest.mean(), rel=0.03)
    assert fastest.mean() == pytest.approx(fast.mean(), rel=0.03)
    assert fast.min() >= 0.06 * 0.345 * 9.81 - 1e-6
    peaks = fast[1:-1][(fast[1:-1] > fast[:-2]) & (fast[1:-1] > fast[2:])]
    assert len(peaks) > 25
    assert peaks.std() > 0.04


def test_a_gripped_puck_knocks_a_waiting_one_and_the_hand_feels_it():
    def sideways_n(y):
        board = Board(inertia=False).grip_at((0, y))
        board.records.clear()
        return board.lead((0, y), (-0.12, y), 0.15).samples()[:, 4].max(), board.events("knock")

    (clear_n, none), (knocking_n, knocks) = sideways_n(HOME_Y + 0.1), sideways_n(HOME_Y - 0.045)
    assert (len(none), len(knocks) > 0) == (0, True)
    assert knocking_n > clear_n + 1


@pytest.mark.parametrize(
    ("markings", "from_end_m", "worth"),
    [
        (KNOCK_OFF, 0.02, 4),
        (KNOCK_OFF, 0.03, 3),
        (KNOCK_OFF, 0.12, 3),
        (KNOCK_OFF, 0.13, 2),
        (KNOCK_OFF, 0.27, 2),
        (KNOCK_OFF, 0.28, 1),
        (ZONES, 0.01, 3),
        (ZONES, 0.352, 3),
        (ZONES, 0.354, 2),
        (ZONES, 0.587, 2),
        (ZONES, 0.589, 1),
        (ZONES, 4.0, 1),
    ],
)
def test_what_a_place_is_worth(markings, from_end_m, worth):
    assert markings.points({0: (0, END - from_end_m)}) == [(0, worth)]


@given(st.dictionaries(st.integers(0, 7), st.tuples(st.just(0.0), st.floats(0, END)), min_size=1))
def test_in_knock_off_a_puck_scores_only_if_it_is_past_all_of_the_other_sides(places):
    def leads(puck):
        return all(
            y < places[puck][1] for other, (_, y) in places.items() if other // 4 != puck // 4
        )

    assert {puck for puck, _ in KNOCK_OFF.points(places)} == set(filter(leads, places))


def test_a_knock_off_round_is_scored_puck_by_puck_and_the_scorer_throws_first():
    board = Board()
    assert board.game.readouts["hammer2"] == "HAMMER"
    board.take_turns(*lanes(1.5, END - 0.01, 1.0, END - 0.2, -1.0, 1.2, 3.5, 2.0))
    scored = [e for e in board.of_kind("Event") if e.name in ("point", "hanger")]
    assert [(event.name, event.player) for event in scored] == [("hanger", 1), *[("point", 1)] * 2]
    assert np.diff([event.time_s for event in scored]) == pytest.approx(0.75, abs=0.01)
    assert sorted({frame.scores[1] for frame in board.of_kind("Frame")}) == [0, 4, 6, 7]
    assert "HANGER +4" in {frame.readouts["puck7"] for frame in board.of_kind("Frame")}
    assert [event.player for event in board.events("foul")] == [0]
    assert (board.game.scores, board.game.player) == ([0, 7], 1)
    assert board.game.readouts["hammer1"] == "HAMMER"


def test_after_a_blank_round_the_hammer_changes_sides():
    board = Board(foul_line="far").take_turns(*lanes(*[0.7, 3.5] * 4))
    assert (board.game.scores, board.game.player, len(board.events("foul"))) == ([0, 0], 1, 4)


def test_knock_off_ends_with_the_round_in_which_a_side_reaches_its_target():
    board = Board().take_turns(*lanes(*[END - 0.08, 3.5] * 4))
    assert (board.game.scores, board.game.finished) == ([12, 0], False)
    board.take_turns(*lanes(*[END - 0.8, 3.5] * 4))
    assert (board.game.scores, board.game.winner) == ([16, 0], 0)


def test_zones_adds_up_three_pucks_a_side_and_a_tie_plays_on():
    board = Board(rules="zones").take_turns(*lanes(2.4, 2.1, 0.0, 2.1, 2.1, 2.1))
    assert (board.game.scores, board.game.finished) == ([6, 6], False)
    board.take_turns(*lanes(2.4, 3.5, 3.5, 3.5, 3.5, 2.1))
    assert (board.game.scores, board.game.winner) == ([8, 9], 1)


@pytest.mark.parametrize("x", [0.02, -0.045, 0.2])
def test_asking_for_a_new_puck_hurries_the_slide_without_changing_it(x):
    def played(hurry):
        board = Board().take_turns((0, 1.8), (0.06, 2.1), (-0.07, 2.0))
        throw = board.throw(x, 2.5).game.throw
        started_s = board.time_s
        board.press("new-puck", hurry).play_until(lambda: board.game.throw is not throw)
        return board.time_s - started_s, np.array(list(board.table.places.values()))

    (slow_s, places), (quick_s, hurried_places) = played(False), played(True)
    assert quick_s < 0.7 * slow_s
    assert hurried_places == pytest.approx(places, abs=0.005)


def test_pausing_in_a_swing_puts_the_puck_down_and_moves_no_motor(pads, plug):
    virtual = plug()
    virtual.tilt(0, 1)
    pads.poll()
    board = Board("pad", pads=pads.present).press("grip").play(0.8)
    board.match.hold(True)
    calls = len(virtual.calls)
    board.press("grip", False).match.hold(False)
    assert virtual.calls[calls:] == []
    assert board.play(0.5).events("throw") == []


def test_a_pointer_that_is_put_back_after_a_pause_throws_nothing():
    back = (0, HOME_Y - 0.3)
    board = Board().grip_at(back)
    board.match.hold(True)
    board.match.hold(False)
    board.press("grip").lead((0, HOME_Y), (0, HOME_Y), 0.02).press("grip", False)
    assert board.lead((0, HOME_Y), (0, HOME_Y), 0.5).events("throw") == []


def test_a_pause_does_not_spoil_a_bots_throw():
    def stop_y(pause):
        board = Board("bot:hard")
        board.play_until(lambda: board.game.throw.gripped).play(0.1)
        board.match.hold(pause)
        board.match.hold(False)
        return board.play(1).at_rest().table.places[3][1]

    assert stop_y(True) == pytest.approx(stop_y(False), abs=0.001)


@pytest.mark.parametrize("gripping", [False, True])
def test_reset_asks_twice_once_there_is_a_score_and_starts_again(gripping):
    board = Board().take_turns(*lanes(*[2.0, 3.5] * 4), (0, 1.0))
    assert board.game.scores == [4, 0]
    board.grip_at((0.1, HOME_Y)) if gripping else board.throw(0, 2)
    assert board.press("reset").play(0.1).game.scores == [4, 0]
    board.press("reset").play(0.1)
    assert (board.game.scores, board.game.player, board.table.places) == ([0, 0], 0, {})
    assert not board.game.throw.gripped
    assert len(board.take_turns((0, 2.0)).table.places) == 1


def test_the_camera_follows_the_throw_and_comes_back():
    board = Board()
    ride = board.game.world.bodies[board.game.scene().cameras[0].body]
    rest_y, puck = ride.position[1], board.game.throw.puck
    board.throw(0, 2.0)
    gaps_m = []
    for _ in range(40):
        board.play(0.1)
        gaps_m.append(puck.position[1] - ride.position[1])
    assert 0 <= min(gaps_m) < max(gaps_m) < 0.7
    board.play(3.5)
    assert ride.position[1] == pytest.approx(rest_y, abs=0.01)
