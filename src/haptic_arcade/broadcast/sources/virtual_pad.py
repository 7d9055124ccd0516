"""A virtual gamepad that mirrors the real one, and so hears any game's rumble."""

import importlib
import sys
from types import ModuleType

from haptic_arcade.broadcast.sources.source import Source
from haptic_arcade.errors import ArcadeError
from haptic_arcade.phrases import install_command


def open_virtual_pad(platform: str = sys.platform) -> Source:
    if platform == "linux":
        _library("evdev")
        from haptic_arcade.broadcast.sources.uinput_pad import UinputPad  # noqa: PLC0415 - an extra

        return UinputPad()
    if platform == "win32":
        from haptic_arcade.broadcast.sources import vigem_pad  # noqa: PLC0415 - it loads SDL

        return vigem_pad.VigemPad(lambda: _library("vgamepad"))
    raise ArcadeError(
        "A virtual pad needs Linux or Windows, since macOS lets no ordinary program make one. "
        "Wire a tap to the pad, and use --source tap:PORT."
    )


def _library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ArcadeError(
            f"A virtual pad needs the {name} package. Run {install_command(name)}."
        ) from error
