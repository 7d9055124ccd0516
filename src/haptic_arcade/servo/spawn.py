"""Starts our other processes. This imports little, so that the servo loads beside the window."""

import contextlib
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

ORPHAN_GRACE_S = 0.5


class Child(NamedTuple):
    process: subprocess.Popen[bytes]
    connection: socket.socket
    lifeline: socket.socket
    """Nothing is sent on it. Its closing tells even a hung child that we have gone."""


def spawned_servo() -> contextlib.AbstractContextManager[Child]:
    """A Session ends the servo gently. If none did, it has driven nothing, and is killed."""
    return spawned("haptic_arcade.servo")


@contextlib.contextmanager
def spawned(module: str) -> Iterator[Child]:
    ours, theirs = zip(socket.socketpair(), socket.socketpair(), strict=True)
    with theirs[0], theirs[1]:
        process = _spawn(module, theirs)
    with process, ours[0], ours[1]:
        try:
            yield Child(process, *ours)
        finally:
            process.kill()


def _spawn(module: str, sockets: Sequence[socket.socket]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", module]
    # A group of its own keeps Ctrl-C and Ctrl-Z from halting it with a motor on.
    if sys.platform == "win32":
        pipe, flags = subprocess.PIPE, subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, creationflags=flags)
        assert process.stdin is not None
        assert process.stdout is not None
        # A virtual environment's launcher has another id than the interpreter that it starts.
        pid = int(process.stdout.readline())
        process.stdin.write(" ".join(each.share(pid).hex() for each in sockets).encode() + b"\n")
        process.stdout.readline()  # our copies must stay open until it has taken its own
    else:
        numbers = [each.fileno() for each in sockets]
        command += map(str, numbers)
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, pass_fds=numbers, process_group=0
        )
    return process


def join_parent(clean_ups: Sequence[Callable[[], None]] = ()) -> socket.socket:
    """Give a child its end of the connection, and see that it does not outlive its parent."""
    connection, lifeline = _inherit_sockets()
    threading.Thread(target=_leave_when_orphaned, args=(lifeline, clean_ups), daemon=True).start()
    return connection


def _leave_when_orphaned(lifeline: socket.socket, clean_ups: Sequence[Callable[[], None]]) -> None:
    """A child leaves by itself when its connection closes. This covers one that is stuck."""
    with contextlib.suppress(OSError):
        lifeline.recv(1)
    time.sleep(ORPHAN_GRACE_S)
    for clean_up in clean_ups:
        clean_up()
    os._exit(1)


def _inherit_sockets() -> list[socket.socket]:
    if sys.platform == "win32":
        print(os.getpid(), flush=True)
        sockets = [socket.fromshare(bytes.fromhex(word)) for word in input().split()]
        print(flush=True)
        sys.stdout = sys.stderr
    else:
        sockets = [socket.socket(fileno=int(number)) for number in sys.argv[1:]]
    return sockets
