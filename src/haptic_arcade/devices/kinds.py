"""The real devices that can be driven. Each driver is loaded only when it is opened."""

from typing import NamedTuple


class Kind(NamedTuple):
    title: str
    form: str
    """How its seat is written."""
    axes: int
    driver: str
    """Its module in this package, and its class."""
    home: str = ""
    """Where it must be as it is opened."""
    needs_setup: bool = False
    """Builds differ so much that no force is safe until it has been set up."""
    may_persist: bool = False
    """Its force is not known to end when the process that has it is killed."""
    vibrates: bool = False

    @property
    def has_port(self) -> bool:
        return ":PORT" in self.form

    @property
    def takes_unit(self) -> bool:
        return self.form.endswith("[:N]")


REAL_KINDS = {
    "wheel": Kind("Wheel", "wheel[:N]", 1, "wheel:Wheel", needs_setup=True),
    "hapkit": Kind(
        "Hapkit",
        "hapkit:PORT[:N]",
        1,
        "board.handles:Hapkit",
        "Keep its handle upright and still.",
        vibrates=True,
        needs_setup=True,
    ),
    "pantograph": Kind(
        "Pantograph",
        "pantograph:PORT",
        2,
        "board.handles:Pantograph",
        "Keep its inner links at a right angle, and still.",
        needs_setup=True,
    ),
    "tilt": Kind(
        "Tilt board",
        "tilt:PORT",
        2,
        "board.tilt:TiltBoard",
        "Keep it level and still.",
        vibrates=True,
    ),
    "haply": Kind(
        "Haply 2DIY", "haply:PORT", 2, "haply:Haply", "Its arms must be parked.", may_persist=True
    ),
    "inverse3": Kind("Inverse3", "inverse3[:URL]", 3, "inverse3:Inverse3"),
    "phantom": Kind("Phantom", "phantom[:NAME]", 3, "openhaptics:Phantom", may_persist=True),
    "forcedimension": Kind(
        "Force Dimension", "forcedimension", 3, "force_dimension:ForceDimension", may_persist=True
    ),
    "driver": Kind(
        "Your driver", "driver:FILE.py[:PLACE]", 0, "own:OwnDevice", may_persist=True, vibrates=True
    ),
}
HAPKITS_PER_BOARD = 2


class Address(NamedTuple):
    """Which real device a seat means."""

    kind: str
    place: str = ""
    """Its port, URL or name."""
    unit: int = 1

    @property
    def title(self) -> str:
        return REAL_KINDS[self.kind].title + f" {self.unit}" * (self.unit > 1)

    @property
    def axes(self) -> int:
        if self.kind == "driver":
            from haptic_arcade.devices.driver import load_driver, split_seat  # noqa: PLC0415 - few need it

            return load_driver(split_seat(self.place)[0]).abilities.sensed_axes
        return REAL_KINDS[self.kind].axes

    @property
    def opening(self) -> str:
        return f"Opening {self}. {REAL_KINDS[self.kind].home}".strip()

    def __str__(self) -> str:
        return ":".join(filter(None, (self.kind, self.place, str(self.unit) * (self.unit > 1))))


def parse_address(text: str) -> Address | None:
    """A place keeps its letter case, and any colons of its own."""
    word, _, place = text.strip().partition(":")
    if (kind := REAL_KINDS.get(word := word.lower())) is None:
        return None
    unit = 1
    rest, _, number = place.rpartition(":")
    if kind.takes_unit and number.isdecimal() and len(number) < 3:
        place, unit = rest, int(number)
    takes_place = kind.form not in (word, f"{word}[:N]")
    needs_place = kind.has_port or word == "driver"
    if (place and not takes_place) or (needs_place and not place) or not place.isprintable():
        return None
    if unit < 1 or (word == "hapkit" and unit > HAPKITS_PER_BOARD):
        return None
    return Address(word, place, unit)
