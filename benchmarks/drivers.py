"""Each driver in its game through the real command, and one 2DIY exchange beside HaplyHAPI's."""

import contextlib
import os
import statistics
import time
from pathlib import Path
from types import SimpleNamespace

import HaplyHAPI

from benchmarks import Target, last_json
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack
from support import building, rig, rigs, vendors
from support.stock_haply import StockHaply
from support.terminals import Served

SECONDS = 4
ROUNDS, EXCHANGES = 7, 300
SERIAL = {
    "hapkit": (rigs.Hapkits, "air-hockey"),
    "pantograph": (rigs.Pantograph, "shuffleboard"),
    "tilt": (rigs.TiltBoard, "ghost-maze"),
    "haply": (StockHaply, "air-hockey"),
}


def in_play(seat, game):
    timed = ["--seconds", str(SECONDS), "--json"]
    link = last_json([*rig.COMMAND, "devices", "test", seat, *timed])
    servo = last_json([*rig.COMMAND, "play", game, "--headless", "--p1", seat, *timed])["servo"]
    return {
        "readings_hz": link["rate_hz"],
        "delay_ms": link["delay_ms"],
        "loop_hz": servo["rate_hz"],
        "tick_us": servo["tick_us"],
        "cpu_share": servo["cpu_share"],
    }


def exchange_us(exchange):
    """Processor time, with each reply already waiting."""
    spent_s = 0.0
    for _ in range(EXCHANGES):
        time.sleep(0.002)
        before_s = time.thread_time()
        exchange()
        spent_s += time.thread_time() - before_s
    return 1e6 * spent_s / EXCHANGES


def beside_haplys_own():
    with contextlib.ExitStack() as stack:
        first, second, rack = (
            stack.enter_context(contextlib.closing(each))
            for each in (Served(StockHaply()), Served(StockHaply()), Rack())
        )
        device = rack.open(Address("haply", first.port))
        widget = HaplyHAPI.Device(5, HaplyHAPI.Board("bench", second.port, 115200))
        widget.set_mechanism(HaplyHAPI.Pantograph(3))
        for number, parked_deg, port in ((1, 168, 2), (2, 12, 1)):
            widget.add_actuator(number, 1, port)
            widget.add_encoder(number, 1, parked_deg, 4880, port)
        widget.device_set_parameters()
        widget.device_write_torques()

        def ours():
            device.poll(0.001)
            device.push((0.01, 0.0, 0.0))

        def theirs():
            widget.device_read_data()
            widget.get_device_position(widget.get_device_angles())
            widget.set_device_torques([0.01, 0.0])
            widget.device_write_torques()

        rounds = [(exchange_us(ours), exchange_us(theirs)) for _ in range(ROUNDS)]
    return [round(statistics.median(each), 1) for each in zip(*rounds, strict=True)]


def run(folder, _games):
    if missing := building.missing_packages():
        raise SystemExit(
            f"This benchmark emulates the board. Install (Debian): {' '.join(missing)}."
        )
    figures = {}
    for kind, (make, game) in SERIAL.items():
        with contextlib.closing(Served(make())) as served:
            figures[kind] = in_play(served.set_up(kind), game)
    environment = SimpleNamespace(setenv=os.environ.__setitem__)
    for make in (vendors.Touch, vendors.Omega, vendors.InverseService):
        with contextlib.closing(make(Path(folder), environment)) as vendor:
            figures[vendor.seat.partition(":")[0]] = in_play(vendor.seat, "battle-pong")
    ours_us, theirs_us = beside_haplys_own()
    figures["2DIY exchange, us"] = {"ours": ours_us, "HaplyHAPI": theirs_us}
    return figures, [
        Target("2DIY readings a second", figures["haply"]["readings_hz"], "at least", 1000),
        Target("2DIY exchange, ratio to HaplyHAPI", ours_us / theirs_us, "at most", 0.5),
    ]
