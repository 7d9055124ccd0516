"""What a broadcaster sees: the link and its QR code, and then levels, viewers and health."""

import contextlib
import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import segno
from rich.console import Console

from haptic_arcade.broadcast.connection import is_nearby
from haptic_arcade.broadcast.film import Film
from haptic_arcade.broadcast.live import Broadcast, Health
from haptic_arcade.cli.terminal import panel, say
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import replacing
from haptic_arcade.phrases import counted

REDRAW_S = 0.1
BAR_CELLS = 16
QR_SUFFIXES = (".png", ".svg", ".pdf")
UPLOAD_PATIENCE_S = 15.0


def _announce(session: str, url: str, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"id": session, "watch_url": url}), flush=True)
        return
    # Half blocks keep it within 24 rows, but not every terminal's encoding has them.
    is_compact = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(url, error="l").terminal(compact=is_compact, border=2)
    print(f"Feel it at {url}", flush=True)


def save_code(url: str, path: Path) -> None:
    with replacing(path) as draft:
        segno.make_qr(url).save(str(draft), path.suffix[1:].lower(), scale=20, light="white")


def _upload_trouble(broadcast: Broadcast) -> str:
    uploader = broadcast.uploader
    if not broadcast.health.is_up:  # that is said instead
        return ""
    waiting = f"Viewers get only cues for now: {uploader.refusal}." if uploader.refusal else ""
    return uploader.ending or waiting


def await_upload(broadcast: Broadcast) -> None:
    """For as long as the reel is getting through."""
    uploader, sent, until_s = broadcast.uploader, -1, 0.0
    while uploader.is_behind:
        if sent != (sent := uploader.sent_segments):
            until_s = time.monotonic() + UPLOAD_PATIENCE_S
        if broadcast.health.has_ended:
            raise ArcadeError(broadcast.health.trouble)
        if uploader.ending and broadcast.health.is_up:
            raise ArcadeError(uploader.ending)
        if time.monotonic() > until_s:
            cause = uploader.refusal or uploader.trouble or "it is silent"
            raise ArcadeError(f"The relay does not take it ({cause}).")
        time.sleep(0.02)


def _condition(health: Health) -> str:
    if health.has_ended:
        return f"The broadcast has stopped. {health.trouble}"
    if health.is_up:
        refused = f" The relay refused some cues: {health.trouble}." * bool(health.trouble)
        return f"On air, to {counted(health.viewers, 'viewer')}.{refused}"
    if health.trouble:
        return f"The relay is out of reach ({health.trouble}). Cues are kept until it is back."
    return "Connecting."


def _dials(broadcast: Broadcast) -> list[str]:
    bars = [f"{'#' * round(BAR_CELLS * level):.<{BAR_CELLS}}" for level in broadcast.levels]
    health = broadcast.health
    rows = [f"Player {n + 1}  left {bars[2 * n]}  right {bars[2 * n + 1]}" for n in range(3)]
    figures = f"Round trip {health.round_trip_ms:.0f} ms, {health.waiting} unacknowledged"
    return [*rows, _condition(health), figures]


def _report(broadcast: Broadcast, done: threading.Event, has_cues: bool) -> None:
    """A panel on a terminal. In a log, a line whenever the link changes."""
    is_terminal, last = Console(stderr=True).is_terminal, (False, False, False)
    trouble = ""
    with panel() as draw:
        while not done.wait(REDRAW_S):
            health = broadcast.health
            said, trouble = trouble, _upload_trouble(broadcast)
            if trouble not in ("", said):
                say(trouble)
            if is_terminal:
                draw(_dials(broadcast) if has_cues else [_condition(health)])
            elif last != (last := (health.is_up, bool(health.trouble), health.has_ended)):
                say(_condition(health))


@contextlib.contextmanager
def hearing(name: str | None) -> Iterator[Callable[[Broadcast], None]]:
    """Open that audio input, if any. Give a function that puts it on air until this block ends."""
    if name is None:
        yield lambda _broadcast: None
        return
    from haptic_arcade.broadcast.sound_input import SoundInput

    def start(broadcast: Broadcast) -> None:
        stack.enter_context(ear.heard_by(broadcast.uploader, say))
        say("Listening to the audio input. Only coarse band energies leave this computer.")

    with contextlib.closing(SoundInput(name)) as ear, contextlib.ExitStack() as stack:
        yield start


@contextlib.contextmanager
def on_air(
    relay: str | None, session: str | None, *, as_json: bool = False, film: Film | None = None
) -> Iterator[Broadcast]:
    if relay is not None and relay.lower().startswith("http:") and not is_nearby(relay):
        say("This relay's address is not https, so others on the way can read its token.")
    with contextlib.ExitStack() as stack:
        subject = str(film.path) if film else ""  # so that its code never leads to another
        broadcast = stack.enter_context(Broadcast(relay, session=session, subject=subject))
        if film is not None:
            broadcast.uploader.show(film.reel, film.segment)
        if broadcast.has_new_link:
            say("The relay no longer has the last session, so the link has changed.")
        # A film can be followed only by ear, and a microphone needs HTTPS.
        url = broadcast.watch_url if film is None else broadcast.secure_url
        _announce(broadcast.id, url, as_json=as_json)
        done = threading.Event()
        reporter = threading.Thread(
            target=_report, args=(broadcast, done, film is None), daemon=True
        )
        reporter.start()
        stack.callback(reporter.join)
        stack.callback(done.set)
        yield broadcast
    if broadcast.health.waiting and not broadcast.health.has_ended:
        say("The relay has not had all the cues. They are kept, and go with the next broadcast.")
