"""Two matches on a simulated clock."""

import math
import random

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from haptic_arcade.games.air_hockey.power_ups import HANDICAPS
from haptic_arcade.games.battle_pong.status import Status
from haptic_arcade.netplay import wire
from haptic_arcade.servo.compiled.guard import TOW_SHARE
from haptic_arcade.servo.peer.packets import PER_UNIT, Happening, Motion
from support.matches import samples_of
from support.twins import Twins, drawn_steps_m, strike_delays_s

PHANTOM = "virtual:phantom:bot"
SHORT_MATCHES = [
    ("battle-pong", {}),
    ("air-hockey", {"first_to": 2}),
    ("air-hockey", {"first_to": 2, "mode": "classic"}),
    ("shuffleboard", {"rules": "zones"}),
]


@pytest.mark.parametrize("round_trip_s", [0, 0.05, 0.15, 0.3])
@pytest.mark.parametrize(("game", "options"), SHORT_MATCHES)
def test_both_machines_agree_and_there_is_always_one_ball(game, options, round_trip_s):
    twins = Twins(game, round_trip_s, seed=round(100 * round_trip_s), **options)
    host, guest = twins.play_out()
    assert host == guest
    assert host.finished
    assert (twins.doubled, twins.lost) == (0, 0)
    assert min(line.handovers for line in twins.lines) >= 2
    assert max(line.sent_bytes for line in twins.lines) / twins.time_s < 20_000


@settings(max_examples=15)
@given(st.floats(2, 12), st.integers(0, 99))
def test_they_agree_whenever_the_host_calls_time(seconds, seed):
    host, guest = Twins("battle-pong", 0.3, ("bot:hard",) * 2, seed, seconds).play_out()
    assert host == guest
    assert host.seconds == pytest.approx(seconds, abs=1e-3)


def test_a_goal_that_is_on_its_way_when_time_is_called_counts_for_both():
    twins = Twins("air-hockey", 0.3, seconds=5).play(4.5)
    for match in twins.matches:
        match.seats[0].bot = match.seats[1].bot = None
    twins.play_until(lambda: any(game.decides for game in twins.games))
    twins.games[twins.games[1].decides].puck.position = (0.4, 0.3)
    twins.games[twins.games[1].decides].puck.velocity = (0, 0)
    twins.play_until(lambda: twins.matches[0].over and twins.games[1].decides)
    twins.games[1].puck.position = (0, 1.1)
    host, guest = twins.play_out()
    assert host.scores == guest.scores == [1, 0]


def test_a_puck_that_is_handed_over_on_the_very_line_is_not_handed_straight_back():
    twins = Twins("air-hockey", 0.3).play(2)
    twins.play_until(lambda: twins.games[0].decides)
    host, before = twins.games[0], twins.lines[1].handovers
    host.puck.position, host.puck.velocity = (0.3, -0.04396), (0, 0.998)
    twins.matches[0].peer.ticks += 1
    twins.matches[0].peer.answer()
    assert not host.decides
    assert twins.play(0.3).games[1].decides
    assert twins.lines[1].handovers == before


@pytest.mark.parametrize("game", ["battle-pong", "air-hockey"])
def test_each_hit_is_worked_out_and_felt_at_once_on_its_own_players_machine(game):
    twins = Twins(game, 0.3, ("bot:hard",) * 2, keeps=True).play(25)
    for side in (0, 1):
        own, echoed = (
            [e for e in twins.events(n, "hit") if e.player == side] for n in (side, 1 - side)
        )
        assert len(own) >= 4
        assert np.ravel([e.at for e in own[: len(echoed)]]) == pytest.approx(
            np.ravel([e.at for e in echoed]), abs=1e-4
        )
        assert max(strike_delays_s(twins.records[side], side)) <= 0.002


def test_the_receiver_gets_the_ball_as_it_left_and_the_sender_sees_no_jump():
    twins = idle_pong(0.3, keeps=True)
    balls = [game.arena.ball for game in twins.games]
    twins.games[0].rally.state.serve_ticks = 0
    balls[0].enabled, balls[0].position, balls[0].velocity = True, (2, -0.5, 2), (0, 5, 1)
    twins.play_until(lambda: twins.games[1].decides)
    assert balls[1].position[1] == pytest.approx(0, abs=0.2)
    assert balls[1].velocity[1] == pytest.approx(5, abs=1e-3)
    twins.play(1.0)
    assert balls[0].position[1] == pytest.approx(balls[1].position[1] - 5 * 0.18, abs=0.25)
    assert max(drawn_steps_m(twins.records[0], balls[0])[1:]) < 1.5 * 5.5 * 0.008


def test_a_correction_is_eased_into_the_picture():
    twins = idle_pong(0.05, keeps=True)
    twins.games[1].fighters[1].walker.stand_at((1.0, 5.2, 0.0))
    steps_m = drawn_steps_m(twins.play(0.6).records[0], twins.games[0].fighters[1].walker.body)
    assert sum(steps_m) == pytest.approx(1.0, abs=0.01)
    assert max(steps_m) < 0.16


def idle_pong(round_trip_s, seat="bot", **options):
    twins = Twins("battle-pong", round_trip_s, (seat, seat), **options)
    for match in twins.matches:
        match.seats[0].bot = match.seats[1].bot = None
    twins.games[0].rally.serve(0, 1e4)
    return twins.play(1)


def press(twins, side, *actions):
    for action in actions:
        twins.matches[side].act(side, action, True)
    return twins


def stand(twins, side, x, y):
    twins.games[side].fighters[side].walker.stand_at((x, y, 0.0))
    twins.games[side].fighters[side].paddle.rejoin()


def test_the_victims_machine_says_whether_a_rocket_hit():
    twins = press(idle_pong(0.3), 0, "gun", "use").play(2.1)
    assert [game.scores for game in twins.games] == [[99, 94]] * 2
    press(twins, 0, "use").play(0.65)  # it has all but arrived, as the shooter sees it
    stand(twins, 1, 2, 5.2)
    assert [game.scores for game in twins.play(1.5).games] == [[99, 94]] * 2


def test_two_players_who_fall_at_once_draw_on_both_machines():
    twins = idle_pong(0.3)
    for side, game in enumerate(twins.games):
        game.hurt(side, 99, "shot", (0, 0, 0))
    host, guest = twins.play_out()
    assert host == guest
    assert (host.finished, host.winner, host.scores) == (True, None, [0, 0])


@pytest.mark.parametrize("sides", [(0,), (1,), (0, 1)])
@pytest.mark.parametrize("after_s", [9.0, 9.4, 9.8, 10.2])
def test_either_player_resets_the_game_for_both(sides, after_s):
    twins = Twins("battle-pong", 0.3, ("bot:hard",) * 2, 1, seconds=20).play(after_s)
    assert twins.games[0].scores != [99, 99]
    for side in sides:
        press(twins, side, "reset")
    assert [game.scores for game in twins.play(0.8).games] == [[99, 99]] * 2
    host, guest = twins.play_out()
    assert host == guest
    assert host.scores != [99, 99]


def test_a_shuffleboard_reset_in_the_guests_turn_starts_both_tables_again():
    twins = Twins("shuffleboard", 0.3, rules="zones")
    twins.play_until(lambda: twins.games[1].decides and twins.games[1].throw.gripped)
    press(twins, 0, "reset").play(0.8)
    assert [game.decides for game in twins.games] == [True, False]
    assert twins.games[1].readouts["pucks1"] == "•••"
    assert not twins.games[1].throw.gripped
    host, guest = twins.play_out()
    assert host == guest


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("after_s", [0.3, 0.4, 0.5, 0.6])
def test_a_shuffleboard_reset_in_a_bots_swing_throws_nothing_and_play_goes_on(side, after_s):
    twins = Twins("shuffleboard", 0.05, rules="zones")
    twins.play_until(lambda: twins.games[side].decides and twins.games[side].throw.gripped)
    press(twins.play(after_s), side, "reset").play(0.8)
    assert not twins.games[0].table.in_play
    twins.play_until(lambda: twins.games[1].decides and twins.games[1].throw.gripped)
    assert twins.games[1].throw.puck not in twins.games[1].table.in_play


@pytest.mark.parametrize("game", ["shuffleboard", "air-hockey", "battle-pong"])
def test_the_wildest_mouse_play_is_never_taken_for_nonsense(game):
    twins, chance = Twins(game, 0.05, ("mouse", "mouse")), random.Random(1)
    for _ in range(1000):
        for side, match in enumerate(twins.matches):
            at = tuple(chance.uniform(-8, 8) for _ in range(3))
            match.seats[side].pointer.point(at, match.game.world.time_s)
            if chance.random() < 0.1 and match.game.offered_actions:
                match.act(side, match.game.offered_actions[0].name, chance.random() < 0.6)
        twins.play(0.016)
    assert twins.faults == ["", ""]


@pytest.mark.parametrize(("side", "changes"), [(1, {"asks_reset": True}), (0, {"resets": 1})])
def test_a_reset_is_refused_in_a_game_that_has_none(side, changes):
    twins = Twins("air-hockey", 0)
    twins.lines[side].tamper = lambda packet: structs.replace(packet, **changes)
    assert "does not have" in twins.play(0.2).faults[1 - side]


def test_an_action_on_the_ball_reaches_whichever_machine_has_it():
    twins = press(idle_pong(0.3), 1, "new-ball").play(1.2)
    assert twins.games[1].decides
    assert twins.games[1].arena.ball.position[1] > 2
    twins = Twins("air-hockey", 0.3, mode="classic").play(2)
    for _ in range(5):
        press(twins, 1, "faster").play(0.31)
    assert [game.settings.puck_speed for game in twins.play(1).games] == [2.8] * 2


def test_pong_mode_comes_when_both_machines_turn_gravity_off():
    twins = press(idle_pong(0.15), 1, "gravity").play(0.5)
    assert not any(game.rally.state.is_flat for game in twins.games)
    assert all(game.rally.state.is_flat for game in press(twins, 0, "gravity").play(0.5).games)


def test_a_power_up_is_felt_on_the_victims_machine_and_wears_off():
    twins = Twins("air-hockey", 0.15).play(0.5)
    twins.games[0].power_ups.impose(1, HANDICAPS[0])
    hand = twins.games[1].hands[1][0]
    twins.play(0.3)
    assert hand.feel.damping_n_s_m == 4
    twins.play_until(lambda: hand.feel.damping_n_s_m == 0, most_s=8.5)


def test_a_pause_holds_the_other_machine():
    twins = Twins("battle-pong", 0.15).play(1)
    twins.matches[1].peer.hold(True)
    assert "paused" in twins.play(0.2).matches[0].peer.holds_us
    twins.matches[1].peer.hold(False)
    assert not twins.play(0.2).matches[0].peer.holds_us


def operate(victims):
    """Each victim steps on the other's remote mine, at 300 ms."""
    twins = idle_pong(0.3, PHANTOM, keeps=True)
    for victim in victims:
        press(twins, 1 - victim, "remote-mine", "lay")
    twins.play(2.5)
    for victim in victims:
        stand(twins, victim, 0, 5.2 - 10.4 * victim)
    twins.play(0.04)
    for victim in victims:
        stand(twins, victim, 2, 0)
    return twins.play(0.5), [match.seats[side].handle for side, match in enumerate(twins.matches)]


def forces_n(twins, side, seconds):
    twins.records[side].clear()
    frames = [r for r in twins.play(seconds).records[side] if hasattr(r, "poses")]
    return np.linalg.norm(samples_of(frames, side)[:, 4:], axis=1)


@pytest.mark.parametrize("grip", [0, 1])
def test_remote_operation_follows_without_overshoot_within_the_guards_limits(grip):
    twins, (attacker, victim) = operate([1])
    victim.grip(grip)
    attacker.lead((0.06, 0, 0), 0.05)
    path_m = [twins.play(0.02) and victim.true_position[0] for _ in range(60)]
    assert max(path_m) <= 0.06
    assert path_m[-1] == pytest.approx(0.004 if grip else 0.058, abs=0.003)
    assert min(np.diff(path_m)) > -1e-4
    attacker.lead((-0.07, 0.03, 0.06), 0.05)
    assert 1 < forces_n(twins, 1, 1).max() <= TOW_SHARE * 3.3 + 1e-3
    assert not forces_n(twins.play(2.4), 1, 0.2).any()


def test_two_loose_phantoms_that_operate_each_other_come_to_rest():
    twins, handles = operate([0, 1])
    handles[0].lead((0.05, 0, 0), 0.05)
    twins.play(0.15)
    for handle in handles:
        handle.grip(0)
    places_m = np.array(
        [twins.play(0.02) and [h.true_position[0] for h in handles] for _ in range(190)]
    )
    assert abs(places_m).max() <= 0.051
    assert np.ptp(places_m[-40:]) < 0.2 * np.ptp(places_m[:40])


def test_remote_operation_ends_when_the_link_goes_quiet():
    twins, (attacker, _) = operate([1])
    attacker.lead((0.06, 0, 0), 0.05)
    assert forces_n(twins, 1, 0.8)[-1] > 1.5
    twins.is_cut = True
    assert not forces_n(twins.play(0.36), 1, 0.1).any()
    twins.is_cut = False
    assert not forces_n(twins, 1, 1).any()


def test_nothing_drifts_out_of_the_world_while_the_link_is_quiet():
    twins = Twins("battle-pong", 0.05, ("bot:hard",) * 2).play(5)
    twins.is_cut = True
    for game in twins.play(2.5).games:
        assert all(math.hypot(*b.position) < 12 for f in game.fighters for b in f.bodies)
    twins.is_cut = False
    host, guest = twins.play_out()
    assert host == guest


def moved(*changes):
    numbers = [0, 0, 0, PER_UNIT, 0, 0, 0, PER_UNIT, 0, 0, 0, 0, 0, 0]
    for index, value in changes:
        numbers[index] = value * PER_UNIT
    return [Motion(0, True, False, numbers)]


def status_with(index, value):
    fields = msgspec.to_builtins(Status())
    return msgspec.msgpack.encode([*fields[:index], value, *fields[index + 1 :]])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"bodies": moved((0, 900))}, "outside the playing area"),
        ({"bodies": moved((8, 900))}, "impossible"),
        ({"bodies": moved((3, 0))}, "impossible"),
        ({"bodies": moved((7, 0))}, "impossible"),
        ({"bodies": [Motion(99, True, False, moved()[0].numbers)]}, "does not have"),
        ({"player": status_with(3, [math.nan, 0, 0])}, "Expected `float`"),
        ({"player": status_with(3, [1e30, 0, 0])}, "Expected `float`"),
        ({"player": b"\xc1"}, "malformed"),
        ({"player": b"\x9e\xc3\xc2\xc2\x93\0\0\0\0\0\0\x91\xa1\xff"}, ""),
        ({"events": [Happening("quake", 0, (0, 0, 0), PER_UNIT)]}, "does not have"),
        ({"actions": [(0, "use")]}, "does not share"),
        ({"resets": 7}, "resets"),
    ],
)
def test_play_that_cannot_be_is_refused_and_holds_the_match(changes, cause):
    twins = idle_pong(0)
    twins.lines[1].tamper = lambda packet: structs.replace(packet, **changes)
    fault = twins.play(0.2).faults[0]
    assert fault
    assert cause in fault
    assert twins.matches[0].peer.holds_us


def test_a_machine_cannot_move_the_ball_out_of_its_turn():
    twins = idle_pong(0)
    twins.games[1].decides = True
    assert "out of its turn" in twins.play(0.2).faults[0]


@settings(max_examples=40)
@given(st.sampled_from(SHORT_MATCHES), st.integers(0, 1), st.integers(0, 999))
def test_damaged_packets_never_break_the_match_that_hears_them(case, side, seed):
    game, options = case
    twins, chance = Twins(game, 0, **options).play(2.5), random.Random(seed)
    heard = twins.matches[1 - side]

    def damage(packet):
        data = bytearray(wire.framed(packet)[2:])
        data[chance.randrange(12, len(data))] = chance.randrange(256)
        try:
            return wire.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return packet

    twins.lines[side].tamper = damage
    for _ in range(1500):
        twins.step()
        heard.peer.fault = ""
    assert all(math.isfinite(sum(body.position)) for body in heard.game.world.bodies)
