"""What a study compares and how. A folder of data has one design for good."""

import hashlib
import itertools
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, structs

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.ghost_maze.settings import MAX_LEVELS
from haptic_arcade.games.options import checked_values
from haptic_arcade.phrases import counted

FORMAT_VERSION = 1
Name = Literal["maze", "locate"]
Channel = Literal["haptics", "picture", "sound"]
CHANNELS: tuple[Channel, ...] = get_args(Channel)
Switch = Literal["on", "off", "both"]

_LOCATE_DEFAULTS: dict[str, Any] = {"trials": 10, "practice": 2, "limit_s": 20.0}
_MAZE_ONLY = ("picture", "levels", "ghost_level")


def on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"


class Condition(Struct, frozen=True):
    haptics: bool
    picture: bool
    sound: bool

    def has(self, channel: Channel) -> bool:
        return bool(getattr(self, channel))


class Design(Struct, frozen=True, kw_only=True):
    version: int = FORMAT_VERSION
    study: Name = "maze"
    title: Annotated[str, Meta(max_length=200)] = ""
    simulated_by: Literal["", "easy", "medium", "hard"] = ""
    """The level of a dry run's bots."""
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    haptics: Switch = "both"
    picture: Switch = "on"
    sound: Switch = "off"
    hum_aloud: bool = False
    """A hum from the speakers stands in for the motors, and nothing is felt."""
    strength: Annotated[float, Meta(ge=0.1, le=1)] = 1.0
    trials: Annotated[int, Meta(ge=1, le=100)] = 4
    practice: Annotated[int, Meta(ge=0, le=20)] = 1
    limit_s: Annotated[float, Meta(ge=1, le=500)] = 60.0
    levels: Annotated[int, Meta(ge=1, le=MAX_LEVELS)] = 5
    ghost_level: Annotated[int, Meta(ge=0, le=MAX_LEVELS)] = 2

    @property
    def simulated(self) -> bool:
        return bool(self.simulated_by)

    @property
    def factors(self) -> list[Channel]:
        return [channel for channel in CHANNELS if getattr(self, channel) == "both"]

    @property
    def conditions(self) -> list[Condition]:
        states = {"on": [True], "off": [False], "both": [False, True]}
        crossed = itertools.product(*(states[getattr(self, channel)] for channel in CHANNELS))
        return [Condition(*each) for each in crossed]

    @property
    def trials_each(self) -> int:
        return len(self.conditions) * (self.practice + self.trials)

    @property
    def fingerprint(self) -> str:
        """Every trial carries it, which exposes one from another design. A title may change."""
        untitled = msgspec.json.encode(structs.replace(self, title=""))
        return hashlib.sha256(untitled).hexdigest()[:8]

    def count_of(self, count: int) -> str:
        """Such as "1 participant" or "3 bots"."""
        return counted(count, "bot" if self.simulated else "participant")

    def channel_title(self, channel: Channel) -> str:
        return "audible hum" if channel == "haptics" and self.hum_aloud else channel

    def describe(self, condition: Condition, channels: list[Channel] | None = None) -> str:
        """By default, in the ways that it differs from the others."""
        return ", ".join(
            f"{self.channel_title(channel)} {on_or_off(condition.has(channel))}"
            for channel in channels or self.factors or CHANNELS
        )


def design_from(given: dict[str, object], kept: Design | None) -> Design:
    """What is not given comes from `kept`, the design that the folder already has."""
    values = checked_values(Design, given)
    if not values.get("title", "").isprintable():
        raise ArcadeError("--title must be one line of plain text.")
    if values["study"] == "locate" and (odd := [key for key in _MAZE_ONLY if key in values]):
        raise ArcadeError(
            f"{_option(odd[0])} is for the maze. In locate the beam is always shown, "
            "and the marble never."
        )
    if kept is None:
        return Design(**(_LOCATE_DEFAULTS if values["study"] == "locate" else {}) | values)
    if kept.study != values["study"]:
        cause = f"holds the {kept.study} study"
    elif kept.simulated_by != values["simulated_by"]:
        held = f"simulated data from bot:{kept.simulated_by}" if kept.simulated else "people's data"
        cause = f"holds {held}"
    elif changed := [key for key, value in values.items() if value != getattr(kept, key)]:
        cause = f"was begun with {_option(changed[0])} {getattr(kept, changed[0])!r}"
    else:
        return kept
    raise ArcadeError(f"That folder {cause}, and designs are never mixed. Give another --folder.")


def _option(key: str) -> str:
    return "--" + key.removesuffix("_s").replace("_", "-")
