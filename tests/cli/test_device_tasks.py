"""`devices`, as its user runs it, on rigs at the far end of a pseudo-terminal."""

import itertools
import math
import os
import pty
import re
import signal
import subprocess

import pytest
from serial.tools.list_ports_common import ListPortInfo

from haptic_arcade.cli.device_list import list_devices
from haptic_arcade.devices import serial_line
from haptic_arcade.devices.board.handles import HOME_RAD
from haptic_arcade.devices.calibration import calibrations_path, load_calibrations
from haptic_arcade.devices.five_bar import SENSOR_STEP_RAD
from haptic_arcade.devices.kinds import Address
from haptic_arcade.devices.rack import Rack, known_devices
from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo.recording.reader import Recording
from support import rig as command
from support import rigs
from support.owner import Owner
from support.programs import eventually, is_gone, result_of
from support.stock_haply import StockHaply
from support.terminals import Served
from support.vendors import Touch

pytestmark = pytest.mark.usefixtures("compilers")


@pytest.fixture
def set_up(launch, closing):
    def start(rig, kind, *more):
        served = closing(Served(rig))
        return served, closing(
            Owner(launch, served, ":".join((kind, served.port, *more)), "--json")
        )

    return start


def sweep(served, half_m, period_s):
    rig = served.device

    def move():
        if rig.steps % 40 == 0:
            wave = half_m * math.sin(math.tau * rig.time_s / period_s)
            for handle in rig.handles:
                handle.lead((wave, 0, 0), 0.01)

    rig.watchers.append(move)


def begun(launch, *arguments):
    game = launch("play", *arguments, "--headless", "--record", "a.mcap")
    eventually(lambda: game.has_begun or is_gone(game.process))
    assert not is_gone(game.process), game.errors
    return game


def stop(game):
    game.process.terminate()
    assert game.wait() == 130, game.errors


def header_of(folder):
    return Recording(folder / "a.mcap").header


def test_a_second_hapkit_of_an_odd_build_is_set_up_and_then_plays_unnamed(set_up, launch, tmp_path):
    rig = rigs.Hapkits(2)
    rig.handles.reverse()  # the owner has the second in hand
    rig._drive = lambda: rig.handle.push((3.2 * rig.pins.torques[1], 0, 0))
    rig.pins.wrap_counts = 902
    served, owner = set_up(rig, "hapkit", "2")
    owner.answer("three times", "", (-0.05,), (0.05,), (-0.03,), (0.04,))
    owner.answer("left stop", "", (-0.06,))
    owner.answer("right stop", "", (0.06,))
    owner.answer("How many mm", "a lot")
    owner.answer("from 30 to 300", "110,0")
    owner.answer("upright", "", (0,))
    owner.answer("Let go", grip=0)
    joint = owner.program.result["calibration"]["joints"][1]
    assert joint["wrap_counts"] == pytest.approx(902, abs=6)
    assert joint["rad_per_count"] == pytest.approx(-SENSOR_STEP_RAD, rel=0.01)
    assert joint["home_counts"] == pytest.approx(rigs.HOME_COUNTS[1] + rigs.RAW_OFFSET, abs=3)
    assert joint["is_reversed"]
    assert "Motor 2 is reversed" in owner.program.errors

    rig.handle.grip(1)
    game = begun(launch, "air-hockey")
    served.do(lambda: rig.handle.lead((0.042, 0, 0), 0.2))
    eventually(lambda: rig.force_n < -1 or is_gone(game.process))
    stop(game)
    assert header_of(tmp_path).seats[0].seat == f"hapkit:{served.port}:2"
    eventually(lambda: rig.is_off)


@pytest.mark.parametrize("encoders", [False, True])
def test_a_pantograph_is_set_up_and_then_throws_a_puck(set_up, launch, encoders, recorded):
    rig, home = rigs.Pantograph(encoders), rigs.tip_at(*HOME_RAD)
    served, owner = set_up(rig, "pantograph")
    owner.answer("Which sensors", "enc" if encoders else "")
    owner.answer("inner link")
    owner.answer("outer link")
    if not encoders:
        owner.answer("three times", "", (0.08, -0.03), (-0.08, -0.03), home)
    owner.answer("one line", "", rigs.tip_at(0, math.pi))
    owner.answer("right angle", "", home)
    owner.answer("to the right", "", (0.04, 0.02))
    owner.answer("Let go", "", home, grip=1)
    joints = owner.program.result["calibration"]["joints"]
    assert [each["rad_per_count"] / rig.step_rad for each in joints] == pytest.approx(
        [1, -1], rel=0.01
    )
    assert [each["is_reversed"] for each in joints] == [False, True]

    game = begun(launch, "shuffleboard", "--p1", f"pantograph:{served.port}")
    strokes = itertools.cycle(((0, -0.07, 0.5), (1, -0.07, 0.3), (1, 0.06, 0.2), (0, 0.06, 0.3)))
    for rig.pins.grip, place_m, seconds in strokes:
        served.do(lambda place_m=place_m: rig.handle.lead((0, place_m, 0), 0.35))
        until_s = rig.time_s + seconds
        eventually(lambda until_s=until_s: rig.time_s > until_s)
        assert not is_gone(game.process), game.errors
        if recorded(
            lambda r: any(event.name == "throw" and event.player == 0 for event in r.events)
        ):
            break
    stop(game)


def test_a_tilt_board_with_its_sensor_on_its_side_is_set_up_and_then_takes_the_maze(
    set_up, launch, tmp_path
):
    rig = rigs.TiltBoard(mounting=lambda right, forward, up: (up, -right, -forward))
    served, owner = set_up(rig, "tilt")
    owner.answer("flat")
    owner.answer("right edge", "", (0.07,))
    owner.answer("One will buzz", "", (0,))
    owner.answer("Which handle", "Left")
    owner.answer("three times", "y")
    calibration = owner.program.result["calibration"]
    assert (calibration["right"], calibration["up"], rig.taps) == ("-y", "+x", 3)

    game = begun(launch, "ghost-maze")
    served.do(lambda: rig.handle.lead((0.04, 0, 0), 0.2))
    eventually(lambda: rig.pins.duties[1] > 0.04)
    eventually(lambda: rig.taps > 3)
    stop(game)
    assert header_of(tmp_path).seats[0].name == "Tilt board"
    assert list(Recording(tmp_path / "a.mcap").frames())[-2].seats[0].samples[1] > 0

    assert launch(
        "play", "air-hockey", "--headless", "--seconds", 0.1, "--record", "a.mcap", "--json"
    ).result
    assert header_of(tmp_path).seats[0].source == "bot"


def test_a_2diy_is_set_up_and_its_reversed_motor_is_allowed_for(set_up, closing):
    board = StockHaply("v2")
    board.motor_ways[1] = -1
    served, owner = set_up(board, "haply")
    owner.answer("Which 2DIY", "v")
    owner.answer("Type one of", "V2")
    owner.answer("Park")
    owner.answer("middle", "", (0, 0))
    owner.answer("Let go", grip=1)
    assert owner.program.result["calibration"]["model"] == "v2"
    board = StockHaply("v2")  # parked again
    board.motor_ways[1], served.device = -1, board
    device = closing(Rack()).open(Address("haply", served.port))
    served.do(lambda: board.handle.lead((0, 0, 0), 0.2))
    eventually(lambda: device.idle(0.05) or abs(device.position_m[1]) < 0.002)
    eventually(lambda: device.idle(0.05, (0.5, 0, 0)) or not board.is_off)
    assert board.handle.command == pytest.approx((0.5, 0, 0), abs=0.05)
    assert board.wrongs == []


def test_closing_the_terminal_during_a_nudge_leaves_a_2diy_at_zero(set_up):
    board = StockHaply()
    _, owner = set_up(board, "haply")
    owner.answer("Which 2DIY")
    owner.answer("Park")
    owner.answer("middle", "", (0, 0))
    board.motor_ways[:] = 0, 0
    owner.answer("Let go")
    eventually(lambda: not board.is_off)
    owner.program.process.send_signal(signal.SIGHUP)
    assert owner.program.wait() == 130
    eventually(lambda: board.is_off)


def test_a_setup_that_finds_a_dead_sensor_or_is_abandoned_saves_nothing(set_up):
    _, owner = set_up(rigs.Hapkits(), "hapkit")
    owner.answer("three times")
    assert owner.program.wait() == 1
    assert "Check its magnet, and that it is on A2" in owner.program.errors
    _, owner = set_up(rigs.Hapkits(), "hapkit")
    owner.end_input()
    assert owner.program.wait() == 1
    assert "nothing was saved" in owner.program.errors
    assert not calibrations_path().exists()


def test_a_headless_run_never_prompts(launch, closing):
    served = closing(Served(rigs.Hapkits()))
    for arguments, message in (
        (["devices", "setup"], "Run it in a terminal"),
        (
            ["play", "air-hockey", "--headless", "--p1"],
            "is not set up. Run `haptic-arcade devices setup",
        ),
    ):
        program = launch(*arguments, f"hapkit:{served.port}")
        assert program.wait() == 1
        assert message in program.errors


def test_a_phantom_needs_no_questions_and_is_then_listed_and_chosen(launch, tmp_path, monkeypatch):
    touch = Touch(tmp_path, monkeypatch)
    assert launch("devices", "setup", "phantom", "--json").result["saved"]
    listed = launch("devices", "--json").result["devices"]
    assert [row["set_up"] for row in listed if row["seat"] == "phantom"] == [True]
    for source in ("device", "bot"):
        assert launch(
            "play", "battle-pong", "--headless", "--seconds", 0.2, "--record", "a.mcap", "--json"
        ).result
        assert header_of(tmp_path).seats[0].source == source
        touch.remove()
    assert touch.wrongs == []


def test_the_test_shows_a_wall_a_spring_and_a_texture_live(closing):
    served = closing(Served(rigs.Hapkits()))
    served.set_up("hapkit")
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    awaited = [
        *(f"Feeling +{each}" for each in ("texture", "free space", "spring", "wall")),
        r"Link +\d+ readings a second, delay [\d.]+ ms, walls of \d+ N/m",
        r"Position +\+39\.\d.*\s+.*Force +-[0-3]\.\d",
    ]
    with subprocess.Popen(
        [*command.COMMAND, "devices", "test"], stderr=theirs, env=environment
    ) as program:
        try:
            shown = b""
            while b"Position" not in shown:
                shown += os.read(ours, 4096)
            sweep(served, 0.043, 2.0)
            while not all(re.search(each.encode(), shown) for each in awaited):
                shown += os.read(ours, 4096)
        finally:
            program.send_signal(signal.SIGINT)
    os.close(ours)
    os.close(theirs)
    assert program.returncode == 130
    eventually(lambda: served.device.is_off)


def test_with_no_terminal_the_test_ends_by_itself(run):
    facts = result_of(run("devices", "test", "virtual:pantograph", "--json").stdout)
    assert facts["felt"] == ["free space", "spring", "texture", "wall"]
    assert (facts["stiffness_n_m"], facts["loop_hz"] > 0) == (1200, True)


@pytest.mark.parametrize(
    ("make", "kind", "by"), [(rigs.Hapkits, "hapkit", "board"), (StockHaply, "haply", "host")]
)
def test_stiffness_is_given_for_the_measured_delay(run, closing, make, kind, by):
    facts = result_of(
        run("devices", "stiffness", closing(Served(make())).set_up(kind), "--json").stdout
    )
    assert facts["rendered_by"] == by
    assert facts["delay_ms"] > 0.2
    lead_s = facts["delay_ms"] / 1000 + 0.0005
    expected = 4000 if by == "board" else min(0.3 * (0.03 / lead_s + 0.2) / lead_s, 333)
    assert facts["stiffness_n_m"] == pytest.approx(expected, rel=0.02, abs=1)


def test_the_rumble_tap_can_be_tested(run, closing):
    served = closing(Served(rigs.Rig()))
    served.device.pins.levels[:] = (1023, 10, 1023, 1023, 512, 1023)
    facts = result_of(
        run("devices", "test", f"tap:{served.port}", "--seconds", 0.5, "--json").stdout
    )
    assert facts["peaks"] == pytest.approx([0, 1, 0, 0, 0.5, 0], abs=0.01)


def usb(monkeypatch, *ports):
    infos = []
    for path, vid, pid, serial_number in ports:
        infos.append(info := ListPortInfo(path, skip_link_detection=True))
        info.vid, info.pid, info.serial_number, info.description = (
            vid,
            pid,
            serial_number,
            "A board",
        )
    monkeypatch.setattr(serial_line.list_ports, "comports", lambda: infos)


def test_listing_opens_no_port_and_a_rig_keeps_its_setup_on_any_port(
    monkeypatch, closing, tmp_path
):
    first, second, haply = (closing(Served(rigs.Rig())) for _ in range(3))
    usb(monkeypatch, (first.port, 0x403, 0x6001, "A1"), (haply.port, 0x2341, 0x804D, None))
    (tmp_path / (name := os.path.basename(first.port))).mkdir()  # noqa: PTH119
    (tmp_path / name / "latency_timer").write_text("16\n")
    monkeypatch.setattr(serial_line, "USB_SERIAL_FOLDER", tmp_path)
    monkeypatch.setattr(serial_line.serial, "Serial", None)
    notes = {row["seat"]: row.get("note") for row in list_devices()[0]["devices"]}
    assert (
        f"16 ms. Run `echo 1 | sudo tee {tmp_path / name}/latency_timer`"
        in notes[f"hapkit:{first.port}"]
    )
    assert notes[f"haply:{haply.port}"] == ""

    calibrations_path().parent.mkdir()
    calibrations_path().write_text('{"devices": [{"kind": "pantograph", "identity": "usb-A1"}]}')
    usb(monkeypatch, (second.port, 0x403, 0x6001, "A1"))
    assert known_devices() == [Address("pantograph", second.port)]
    usb(monkeypatch)
    assert known_devices() == []
    assert len(load_calibrations()) == 1


def test_a_port_that_is_forbidden_or_taken_comes_with_its_cure(closing, monkeypatch):
    served = closing(Served(StockHaply()))
    closing(Rack()).open(Address("haply", served.port))
    with pytest.raises(ArcadeError, match="Another program has"):
        Rack().open(Address("haply", served.port))

    def refuse(*_arguments):  # tests may run as root, whom nothing refuses
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(ArcadeError, match=r"no permission.*sudo usermod -aG \w+ \$USER"):
        Rack().open(Address("hapkit", served.port))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("devices test", "Run `haptic-arcade devices setup`"),
        ("devices test hapkit", "is not a seat"),
        ("devices test hapkit:/dev/absent", "There is no port /dev/absent"),
        ("devices stiffness virtual:tilt", "gives no force"),
        ("devices stiffness mouse", "gives no force"),
        ("sim air-hockey --p1 phantom", "A simulation cannot seat phantom"),
        ("play air-hockey --headless --p1 hapkit:X --p2 tilt:X", "the same device"),
    ],
)
def test_a_mistake_is_named(run, arguments, message):
    done = run(*arguments.split())
    assert done.returncode == 1
    assert message in done.stderr
