"""Through a pseudo-terminal: a sketch that prints plain lines, and our firmware in simavr."""

import itertools
import json
import math
import os
import random
import termios
from collections import deque
from urllib.parse import urlsplit

import pytest

from haptic_arcade.broadcast.sources import tap_port
from haptic_arcade.broadcast.sources.tap import Tap
from haptic_arcade.broadcast.sources.tap_filter import InputFilter
from haptic_arcade.broadcast.sources.tap_port import PlainLines
from haptic_arcade.devices.board.tap import level_of
from haptic_arcade.errors import ArcadeError, FaultError
from haptic_arcade.physics import STEP_HZ
from support import rigs
from support.programs import eventually
from support.relays import Session
from support.terminals import Served

IDLE = b"1024,1024\r\n"


class Sketch:
    """It prints its script, then repeats the last line. At the wrong baud rate that is noise."""

    def __init__(self, line, speed):
        self.script, self._line, self._speed = deque(), line, speed
        self.terminal = None
        self._steps, self._chance = itertools.count(), random.Random(1)

    def step(self, _received):
        if next(self._steps) % (STEP_HZ // 100) or self.terminal is None:
            return b""
        if self._speed and self._speed != termios.tcgetattr(self.terminal)[4]:
            return self._chance.randbytes(12)
        self._line = self.script.popleft() if self.script else self._line
        return self._line


@pytest.fixture
def serve(closing):
    def serve(line=IDLE, speed=None):
        served = Served(sketch := Sketch(line, speed))
        terminal = os.open(served.port, os.O_RDONLY | os.O_NOCTTY)
        sketch.terminal = closing(os.fdopen(terminal, "rb"))
        return closing(served)

    return serve


def hear(tap, until):
    """Every controller, motor and level, up to and including this one."""
    heard = []
    eventually(lambda: heard.extend(each[:3] for each in tap.read(0.004)) or until in heard)
    return heard


def filtered(counts, rested=True):
    """The levels that it changes to."""
    clean = InputFilter()
    levels = [clean(level_of(round(each))) for each in [1023] * 10 * rested + list(counts)]
    return [level for level, _ in itertools.groupby([0, *levels])][1:]


def test_the_command_broadcasts_a_tap(serve, launch, tmp_path):
    served = serve()
    command = launch("broadcast", "--source", f"tap:{served.port}", "--json")
    eventually(lambda: "Broadcasting the tap" in command.errors)
    served.device.script += [IDLE] * 30 + [b"1024,10\r\n"]
    link = json.loads((tmp_path / "out").read_text())["watch_url"]
    session = Session(f"http://127.0.0.1:{urlsplit(link).port}", link[-24:], "")
    eventually(lambda: session.levels == [0, 1, 0, 0, 0, 0])


def test_a_pad_that_loses_power_falls_still_and_is_heard_again_once_it_is_back():
    assert filtered([0] * 3000) == [1, 0]
    assert filtered([0] * 3000 + [1023] * 20 + [10] * 5) == [1, 0, 1]


def test_ten_minutes_of_noisy_idle_with_spikes_change_nothing():
    chance = random.Random(3)
    counts = [min(chance.gauss(1012, 6), 1023) for _ in range(60_000)]
    for index in range(0, len(counts), 100):
        counts[index], counts[index + 2] = chance.randrange(1024), chance.randrange(1024)
    assert filtered(counts) == []


@pytest.mark.parametrize("level", [0.05, 0.1, 0.5, 0.9])
def test_a_minute_at_a_steady_level_gives_few_changes(level):
    chance = random.Random(4)
    counts = [chance.gauss(1015 - 1005 * level, 4) for _ in range(6000)]
    counts[50::100] = [chance.randrange(1024) for _ in range(60)]
    levels = filtered(counts)
    assert 1 <= len(levels) <= 5
    assert levels == pytest.approx([level] * len(levels), abs=0.02)


@pytest.mark.parametrize("readings", [2, 3])
def test_a_30_ms_pulse_gets_through_even_from_a_sketch_that_runs_slow(readings):
    assert filtered([10] * readings + [1023] * 2 + [914] * readings + [1023] * 2) == [1, 0, 0.1, 0]


def test_a_slow_swell_is_followed_to_its_top():
    levels = filtered(range(1023, 0, -1))
    assert levels == sorted(levels)
    assert 25 < len(levels) < 55
    assert levels[-1] >= 0.98


@pytest.mark.parametrize(("middle", "swing", "hertz"), [(380, 60, 0.3), (512, 900, 60), (0, 0, 0)])
def test_an_input_with_no_wire_is_ignored(middle, swing, hertz):
    counts = (middle + swing * math.sin(math.tau * hertz * 0.0104 * each) for each in range(3000))
    assert filtered((min(max(each, 0), 1023) for each in counts), rested=False) == []


@pytest.mark.parametrize("piece", [1, 7, 1000])
def test_torn_and_spoiled_lines_are_skipped_however_the_bytes_arrive(piece):
    spoiled = [b"10", b"10,10,10", b"10,1\xff0", b"10,,10", b"10,1025", b"0.1,0.2", b"1" * 500]
    lines = [b"24,1024", *[b"1024,1024"] * 4, *spoiled, b"10, 1024,\r", b"1024,10"]
    data, plain = b"\n".join(lines) + b"\n", PlainLines()
    rows = [row for at in range(0, len(data), piece) for row in plain.feed(data[at : at + piece])]
    assert rows == [[0, 0]] * 4 + [[1, 0], [0, 1]]


@pytest.mark.parametrize("speed", [termios.B9600, termios.B115200])
def test_plain_lines_are_found_at_their_baud_rate_and_nothing_is_written(speed, serve, closing):
    idle = b"1024,1024,1024,1024,1024,371\r\n"
    served = serve(idle, speed)
    tap = closing(Tap(served.port))
    pulse = b"1024,10,1024,1024,512,402\r\n"
    served.device.script += [*[idle] * 10, *[pulse] * 3, idle]
    assert hear(tap, (2, 0, 0)) == [(0, 1, 1), (2, 0, 0.5), (0, 1, 0), (2, 0, 0)]
    assert not served.received


def test_a_burst_of_lines_keeps_the_length_of_its_pulse(serve, closing, clock):
    served = serve()
    tap = closing(Tap(served.port, clock))
    tap.read(0)
    served.device.script += [IDLE * 10 + b"10,1024\r\n" * 3 + IDLE * 2, b""]
    eventually(lambda: not served.device.script)
    clock.now_s += 0.5
    start, end = eventually(lambda: tap.read(0.004))
    assert (start.age_s, end.age_s) == pytest.approx((0.04, 0.01))


@pytest.mark.parametrize("mishap", ["silent", "unplugged"])
def test_a_tap_that_is_lost_ends_at_zero_with_a_message(mishap, serve, closing, clock):
    served = serve()
    tap = closing(Tap(served.port, clock))
    served.device.script += [*[IDLE] * 10, *[b"10,1024\r\n"] * 3, b""]
    hear(tap, (0, 0, 1))
    if mishap == "unplugged":
        served.unplug()

    def wait():
        clock.now_s += 0.6 * (mishap == "silent")
        return tap.read(0.004)

    assert [each[:3] for each in eventually(wait)] == [(0, 0, 0)]
    with pytest.raises(FaultError, match=f"{mishap}.* Check its cable"):
        tap.read(0)


def test_a_tap_with_no_input_at_rest_says_what_to_check(serve, closing, clock):
    tap = closing(Tap(serve(b"3,0\n").port, clock))
    clock.now_s += 11
    with pytest.raises(FaultError, match="grounds are joined"):
        eventually(lambda: tap.read(0.004))


@pytest.mark.parametrize(
    ("line", "message"), [(b"", "Nothing came"), (b"0.1,0.2,1,0.0,0.0\r\n", "not a tap's lines")]
)
def test_another_device_is_refused_and_never_written_to(line, message, serve, monkeypatch):
    monkeypatch.setattr(tap_port, "ROUNDS", 1)
    monkeypatch.setattr(tap_port, "BAUDS", (9600,))
    served = serve(line)
    for _ in range(2):  # the second finds the port free
        with pytest.raises(ArcadeError, match=message):
            Tap(served.port)
    assert not served.received


@pytest.mark.usefixtures("compilers")
def test_our_firmware_is_recognised_and_filtered_alike(closing, clock):
    rig = rigs.Rig()
    rig.pins.levels[:] = [1023] * 6
    served = closing(Served(rig))
    tap = closing(Tap(served.port, clock))
    start_s = rig.time_s + 0.2

    def rumble():
        elapsed_ms = math.floor(1000 * (rig.time_s - start_s))
        rig.pins.levels[0] = 10 if elapsed_ms in range(10) else 1023  # a spike
        rig.pins.levels[3] = 512 if elapsed_ms in range(50, 80) else 1023

    rig.watchers.append(rumble)
    assert hear(tap, (1, 1, 0)) == [(1, 1, 0.5), (1, 1, 0)]
    assert rig.is_off
