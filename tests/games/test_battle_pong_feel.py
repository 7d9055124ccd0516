"""The paddle's spring, spin, kicks and the haptic attacks."""

import contextlib
import math
from pathlib import Path

import numpy as np
import pytest

import support
from haptic_arcade import ArcadeError
from haptic_arcade.games.battle_pong.arena import BALL_KG, BALL_RADIUS_M, GRAVITY_M_S2, PLANE_M
from haptic_arcade.games.battle_pong.strokes import TOUCHING_M
from haptic_arcade.servo.recording.reader import Recording
from support.court import Court
from support.matches import samples_of
from support.programs import eventually

PHANTOM = "virtual:phantom:bot"
PADDLE_Y = -3.95


def weightless(*seats):
    court = Court(*seats)
    court.game.world.gravity = (0, 0, 0)
    return court


def rebound(ball_m_s, paddle_m_s=0.0, turn=(0, 0, 0), slice_m_s=0.0, spin=False):
    court = weightless().press(*["use"] * spin)
    court.hand.turn = turn
    court.hand.place(-0.1 * slice_m_s, 1.25 - 0.1 * paddle_m_s, PLANE_M)
    court.play(0.2).throw((0, PADDLE_Y + TOUCHING_M + 0.1 * ball_m_s, PLANE_M), (0, -ball_m_s, 0))
    court.hand.glide_to((0.1 * slice_m_s, 1.25 + 0.1 * paddle_m_s, PLANE_M), 0.2)
    return court.play(0.22)


def test_a_phantom_places_and_turns_the_paddle_in_six_degrees_of_freedom():
    court = Court(PHANTOM).play(0.1)
    handle, scale = court.seat.handle, court.seat.mapping.scale
    handle.lead((0.03, -0.02, 0.04), 0.2)
    handle.wrist = (0.3, -0.4, 0.2)
    court.play(0.6)
    assert court.paddle_offset() == pytest.approx(np.multiply((0.03, -0.02, 0.04), scale), abs=0.01)
    w, *axis = court.me.paddle.body.orientation
    assert 2 * math.acos(w) * np.array(axis) / math.hypot(*axis) == pytest.approx(handle.wrist)


def test_the_second_players_phantom_faces_the_other_way():
    court = Court("bot", PHANTOM).play(0.1)
    handle = court.match.seats[1].handle
    handle.lead((0.03, 0, 0.03), 0.2)
    handle.wrist = (0.3, 0, 0)
    x, _, z = court.play(0.6).enemy.paddle.body.position
    assert (x < -0.4, z > PLANE_M + 0.4) == (True, True)
    assert court.enemy.paddle.facing == pytest.approx((0, -math.cos(0.3), math.sin(0.3)), abs=1e-6)


def test_a_flat_device_moves_the_paddle_right_and_up():
    court = Court("virtual:pantograph:bot", assist="off").play(0.1)
    court.seat.handle.lead((0.04, 0.05, 0), 0.2)
    right, forward, up = court.play(0.6).paddle_offset()
    assert (right > 0.3, abs(forward) < 1e-3, up > 0.4) == (True, True, True)


def test_a_faster_ball_or_a_faster_paddle_gives_a_faster_return():
    for ball_m_s, paddle_m_s in ((3, 0), (7, 0), (3, 2), (7, 3)):
        wanted_m_s = paddle_m_s + 0.7 * (ball_m_s + paddle_m_s)
        assert rebound(ball_m_s, paddle_m_s).ball.velocity[1] == pytest.approx(wanted_m_s, rel=0.05)


def test_with_spin_off_the_push_is_square_to_the_paddle_however_it_slices():
    court = rebound(5, turn=(0.3, 0, -0.2), slice_m_s=1.0)
    change = np.subtract(court.ball.velocity, (0, -5, 0))
    assert change / np.linalg.norm(change) == pytest.approx(court.me.paddle.facing, abs=0.01)
    assert court.ball.spin_rad_s == pytest.approx((0, 0, 0), abs=1e-9)


def test_the_hand_feels_depth_in_proportion_when_shallow_and_a_constant_beyond():
    def force_at(depth_m):
        court = weightless().throw((0, -3, PLANE_M)).play(0.04)
        court.ball.mass_kg = 1000
        court.ball.position = (0, PADDLE_Y + TOUCHING_M - depth_m, PLANE_M)
        court.match.tick(1)
        return -court.hand.force[1]

    assert [force_at(m) for m in (0.005, 0.01, 0.02)] == pytest.approx([0.45, 0.9, 1.8], rel=0.03)
    assert [force_at(m) for m in (0.04, 0.08, 0.15)] == pytest.approx([2.4] * 3)


def test_lifting_a_resting_ball_does_not_chatter():
    court = Court(PHANTOM).play(0.1)
    handle = court.seat.handle
    handle.wrist = (math.pi / 2, 0, 0)
    handle.lead((0, 0, -0.08), 0.3)
    court.play(0.6).throw((0, PADDLE_Y, BALL_RADIUS_M)).play(0.2)
    handle.lead((0, 0, -0.02), 2.0)
    court.play(0.8).records.clear()
    pressing_n = -court.play(1.0).samples()[:, 6]
    assert court.ball.position[2] > 0.8
    assert not court.events("hit")
    assert pressing_n.mean() == pytest.approx(BALL_KG * GRAVITY_M_S2, rel=0.1)
    assert pressing_n.max() < 0.25


def test_the_spin_paddle_spins_the_ball_in_proportion_to_its_slice_and_drags_the_hand():
    gentle, brisk = (rebound(5, slice_m_s=speed, spin=True) for speed in (1, 2))
    assert gentle.ball.spin_rad_s[2] == pytest.approx(5 / 7 / BALL_RADIUS_M, rel=0.1)
    assert brisk.ball.spin_rad_s[2] == pytest.approx(2 * gentle.ball.spin_rad_s[2], rel=0.05)
    assert gentle.samples()[:, 4].min() < -1
    assert abs(rebound(5, slice_m_s=1).samples()[:, 4]).max() < 0.01


@pytest.mark.parametrize(
    ("position", "velocity", "spin", "bent_axis"),
    [
        ((0, 2, 0.6), (0, 0, -4), (15, 0, 0), 1),
        ((2.4, 2, 2), (4, 0, 0), (0, 0, 15), 1),
        ((2, 5.9, 2), (0, 4, 0), (0, 0, 15), 0),
        ((0, -3.3, PLANE_M), (0, -4, 0), (0, 0, 15), 0),
    ],
    ids=["floor", "side wall", "back wall", "plain paddle"],
)
def test_spin_bends_a_later_bounce(position, velocity, spin, bent_axis):
    court = rebound(5, slice_m_s=1, spin=True).press("use")
    court.hand.place(0, 1.25, PLANE_M)
    court.play(0.1).throw(position, velocity).ball.spin_rad_s = spin
    assert abs(court.play(0.25).ball.velocity[bent_axis]) > 0.5


def test_a_ball_with_no_spin_bounces_true():
    court = weightless().throw((0, 2, 0.6), (2, 1, -4)).play(0.2)
    assert court.ball.velocity == pytest.approx((2, 1, 3.2), abs=0.01)


def strongest(samples):
    forces = samples[:, 4:]
    return forces[np.linalg.norm(forces, axis=1).argmax()]


def test_firing_kicks_the_hand_back_along_the_barrel():
    court = Court(PHANTOM).play(0.6)
    court.seat.handle.wrist = (0.3, 0, 0.4)
    kick = strongest(court.play(0.1).press("gun", "use").play(0.3).samples())
    assert kick == pytest.approx(-2.6 * np.array(court.me.paddle.facing), abs=0.15)


def test_a_rocket_kicks_its_victim_the_way_that_it_flew():
    court = Court(PHANTOM).stand(2.5, 3, player=1)
    court.enemy.paddle.hand.turn = (0, 0, -math.atan2(2.5, 1.75 + 5.2))
    kick = strongest(court.play(0.6).press("gun", "use", player=1).play(1).samples())
    assert court.health[0] == 94
    assert kick[0] / kick[1] == pytest.approx(2.5 / 6.95, abs=0.02)
    assert kick[1] < -2.5


def test_fire_rumbles_until_the_player_leaves_it():
    court = Court(PHANTOM).lay("regular").stand(2, -3).play(0.8)
    court.records.clear()
    upward_n = court.play(1).samples()[:, 6]
    assert (np.diff(np.sign(upward_n)) != 0).sum() > 40
    assert upward_n.std() > 0.5
    assert court.motors()[:, 0].min() >= 0.8
    court.stand(0, -5).play(0.7).records.clear()
    assert not court.play(0.2).samples()[:, 4:].any()
    assert not court.motors().any()


def sweep(court, speed_m_s=0.2):
    court.seat.handle.lead((speed_m_s * 0.3, 0, 0), 0.3)
    return court.play(0.3).samples()


def test_a_slow_paddle_drags_on_a_force_device_and_wears_off():
    court = Court(PHANTOM).suffer("slow")
    assert sweep(court)[150:, 4].mean() == pytest.approx(-5 * 0.2, rel=0.15)
    court.seat.handle.lead((0, 0, 0), 0.3)
    court.play(8).records.clear()
    assert not sweep(court)[:, 4:].any()


def test_a_heavy_paddle_weighs_on_a_force_device_and_resists_a_start():
    court = Court(PHANTOM).suffer("heavy")
    assert court.play(0.3).samples()[-50:, 6].mean() == pytest.approx(-1.4, abs=0.2)
    court.records.clear()
    assert sweep(court)[:100, 4].min() < -0.5


def point(court, right_m, seconds):
    for _ in range(round(seconds / 0.02)):
        court.seat.pointer.point((right_m, 1.25, PLANE_M), court.time_s)
        court.play(0.02)
    return court.paddle_offset()


def test_on_a_mouse_a_slow_paddle_trails_and_a_heavy_one_sags_and_overshoots():
    assert point(Court("mouse"), 0.6, 0.3)[0] == pytest.approx(0.6, abs=0.01)
    assert point(Court("mouse").suffer("slow"), 0.6, 0.3)[0] < 0.2
    heavy = Court("mouse").suffer("heavy").play(2)
    right_m, _, up_m = point(heavy, 0.6, 0.7)
    assert right_m > 0.7
    assert up_m == pytest.approx(-0.5, abs=0.05)


def steer(court, right_m, up_m):
    court.enemy.paddle.hand.glide_to(court.enemy.paddle.reach.point_at((right_m, 0, up_m)), 0.4)


def test_remote_operation_moves_a_phantom_that_has_been_let_go():
    court = Court(PHANTOM).suffer("remote")
    court.seat.handle.grip(0)
    steer(court, 0.8, -0.5)
    wanted_m = np.array((0.8, 0, -0.5)) / court.seat.mapping.scale
    assert court.play(1.2).seat.handle.true_position == pytest.approx(wanted_m, abs=0.004)


def test_remote_operation_takes_a_mouse_players_paddle_and_wears_off():
    court = Court("mouse").suffer("remote")
    steer(court, 0.8, -0.5)
    assert point(court, 0.0, 0.8) == pytest.approx((0.64, 0, -0.4), abs=0.02)
    assert point(court, 0.0, 4) == pytest.approx((0, 0, 0), abs=0.02)


@pytest.mark.parametrize("action", ["lay", "detonate"])
def test_the_attacker_keeps_steering_whatever_else_they_do_with_mines(action):
    court = Court("mouse").suffer("remote").press(action, player=1)
    steer(court, 0.8, -0.5)
    assert point(court, 0.0, 0.8) == pytest.approx((0.64, 0, -0.4), abs=0.02)


def test_a_pads_stop_button_ends_remote_operation_in_the_real_program(launch, tmp_path):
    def last_frame():
        with contextlib.suppress(ArcadeError):
            return Recording(tmp_path / "a.mcap").last_frame

    def state():
        return (frame := last_frame()) and frame.readouts.get("state1", "")

    game = Path(support.__file__).with_name("operated.py")
    options = ("--headless", "--p1", "virtual:phantom:pad", "--record", "a.mcap")
    program = launch("play", game, *options, pad=True)
    eventually(lambda: (state() or "").startswith("REMOTE"))
    program.tap("rightstick")
    eventually(lambda: not state().startswith("REMOTE"))
    assert not samples_of([last_frame()])[:, 4:].any()
    assert "Forces and motors are off" in program.errors


def test_stopping_the_forces_ends_remote_operation_for_good():
    court = Court(PHANTOM).suffer("remote")
    steer(court, 0.8, -0.5)
    assert abs(court.play(0.6).samples()[-1, 4]) > 1
    court.game.on_forces_stopped()
    court.play(0.008).records.clear()
    assert not court.play(1).samples()[:, 4:].any()
    assert court.me.status.attack is None


@pytest.mark.parametrize("kind", ["slow", "heavy", "remote"])
def test_each_attack_reaches_a_pads_motors(kind, pads, plug):
    pad = plug()
    court = Court("pad", pads=pads.present).suffer(kind).play(0.5)
    steer(court, 0.8, 0)
    pad.aim(-0.8, 0)
    pads.poll()
    court.records.clear()
    assert court.play(0.4).motors().max() > 0.15


def test_the_ball_is_textured_and_ball_and_paddle_cast_shadows_straight_down():
    court = Court()
    scene = court.game.scene()
    (ball,) = (prop for prop in scene.props if prop.body == court.ball.index)
    assert (ball.skin, ball.casts_shadow, scene.toward_lamp) == ("ball", True, (0, 0, 1))
    assert all(prop.casts_shadow for prop in scene.props if prop.shown_by in ("plain1", "spin1"))
