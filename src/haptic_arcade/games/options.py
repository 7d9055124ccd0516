"""Reads a settings type as a list of options, for the command line and the menu alike."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect

from haptic_arcade.errors import ArcadeError
from haptic_arcade.stored import plain_key

Value = bool | int | float | str
Settings = TypeVar("Settings", bound=msgspec.Struct)

_SWITCH_WORDS = {"on": True, "yes": True, "off": False, "no": False}


class Option(NamedTuple):
    key: str
    title: str
    annotation: Any
    kind: inspect.Type
    step: float
    shown_as: Mapping[str, str]
    """Formats for the menu, by value; "*" serves for the rest."""

    @property
    def allowed(self) -> str | None:
        match self.kind:
            case inspect.LiteralType(values=values):
                return "one of " + ", ".join(map(str, values))
            case inspect.IntType(ge=int(low), le=int(high)):
                return f"a whole number from {low} to {high}"
            case inspect.FloatType(ge=low, le=high) if low is not None and high is not None:
                return f"a number from {low:g} to {high:g}"
            case inspect.BoolType():
                return "on or off"
            case _:
                return None

    def parse(self, value: object) -> Any:
        typed = value
        if isinstance(value, str) and not isinstance(self.kind, inspect.StrType):
            typed = value.strip().lower()
            if isinstance(self.kind, inspect.BoolType):
                typed = _SWITCH_WORDS.get(typed, typed)
        try:
            return msgspec.convert(typed, self.annotation, strict=False)
        except msgspec.ValidationError as error:
            if self.allowed is None:
                raise ArcadeError(f"{self.key} is not valid: {error}.") from None
            raise ArcadeError(f"{self.key} must be {self.allowed}, not {value!r}.") from None

    def stepped(self, value: Any, direction: int) -> Any:
        """The next value up or down. Choices go round; numbers stop at their limits."""
        match self.kind:
            case inspect.LiteralType(values=values):
                return values[(values.index(value) + direction) % len(values)]
            case inspect.BoolType():
                return not value
            case inspect.IntType(ge=low, le=high) | inspect.FloatType(ge=low, le=high):
                value = round(value + direction * self.step, 6)
                value = value if low is None else max(value, low)
                return self.parse(value if high is None else min(value, high))
            case _:
                return value

    def show(self, value: Value) -> str:
        if isinstance(value, bool):
            return "On" if value else "Off"
        plain = value.capitalize() if isinstance(value, str) else value
        return self.shown_as.get(str(value), self.shown_as.get("*", "{}")).format(plain)


def quantity(title: str, low: float, high: float, *, step: float, shown_as: str) -> msgspec.Meta:
    """Annotates a number with its range, and with how the menu steps and shows it."""
    extra = {"step": step, "shown_as": {"*": shown_as}}
    return msgspec.Meta(ge=low, le=high, title=title, extra=extra)


@functools.cache  # the menu asks on every frame, and a game may ask from the real-time loop
def options_of(settings_type: type[msgspec.Struct]) -> Mapping[str, Option]:
    options = {}
    for field in msgspec.structs.fields(settings_type):
        kind = inspect.type_info(field.type)
        title = field.name.replace("_", " ").capitalize()
        extra: dict[str, Any] = {}
        if isinstance(kind, inspect.Metadata):
            title = (kind.extra_json_schema or {}).get("title", title)
            extra, kind = kind.extra or {}, kind.type
        step, shown_as = extra.get("step", 1), extra.get("shown_as", {})
        options[field.name] = Option(field.name, title, field.type, kind, step, shown_as)
    return options


def checked_values(
    settings_type: type[msgspec.Struct], values: Mapping[str, object]
) -> dict[str, Any]:
    """Check names and values as a person types them, and give them in their proper form."""
    options = options_of(settings_type)
    parsed = {}
    for key, value in values.items():
        option = options.get(plain_key(key))
        if option is None:
            known = ", ".join(options) or "none"
            raise ArcadeError(f"There is no setting {key!r}. The settings are: {known}.")
        if option.key in parsed:
            raise ArcadeError(f"{option.key} is given twice. Keep one of them.")
        parsed[option.key] = option.parse(value)
    return parsed


def settings_from(settings_type: type[Settings], values: Mapping[str, object]) -> Settings:
    return settings_type(**checked_values(settings_type, values))
