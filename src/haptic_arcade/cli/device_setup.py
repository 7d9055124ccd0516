"""devices setup: homing, calibration and the check of polarity, for each kind of device."""

import contextlib
import math
from collections.abc import Callable
from typing import Any, cast, get_args

import msgspec
from msgspec.structs import replace

from haptic_arcade.cli.device_list import Outcome, sightings
from haptic_arcade.cli.questions import ask_number, choose, instruct, require_terminal
from haptic_arcade.cli.terminal import say
from haptic_arcade.devices import calibration as limits
from haptic_arcade.devices.board.handles import HANDLE_M, HOME_RAD, BoardHandle
from haptic_arcade.devices.board.tilt import TiltBoard, direction_of
from haptic_arcade.devices.calibration import (
    Joint,
    Way,
    calibrations_path,
    save_calibration,
)
from haptic_arcade.devices.five_bar import Pair
from haptic_arcade.devices.hardware import Hardware
from haptic_arcade.devices.kinds import REAL_KINDS, Address
from haptic_arcade.devices.polarity import Jointed
from haptic_arcade.devices.rack import Rack, build_of
from haptic_arcade.errors import ArcadeError
from haptic_arcade.physics import Vec3
from haptic_arcade.physics.kernel.vectors import dot, subtract
from haptic_arcade.servo.seat_spec import parse_seat

# Long enough for what came while the person was busy to have been read.
CATCH_UP_S = 0.25
FEWEST_COUNTS = 100
CALIBRATES_WITHIN_S = 60
LEAST_DIP_M_S2 = 1.5
WAYS: tuple[Way, ...] = get_args(Way)


class Setup:
    def __init__(self, address: Address, rack: Rack) -> None:
        self.address, self._rack = address, rack
        self.build = build_of(address)

    def change(self, **fields: object) -> None:
        self.build = replace(self.build, **fields)

    def change_joint(self, index: int, **fields: object) -> None:
        joints = list(self.build.joints)
        joints[index] = replace(joints[index], **fields)
        self.change(joints=tuple(joints))

    def open(self) -> Any:
        """With what has been learned so far. Each guide knows what kind of device it gets."""
        return self._rack.open_with(self.address, self.build)


def _after(device: Hardware, step: str) -> None:
    instruct(step)
    device.idle(CATCH_UP_S)


def _counts_after(device: Jointed, step: str) -> Pair:
    _after(device, step)
    return device.counts


def _moved(device: Jointed, joint: int, before: Pair, after: Pair) -> float:
    if abs(moved := after[joint] - before[joint]) < FEWEST_COUNTS:
        raise ArcadeError(
            f"Sensor {joint + 1} of {device.address} moved by only {abs(moved):.0f} counts. "
            "Check its wiring against docs/firmware.md, and run the setup again."
        )
    return moved


def _learn_wraps(setup: Setup, step: str) -> BoardHandle:
    device: BoardHandle = setup.open()
    _after(device, step)
    for joint in device.joints:
        span = device.board.status[-2:][joint]
        if span < limits.FEWEST_WRAP_COUNTS:
            raise ArcadeError(
                f"Sensor {joint + 1} of {setup.address} spans only {span} counts, where about "
                f"{Joint().wrap_counts} are usual. Check its magnet, "
                f"and that it is on {('A2', 'A5')[joint]}."
            )
        setup.change_joint(joint, wrap_counts=span)
    return cast("BoardHandle", setup.open())


def _check_polarity(setup: Setup, step: str, device: Jointed) -> None:
    _after(device, f"{step} It will twitch gently.")
    for joint in device.joints:
        if not (polarity := device.polarity(joint)):
            raise ArcadeError(
                f"Motor {joint + 1} of {setup.address} did not move it clearly. Check the motor's "
                "power supply and wires, keep your hand off, and run the setup again."
            )
        verdict = "right" if polarity > 0 else "reversed, and that is allowed for"
        say(f"Motor {joint + 1} is {verdict}.")
        was_reversed = setup.build.joints[joint].is_reversed
        setup.change_joint(joint, is_reversed=was_reversed != (polarity < 0))


def _hapkit(setup: Setup) -> None:
    device = _learn_wraps(setup, "Swing the handle slowly from stop to stop, three times.")
    [joint] = device.joints
    left = _counts_after(device, "Hold the handle against its left stop.")
    right = _counts_after(device, "Hold it against its right stop.")
    moved = _moved(device, joint, left, right)
    usual_mm = 1000 * abs(moved) * Joint().rad_per_count * HANDLE_M
    travel_m = (
        ask_number("How many mm does your grip move from stop to stop?", 30, 300, usual_mm) / 1000
    )
    home = _counts_after(device, "Stand the handle upright.")
    nearest = min(abs(_moved(device, joint, stop, home)) for stop in (left, right))
    setup.change_joint(
        joint,
        rad_per_count=travel_m / moved / HANDLE_M,
        home_counts=round(home[joint]) % setup.build.joints[joint].wrap_counts,
    )
    setup.change(travel_m=max(travel_m * nearest / abs(moved), limits.SHORTEST_TRAVEL_M))
    _check_polarity(setup, "Let go of it.", setup.open())


def _pantograph(setup: Setup) -> None:
    sensors = ("encoders", "stock") if setup.build.has_encoders else ("stock", "encoders")
    setup.change(has_encoders=choose("Which sensors has it?", sensors) == "encoders")
    shortest_mm, longest_mm = 1000 * limits.SHORTEST_LINK_M, 1000 * limits.LONGEST_LINK_M
    inner_m, outer_m = setup.build.links_m
    inner_mm = ask_number(
        "How many mm is an inner link, from pivot to pivot?",
        shortest_mm,
        longest_mm,
        1000 * inner_m,
    )
    outer_mm = ask_number("And an outer link?", inner_mm, longest_mm, max(1000 * outer_m, inner_mm))
    setup.change(links_m=(inner_mm / 1000, outer_mm / 1000))
    if setup.build.has_encoders:
        device = setup.open()
    else:
        device = _learn_wraps(setup, "Move the knob slowly round a wide circle, three times.")
    spread = _counts_after(
        device, "Pull the knob in until the inner links make one line, left to right."
    )
    home = _counts_after(
        device, "Push it straight out until they make a right angle, as a sheet of paper does."
    )
    for joint, spread_rad in enumerate((0.0, math.pi)):
        setup.change_joint(
            joint,
            rad_per_count=(HOME_RAD[joint] - spread_rad) / _moved(device, joint, spread, home),
            home_counts=round(home[joint]) % setup.build.joints[joint].wrap_counts,
        )
    device = setup.open()
    before_m = device.position_m[0]
    _after(device, "Move the knob a few centimetres to the right.")
    if device.position_m[0] < before_m + 0.005:
        raise ArcadeError(
            "The knob did not seem to go right. Motor 1 and sensor 1 belong on the right arm: "
            "swap both with the left arm's, and run the setup again."
        )
    _check_polarity(setup, "Let go of it.", device)


def _haply(setup: Setup) -> None:
    models = sorted(get_args(limits.HaplyModel), key=lambda model: model != setup.build.model)
    setup.change(model=choose("Which 2DIY is it? The v2 is metal, and the v3 plastic.", models))
    instruct("Park its arms, folded right in against their stops.")
    device = setup.open()
    _after(device, "Move the knob to the middle of its reach.")
    if max(map(abs, device.position_m)) > device.abilities.workspace_m:
        raise ArcadeError(
            "The knob is not where it should be. Check the model, park the arms, and try again."
        )
    _check_polarity(setup, "Let go of it.", device)


def _wheel(setup: Setup) -> None:
    question = "What is its peak torque in N·m, by its maker? If in doubt, guess high."
    setup.change(
        torque_n_m=ask_number(question, limits.WEAKEST_WHEEL_N_M, limits.STRONGEST_WHEEL_N_M)
    )
    device = setup.open()
    turned = _counts_after(device, "Turn the wheel a quarter turn to the right.")
    home = _counts_after(device, "Centre it.")
    moved = _moved(device, 0, home, turned)
    setup.change_joint(0, rad_per_count=math.pi / 2 / moved, home_counts=round(home[0]))
    _check_polarity(setup, "Let go of it.", setup.open())


def _way_of(vector: Vec3, ways: list[Way]) -> Way:
    return max(ways, key=lambda way: dot(direction_of(way), vector))


def _tilt(setup: Setup) -> None:
    device: TiltBoard = setup.open()
    _after(device, "Lay the board flat.")
    flat = device.pull_m_s2
    up = _way_of(flat, list(WAYS))
    _after(device, "Lower its right edge by about 30°.")
    fallen = subtract(flat, device.pull_m_s2)
    right = _way_of(fallen, [way for way in WAYS if way[1] != up[1]])
    if dot(direction_of(right), fallen) < LEAST_DIP_M_S2:
        raise ArcadeError("The board hardly tilted. Run the setup again.")
    setup.change(up=up, right=right, swaps_motors=False)
    device = setup.open()
    _after(device, "Take it by both handles. One will buzz.")
    device.vibrate((device.motor_ranges[0].ceiling, 0.0), 0.0)
    device.idle(0.6)
    device.stop()
    setup.change(swaps_motors=choose("Which handle buzzed?", ("left", "right")) == "right")
    for strikes_low in (True, False):
        setup.change(strikes_low=strikes_low)
        device = setup.open()
        for _ in range(3):
            device.tap(0.0)
            device.idle(0.25)
        if choose("Did the solenoid tap three times?", ("yes", "no")) == "yes":
            return
    say("The games do without it. Its transistor belongs on D4.")


def _by_its_maker(setup: Setup) -> None:
    """These home and calibrate themselves, and say what they need for it."""
    device, said = setup.open(), ""
    for _ in range(round(CALIBRATES_WITHIN_S / CATCH_UP_S)):
        if not device.trouble:
            return
        if device.trouble != said:
            require_terminal()
            say(said := device.trouble)
        device.idle(CATCH_UP_S)
    raise ArcadeError(f"{setup.address} was not calibrated in {CALIBRATES_WITHIN_S} s.")


_GUIDES: dict[str, Callable[[Setup], None]] = {
    "hapkit": _hapkit,
    "pantograph": _pantograph,
    "tilt": _tilt,
    "haply": _haply,
    "wheel": _wheel,
}


def _ask_which() -> Address:
    if not (found := sightings()):
        forms = ", ".join(kind.form for kind in REAL_KINDS.values())
        raise ArcadeError(
            f"No device to set up was found. Plug it in, or name it as one of: {forms}."
        )
    require_terminal()
    for number, each in enumerate(found, 1):
        say(f"{number}. {each.address.place if each.is_guess else each.address}   {each.name}")
    chosen = found[0]
    if found[1:]:
        chosen = found[int(choose("Which?", [str(n + 1) for n in range(len(found))])) - 1]
    address = chosen.address
    if address.kind not in ("hapkit", "pantograph", "tilt"):
        return address
    rigs = sorted(
        ("hapkit", "second-hapkit", "pantograph", "tilt"), key=lambda rig: rig != address.kind
    )
    rig = choose("Which rig is on it?", rigs)
    return Address(rig.removeprefix("second-"), address.place, 1 + rig.startswith("second-"))


def set_up(seat: str | None) -> Outcome:
    address = _ask_which() if seat is None else parse_seat(seat).device
    if address is None or address.kind == "driver":
        return {"seat": seat, "saved": None}, f"{seat} needs no setup."
    if address.kind in _GUIDES:
        require_terminal()
    with contextlib.closing(Rack()) as rack:
        setup = Setup(address, rack)
        say(f"Setting up {address}.")
        _GUIDES.get(address.kind, _by_its_maker)(setup)
        if advice := rack.devices[address].advice:
            say(advice)
    save_calibration(setup.build)
    facts = {
        "seat": str(address),
        "saved": str(calibrations_path()),
        "calibration": msgspec.to_builtins(setup.build),
    }
    start = (
        f"Each time that a program opens it: {home}\n"
        if (home := REAL_KINDS[address.kind].home)
        else ""
    )
    return (
        facts,
        f"Saved in {calibrations_path()}.\n{start}Try it: haptic-arcade devices test {address}",
    )
