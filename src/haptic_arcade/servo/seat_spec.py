"""Who sits where, as it is written on the command line."""

import itertools
from collections.abc import Sequence
from typing import Literal, get_args

from msgspec import Struct, structs

from haptic_arcade.devices.kinds import REAL_KINDS, Address, parse_address
from haptic_arcade.devices.virtual_kinds import VIRTUAL_KINDS
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.terms import Level

Source = Literal["mouse", "keys", "pad", "bot", "peer", "device"]
LEVELS: tuple[Level, ...] = get_args(Level)
_REAL_FORMS = ", ".join(kind.form for kind in REAL_KINDS.values())
SEAT_FORMS = (
    f"mouse, keys, pad[:N], bot:easy|medium|hard, {_REAL_FORMS} "
    f"or virtual:{'|'.join(VIRTUAL_KINDS)}[:SEAT]"
)


class SeatSpec(Struct, frozen=True):
    source: Source | None = None
    """What moves the hand. None takes the best that is present."""
    level: Level = "medium"
    pad_number: int | None = None
    virtual: str | None = None
    """The kind of simulated handle that the source leads, if any."""
    peer_axes: int = 2
    device: Address | None = None

    @property
    def axes(self) -> int:
        """Along how many its player can move a hand. Only a bot leads a virtual one along three."""
        if self.device is not None:
            return self.device.axes
        if self.source == "peer":
            return self.peer_axes
        if self.virtual is None:
            return 3 if self.source == "bot" else 2
        sensed = VIRTUAL_KINDS[self.virtual].abilities.sensed_axes
        return sensed if self.source == "bot" else min(sensed, 2)

    def __str__(self) -> str:
        if self.device is not None:
            return str(self.device)
        detail = {"bot": self.level, "pad": self.pad_number}.get(self.source or "")
        parts = ("virtual", self.virtual) if self.virtual else ()
        return ":".join(str(part) for part in (*parts, self.source, detail) if part)


def parse_seat(text: str | None) -> SeatSpec:
    if text is None:
        return SeatSpec()
    if (device := parse_address(text)) is not None:
        return SeatSpec("device", device=device)
    words = text.strip().lower().split(":")
    virtual = None
    if words[0] == "virtual" and words[1:] and words[1] in VIRTUAL_KINDS:
        virtual, words = words[1], words[2:]
    match words:
        case []:
            return SeatSpec(virtual=virtual)
        case ["mouse" | "keys" | "pad" | "bot" as source]:
            return SeatSpec(source, virtual=virtual)
        case ["bot", "easy" | "medium" | "hard" as level]:
            return SeatSpec("bot", level, virtual=virtual)
        case ["pad", number] if number.isdecimal() and len(number) < 3 and int(number) > 0:
            return SeatSpec("pad", pad_number=int(number), virtual=virtual)
    raise ArcadeError(f"{text!r} is not a seat. Use {SEAT_FORMS}. Numbers count from 1.")


def _share_a_device(specs: Sequence[SeatSpec]) -> bool:
    """Only two Hapkits may have one port."""
    devices = [spec.device for spec in specs if spec.device is not None]
    return any(
        one == other or (one.place == other.place != "" and one.kind != other.kind)
        for one, other in itertools.combinations(devices, 2)
    )


def settle_seats(
    specs: Sequence[SeatSpec], *, windowed: bool, pads: Sequence[int] | None, turns: bool = False
) -> list[SeatSpec]:
    """Fill in what was left open, and refuse what cannot work. `pads` is None in a simulation."""
    named = [spec.pad_number for spec in specs if spec.pad_number]
    shares_mouse = sum(spec.source == "mouse" for spec in specs) > 1
    if len(set(named)) < len(named) or (shares_mouse and not turns) or _share_a_device(specs):
        raise ArcadeError("Both players have the same device. Give one of them another seat.")
    free_pads = [number for number in pads or () if number not in named]
    spare_pads = len(free_pads) - sum(
        spec.source == "pad" and not spec.pad_number for spec in specs
    )
    mouse_free = windowed and (turns or all(spec.source != "mouse" for spec in specs))
    first = int(specs[0].source == "peer")
    settled = []
    for player, spec in enumerate(specs):
        source = spec.source
        if source is None and player == first and spare_pads > 0 and not spec.virtual:
            source = "pad"
        elif source is None and mouse_free and (player == first or spec.virtual):
            source, mouse_free = "mouse", False
        elif source is None:
            source = "keys" if windowed and player == first else "bot"
        if source not in ("bot", "peer") and pads is None:
            raise ArcadeError(
                f"A simulation cannot seat {spec.device or source}. Seat a bot, or use `play`."
            )
        if source in ("mouse", "keys") and not windowed:
            raise ArcadeError(f"The {source} seat needs a window. Seat a bot or a pad instead.")
        number = spec.pad_number
        if source == "pad":
            number = number or (free_pads.pop(0) if free_pads else None)
            if number not in (pads or ()):
                raise ArcadeError(
                    f"No gamepad was found for player {player + 1} ({spec}). "
                    "Plug one in, or choose another seat."
                )
        settled.append(structs.replace(spec, source=source, pad_number=number))
    return settled
