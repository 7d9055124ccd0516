"""The 2DIY's driver, through a pseudo-terminal, against a stand-in and Haply's own package."""

import collections
import importlib
import math
import struct
import time

import HaplyHAPI
import numpy as np
import pytest

from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from haptic_arcade.errors import FaultError
from haptic_arcade.games import sampler
from haptic_arcade.servo.match import Match
from support.matches import request
from support.programs import eventually
from support.stock_haply import StockHaply
from support.terminals import Served

# As Haply's examples give them: for each actuator, its direction, parked angle and port.
EXAMPLES = {
    "v2": (2, 10752, ((1, 241, 2), (0, -61, 1))),
    "v3": (3, 4880, ((1, 168, 2), (1, 12, 1))),
}


@pytest.fixture
def connect(closing):
    def connect(model="v3"):
        served = closing(Served(StockHaply(model)))
        served.set_up("haply")
        return served, served.device, closing(Rack()).open(Address("haply", served.port))

    return connect


def move(board, device, place_m):
    board.handle.lead((*place_m, 0), 0.15)
    until_s = board.time_s + 0.4
    while board.time_s < until_s:
        device.idle(0.01)


@pytest.mark.parametrize("model", ["v2", "v3", "early-v3"])
def test_it_is_followed_and_pushes_along_its_users_axes(connect, model):
    _, board, device = connect(model)
    move(board, device, (0.025, -0.015))
    assert device.position_m == pytest.approx(board.handle.true_position, abs=4e-4)
    device.idle(0.1, (0.6, -0.9, 0))
    assert board.handle.command == pytest.approx((0.6, -0.9, 0), abs=0.03)
    device.idle(0.1, (100, math.nan, 0))
    assert board.is_off
    device.idle(0.05, (-80, 60, 0))
    right, forward, _ = board.handle.command
    assert right / forward == pytest.approx(-4 / 3, rel=0.1)
    device.close()
    eventually(lambda: board.is_off)
    assert board.wrongs == []


@pytest.mark.parametrize("model", EXAMPLES)
def test_our_bytes_are_those_of_haplys_own_package(connect, closing, model):
    haply = importlib.reload(HaplyHAPI)  # it keeps its ports in its classes
    ours, board, device = connect(model)
    move(board, device, (0.02, 0.01))
    first_deg, second_deg = device.counts
    eventually(lambda: device.push((0.5, 0.25, 0)) or not board.is_off)

    version, counts, actuators = EXAMPLES[model]
    theirs = closing(Served(StockHaply(model)))
    widget = haply.Device(5, haply.Board("test", theirs.port, 115200))
    widget.set_mechanism(haply.Pantograph(version))
    for number, (direction, parked_deg, port) in enumerate(actuators, 1):
        widget.add_actuator(number, direction, port)
        widget.add_encoder(number, direction, parked_deg, counts, port)
    widget.device_set_parameters()
    x, y = widget.get_device_position([second_deg, first_deg])
    widget.set_device_torques([-0.5, -0.25])  # its axes face its user
    widget.device_write_torques()
    eventually(lambda: theirs.device.step_frames)

    assert ours.received[:28] == theirs.received[:28]
    assert ours.received[-10:-8] == theirs.received[28:30]
    torques = [struct.unpack("<2f", each.received[-8:]) for each in (ours, theirs)]
    assert torques[0] == pytest.approx(torques[1], rel=1e-4)
    assert device.position_m[:2] == pytest.approx((0.019 * (version == 3) - x, 0.105 - y), abs=1e-6)


def test_it_is_asked_at_2_khz_and_never_flooded(connect):
    served, board, device = connect()
    assert device.abilities.rate_hz == 2000
    served.do(lambda: time.sleep(0.3))
    time.sleep(0.02)
    before = board.step_frames
    for _ in range(100):
        device.push((0, 0, 0))
    eventually(lambda: board.step_frames > before)
    assert board.step_frames - before < 20


@pytest.mark.parametrize(
    "spoil",
    [
        lambda reply: reply[1:],
        lambda reply: reply[:4] + b"\x7f" + reply[5:],
        lambda reply: reply[:8] + bytes([reply[8] ^ 0x80]) + reply[9:],
    ],
)
def test_a_corrupt_reply_is_never_taken_for_a_position(connect, spoil):
    served, board, device = connect()
    move(board, device, (0, 0))
    served.spoil_read, seen = spoil, []
    with pytest.raises(FaultError, match="corrupt bytes"):
        eventually(lambda: seen.append(device.position_m) or device.idle(0.002, (0.1, 0, 0)))
    assert np.abs(seen).max() < 0.002
    device.close()
    eventually(lambda: board.is_off)


def test_its_polarity_is_found(connect):
    _, board, device = connect()
    move(board, device, (0, 0))
    board.motor_ways[0] = -1
    assert (device.polarity(0), device.polarity(1)) == (-1, 1)


def test_the_engine_softens_its_walls_by_itself_when_the_link_slows(connect):
    _, board, device = connect()
    match = Match(request("haply:any"), [].append, {}, open_device=lambda _: device)
    step, waiting = board.step, collections.deque([b""] * 80)  # 20 ms

    def late_step(received):
        waiting.append(step(received))
        return waiting.popleft()

    def stiffness_n_m():
        for _ in range(100):
            match.tick(2)
            time.sleep(0.0005)
        return match.game.hands[0][0]._state.stiffness

    eventually(lambda: stiffness_n_m() > 60)
    board.step = late_step
    eventually(lambda: stiffness_n_m() < 30)


def test_a_parked_one_gets_no_force_until_it_is_brought_out(connect):
    _, board, device = connect()
    match = Match(
        request("haply:any", game=sampler.__file__), [].append, {}, open_device=lambda _: device
    )
    hookup = match.seats[0].hookup

    def play(ticks):
        forces_n = []
        for _ in range(ticks):
            match.tick(2)
            time.sleep(0.0005)
            forces_n.append(math.hypot(*board.handle.command))
        return max(forces_n)

    assert play(1200) < 0.2
    assert "to the middle" in hookup.notice
    board.handle.lead((0.03, 0, 0), 0.15)
    eventually(lambda: play(100) > 0.3 and not hookup.notice)


def test_a_move_while_nobody_was_reading_is_not_taken_for_corruption(connect):
    _, board, device = connect()
    for _ in range(3):
        device.push((0, 0, 0))  # their replies lie unread
    board.handle.lead((0, -0.02, 0), 0.1)
    eventually(lambda: board.handle.true_position[1] < -0.019)
    eventually(lambda: device.idle(0.01) or device.position_m[1] < -0.018)
