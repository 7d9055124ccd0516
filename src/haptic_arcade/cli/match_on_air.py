"""Puts a match on air: its cues, the fingerprint of its sound and perhaps its video."""

import contextlib
import sys
import time
from collections.abc import Iterator

from haptic_arcade.broadcast.live import Broadcast
from haptic_arcade.broadcast.matches import MatchCapture, Outlet
from haptic_arcade.cli.on_air import await_upload, hearing, on_air
from haptic_arcade.cli.terminal import say
from haptic_arcade.display.filming import Filming
from haptic_arcade.display.game_sound import GameSound
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo.spawn import spawned

LINGER_MINUTES = 10


def _wrap(filming: Filming, broadcast: Broadcast) -> None:
    say("Finishing the video.")
    try:
        filming.wrap()
        await_upload(broadcast)
    except ArcadeError as error:
        say(f"Viewers do not have all of the video. {error}")
    finally:
        if filming.path.exists():
            say(f"Video: {filming.path}")
        elif filming.progress.count:
            say("A later broadcast with --video will finish it.")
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
    relay: str | None, sound_input: str | None, volumes: Preferences, *, has_video: bool
) -> Iterator[MatchCapture]:
    with contextlib.ExitStack() as air, contextlib.ExitStack() as sound:
        filming = None
        if has_video:
            studio = air.enter_context(spawned("haptic_arcade.display.studio"))
            filming = air.enter_context(contextlib.closing(Filming(studio, say)))
            filming.await_studio()
        hear = sound.enter_context(hearing(sound_input))
        broadcast = air.enter_context(on_air(relay, None))
        hear(broadcast)
        outlets: list[Outlet] = []
        if sound_input is None:
            game_sound = GameSound(broadcast.uploader, volumes)
            outlets.append(sound.enter_context(contextlib.closing(game_sound)))
        if filming is None:
            yield MatchCapture(broadcast, outlets)
            return
        filming.go_on_air(broadcast.uploader)
        may_linger = sys.stderr.isatty()  # after an interruption, only with somebody there
        try:
            yield MatchCapture(broadcast, [*outlets, filming])
            may_linger = True
        finally:
            sound.close()
            _wrap(filming, broadcast)
            if may_linger and relay is None:
                _linger(broadcast)
        if filming.progress.failure:
            raise ArcadeError("The match was played, but its video is not whole.")
