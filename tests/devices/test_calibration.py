import json
import shutil
from pathlib import Path

import pytest

from haptic_arcade.devices.calibration import (
    Calibration,
    Joint,
    calibrations_path,
    load_calibrations,
    save_calibration,
)
from haptic_arcade.devices.kinds import Address, parse_address
from haptic_arcade.devices.rack import known_devices
from haptic_arcade.errors import ArcadeError

VERSION_1 = Path(__file__).with_name("devices-1.json")


@pytest.fixture
def path(home):
    home.mkdir()
    return calibrations_path()


def test_version_1_opens_whole_and_another_setup_loses_none_of_it(path):
    shutil.copy(VERSION_1, path)
    save_calibration(Calibration(kind="phantom", identity=""))
    assert (
        json.loads(path.read_text())["devices"][1:] == json.loads(VERSION_1.read_text())["devices"]
    )
    hapkit = load_calibrations()[1]
    assert hapkit.joints[1] == Joint(
        rad_per_count=-0.00025, home_counts=127, wrap_counts=902, is_reversed=True
    )
    save_calibration(hapkit)
    assert [each.kind for each in load_calibrations()] == [
        "hapkit",
        "phantom",
        "pantograph",
        "tilt",
        "wheel",
    ]


def test_a_board_that_moves_to_another_rig_forgets_the_old_one(path):
    for kind, unit in (("pantograph", 1), ("hapkit", 1), ("hapkit", 2)):
        save_calibration(Calibration(kind=kind, identity=str(path), unit=unit))
    assert [(each.kind, each.unit) for each in known_devices()] == [("hapkit", 1), ("hapkit", 2)]


def test_a_file_as_a_person_types_it_means_the_same(path):
    text = '{"Devices": [{"KIND": "Haply", "Identity": "COM7", "model": " V2", "unit": "1"}]}'
    path.write_text(text, encoding="utf-16")
    assert load_calibrations() == [Calibration(kind="haply", identity="COM7", model="v2")]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('"kind": "kite"', "kind must be one of"),
        ('"kind": "tilt", "up": "-x"', "different axes"),
        ('"kind": "tilt", "Kind": "wheel"', "given twice"),
        ('"kind": "wheel", "torque": 3', "unknown field `torque`"),
        ('"kind": "wheel", "torque_n_m": NaN', "torque_n_m"),
        ('"kind": "hapkit", "joints": [{"rad_per_count": 0}, {}]', "rad_per_count"),
    ],
)
def test_a_faulty_file_is_refused_and_left_alone(path, fields, message):
    path.write_text(text := f'{{"devices": [{{"identity": "COM7", {fields}}}]}}')
    with pytest.raises(ArcadeError, match=message):
        save_calibration(Calibration(kind="phantom", identity=""))
    assert path.read_text() == text


def test_a_result_that_could_not_be_read_back_is_not_saved(path):
    with pytest.raises(ArcadeError, match="was not saved"):
        save_calibration(Calibration(kind="hapkit", identity="COM7", travel_m=9))
    assert not path.exists()


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Hapkit:COM3:2", Address("hapkit", "COM3", 2)),
        (
            "hapkit:/dev/serial/by-path/pci-0:14.0-usb-0:1:1.0",
            Address("hapkit", "/dev/serial/by-path/pci-0:14.0-usb-0:1:1.0"),
        ),
        ("inverse3:ws://Lab:99", Address("inverse3", "ws://Lab:99")),
        ("wheel:2", Address("wheel", "", 2)),
        ("forcedimension", Address("forcedimension")),
        *[
            (text, None)
            for text in (
                "hapkit",
                "hapkit:2",
                "hapkit:COM3:3",
                "wheel:0",
                "wheel:left",
                "forcedimension:1",
                "tilt:a\0",
            )
        ],
    ],
)
def test_seats_are_read_and_written_alike(text, address):
    assert parse_address(text) == address
    assert address is None or parse_address(str(address)) == address
