"""The manual's controls and rules, one by one."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haptic_arcade import ArcadeError
from haptic_arcade.games.battle_pong import GAME
from haptic_arcade.games.battle_pong.arena import (
    BALL_RADIUS_M,
    CEILING_M,
    GRAVITY_M_S2,
    HALF_LENGTH_M,
    HALF_WIDTH_M,
    PLANE_M,
    PLAYER_HEIGHT_M,
    flown,
)
from haptic_arcade.games.battle_pong.look import MINE_BLACK, MINE_RED, SPIN_BLUE
from haptic_arcade.games.battle_pong.status import MINES
from support.court import Court


def colors_drawn(court, body):
    return {
        prop.color
        for prop in court.game.scene().props
        if prop.body == body.index and (not prop.shown_by or court.shown.get(prop.shown_by))
    }


def test_the_keys_are_the_manuals():
    keys = {action.name: (action.key, action.other_key) for action in GAME.actions}
    assert keys["jump"] == ("space", "lcontrol")
    names = ("gun", "use", "lay", "detonate", "next-mine", "reset", "new-ball")
    assert [keys[name][0] for name in names] == ["tab", "e", "z", "c", "`", "0", "t"]
    assert [keys[f"{kind}-mine"][0] for kind in MINES] == ["1", "2", "3", "4"]


def test_with_no_opponent_the_middle_is_a_wall_and_with_one_it_is_not():
    alone, together = Court(practice=True), Court()
    for court in (alone, together):
        court.throw((2, -1, 2), (0, 5, 0)).play(0.4)
    assert alone.health == [99]
    assert alone.ball.velocity[1] == pytest.approx(-5, rel=0.01)
    assert together.ball.position[1] > 0.9


def test_a_hit_against_the_middle_wall_starts_the_holding_clock_again():
    court = Court(practice=True).throw((2, -1, 3), (0, 5, 0))
    court.rally.state.held_ticks = 240
    assert court.play(0.8).health == [99]


@pytest.mark.parametrize("player", [0, 1])
def test_a_player_walks_left_right_forward_and_back_as_they_face(player):
    court, facing = Court(), 1 - 2 * player
    body = court.game.fighters[player].walker.body
    for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        court.stand(0, 0, player).game.walks[player] = way
        court.play(0.4)
        assert body.position[:2] == pytest.approx([facing * 1.55 * part for part in way], abs=0.1)


def test_a_player_can_go_anywhere_in_the_court_and_no_further():
    court = Court()
    court.game.walks[0] = (0.7, 0.7)
    court.play(5)
    assert court.me.walker.body.position == pytest.approx(
        (HALF_WIDTH_M - 0.4, HALF_LENGTH_M - 0.4, 0)
    )


def test_the_paddle_goes_with_its_player_and_the_hand_feels_nothing_of_it():
    court = Court("virtual:phantom:bot")
    court.game.walks[0] = (0.0, 1.0)
    court.play(0.6)
    assert court.me.walker.at[1] > -3
    assert court.paddle_offset() == pytest.approx((0, 0, 0), abs=0.01)
    assert not court.samples()[:, 4:].any()


def test_a_jump_lifts_the_reach_and_only_works_from_the_ground():
    court, heights = Court().press("jump"), []
    for _ in range(70):
        heights.append(court.play(0.02).me.paddle.body.position[2] - PLANE_M)
        if len(heights) == 20:
            court.press("jump")
    assert max(heights) == pytest.approx(0.92, abs=0.05)
    assert heights[-1] == pytest.approx(0, abs=1e-3)
    assert len(court.events("jump")) == 1


def test_each_bounce_costs_the_side_that_it_is_on_one_point():
    court = Court().throw((2, 3, 1.5)).play(2.6)
    assert court.health == [99, 97]
    assert [event.player for event in court.events("bounce")] == [1, 1]


def test_a_ball_that_is_held_for_five_seconds_drains_a_point_a_second():
    court = Court().throw((2, -3, 1.5))
    court.game.world.gravity = (0, 0, 0)
    assert court.play(4.9).health == [99, 99]
    assert court.play(3.2).health == [95, 99]
    assert court.shown["state1"] == "RETURN THE BALL!"
    court.ball.velocity = (0, 12, 0)
    assert court.play(1.2).health == [95, 99]


def test_resetting_the_ball_feeds_it_to_you_but_does_not_stop_the_drain():
    court = Court().throw((2, 3, 1.5)).press("new-ball").play(0.52)
    assert court.ball.position == pytest.approx((0, -2.2, PLANE_M), abs=0.1)
    assert court.ball.velocity[1] < 0
    for _ in range(12):
        court.press("new-ball").play(0.5)
    assert court.events("drain")


def test_a_dead_ball_is_served_again():
    court = Court().throw((2.7, -6.2, BALL_RADIUS_M)).play(4.7)
    assert len(court.events("serve")) == 1


@pytest.mark.parametrize("end", [-1, 1])
def test_each_end_has_a_back_wall_that_its_own_player_does_not_see(end):
    court = Court().throw((2, end * 5.5, 2), (0, end * 6, 0)).play(0.3)
    assert court.ball.velocity[1] * end < -3
    wall = [p for p in court.game.scene().props if p.at[1] == end * HALF_LENGTH_M and p.tip_deg]
    assert wall
    assert {prop.unseen_by for prop in wall} == {int(end > 0)}


def test_the_ceiling_is_at_twice_a_players_height_and_takes_only_the_vertical_speed():
    court = Court().throw((-2, -3, 3), (1, 2, 8))
    court.play_until(lambda: court.events("wall"))
    assert court.ball.position[2] + BALL_RADIUS_M == pytest.approx(2 * PLAYER_HEIGHT_M, abs=0.01)
    assert court.ball.velocity == pytest.approx((1, 2, 0), abs=0.04)


@settings(max_examples=25)
@given(st.floats(-6, 6), st.floats(-3, 3), st.floats(-5, 9), st.floats(0.1, 1.4))
def test_the_flight_that_the_assist_and_the_bots_foresee_is_the_real_one(vx, vy, vz, seconds):
    court = Court().press("gun").press("gun", player=1).throw((1, 0, 2), (vx, vy, vz))
    foreseen = flown((1, 0, 2), (vx, vy, vz), GRAVITY_M_S2, round(seconds, 3))
    assert court.play(round(seconds, 3)).ball.position == pytest.approx(foreseen[0], abs=0.03)


def test_tab_swaps_the_paddle_for_a_gun_that_the_ball_passes_through():
    court = Court().press("gun")
    assert (court.shown.get("gun1"), court.shown.get("plain1")) == ("on", None)
    assert court.throw((0, -3, 1.2), (0, -6, 0)).play(0.3).ball.velocity[1] == pytest.approx(-6)
    court.press("gun").throw((0, -3, 1.2), (0, -6, 0)).play(0.3)
    assert court.ball.velocity[1] > 3


def test_e_turns_the_paddle_blue_and_back():
    court = Court()
    assert SPIN_BLUE in colors_drawn(court.press("use"), court.me.paddle.body)
    assert SPIN_BLUE not in colors_drawn(court.press("use"), court.me.paddle.body)
    assert not court.events("fire")


def test_a_paddle_strikes_only_in_its_own_half():
    court = Court().stand(0, 1).throw((0, 3.2, 1.2), (0, -6, 0)).play(0.3)
    assert court.ball.velocity[1] == pytest.approx(-6)


def test_a_paddle_that_is_drawn_inside_the_ball_does_not_fling_it():
    court = Court().press("gun").throw((0, -3.85, PLANE_M)).press("gun").play(0.1)
    assert court.ball.velocity[1] == 0


def test_a_rocket_costs_its_victim_five_once():
    court = Court().press("gun", "use").play(1.5)
    assert court.health == [99, 94]
    assert "rocket1" not in court.shown


def test_the_hand_aims_the_gun():
    court = Court().stand(2, 4, player=1).press("gun", "use").play(2.1)
    assert (court.health, len(court.events("burst"))) == ([99, 99], 1)
    court.hand.turn = (0, 0, -math.atan2(2, 4 + 3.95))
    assert court.play(0.1).press("use").play(1).health == [99, 94]


def test_a_jump_clears_a_low_rocket():
    for jumps, left in ((False, 94), (True, 99)):
        court = Court()
        court.hand.place(0, 1.25, 0.3)
        court.play(0.2).press("gun", "use").play(0.15).press(*["jump"] * jumps, player=1)
        assert court.play(1).health[1] == left


def test_ammunition_is_unlimited_but_a_reload_takes_two_seconds_and_clicks():
    court = Court().stand(2, -5).press("gun")
    for _ in range(210):
        court.press("use").play(0.1)
    fired = [event.time_s for event in court.events("fire")]
    assert fired == pytest.approx([2 * shot for shot in range(11)], abs=0.03)
    assert [event.time_s for event in court.events("reload")] == pytest.approx(fired[1:], abs=0.03)
    assert court.game.scene().reactions["reload"].sound


@pytest.mark.parametrize(("y", "fires"), [(-1.6, True), (-1.4, False), (3.0, False)])
def test_a_player_fires_only_from_their_own_side_away_from_the_centre(y, fires):
    court = Court().stand(0, y).press("gun", "use")
    assert bool(court.events("fire")) == fires
    assert (court.shown["state1"] == "STEP BACK TO FIRE") != fires


def test_a_mine_is_red_and_harmless_until_it_is_armed_and_then_black():
    court = Court().stand(0, -5.2, player=1).press("lay", player=1).play(1.9)
    mine = court.enemy.mines.mine
    assert court.health == [99, 99]
    assert colors_drawn(court, mine) & {MINE_RED, MINE_BLACK} == {MINE_RED}
    court.stand(2, -2).play(0.3)
    assert colors_drawn(court, mine) & {MINE_RED, MINE_BLACK} == {MINE_BLACK}


def test_a_mine_costs_ten_and_more_for_as_long_as_its_victim_stands_in_the_fire():
    court = Court().lay("regular").stand(2, -3).play(0.1)
    assert (court.health, court.shown["fire1"]) == ([89, 99], "on")
    assert court.play(1.5).health == [86, 99]
    assert court.stand(0, -5).play(1).health == [86, 99]
    assert court.play(1.5).stand(2, -3).play(1).health == [86, 99]
    assert not {"fire1", "armed2"} & court.shown.keys()


def test_a_mine_and_its_fire_never_hurt_their_owner():
    court = Court().lay("heavy").stand(2, -3, player=1).play(1)
    assert court.health == [99, 99]
    assert court.stand(2, -3).play(2).health[1] == 99


def test_a_mine_can_be_jumped():
    court = Court().lay("regular", 0, -2.6)
    court.game.walks[0] = (0, 1)
    assert court.play(0.25).press("jump").play(1.2).health == [99, 99]
    assert court.me.walker.at[1] > 0


def test_there_is_one_mine_of_each_kind_and_one_active_at_a_time():
    court = Court().press("heavy-mine", "lay", "slow-mine", "lay")
    assert (court.me.status.laid, len(court.events("lay"))) == ("heavy", 1)
    assert "heavy1" not in court.shown
    assert {"regular1", "slow1*", "remote1"} <= court.shown.keys()
    assert court.press("heavy-mine").me.status.chosen == "slow"
    court.press(*["detonate", "lay"] * 5)
    assert len(court.events("lay")) == 4
    assert not any(key.rstrip("*") == f"{kind}1" for key in court.shown for kind in MINES)


def test_tilde_goes_round_the_mines_that_are_left():
    court = Court().press("slow-mine", "lay")
    assert [court.press("next-mine").me.status.chosen for _ in range(4)] == [
        "remote",
        "regular",
        "heavy",
        "remote",
    ]


def test_detonating_your_own_mine_hurts_nobody():
    court = Court().lay("regular", 0.9, -5.2).press("detonate", player=1).stand(0.9, -5.2).play(1)
    assert (court.health, len(court.events("detonate"))) == ([99, 99], 1)


def test_a_mine_that_has_gone_off_makes_way_for_the_next():
    court = Court().suffer("slow").press("lay", player=1)
    assert court.enemy.status.laid == "heavy"


def test_the_first_to_nothing_loses():
    court = Court()
    court.health[1] = 3
    court.press("gun", "use").play(4)
    result = court.match.result()
    assert (result.finished, result.winner, result.scores) == (True, 1, [99, 0])
    assert court.match.over


@pytest.mark.parametrize("beaten", [False, True])
def test_a_reset_restores_health_and_mines_at_any_time(beaten):
    court = Court().suffer("slow").press("lay")
    court.game.hurt(1, 99 * beaten, "shot", (0, 0, 0))
    court.play(0.5).press("reset").play(2.5)
    assert (court.health, court.match.over, court.game.finished) == ([99, 99], False, False)
    assert all(each.status.mines_left == MINES for each in court.game.fighters)
    assert not {"arming1", "armed1", "fire1", "state1"} & court.shown.keys()
    assert court.hand.feel.damping_n_s_m == 0


def test_pong_mode_needs_both_players_to_turn_gravity_off():
    court = Court().press("gravity").play(0.1)
    assert (court.shown["state1"], court.shown.get("targets")) == ("WANTS PONG MODE", None)
    assert court.press("gravity", player=1).play(0.1).shown["targets"] == "on"
    assert "targets" not in court.press("gravity").play(0.1).shown


def test_in_pong_mode_the_ball_keeps_to_its_plane_however_it_is_hit():
    court = Court(gravity=False).press("use", "new-ball")
    court.hand.turn = (0.5, 0, 0.2)
    heights = {court.play(0.05).ball.position[2] for _ in range(100)}
    assert court.events("spin-hit")
    assert heights == {PLANE_M}


@pytest.mark.parametrize(
    ("x", "gravity", "left"), [(0.9, False, 94), (1.4, False, 99), (0.9, True, 99)]
)
def test_in_pong_mode_the_target_on_a_back_wall_costs_five(x, gravity, left):
    court = Court(gravity=gravity).throw((x, 5, PLANE_M), (0, 8, 0)).play(0.3)
    assert court.health == [99, left]


def test_there_is_a_first_person_camera_and_a_fixed_one_above():
    court = Court()
    own, sky = (camera for camera in court.game.scene().cameras if camera.player == 0)
    assert own.body == court.me.walker.body.index
    assert (sky.body, sky.at[2] > CEILING_M) == (None, True)


def test_two_players_cannot_share_the_keyboard():
    with pytest.raises(ArcadeError, match="whole keyboard"):
        Court("mouse", "keys")
