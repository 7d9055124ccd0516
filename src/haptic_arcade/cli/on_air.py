"""What a broadcaster sees: the link and its QR code, and then levels, viewers and health."""

import contextlib
import json
import sys
import threading
from collections.abc import Iterator

import segno
from rich.console import Console

from haptic_arcade.broadcast.connection import is_nearby
from haptic_arcade.broadcast.live import Broadcast, Health
from haptic_arcade.cli.terminal import panel, say
from haptic_arcade.tracks.track import counted

REDRAW_S = 0.1
BAR_CELLS = 16


def _announce(broadcast: Broadcast, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"id": broadcast.id, "watch_url": broadcast.watch_url}), flush=True)
        return
    # Half blocks keep it within 24 rows, but not every terminal's encoding has them.
    is_compact = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(broadcast.watch_url, error="l").terminal(compact=is_compact, border=2)
    print(f"Feel it at {broadcast.watch_url}", flush=True)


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


def _report(broadcast: Broadcast, done: threading.Event) -> None:
    """A panel on a terminal. In a log, a line whenever the link changes."""
    is_terminal, last = Console(stderr=True).is_terminal, (False, False, False)
    with panel() as draw:
        while not done.wait(REDRAW_S):
            health = broadcast.health
            if is_terminal:
                draw(_dials(broadcast))
            elif last != (last := (health.is_up, bool(health.trouble), health.has_ended)):
                say(_condition(health))


@contextlib.contextmanager
def on_air(relay: str | None, session: str | None, *, as_json: bool) -> Iterator[Broadcast]:
    if relay is not None and relay.lower().startswith("http:") and not is_nearby(relay):
        say("This relay's address is not https, so others on the way can read its token.")
    with Broadcast(relay, session=session) as broadcast:
        if broadcast.has_new_link:
            say("The relay no longer has the last session, so the link has changed.")
        _announce(broadcast, as_json=as_json)
        done = threading.Event()
        reporter = threading.Thread(target=_report, args=(broadcast, done), daemon=True)
        reporter.start()
        try:
            yield broadcast
        finally:
            done.set()
            reporter.join()
    if broadcast.health.waiting:
        say("The relay has not had all the cues. They are kept, and go with the next broadcast.")
