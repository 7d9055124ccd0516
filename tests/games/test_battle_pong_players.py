"""The assist, the pad's controls, and the bots."""

import pytest

from haptic_arcade.games.battle_pong.arena import PLANE_M
from haptic_arcade.servo.match import simulate
from support.court import Court, Newcomer
from support.matches import Played, request
from support.opponents import duel


def feed(court, aside_m=0.0, swings_at_s=None):
    """A lob that passes the resting hand this far to its right, after 0.8 s."""
    court.throw((aside_m, 1.0, 1.3), (0, -5.9, 1.1))
    if swings_at_s is not None:
        court.play(swings_at_s).press("swing")
    return court.play(1.1 - (swings_at_s or 0)).ball.velocity


def test_the_assist_returns_a_ball_that_passes_near_the_hand_toward_that_side():
    for aside_m in (-0.7, 0.7):
        vx, vy, _ = feed(Court("mouse"), aside_m)
        assert vy > 4.5
        assert vx * aside_m > 0.5
    assert feed(Court("mouse"), 0.9)[1] < 0


def test_the_assist_can_be_turned_off_and_is_off_for_a_full_pose_unless_asked_for():
    assert feed(Court("mouse", assist="off"), 0.7)[1] < 0
    assert feed(Court("virtual:phantom:bot"), 0.7)[1] < 0
    assert feed(Court("virtual:phantom:bot", assist="on"), 0.7)[1] > 4
    assert feed(Court("virtual:phantom:mouse"), 0.7)[1] > 4


def test_a_swing_just_before_the_ball_arrives_is_a_smash_that_lands_on_the_far_side():
    assert feed(Court("mouse"), swings_at_s=0.1)[1] < 6.5
    court = Court("mouse").press("gun", player=1)
    assert feed(court, swings_at_s=0.55)[1] > 9.5
    assert court.play(0.6).health == [99, 98]


def test_with_no_assist_a_swing_thrusts_the_paddle():
    still, swung = (feed(Court("mouse", assist="off"), swings_at_s=at_s) for at_s in (None, 0.7))
    assert swung[1] > still[1] + 4 > 7


def test_a_swing_lifts_a_dead_ball_over_to_the_other_side():
    court = Court("mouse")
    court.hand.place(0, 1.25, 0.4)
    court.play(0.2).throw((0, -3.4, 0.2)).press("swing").play(0.8)
    assert court.ball.position[1] > 0


def test_a_ring_shows_where_the_ball_will_pass():
    court = Court("mouse").throw((0.5, 1.0, 1.3), (1, -5.9, 1.1)).play(0.1)
    marker = court.me.assist.marker
    assert not marker.hidden
    ring = marker.position
    assert court.play(0.7).ball.position == pytest.approx(ring, abs=0.03)


@pytest.mark.parametrize(("assist", "left"), [("on", 94), ("off", 99)])
def test_the_gun_points_where_the_mouse_does_and_the_assist_forgives_a_near_miss(assist, left):
    court = Court("mouse", assist=assist).press("gun")
    court.hand.place(0.17, 1.25, 1.63)
    assert court.play(0.2).press("swing").play(2.1).health[1] == left
    court.hand.place(0, 1.25, 1.63)
    assert court.play(0.2).press("swing").play(1).health[1] == left - 5


def test_the_assist_lets_a_newcomer_on_a_mouse_return_most_balls():
    def share_returned(assist):
        played = Played("battle-pong", "mouse", "bot:easy", assist=assist)
        newcomer = Newcomer(played, seed=1)
        while played.time_s < 60:
            newcomer.step()
        hits, bounces = (
            sum(event.player == 0 for event in played.events(name)) for name in ("hit", "bounce")
        )
        return hits / (hits + bounces)

    assert share_returned("on") > 0.6 > 0.4 > share_returned("off")


def test_two_players_who_do_nothing_do_not_rally_for_ever():
    court = Court(assist="on").press("new-ball")
    court.play_until(lambda: court.events("bounce"), most_s=15)
    assert court.events("hit")


def test_a_pads_sticks_walk_and_move_the_hand_and_its_triggers_are_buttons(pads, plug):
    pad = plug()
    court = Court("pad", pads=pads.present)
    pad.tilt(0, 1)
    pad.aim(1, 0)
    pad.squeeze("right", 1)
    assert [(press.button, press.pressed) for press in pads.poll()][-1] == ("righttrigger", True)
    court.play(0.5)
    assert court.me.walker.at[1] > -3.5
    assert court.paddle_offset()[0] > 1
    pad.squeeze("right", 0)
    assert [(press.button, press.pressed) for press in pads.poll()] == [("righttrigger", False)]


def test_a_pads_gyro_aims_and_its_bias_does_not(pads, plug):
    pad = plug()
    court = Court("pad", pads=pads.present)

    def turn(pitch_rad_s, yaw_rad_s, seconds):
        for _ in range(round(seconds / 0.008)):
            pad.sense((pitch_rad_s, yaw_rad_s, 0), (0, 9.8, 0))
            pads.poll()
            court.play(0.008)
        return court.hand.position

    assert turn(0.02, 0.02, 3) == pytest.approx((0, 1.25, PLANE_M), abs=0.003)
    assert turn(0.3, -0.6, 0.4) == pytest.approx((0.56, 1.25, PLANE_M + 0.27), abs=0.03)


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_a_bot_returns_shoots_and_lays_mines(level):
    records = []
    simulate(request(f"bot:{level}", "bot:easy", 1, 100, game="battle-pong"), records.append)
    own = [
        record.name
        for record in records
        if getattr(record, "player", None) == 0 and hasattr(record, "name")
    ]
    assert own.count("hit") > 15
    assert own.count("fire") > 1
    assert "lay" in own


def test_hard_beats_easy_nine_times_in_ten():
    assert sum(duel("hard", "easy", seed, game="battle-pong")[0] for seed in range(10)) >= 9


@pytest.mark.parametrize("seat", ["phantom", "pantograph", "hapkit", "tilt"])
def test_a_bot_rallies_on_every_virtual_device(seat):
    result = simulate(request(f"virtual:{seat}:bot:hard", "bot:easy", 1, 20, game="battle-pong"))
    assert result.events["hit"] > 9


def test_a_bot_follows_a_player_into_pong_mode_and_out():
    played = Played("battle-pong", "mouse", "bot")
    for is_flat in (True, False):
        played.match.act(0, "gravity", True)
        assert played.play(0.3).game.rally.state.is_flat == is_flat


def test_the_same_seed_gives_the_same_match_with_or_without_a_recording():
    start = request(seed=5, seconds=40, game="battle-pong")
    assert simulate(start) == simulate(start, lambda _record: None)
