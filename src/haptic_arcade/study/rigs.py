"""What a seat can make its player feel, and whether that suits a design."""

from msgspec import structs

from haptic_arcade.devices.driver import load_driver, split_seat
from haptic_arcade.devices.kinds import Address
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo.records import SeatInfo
from haptic_arcade.servo.seat_spec import parse_seat
from haptic_arcade.study.design import Design
from haptic_arcade.study.records import Entrant, Rig


def _pushes(device: Address) -> bool:
    if device.kind == "driver":
        return load_driver(split_seat(device.place)[0]).abilities.driven_axes > 0
    return device.kind != "tilt"


def rig_of(seat: SeatInfo, preferences: Preferences) -> Rig:
    spec = parse_seat(seat.seat)
    if spec.device is not None:
        return Rig(spec.device.kind, seat.feels_vibration, _pushes(spec.device))
    kind = str(structs.replace(spec, pad_number=None))
    return Rig(kind, seat.feels_vibration, False, preferences.pad_thresholds.get(seat.name))


def check_feels(rig: Rig, design: Design) -> None:
    if design.haptics != "off" and not (rig.vibrates or rig.pushes or design.hum_aloud):
        lack = "is simulated" if rig.seat.startswith("virtual") else "has no motors and no force"
        raise ArcadeError(
            f'The {rig.seat} seat {lack}, so "haptics on" would be false. '
            "Use a gamepad that rumbles, or a force device. Or, in a new folder, give "
            "--hum-aloud to test a hum from the speakers, or --haptics off."
        )


def check_same(rig: Rig, entrant: Entrant) -> None:
    if rig != entrant.rig:
        other = rig.seat if rig.seat != entrant.rig.seat else "one with other motors or thresholds"
        raise ArcadeError(
            f"{entrant.code} began on the {entrant.rig.seat} seat, and this is {other}. "
            "Their trials can be compared only on the same device."
        )
