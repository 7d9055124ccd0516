"""What is plugged in. No serial port is opened: that resets many boards, whatever they are."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from haptic_arcade.devices import force_dimension, haply, openhaptics
from haptic_arcade.devices.kinds import REAL_KINDS, Address
from haptic_arcade.devices.pads import Pads
from haptic_arcade.devices.rack import known_devices
from haptic_arcade.devices.serial_line import port_advice, usb_ports
from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.devices.wheel import wheels
from haptic_arcade.errors import AbsentError

Outcome = tuple[dict[str, Any], str]
"""What a task found, as JSON and as text."""

_LIBRARIES = {"phantom": openhaptics.LIBRARY, "forcedimension": force_dimension.LIBRARY}
_MOTORS = {"hapkit": 1, "tilt": 2}


class Sighting(NamedTuple):
    address: Address
    name: str
    is_set_up: bool = False
    is_guess: bool = False
    """It is only a serial port, which may have any of the rigs on it."""


def _unknown(known: list[Address]) -> Iterator[Sighting]:
    for number, name in enumerate(wheels().values(), 1):
        yield Sighting(Address("wheel", "", number), name)
    for port in usb_ports():
        if any(address.place == port.path for address in known):
            continue
        if port.usb_id == haply.USB_ID:
            yield Sighting(Address("haply", port.path), "Haply 2DIY, by its USB id")
        elif "inverse" in port.description.lower():
            yield Sighting(Address("inverse3"), port.description)
        else:
            yield Sighting(Address("hapkit", port.path), port.description, is_guess=True)
    for kind, library in _LIBRARIES.items():
        with contextlib.suppress(AbsentError):
            library.load()
            yield Sighting(Address(kind), f"{REAL_KINDS[kind].title}: its library is installed")


def sightings() -> list[Sighting]:
    known = known_devices()
    set_up = [Sighting(address, address.title, is_set_up=True) for address in known]
    return set_up + [each for each in _unknown(known) if each.address not in known]


def _note(sighting: Sighting) -> str:
    address, notes = sighting.address, []
    kind = REAL_KINDS[address.kind]
    if sighting.is_guess:
        notes.append("If it has our firmware, it may be a hapkit, a pantograph or a tilt board.")
    if kind.needs_setup and not sighting.is_set_up:
        notes.append("Run `haptic-arcade devices setup`.")
    if kind.has_port:
        notes.append(port_advice(address.place))
    return " ".join(filter(None, notes))


def list_devices() -> Outcome:
    rows: list[dict[str, Any]] = [
        {"seat": "mouse", "name": "Mouse", "motors": 0},
        {"seat": "keys", "name": "Keyboard", "motors": 0},
    ]
    with contextlib.closing(Pads()) as pads:
        for pad in pads.present:
            rows.append(
                {"seat": f"pad:{pad.number}", "name": pad.name, "motors": pad.abilities.motors}
            )
        for each in sightings():
            motors = _MOTORS.get(each.address.kind, 0)
            row = {"seat": str(each.address), "name": each.name, "motors": motors}
            rows.append(row | {"set_up": each.is_set_up, "note": _note(each)})
    for kind, model in VIRTUAL_KINDS.items():
        rows.append(
            {"seat": f"virtual:{kind}", "name": model.name, "motors": model.abilities.motors}
        )
    width = max(len(row["seat"]) for row in rows) + 2
    lines = [f"{'SEAT':{width}}{'MOTORS':8}NAME"]
    for row in rows:
        lines.append(
            f"{row['seat']:{width}}{row['motors']:<8}{row['name']}"
            + (" (set up)" if row.get("set_up") else "")
        )
        lines += [f"    {row['note']}"] if row.get("note") else []
    lines.append("\nIf yours is missing, `haptic-arcade devices test SEAT` says why.")
    return {"devices": rows}, "\n".join(lines)
