"""Opens a source by its name on the command line."""

from haptic_arcade.broadcast.sources.source import Source
from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo.messages import Strengths

FORMS = "a track file, - (standard input), tap:PORT, helper[:PORT] or virtual-pad"


def open_source(text: str, strengths: Strengths) -> Source:
    kind, _, place = text.strip().partition(":")
    match kind.lower(), place:
        case "-", "":
            from haptic_arcade.broadcast.sources.lines import Lines

            return Lines()
        case "tap", port if port:
            from haptic_arcade.broadcast.sources.tap import Tap

            return Tap(port)
        case "helper", port:
            from haptic_arcade.broadcast.sources.helper import Helper

            return Helper(port, strengths)
        case "virtual-pad", "":
            from haptic_arcade.broadcast.sources.virtual_pad import open_virtual_pad

            return open_virtual_pad()
    if "." not in text:
        raise ArcadeError(f"{text!r} is not a source. Use {FORMS}.")
    from haptic_arcade.broadcast.sources.track_file import TrackFile

    return TrackFile(text)
