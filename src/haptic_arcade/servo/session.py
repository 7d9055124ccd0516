"""The main process's side of the servo: its messages, its watchdog and its end."""

import contextlib
import queue
import select
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Self

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.game import Event
from haptic_arcade.servo import messages
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.messages import Command, Report
from haptic_arcade.servo.records import Frame, Header, Input, Result
from haptic_arcade.servo.spawn import Child

LISTEN_S = 0.1
# A match that sends nothing for this long is stuck, perhaps with a motor on.
STUCK_AFTER_S = 2.0
LEAVE_WITHIN_S = 2.0
MAX_WAITING_REPORTS = 4096


class Session:
    """`listeners` get every report on a thread of their own, so a frozen window loses them none."""

    def __init__(self, child: Child) -> None:
        self.listeners: list[Callable[[Report], None]] = []
        self.last_result: Result | None = None
        """Of the last match that was more than a backdrop."""
        self._recorded = True
        self._process = child.process
        self._link: Link[Report] = Link(child.connection, Report)
        self._reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
        self._sending = threading.Lock()
        self._in_match = self._running = self._closing = self._had_pads = False
        self._match_ended = threading.Event()
        self._reader = threading.Thread(target=self._read, name="servo reports", daemon=True)

    def __enter__(self) -> Self:
        self._reader.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        # Ending the match first lets a recording close with its result.
        self.send(messages.Stop())
        if self._in_match:
            self._match_ended.wait(LEAVE_WITHIN_S / 2)
        self._closing = True
        self._end_process()
        self._reader.join()

    def send(self, command: Command) -> None:
        """Never blocks. If the servo has gone, the reader is about to say so."""
        with self._sending, contextlib.suppress(LinkClosedError):
            self._link.queue(command)
            self._link.flush()

    def waiting_reports(self) -> Iterator[Report]:
        while not self._reports.empty():
            yield self._reports.get()

    def next_report(self) -> Report:
        while True:
            # The timeout lets Ctrl-C through on Windows.
            with contextlib.suppress(queue.Empty):
                return self._reports.get(timeout=LISTEN_S)

    def _read(self) -> None:
        # Silence is counted in waits, not by the clock, so that a suspend is not taken for it.
        silent_s = 0.0
        reason = "The servo process stopped unexpectedly"
        with contextlib.suppress(LinkClosedError, OSError, ValueError):
            while silent_s < STUCK_AFTER_S:
                if select.select([self._link.connection], [], [], LISTEN_S)[0]:
                    silent_s = 0.0
                    for report in self._link.receive():
                        self._deliver(report)
                elif self._running:
                    silent_s += LISTEN_S
            reason = f"The game did not respond for {STUCK_AFTER_S:g} seconds, so it was stopped"
            self._process.kill()
        if not self._closing:
            self._end_process()
            self._deliver(messages.Failed(f"{reason}. All motors are off.", fatal=True))

    def _deliver(self, report: Report) -> None:
        if isinstance(report, Header):
            self._in_match = self._running = True
            self._match_ended.clear()
        elif isinstance(report, messages.Begun):
            self._recorded = report.request.recorded
        elif isinstance(report, Result) and self._recorded:
            self.last_result = report
        elif isinstance(report, messages.Held):
            self._running = not report.held
        elif isinstance(report, messages.Found):
            self._had_pads |= bool(report.pads)
        try:
            for listener in self.listeners:
                listener(report)
        except ArcadeError as error:
            self.send(messages.Stop())
            self._reports.put(messages.Failed(str(error), fatal=True))
        if isinstance(report, Result | messages.Failed):
            self._in_match = self._running = False
            self._match_ended.set()
        # A window that has fallen behind may miss frames and events, but no change of state.
        passing = isinstance(report, Frame | Event | Input | messages.PadPressed)
        if not passing or self._reports.qsize() < MAX_WAITING_REPORTS:
            self._reports.put(report)

    def _end_process(self) -> None:
        process = self._process
        if process.stdin is not None:
            process.stdin.close()
        with contextlib.suppress(OSError):
            self._link.connection.shutdown(socket.SHUT_RDWR)
        try:
            process.wait(LEAVE_WITHIN_S)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        self._link.connection.close()
        if process.returncode != 0 and self._had_pads:
            from haptic_arcade.devices.pads import stop_all_pads  # noqa: PLC0415 - it loads SDL

            self._had_pads = False
            stop_all_pads()
