"""What differs from trial to trial. A recording's header holds it."""

from typing import Literal

from haptic_arcade.games.ghost_maze.settings import MazeSettings
from haptic_arcade.games.terms import GameSettings

LINGER_S = 1.0
"""From a trial's outcome to its end."""


class MazeTrialSettings(MazeSettings, frozen=True, kw_only=True):
    picture: bool = True
    sound: bool = True
    limit_s: float = 60.0
    holes_m: str = ""
    """From the top down, with spaces between."""


class LocateSettings(GameSettings, frozen=True, kw_only=True):
    cues: bool = True
    sound: bool = True
    weight: bool = False
    """For a device that pushes. Any other would turn the force into a second hum."""
    shown: Literal["never", "at first", "always"] = "never"
    limit_s: float = 20.0
    target_m: float = 0.0
    velocity_m_s: float = 0.4
