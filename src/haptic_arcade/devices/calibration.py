"""What `devices setup` learns of each device, and the file that keeps it."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from haptic_arcade.devices.five_bar import LINKS, SENSOR_STEP_RAD
from haptic_arcade.devices.kinds import REAL_KINDS
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import settings_folder
from haptic_arcade.stored import load_stored, plain_key, save_stored

FORMAT_VERSION = 1
HaplyModel = Literal["v2", "v3", "early-v3"]
Way = Literal["+x", "-x", "+y", "-y", "+z", "-z"]
SHORTEST_LINK_M, LONGEST_LINK_M = 0.03, 0.5
WEAKEST_WHEEL_N_M, STRONGEST_WHEEL_N_M = 0.5, 40.0
FEWEST_WRAP_COUNTS, SHORTEST_TRAVEL_M = 512, 0.01
_Link = Annotated[float, Meta(ge=SHORTEST_LINK_M, le=LONGEST_LINK_M)]


class Joint(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    rad_per_count: float = SENSOR_STEP_RAD
    """Negative where the counts fall as a lever moves right, or an arm turns anticlockwise."""
    home_counts: Annotated[int, Meta(ge=-32768, le=32767)] = 0
    wrap_counts: Annotated[int, Meta(ge=FEWEST_WRAP_COUNTS, le=1024)] = 920
    is_reversed: bool = False
    """Its motor is wired to turn against its sensor."""

    def __post_init__(self) -> None:
        if not 1e-6 <= abs(self.rad_per_count) <= 0.01:
            raise ValueError("rad_per_count must be from 0.000001 to 0.01, of either sign")


class Calibration(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each kind of device uses the fields that concern it."""

    kind: str
    identity: str
    """Its USB serial number where it has one, so that any port will do. Else its port or name."""
    unit: Annotated[int, Meta(ge=1, le=99)] = 1
    joints: tuple[Joint, Joint] = (Joint(), Joint())
    travel_m: Annotated[float, Meta(ge=SHORTEST_TRAVEL_M, le=0.3)] = 0.055
    """From a Hapkit's home to its nearer stop."""
    links_m: tuple[_Link, _Link] = (LINKS.inner_m, LINKS.outer_m)
    has_encoders: bool = False
    model: HaplyModel = "v3"
    right: Way = "+x"
    up: Way = "+z"
    """Of a tilt board, along its sensor's axes."""
    swaps_motors: bool = False
    strikes_low: bool = True
    torque_n_m: Annotated[float, Meta(ge=WEAKEST_WHEEL_N_M, le=STRONGEST_WHEEL_N_M)] = (
        STRONGEST_WHEEL_N_M
    )

    def __post_init__(self) -> None:
        if self.kind not in REAL_KINDS:
            raise ValueError(f"kind must be one of {', '.join(REAL_KINDS)}")
        if self.right[1] == self.up[1]:
            raise ValueError("right and up must be different axes")

    @property
    def key(self) -> tuple[str, str, int]:
        return self.kind, self.identity, self.unit

    def replaces(self, other: "Calibration") -> bool:
        """A board that has moved to another rig must never be driven as the old one."""
        is_same_port = self.identity == other.identity and REAL_KINDS[self.kind].has_port
        return self.key == other.key or (is_same_port and self.kind != other.kind)


class _File(Struct, kw_only=True, forbid_unknown_fields=True):
    version: int = FORMAT_VERSION
    devices: list[Calibration] = []


def calibrations_path() -> Path:
    return settings_folder() / "devices.json"


def load_calibrations() -> list[Calibration]:
    return load_stored(calibrations_path(), FORMAT_VERSION, _parse)


def save_calibration(calibration: Calibration) -> None:
    """The latest comes first, which makes it the first choice among its equals."""
    try:
        msgspec.convert(msgspec.to_builtins(calibration), Calibration)
    except msgspec.ValidationError as error:  # or the whole file would be refused from then on
        raise ArcadeError(f"The result cannot be right, and was not saved: {error}.") from None
    others = [each for each in load_calibrations() if not calibration.replaces(each)]
    save_stored(calibrations_path(), _File(devices=[calibration, *others]))


def _parse(values: dict[str, Any]) -> list[Calibration]:
    try:
        return msgspec.convert(_plain(values), _File, strict=False).devices
    except msgspec.ValidationError as error:
        raise ArcadeError(f"{error}.") from None


def _plain(value: Any, key: str = "") -> Any:
    """As a person may have typed it: in any letter case, but for the name of a port."""
    if isinstance(value, dict):
        plain = {plain_key(name): _plain(each, plain_key(name)) for name, each in value.items()}
        if len(plain) < len(value):
            raise ArcadeError(f"A name is given twice among {', '.join(value)}.")
        return plain
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return value.strip().lower() if isinstance(value, str) and key != "identity" else value
