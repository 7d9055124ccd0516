"""haptic-arcade devices"""

import json
from typing import Annotated

import typer


def devices(
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
) -> None:
    """List the devices that can take a seat."""
    from haptic_arcade.devices.pads import Pads
    from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS

    found = [("mouse", "Mouse", 0), ("keys", "Keyboard", 0)]
    pads = Pads()
    found += [(f"pad:{pad.number}", pad.name, pad.abilities.motors) for pad in pads.present]
    pads.close()
    for kind, model in VIRTUAL_KINDS.items():
        found.append((f"virtual:{kind}", model.name, model.abilities.motors))
    if as_json:
        rows = [{"seat": seat, "name": name, "motors": motors} for seat, name, motors in found]
        print(json.dumps({"devices": rows}))
        return
    print(f"{'SEAT':20}{'MOTORS':8}NAME")
    for seat, name, motors in found:
        print(f"{seat:20}{motors:<8}{name}")
