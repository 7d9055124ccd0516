"""Puts a match on air: its cues, the fingerprint of its sound and perhaps its video."""

import contextlib
import time
from collections.abc import Iterator

from haptic_arcade.broadcast.live import Broadcast
from haptic_arcade.broadcast.matches import MatchCapture, Outlet
from haptic_arcade.cli.on_air import await_upload, on_air
from haptic_arcade.cli.terminal import say
from haptic_arcade.display.filming import Filming
from haptic_arcade.display.game_sound import GameSound
from haptic_arcade.display.preferences import load_preferences
from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo.spawn import spawned

LINGER_MINUTES = 10


def _wrap(filming: Filming, broadcast: Broadcast) -> None:
    try:
        filming.wrap()
        await_upload(broadcast)
    except ArcadeError as error:
        say(f"Viewers do not have all of the video. {error}")
    finally:
        if filming.path.exists():
            say(f"Video: {filming.path}")
        elif filming.progress.count:
            say(f"The video so far plays from {filming.folder / 'live.m3u8'}")


def _linger(broadcast: Broadcast) -> None:
    """Viewers are some seconds behind, and the relay ends with this program."""
    if broadcast.health.viewers:
        say(
            "Viewers can watch to the end and download the video until they leave, for up to "
            f"{LINGER_MINUTES} minutes. Ctrl-C ends it now."
        )
    until_s = time.monotonic() + 60 * LINGER_MINUTES
    with contextlib.suppress(KeyboardInterrupt):
        while broadcast.health.viewers and time.monotonic() < until_s:
            time.sleep(0.1)


@contextlib.contextmanager
def match_on_air(
    relay: str | None, sound_input: str | None, *, has_video: bool
) -> Iterator[MatchCapture]:
    with contextlib.ExitStack() as stack:
        filming = None
        if has_video:
            studio = stack.enter_context(spawned("haptic_arcade.display.studio"))
            filming = stack.enter_context(contextlib.closing(Filming(studio, say)))
        broadcast = stack.enter_context(on_air(relay, None, sound_input=sound_input))
        outlets: list[Outlet] = []
        with contextlib.ExitStack() as match:
            if filming is not None:
                filming.go_on_air(broadcast.uploader)
                match.callback(_wrap, filming, broadcast)
                outlets.append(filming)
            if sound_input is None:
                sound = GameSound(broadcast.uploader, load_preferences())
                outlets.append(match.enter_context(contextlib.closing(sound)))
            yield MatchCapture(broadcast, outlets)
        if has_video and relay is None:
            _linger(broadcast)
