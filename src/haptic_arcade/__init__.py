"""Games that you feel, on whatever you hold."""

import importlib
from typing import TYPE_CHECKING

from haptic_arcade.errors import ArcadeError

if TYPE_CHECKING:
    from haptic_arcade.broadcast.live import Broadcast
    from haptic_arcade.devices.device import Abilities
    from haptic_arcade.devices.driver import Driver
    from haptic_arcade.games.game import Game
    from haptic_arcade.games.options import quantity
    from haptic_arcade.games.plain_scene import hue
    from haptic_arcade.games.reach import Reach
    from haptic_arcade.games.scene import (
        Box,
        Camera,
        Chimes,
        Flames,
        Inset,
        Label,
        Lathe,
        Lettering,
        Meter,
        Music,
        Neon,
        Part,
        Prop,
        Reaction,
        Scene,
        Tone,
        tune,
    )
    from haptic_arcade.games.terms import (
        Action,
        Aim,
        GameSettings,
        Hum,
        Level,
        Move,
        Thought,
        Touch,
    )
    from haptic_arcade.physics import (
        ALUMINIUM,
        PLASTIC,
        RUBBER,
        WOOD,
        Body,
        Contact,
        Feel,
        Hand,
        Material,
        World,
    )
    from haptic_arcade.tracks.cue import Cue
    from haptic_arcade.tracks.formats import embed_track, load_cue, read_track, write_track
    from haptic_arcade.tracks.plot import plot_track
    from haptic_arcade.tracks.track import Track

__all__ = [
    "ALUMINIUM",
    "PLASTIC",
    "RUBBER",
    "WOOD",
    "Abilities",
    "Action",
    "Aim",
    "ArcadeError",
    "Body",
    "Box",
    "Broadcast",
    "Camera",
    "Chimes",
    "Contact",
    "Cue",
    "Driver",
    "Feel",
    "Flames",
    "Game",
    "GameSettings",
    "Hand",
    "Hum",
    "Inset",
    "Label",
    "Lathe",
    "Lettering",
    "Level",
    "Material",
    "Meter",
    "Move",
    "Music",
    "Neon",
    "Part",
    "Prop",
    "Reach",
    "Reaction",
    "Scene",
    "Thought",
    "Tone",
    "Touch",
    "Track",
    "World",
    "embed_track",
    "hue",
    "load_cue",
    "plot_track",
    "quantity",
    "read_track",
    "tune",
    "write_track",
]
_HOMES = {
    "physics": "ALUMINIUM PLASTIC RUBBER WOOD Body Contact Feel Hand Material World",
    "games.game": "Game",
    "games.terms": "Action Aim GameSettings Hum Level Move Thought Touch",
    "games.reach": "Reach",
    "games.options": "quantity",
    "games.plain_scene": "hue",
    "games.scene": "Box Camera Chimes Flames Inset Label Lathe Lettering Meter Music Neon Part "
    "Prop Reaction Scene Tone tune",
    "devices.device": "Abilities",
    "devices.driver": "Driver",
    "tracks.cue": "Cue",
    "tracks.formats": "embed_track load_cue read_track write_track",
    "tracks.plot": "plot_track",
    "tracks.track": "Track",
    "broadcast.live": "Broadcast",
}


def __getattr__(name: str) -> object:
    """Load each part only when it is asked for, so that the command starts quickly."""
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
