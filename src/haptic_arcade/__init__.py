"""Games that you feel, on whatever you hold."""

import importlib
from typing import TYPE_CHECKING

from haptic_arcade.errors import ArcadeError

if TYPE_CHECKING:
    from haptic_arcade.broadcast.live import Broadcast
    from haptic_arcade.physics import Body, Contact, Feel, Hand, Material, World
    from haptic_arcade.tracks.formats import embed_track, load_cue, read_track, write_track
    from haptic_arcade.tracks.plot import plot_track
    from haptic_arcade.tracks.track import Track

__all__ = [
    "ArcadeError",
    "Body",
    "Broadcast",
    "Contact",
    "Feel",
    "Hand",
    "Material",
    "Track",
    "World",
    "embed_track",
    "load_cue",
    "plot_track",
    "read_track",
    "write_track",
]
_HOMES = {
    **dict.fromkeys(("Body", "Contact", "Feel", "Hand", "Material", "World"), "physics"),
    **dict.fromkeys(("embed_track", "load_cue", "read_track", "write_track"), "tracks.formats"),
    "Broadcast": "broadcast.live",
    "plot_track": "tracks.plot",
    "Track": "tracks.track",
}


def __getattr__(name: str) -> object:
    """Load each part only when it is asked for, so that the command starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
