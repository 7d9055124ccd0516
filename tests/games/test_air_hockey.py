import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.games.air_hockey import power_ups, rink
from support.matches import Table


def speed(body):
    return math.hypot(*body.velocity)


@pytest.mark.parametrize(
    ("p1", "mode", "classic"),
    [
        ("mouse", "auto", False),
        ("virtual:hapkit", "auto", True),
        ("virtual:hapkit", "table", False),
    ],
)
def test_the_mode_follows_the_devices_unless_it_is_set(p1, mode, classic):
    assert Table(p1, mode=mode).game.rink.classic == classic


def test_classic_mallets_only_slide_and_the_puck_keeps_its_speed():
    table = Table("bot:hard", "bot:hard", mode="classic", puck_speed=2.4, seed=3).play(2)
    home_y = table.mallet.position[1]
    for _ in range(500):
        table.play(0.04)
        assert table.mallet.position[1] == home_y
        if table.puck.enabled and abs(table.puck.position[1]) < 0.75:
            assert speed(table.puck) == pytest.approx(2.4)
    assert len(table.events("hit")) > 5


def test_a_classic_side_wall_is_a_spring_while_the_mallet_stops_at_it():
    table = Table("virtual:hapkit:mouse", mode="classic").play(0.5)
    table.seat.pointer.point((1, 0, 0), 0)
    _, hand_x, _, _, force_n, _, _ = table.play(0.5).samples()[-1]
    assert table.mallet.position[0] == pytest.approx(rink.HALF_WIDTH_M - 0.07)
    depth_m = (hand_x - table.mallet.position[0]) / table.seat.mapping.scale
    assert depth_m > 0.001
    assert force_n == pytest.approx(-600 * depth_m, rel=0.02)


def test_the_sideways_force_of_a_hit_is_friction_times_stiffness_times_depth():
    table = Table(mode="classic").shoot((-0.1, -0.78), (1.2, -1.34))
    hand, face_y = table.game.hands[0][0], -rink.HALF_LENGTH_M + rink.FLAT_MALLET_DEPTH_M
    rows = []
    for _ in range(600):
        depth_m = max(face_y - (table.puck.position[1] - rink.PUCK_RADIUS_M), 0)
        table.match.tick(1)
        rows.append((hand.force[0], 0.2 * 800 * depth_m))
    felt, expected = np.array(rows).T
    assert expected.max() > 1
    assert felt == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("way", [-1, 1])
def test_a_hit_buzzes_and_drags_an_unheld_handle_the_way_that_the_puck_goes(way):
    table = Table("virtual:hapkit:mouse", mode="classic")
    table.seat.handle.grip(0)
    table.shoot((-0.1 * way, -0.78), (1.2 * way, -1.34))
    motor = [table.play(0.004).seat.handle.motor_levels[0] for _ in range(100)]
    assert 0.01 < sum(motor) * 0.004 < 0.1
    assert way * table.mallet.position[0] > 0.05
    assert (way * table.samples()[:, 4]).min() >= 0


@pytest.mark.parametrize("mode", ["classic", "table"])
def test_a_goal_scores_then_pauses_then_serves_at_random(mode):
    table, serves = Table(mode=mode), set()
    for goals in (1, 2, 3):
        table.shoot((0.135 if mode == "classic" else 0.1, 0.96), (0, 2)).play(0.2)
        assert table.game.scores == [goals, 0]
        assert table.of_kind("Frame")[-1].readouts["score1"] == str(goals)
        assert not table.play(1).puck.enabled
        serves.add(table.play(0.4).puck.velocity)
    assert len(serves) == 3


@pytest.mark.parametrize(("first_to", "winner"), [(2, 2), (0, None)])
def test_a_match_is_first_to_n_or_endless(first_to, winner):
    table = Table(mode="table", first_to=first_to)
    for _ in range(2):
        table.shoot((0.1, -0.96), (0, -2)).play(0.2)
    table.play(2)
    assert (table.match.over, table.match.result().winner) == (winner is not None, winner)


def test_the_arrow_keys_change_the_pucks_speed_at_once_within_its_range():
    table = Table(mode="classic").shoot((0, 0), (0.5, 1))
    table.match.act(0, "faster", True)
    assert speed(table.play(0.04).puck) == pytest.approx(2.0)
    for _ in range(20):
        table.match.act(0, "slower", True)
    assert speed(table.play(0.04).puck) == pytest.approx(0.6)
    assert len(table.of_kind("Input")) == 21


@pytest.mark.parametrize(("width_m", "conceded"), [(0.3, 0), (0.08, 1)])
def test_a_narrower_mallet_covers_less_of_the_goal(width_m, conceded):
    table = Table(mode="classic", mallet_width=width_m).shoot((0.11, -0.5), (0, -1.8))
    assert table.play(0.5).game.scores == [0, conceded]


def swing(target, seconds):
    table = Table("mouse", mode="table").shoot((0, -0.6), (0, 0))
    table.game.hands[0][0].glide_to(target, seconds)
    return table.play(seconds + 0.02)


def test_a_faster_swing_smashes_harder_and_is_felt_more():
    gentle, hard = swing((0, -0.6, 0), 0.2), swing((0, -0.6, 0), 0.07)
    assert speed(hard.puck) > 2.5 * speed(gentle.puck) > 3
    assert hard.motors().max() > 1.4 * gentle.motors().max()
    assert hard.samples()[:, 5].min() < 1.5 * gentle.samples()[:, 5].min() < 0


def test_a_side_swipe_sends_the_puck_sideways_and_spins_it():
    table = swing((0.07, -0.6, 0), 0.1)
    assert table.puck.velocity[0] < -0.5
    assert abs(table.puck.spin_rad_s[2]) > 1


def test_the_table_slows_the_puck_and_drags_on_the_hand():
    table = Table("mouse", mode="table").shoot((0.3, 0.1), (0, 0.5))
    table.game.hands[0][0].glide_to((0.4, -0.8, 0), 0.5)
    drag = table.play(0.45).samples()[20:, 4]
    assert 0.4 < speed(table.puck) < 0.46
    assert drag.max() < 0
    assert np.ptp(drag) > 0.05


@pytest.mark.parametrize("handicap", power_ups.HANDICAPS, ids=lambda handicap: handicap.title)
def test_a_token_hampers_the_other_player_for_a_while(handicap):
    table = swing((0, -0.6, 0), 0.2)
    effects = table.game.power_ups
    token = next(token for token, kind in effects.tokens.items() if kind is handicap)
    token.position, token.enabled = (0, 0), True
    assert table.play(0.6).events("power-up")[0].player == 0
    assert effects.handicaps == [power_ups.NORMAL, handicap]
    assert table.game.hands[1][0].feel == handicap.feel
    assert handicap.title in table.game.readouts["status2"]
    for _ in range(9):
        table.shoot((0.483, 0.3), (0, -0.7)).play(1)
    assert effects.handicaps[1] is power_ups.NORMAL


def test_each_handicap_changes_the_force_or_the_size():
    def push(handicap):
        table = Table("mouse", mode="table").play(0.6)
        table.game.power_ups.impose(0, handicap)
        table.game.hands[0][0].glide_to((0.4, -0.8, 0), 0.25)
        return -table.play(0.2).samples()[:, 4].min(), table.mallet.scale

    (normal_n, _), (syrup_n, _), (heavy_n, _), (_, narrow) = map(
        push, (power_ups.NORMAL, *power_ups.HANDICAPS)
    )
    assert min(syrup_n, heavy_n) > 3 * normal_n
    assert narrow == 0.6


def test_a_puck_left_lying_goes_to_the_other_player():
    table = Table(mode="table").shoot((0.45, -0.3), (0, 0)).play(9)
    assert [foul.player for foul in table.events("foul")] == [0]
    assert table.puck.position[1] > 0


@given(
    st.sampled_from(["classic", "table"]),
    st.lists(st.tuples(st.floats(-0.1, 0.1), st.floats(-0.1, 0.1)), min_size=30, max_size=30),
)
def test_wild_swings_at_the_puck_never_put_it_or_a_mallet_off_the_table(mode, misses):
    table = Table("mouse", mode=mode, top_speed=35, puck_speed=5).shoot((0.4, -0.85), (0.3, -0.5))
    for number, (dx, dy) in enumerate(misses):
        x, y, _ = table.puck.position
        table.seat.pointer.point((x + dx, y + dy, 0), number * 0.01)
        for _ in range(10):
            x, y, _ = table.play(0.003).puck.position
            assert abs(x) < rink.HALF_WIDTH_M - rink.PUCK_RADIUS_M + 0.003
            assert abs(y) < rink.HALF_LENGTH_M or abs(x) < table.game.rink.goal_half_m
            assert table.mallet.position[1] < -rink.MALLET_RADIUS_M + 0.003
