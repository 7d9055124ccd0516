"""The options that stand in for the Accessibility page, for one run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from haptic_arcade.games.options import Value


def _switch(names: str, words: str) -> object:
    return typer.Option(names, help=words, show_default=False)


Speech = Annotated[
    bool | None,
    _switch("--speech/--no-speech", "Speak. By default it does if a screen reader is running."),
]
SpeechAsText = Annotated[bool, _switch("--speech-as-text", "Print what would be spoken.")]
Guide = Annotated[
    bool | None, _switch("--guide/--no-guide", "Touch and sound say where the target is.")
]
Speed = Annotated[float | None, typer.Option(metavar="1|0.75|0.5", help="Slow the game.")]
HighContrast = Annotated[
    bool | None, _switch("--high-contrast", "Bright text and pieces on black.")
]
MonoSound = Annotated[bool | None, _switch("--mono-sound", "Both ears get the same sound.")]
GripToggles = Annotated[
    bool | None, _switch("--grip-toggles", "One press grips, and the next lets go.")
]


def chosen_aids(speech: bool | None, as_text: bool, **others: Value | None) -> dict[str, Value]:
    """By their names in the preferences."""
    from haptic_arcade.display.preferences import check_speed

    if isinstance(speed := others.get("speed"), float):
        check_speed(speed)
    chosen = {name: value for name, value in others.items() if value is not None}
    if as_text or speech is not None:
        chosen["speech"] = "terminal" if as_text else "on" if speech else "off"
    return chosen
