"""A broadcast, for any Python program."""

import contextlib
import math
import threading
import time
from typing import NamedTuple, Self

from haptic_arcade.broadcast.leases import Leases
from haptic_arcade.broadcast.sources.source import Setting, parse_setting
from haptic_arcade.broadcast.tickets import folder_for, open_spool, secret_from
from haptic_arcade.broadcast.uplink import Uplink
from haptic_arcade.broadcast.uploader import Uploader
from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.addresses import KEY_VARIABLE, checked_url
from haptic_arcade.relay.protocol import CHANNELS, FULL, MAX_BATCH_CUES, now_ms

# After a rest, a change goes at once. This is a little over the relay's own pace for live viewers,
# so that a batch need not wait there too.
BATCH_EVERY_S = 0.03
RENEWAL_CHECK_S = 0.1
LEAVE_WITHIN_S = 3.0


class Health(NamedTuple):
    is_up: bool
    viewers: int
    round_trip_ms: float
    waiting: int
    """Batches that are on disk until the relay acknowledges them."""
    trouble: str
    has_ended: bool
    """It has given up, for the reason in `trouble`."""


class Broadcast:
    """Close it, or use `with`. Its methods may be called from any thread, and never wait.

    With no `relay` it starts one, for viewers on the local network. `session` is an id or "new";
    by default the last one is resumed, so that its link stays the same. Each `subject` has
    a last one of its own.
    """

    def __init__(
        self, relay: str | None = None, *, session: str | None = None, subject: str = ""
    ) -> None:
        with contextlib.ExitStack() as undo:
            inside = None
            if relay is None:
                from haptic_arcade.broadcast.inside import InsideRelay  # noqa: PLC0415 - a server

                inside = undo.enter_context(
                    contextlib.closing(InsideRelay(folder_for(subject) if subject else None))
                )
                url, folder, key = inside.url, inside.folder, inside.key
            else:
                url = checked_url(relay)
                folder, key = folder_for(f"{url} {subject}".strip()), secret_from(KEY_VARIABLE)
            spool, self.has_new_link = open_spool(folder, url, session, key)
            undo.callback(spool.close)
            ticket = spool.ticket
            assert ticket is not None
            self.id = ticket.id
            links = inside.show(ticket.id) if inside else (ticket.watch_url, ticket.watch_url, 0)
            self.watch_url, self.secure_url, secure_port = links
            self._link = Uplink(url, ticket, spool)
            self._link.open()
            undo.callback(self._link.close)
            self.uploader = Uploader(self._link, secure_port)
            self.uploader.open()
            undo.callback(self.uploader.close)
            self._parts = undo.pop_all()
        self._leases, self._changed = Leases(), threading.Condition()
        self._is_open = True
        self._batcher = threading.Thread(target=self._send_batches, name="broadcast", daemon=True)
        self._batcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def set(
        self, controller: int, motor: int, intensity: float, seconds: float | None = None
    ) -> None:
        """Run a motor for `seconds`, or until it is set again. All count from 0."""
        values = (controller, motor, intensity, seconds)[: 3 if seconds is None else 4]
        self.apply(parse_setting([str(value) for value in values]))

    def apply(self, setting: Setting) -> None:
        controller, motor, intensity, seconds, age_s = setting
        time_ms = round(1000 * (time.time() - age_s))
        length_ms = math.inf if seconds is None else 1000 * seconds
        with self._changed:
            if not self._is_open:
                raise ArcadeError("This broadcast has been closed.")
            self._leases.set(time_ms, 2 * controller + motor, round(FULL * intensity), length_ms)
            self.uploader.has_cues = True
            if self._leases.unsent:
                self._changed.notify()

    def stop(self) -> None:
        """Every motor."""
        with self._changed:
            for channel in range(CHANNELS):
                self._leases.set(now_ms(), channel, 0)
            self._changed.notify()

    @property
    def levels(self) -> list[float]:
        """Of the six motors, now."""
        return [level / FULL for level in self._leases.levels_at(now_ms())]

    @property
    def health(self) -> Health:
        link = self._link
        trouble = link.ending or (link.refusal if link.is_up else link.trouble)
        figures = link.viewers, link.clock.round_trip_ms, link.spool.waiting
        return Health(link.is_up, *figures, trouble, bool(link.ending))

    def close(self) -> None:
        """What the relay has not acknowledged by then is sent with the next broadcast."""
        with self._parts:
            self.stop()
            with self._changed:
                was_open, self._is_open = self._is_open, False
                self._changed.notify()
            self._batcher.join(LEAVE_WITHIN_S)
            link, until_s = self._link, time.monotonic() + LEAVE_WITHIN_S * was_open
            while link.spool.waiting and not link.ending and time.monotonic() < until_s:
                time.sleep(0.01)

    def _send_batches(self) -> None:
        is_open = True
        while is_open:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._leases.unsent or not self._is_open, RENEWAL_CHECK_S
                )
                self._leases.renew(now_ms())
                cues, is_open = self._leases.take(), self._is_open
            due_s = time.monotonic() + BATCH_EVERY_S * bool(cues)
            for start in range(0, len(cues), MAX_BATCH_CUES):
                self._link.send(cues[start : start + MAX_BATCH_CUES])
            time.sleep(max(due_s - time.monotonic(), 0))
