"""Opens the window, or says why there cannot be one."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from haptic_arcade.errors import NoScreenError

if TYPE_CHECKING:
    from haptic_arcade.display.screen import Screen


def open_screen() -> Screen:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise NoScreenError("DISPLAY is not set")
    from haptic_arcade.display.screen import Screen

    return Screen()
