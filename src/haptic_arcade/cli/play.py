"""haptic-arcade play, and the menu."""

from __future__ import annotations

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from haptic_arcade.cli import aid_options as aids
from haptic_arcade.cli import match_options as options
from haptic_arcade.cli.broadcast import SoundInput
from haptic_arcade.errors import ArcadeError, NoScreenError
from haptic_arcade.servo.spawn import Child

if TYPE_CHECKING:
    from haptic_arcade.broadcast.matches import MatchCapture
    from haptic_arcade.display.preferences import Overrides, Preferences
    from haptic_arcade.games.options import Value
    from haptic_arcade.netplay.invitation import Invitation
    from haptic_arcade.servo.messages import Start
    from haptic_arcade.servo.records import Result

Headless = Annotated[bool, typer.Option("--headless", help="Run in real time with no window.")]
Host = Annotated[
    str | None,
    typer.Option(metavar="[ADDRESS:]PORT", help="Wait for a player to join over a network."),
]
Join = Annotated[str | None, typer.Option(metavar="ADDRESS:PORT", help="Join a host's match.")]
Code = Annotated[
    str | None,
    typer.Option(metavar="WORD", help="The join code. A host makes one up unless given."),
]
Relay = Annotated[
    str | None,
    typer.Option(
        "--broadcast",
        metavar="[URL]",
        help="Let anyone with the link feel the match: through this relay or, with no URL, on the "
        "local network.",
    ),
]
Video = Annotated[
    bool, typer.Option("--video", help="Broadcast the picture and sound too, and keep an MP4.")
]


def play(
    context: typer.Context,
    game: options.Game,
    p1: options.Player1 = None,
    p2: options.Player2 = None,
    seed: options.Seed = None,
    seconds: options.Seconds = None,
    settings: options.Settings = None,
    record: options.Record = None,
    as_json: options.Json = False,
    headless: Headless = False,
    host: Host = None,
    join: Join = None,
    code: Code = None,
    relay: Relay = None,
    has_video: Video = False,
    sound_input: SoundInput = None,
    speech: aids.Speech = None,
    as_text: aids.SpeechAsText = False,
    guide: aids.Guide = None,
    speed: aids.Speed = None,
    high_contrast: aids.HighContrast = None,
    mono_sound: aids.MonoSound = None,
    grip_toggles: aids.GripToggles = None,
) -> None:
    """Play a game. With no seat named, the best device present plays a medium bot."""
    from haptic_arcade.cli.reporting import print_result, stopping_safely
    from haptic_arcade.display.preferences import Overrides, load_preferences

    seed = int.from_bytes(os.urandom(2)) if seed is None else seed
    request = options.checked_request(game, (p1, p2), seed, seconds, settings)
    invitation = _invitation(host, join, code)
    result: Result | None
    chosen = aids.chosen_aids(
        speech,
        as_text,
        guide=guide,
        speed=speed,
        high_contrast=high_contrast,
        mono_sound=mono_sound,
        grip_toggles=grip_toggles,
    )
    overrides = Overrides(load_preferences(), chosen)
    preferences = overrides.preferences
    on_air = _broadcasting(relay, sound_input, preferences, has_video=has_video)
    with stopping_safely(), on_air as capture:
        if headless:
            from haptic_arcade.cli.headless import play_headless

            result = play_headless(context.obj, preferences, request, record, invitation, capture)
        else:
            once = as_json or seconds is not None
            result = _play_in_window(
                context.obj, overrides, request, record, invitation, capture, once=once
            )
        if result is not None:
            print_result(result, as_json=as_json)


def _broadcasting(
    relay: str | None, sound_input: str | None, volumes: Preferences, *, has_video: bool
) -> contextlib.AbstractContextManager[MatchCapture | None]:
    if relay is not None:
        from haptic_arcade.cli.match_on_air import match_on_air

        return match_on_air(relay or None, sound_input, volumes, has_video=has_video)
    if has_video or sound_input is not None:
        raise ArcadeError("--video and --sound-input are for a broadcast. Add --broadcast.")
    return contextlib.nullcontext()


def _invitation(host: str | None, join: str | None, code: str | None) -> Invitation | None:
    from haptic_arcade.netplay.invitation import hosting, joining

    if host is not None and join is not None:
        raise ArcadeError("Give --host or --join, not both.")
    if host is not None:
        return hosting(host, code)
    if join is not None and not code:
        raise ArcadeError("--join needs --code, with the join code that the host's screen shows.")
    if join is None and code is not None:
        raise ArcadeError("--code is for a match over a network. Add --host or --join.")
    return None if join is None else joining(join, code)


def open_menu(child: Child, chosen: dict[str, Value]) -> None:
    from haptic_arcade.display.preferences import Overrides, load_preferences

    _play_in_window(
        child, Overrides(load_preferences(), chosen), None, None, None, None, once=False
    )


def _play_in_window(
    child: Child,
    overrides: Overrides,
    request: Start | None,
    record: Path | None,
    invitation: Invitation | None,
    capture: MatchCapture | None,
    *,
    once: bool,
) -> Result | None:
    """Return the result of the last match that was played, if any."""
    from msgspec import structs

    from haptic_arcade.cli.reporting import recording_to, say_notice
    from haptic_arcade.cli.screens import open_screen
    from haptic_arcade.cli.terminal import say
    from haptic_arcade.games.catalog import find_game
    from haptic_arcade.servo.session import Session

    preferences = overrides.preferences
    try:
        screen = open_screen()
    except NoScreenError as error:
        from haptic_arcade.cli.headless import demonstrate, play_headless

        if request is not None and (invitation or capture):
            say(f"There is no screen to play on ({error}), so the match has no window.")
            return play_headless(child, preferences, request, record, invitation, capture)
        child.process.kill()
        return demonstrate(str(error), request, record)

    from haptic_arcade.display.arcade import Arcade
    from haptic_arcade.display.keymap import Keymap, key_title

    if request is not None:
        remembered = preferences.games.get(find_game(request.game).name, {})
        request = structs.replace(request, settings=remembered | request.settings, windowed=True)
    # A screen reader that we failed to notice reads this, and nobody else is troubled by it.
    if preferences.speech in ("auto", "off") and sys.stderr.isatty():
        say(f"For speech, press {key_title(Keymap(preferences.keys)['speech'])} in the window.")
    session = Session(child)
    with contextlib.closing(screen), recording_to(record) as recorder:
        session.listeners += [say_notice, *filter(None, [recorder, capture])]
        arcade = Arcade(
            screen,
            session,
            preferences,
            request,
            once=once,
            invitation=invitation,
            overrides=overrides,
            broadcast_link=capture.link if capture else "",
        )
        with arcade.voice, session:
            arcade.run()
    return session.last_result
