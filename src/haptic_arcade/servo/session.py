"""The main process's side of the servo: its messages, its watchdog and its end."""

import contextlib
import math
import queue
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from types import TracebackType
from typing import Self

from haptic_arcade.devices.kinds import Address
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.terms import Event
from haptic_arcade.servo import messages
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.messages import Command, Listener, Report, Start
from haptic_arcade.servo.records import Frame, Header, Input, Result
from haptic_arcade.servo.spawn import Child

LISTEN_S = 0.1
# A match that sends nothing for this long is stuck, perhaps with a motor on.
STUCK_AFTER_S = 2.0
# Long before that, a device with no watchdog of its own is told to let go.
STALLED_AFTER_S = 0.15
# Just before, the servo is asked to break out of a user's code.
LAST_CALL_S = 0.25
LEAVE_WITHIN_S = 2.0
BUILD_WITHIN_S = 10.0
# About five seconds of frames.
MAX_WAITING_REPORTS = 640


class Session:
    """`listeners` get every report on a thread of their own, so a frozen window loses them none."""

    def __init__(self, child: Child) -> None:
        self.listeners: list[Listener] = []
        self.last_result: Result | None = None
        """Of the last match that was more than a backdrop or a warm-up."""
        self._asked: Start | None = None
        self._begun: Start | None = None
        self._process, self._lifeline = child.process, child.lifeline
        self._link: Link[Report] = Link(child.connection, Report)
        self._reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
        self._sending, self._delivering = threading.Lock(), threading.Lock()
        self._in_match = self._closing = self._had_pads = self._stalled = False
        self._patience_s = math.inf
        self._unguarded: tuple[Address, ...] = ()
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
            if isinstance(command, Start):
                self._asked = command
            self._link.queue(command)
            self._link.flush()

    def post(self, report: Report) -> None:
        """From any thread. Listeners get one report at a time."""
        with self._delivering:
            self._deliver(report)

    def waiting_reports(self) -> Iterator[Report]:
        while not self._reports.empty():
            yield self._reports.get()
        if self._stalled:
            self._stalled = False
            self.send(messages.Stalled(False))

    def next_report(self) -> Report:
        while True:
            for report in self.waiting_reports():
                return report
            # The timeout lets Ctrl-C through on Windows.
            with contextlib.suppress(queue.Empty):
                return self._reports.get(timeout=LISTEN_S)

    def _read(self) -> None:
        # Silence is counted in waits, not by the clock, so that a suspend is not taken for it.
        silent_s = 0.0
        reason = "The servo process stopped unexpectedly"
        with contextlib.suppress(LinkClosedError, OSError, ValueError):
            while silent_s < self._patience_s:
                if select.select([self._link.connection], [], [], LISTEN_S)[0]:
                    silent_s = 0.0
                    for report in self._link.receive():
                        self.post(report)
                else:
                    silent_s += LISTEN_S
                    if self._patience_s == STUCK_AFTER_S and silent_s > STALLED_AFTER_S:
                        self._stop_unguarded()
                    if sys.platform != "win32" and silent_s > self._patience_s - LAST_CALL_S:
                        self._process.send_signal(signal.SIGUSR1)
            reason = f"The game did not respond for {self._patience_s:g} seconds, so it was stopped"
            self._process.kill()
        if not self._closing:
            self._end_process()
            self.post(messages.Failed(f"{reason}. All forces and motors are off.", fatal=True))

    def _deliver(self, report: Report) -> None:
        if isinstance(report, Header):
            self._in_match, self._patience_s = True, STUCK_AFTER_S
            self._match_ended.clear()
        elif isinstance(report, messages.Begun):
            self._begun, self._patience_s = report.request, BUILD_WITHIN_S
        elif isinstance(report, messages.Opening) and report.text == messages.COMPILING:
            self._patience_s = math.inf  # a slow machine takes long, and every output is off
        elif isinstance(report, Result) and self._begun and self._begun.purpose == "match":
            self.last_result = report
        elif isinstance(report, messages.Held):
            self._patience_s = math.inf if report.held else STUCK_AFTER_S
        elif isinstance(report, messages.Found):
            self._had_pads |= bool(report.pads)
        elif isinstance(report, messages.Unguarded):
            self._unguarded = report.devices
        try:
            for listener in self.listeners:
                listener(report)
        except ArcadeError as error:
            self.send(messages.Stop())
            self._reports.put(messages.Failed(str(error), fatal=True))
        if isinstance(report, Result | messages.Failed):
            self._in_match, self._patience_s = False, math.inf
            self._match_ended.set()
        if self._is_for_listeners_only(report):
            return
        # A window that has fallen behind may miss frames and events, but no change of state.
        passing = isinstance(report, Frame | Event | Input | messages.PadPressed | messages.Gauge)
        if not passing or self._reports.qsize() < MAX_WAITING_REPORTS:
            self._reports.put(report)
        elif not self._stalled:
            self.send(messages.Stalled(True))
            self._stalled = True

    def _is_for_listeners_only(self, report: Report) -> bool:
        if isinstance(report, Result) and self._begun is not None:
            # Another match has taken its place, or is about to.
            return self._begun != self._asked or self._begun.purpose == "warm-up"
        return isinstance(report, messages.Told | messages.Unguarded)

    def _stop_unguarded(self) -> None:
        for address in self._unguarded:
            from haptic_arcade.devices.rack import stop_inherited  # noqa: PLC0415 - few need it

            stop_inherited(address, is_free=self._process.poll() is not None)

    def _end_process(self) -> None:
        process = self._process
        self._lifeline.close()
        with contextlib.suppress(OSError):
            self._link.connection.shutdown(socket.SHUT_RDWR)
        try:
            process.wait(LEAVE_WITHIN_S)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        self._link.connection.close()
        if process.returncode != 0:
            self._stop_unguarded()
            self._unguarded = ()
        if process.returncode != 0 and self._had_pads:
            from haptic_arcade.devices.pads import stop_all_pads  # noqa: PLC0415 - it loads SDL

            self._had_pads = False
            stop_all_pads()
