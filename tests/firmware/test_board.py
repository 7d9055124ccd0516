"""The compiled sketch in simavr, with the real driver at the other end of the cable."""

import math
import random
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haptic_arcade.devices.board import protocol
from haptic_arcade.devices.board.board import Board
from haptic_arcade.devices.board.tap import RumbleTap
from haptic_arcade.devices.local_model import LocalModel
from haptic_arcade.errors import ArcadeError, FaultError
from haptic_arcade.physics import STEP_S
from support import lockstep, rigs

pytestmark = pytest.mark.usefixtures("compilers")
FULL_N = 3.2


def connected(rig=None, kind="hapkit"):
    cable = lockstep.Cable(rig or rigs.Hapkits())
    return cable.rig, cable, lockstep.opened(cable, kind)


def watched(rig, what):
    values = []
    rig.watchers.append(lambda: values.append(what()))
    return values


@given(st.lists(st.binary(min_size=1, max_size=80), max_size=6), st.binary(), st.integers(1, 40))
def test_frames_survive_any_noise_before_them_and_any_cutting(bodies, noise, piece):
    data, unframer = noise + b"".join(map(protocol.framed, bodies)), protocol.Unframer()
    pieces = (data[start : start + piece] for start in range(0, len(data), piece))
    assert [body for each in pieces for body in unframer.feed(each)] == bodies


def test_it_greets_before_anything_is_written_with_every_output_off():
    cable, written = lockstep.Cable(rigs.Hapkits()), []
    cable.spoil_written = lambda data: written.append(data) or data
    offs = watched(cable.rig, lambda: cable.rig.is_off)
    assert Board(cable).status.version == protocol.VERSION
    assert not written
    assert all(offs)


def test_another_gadget_is_never_written_to():
    cable, written = lockstep.Cable(rigs.Rig()), []
    cable.spoil_read, cable.spoil_written = lambda _: b"12 7 240 400 0 0\r\n", written.append
    cable.wait = lambda _seconds: None
    with pytest.raises(ArcadeError, match=r"No Haptic Arcade firmware.*Upload the sketch"):
        Board(cable)
    assert not written


def test_firmware_of_another_version_is_refused():
    cable = lockstep.Cable(rigs.Rig())
    cable.spoil_read = lambda _: protocol.framed(bytes([protocol.STATUS, 9]))
    with pytest.raises(ArcadeError, match="has firmware version 9"):
        Board(cable)


@pytest.mark.parametrize("force_n", [0.1, -0.8, 3.2, -50])
def test_a_force_arrives_as_asked_up_to_the_motors_limit(force_n):
    rig, _, device = connected()
    rig.handle.grip(5)
    device.idle(0.3, (force_n, 0, 0))
    assert rig.force_n == pytest.approx(max(force_n, -FULL_N), abs=0.015)


def test_the_board_ramps_a_force_that_the_host_does_not():
    rig, _, device = connected()
    forces_n = watched(rig, lambda: rig.force_n)
    device.idle(0.3, (FULL_N, 0, 0))
    assert np.all(forces_n <= FULL_N * np.arange(len(forces_n)) * STEP_S / 0.25 + 0.02)
    assert forces_n[-1] > 3.1


@pytest.mark.parametrize("kind", ["hapkit", "pantograph", "tilt"])
def test_every_output_stops_within_50_ms_of_silence_and_ramps_in_again(kind):
    rig = {"hapkit": rigs.Hapkits, "pantograph": rigs.Pantograph, "tilt": rigs.TiltBoard}[kind]()
    _, cable, device = connected(rig, kind)
    device.vibrate((1.0, 1.0), 0)
    device.idle(0.3, (1, 0, 0))
    assert not rig.is_off
    cable.wait(0.049)
    offs = watched(rig, lambda: rig.is_off)
    cable.wait(0.2)
    assert all(offs)
    device.idle(0.006, (1, 0, 0))
    assert 0 < abs(rig.pins.torques[0]) < 0.04 or kind == "tilt"


@pytest.mark.parametrize(
    ("speed_m_s", "flyback_s"),
    [(0.3, 400e-6), (2, 0), (2, 400e-6), (3.5, 200e-6), (5, 0), (5, 100e-6)],
)
def test_no_turn_is_lost_however_fast_the_swing_or_slow_the_sensors_wrap(speed_m_s, flyback_s):
    rig, _, device = connected()
    rig.pins.flyback_s, rig.pins.noise_counts = flyback_s, 1
    rig.handle.grip(5)
    chance = random.Random(1)
    speeds = watched(rig, lambda: abs(rig.handle._state.velocity.x))
    for swing in range(12 if speed_m_s > 1 else 3):
        rig.handle.lead((chance.uniform(0.04, 0.07) * (-1) ** swing, 0, 0), 0.1 / speed_m_s)
        device.idle(0.1 / speed_m_s + 0.01)
    device.idle(0.1)
    assert max(speeds) > 0.8 * speed_m_s
    assert device.position_m[0] == pytest.approx(rig.handle.true_position[0], abs=50e-6)


@pytest.mark.parametrize("offset_m", [-0.008, 0.009])
def test_home_is_found_exactly_from_anywhere_near_it(offset_m):
    cable = lockstep.Cable(rigs.Hapkits())
    cable.rig.handle.lead((offset_m, 0, 0), 0.1)
    cable.wait(0.3)
    assert lockstep.opened(cable, "hapkit").position_m[0] == pytest.approx(offset_m, abs=1e-4)


@pytest.mark.parametrize("encoders", [False, True])
def test_the_pantograph_is_followed_through_quick_strokes_and_pushes_where_it_is_told(encoders):
    rig, _, device = connected(rigs.Pantograph(encoders), "pantograph")
    for target_m in ((0.09, -0.05, 0), (-0.08, 0.05, 0), (0.06, -0.06, 0), (-0.03, 0.01, 0)):
        rig.handle.lead(target_m, 0.12)
        device.idle(0.13)
    device.idle(0.2)
    assert device.position_m == pytest.approx(rig.handle.true_position, abs=1e-4)
    device.idle(0.5, (0.9, -1.2, 0))
    sag_m = np.subtract(rig.handle.true_position, rig.handle.arm_position)
    assert 500 * sag_m[:2] == pytest.approx((0.9, -1.2), abs=0.1)


def test_the_grip_switch_is_read_once_it_has_stopped_bouncing():
    rig, _, device = connected(rigs.Pantograph(), "pantograph")
    seen = watched(rig, lambda: device.buttons)
    for level in (1, 0, 1, 0, 1, 0):
        rig.pins.grip = level
        device.idle(0.002)
    device.idle(0.02)
    assert not any(seen)
    rig.pins.grip = 1
    device.idle(0.01)
    assert device.buttons == 1


def test_two_hapkits_on_one_board_each_have_their_own_force_and_vibration(monkeypatch):
    cable = lockstep.Cable(rig := rigs.Hapkits(2))
    monkeypatch.setattr("haptic_arcade.devices.board.handles.build_of", rig.calibration)
    rack = lockstep.racked(cable)
    first, second = (lockstep.opened(cable, "hapkit", unit, rack) for unit in (1, 2))
    second.vibrate((0.5,), 0)
    highs = watched(rig, lambda: rig.pins.highs[:2])
    for _ in range(400):
        first.poll(0.001), second.poll(0.001)
        first.push((1.0, 0, 0)), second.push((-2.0, 0, 0))
        cable.wait(0.001)
    assert [handle.command[0] for handle in rig.handles] == pytest.approx([1, -2], abs=0.02)
    assert (first.position_m[0], second.position_m[0]) == pytest.approx((0.002, -0.004), abs=2e-4)
    assert np.mean(highs[-800:], axis=0) == pytest.approx((0, 0.5), abs=0.02)


@pytest.mark.parametrize(("kind", "level"), [("hapkit", 0.5), ("tilt", 32 / 255)])
def test_a_vibration_motor_is_kicked_up_to_speed_in_half_the_time_and_then_held(kind, level):
    rig, _, device = connected(rigs.TiltBoard() if kind == "tilt" else None, kind)
    drives = watched(rig, lambda: (rig.pins.duties if kind == "tilt" else rig.pins.highs)[0])
    device.vibrate((level, 0.0), 0)
    device.idle(0.3)
    lag_s, speeds = 0.04, [0.0]
    for drive in drives:
        speeds.append(speeds[-1] + (drive - speeds[-1]) * STEP_S / lag_s)
    assert np.argmax(np.array(speeds) > 0.75 * level) * STEP_S < 0.5 * lag_s * math.log(4)
    assert max(speeds) < 1.1 * level
    assert np.mean(drives[-400:]) == pytest.approx(level, abs=0.02)


def test_the_solenoid_strikes_once_for_a_tap_and_rests_however_often_it_is_asked():
    rig, _, device = connected(rigs.TiltBoard(), "tilt")
    ons = watched(rig, lambda: rig.pins.lows[2])
    device.tap(0)
    device.idle(0.2)
    assert (rig.taps, sum(ons) * STEP_S) == (1, pytest.approx(0.015, abs=0.001))
    ons.clear()
    for _ in range(750):
        device.tap(0)
        device.idle(0.001)
    assert 0.15 < np.mean(ons) <= 0.205
    assert not rig.pins.highs[2]


@pytest.mark.parametrize("address", [0x68, 0x69])
def test_the_tilt_board_follows_a_tilt_though_its_sensor_jams_the_bus_or_loses_power(address):
    rig = rigs.TiltBoard()
    rig.pins.imu_address, rig.pins.stuck_bits = address, 9
    _, _, device = connected(rig, "tilt")
    device.idle(1.1)
    rig.chip.restart_imu()
    device.idle(0.1)
    count = device.reading_count
    rig.handle.lead((0.03, -0.015, 0), 0.2)
    device.idle(0.5)
    assert device.reading_count - count == pytest.approx(500, abs=1)
    assert device.position_m == pytest.approx(rig.handle.true_position, abs=0.0015)


def test_a_tilt_board_with_no_imu_says_so_and_drives_nothing():
    rig, _, device = connected(rigs.TiltBoard(), "tilt")
    rig.pins.imu_address = 0
    device.vibrate((0.2, 0.2), 0)
    with pytest.raises(FaultError, match="finds no MPU-6050"):
        device.idle(2)
    assert rig.is_off


def test_the_tap_gives_six_levels_every_10_ms():
    cable = lockstep.Cable(rigs.Rig())
    cable.rig.pins.levels[:] = (1023, 10, 512, 1020, 0, 764)
    tap = RumbleTap(Board(cable))
    cable.wait(0.3)
    times_s, levels = zip(*tap.poll(), strict=True)
    assert np.diff(times_s) == pytest.approx(0.01)
    assert len(times_s) >= 29
    assert levels[-1] == pytest.approx([0, 1, 0.5, 0, 1, 0.25], abs=0.005)
    assert cable.rig.is_off


def test_sustained_force_is_cut_back_as_the_motor_heats_and_its_user_is_told():
    rig, _, device = connected()
    rig.handle.grip(5)
    device.idle(4, (FULL_N, 0, 0))
    assert (rig.force_n, device.advice) == (pytest.approx(FULL_N, abs=0.03), "")
    device.idle(4, (FULL_N, 0, 0))
    assert 0.4 * FULL_N < rig.force_n < 0.55 * FULL_N
    assert "hot" in device.advice


@pytest.mark.parametrize("way", ["spoil_written", "spoil_read"])
def test_noise_on_the_line_never_becomes_a_force_or_a_position(way):
    rig, cable, device = connected()
    chance = random.Random(2)

    def spoil(data):
        kept = (byte for byte in data if chance.random() > 0.004)
        return bytes(chance.randrange(256) if chance.random() < 0.008 else byte for byte in kept)

    device.idle(0.3, (0.5, 0, 0))
    setattr(cable, way, spoil)
    seen = watched(rig, lambda: (rig.force_n, device.position_m[0]))
    count = device.reading_count
    device.idle(1.5, (0.5, 0, 0))
    assert np.ptp(seen, axis=0) == pytest.approx((0, 0), abs=3e-5)
    assert device.reading_count - count > 1000


@pytest.mark.parametrize(("way", "message"), [("spoil_written", "gets"), ("spoil_read", "sends")])
def test_a_line_of_nothing_but_noise_is_named(way, message):
    _, cable, device = connected()
    setattr(cable, way, lambda data: random.Random(3).randbytes(len(data)))
    with pytest.raises(FaultError, match=f"{message} only corrupt bytes"):
        device.idle(2)


def test_a_frame_that_is_too_long_is_ignored_though_its_checksum_is_right():
    rig, cable, _ = connected()
    command = protocol.COMMAND_LAYOUT.pack(protocol.COMMAND, 0, 0, 0, 4000, 0, 255, 0, 0, 0, 0, 0)
    for size, is_obeyed in ((7, False), (6, True)):
        for _ in range(30):
            cable.write(protocol.framed(command + struct.pack("10x") * size))
            cable.wait(0.004)
        assert rig.is_off != is_obeyed


def test_a_reset_ends_every_output_and_is_named():
    rig, _, device = connected()
    device.idle(0.3, (1, 0, 0))
    rig.chip.reset()
    offs = watched(rig, lambda: rig.is_off)
    with pytest.raises(FaultError, match="was reset"):
        device.idle(0.2, (1, 0, 0))
    assert all(offs)


@pytest.mark.parametrize("grip", [0, 1, 3])
@pytest.mark.parametrize("way", [1, -1])
def test_a_gentle_nudge_finds_each_motors_polarity_held_or_not(way, grip):
    rig, _, device = connected(rigs.Pantograph(), "pantograph")
    rig.motor_ways[1] = way
    rig.handle.grip(grip)
    start_m = rig.handle.true_position
    moves_m = watched(rig, lambda: math.dist(rig.handle.true_position, start_m))
    assert (device.polarity(0), device.polarity(1)) == (1, way)
    assert max(moves_m) < 0.004


@pytest.mark.parametrize(
    ("sway_m", "sway_hz"), [(0.0005, 1), (0.002, 0.5), (0.002, 6), (0.0003, 9)]
)
@pytest.mark.parametrize("way", [1, -1, 0])
def test_an_unsteady_hand_never_gets_a_wrong_motor_passed_or_a_right_one_condemned(
    way, sway_m, sway_hz
):
    rig, _, device = connected()
    rig.motor_ways[0] = way
    rig.watchers.append(
        lambda: rig.handle.lead((sway_m * math.sin(math.tau * sway_hz * rig.time_s), 0, 0), 0.001)
    )
    assert device.polarity(0) in ([way] if sway_hz <= 1 else [way, 0])


def test_a_wild_swing_on_encoders_neither_resets_the_board_nor_loses_its_place():
    rig, cable, device = connected(rigs.Pantograph(encoders=True), "pantograph")
    rig.handle.grip(5)
    speeds_m_s = watched(rig, lambda: abs(rig.handle._state.velocity.x))
    for target_m in (0.11, -0.11, 0.11, 0.0, 0.0):
        rig.handle.lead((target_m, -0.03, 0), 0.075)
        for _ in range(130):
            device.poll(0.001)
            device.render(LocalModel((), (0, 0), 5, 0.5, (0, 0), 1.0))
            cable.wait(0.001)
    device.idle(0.2)
    assert max(speeds_m_s) > 3
    assert device.position_m == pytest.approx(rig.handle.true_position, abs=1e-4)


@pytest.mark.parametrize(
    ("make", "kind", "least_hz"),
    [
        (lambda: rigs.Hapkits(2), "hapkit", 2000),
        (rigs.Pantograph, "pantograph", 1500),
        (lambda: rigs.Pantograph(encoders=True), "pantograph", 1500),
    ],
)
def test_the_busiest_model_keeps_its_rate_and_leaves_time_for_the_link(
    make, kind, least_hz, monkeypatch
):
    """Each handle moves against walls, a spring and drag, with another wall near."""
    cable = lockstep.Cable(rig := make())
    monkeypatch.setattr("haptic_arcade.devices.board.handles.build_of", rig.calibration)
    rack = lockstep.racked(cable)
    devices = [lockstep.opened(cable, kind, unit + 1, rack) for unit in range(len(rig.handles))]
    walls = [(1, 0, 0.1, 5, 0), (-1, 0, -0.2, 5, 0), (0, 1, 0.1, 5, 0), (0.6, 0.8, 0.2, 5, 0)]
    model = LocalModel(walls[: 2 if kind == "hapkit" else 4], (0, 0), 5, 1, (0, 0), 1.0)
    for handle in rig.handles:
        handle.lead((-0.05, -0.05, 0), 0.5)
    rendered_n = []
    for _ in range(500):
        for device in devices:
            device.poll(0.001)
        for device in devices:
            device.vibrate((0.5,), 0)
            device.render(model)
        cable.wait(0.001)
        rendered_n.append(device.rendered_n[0])
    assert np.median(rendered_n) > 0.3
    assert device._sensed_s == pytest.approx(rig.time_s, abs=0.01)
    assert protocol.TICK_HZ - device.board.status.late_ticks / 0.5 >= least_hz
    assert device.delay_s < 0.009
