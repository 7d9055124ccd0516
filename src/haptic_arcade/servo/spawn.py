"""Starts the servo process. This imports little, so that the servo loads beside the window."""

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from typing import NamedTuple


class Child(NamedTuple):
    process: subprocess.Popen[bytes]
    connection: socket.socket


@contextlib.contextmanager
def spawned_servo() -> Iterator[Child]:
    """A Session ends the servo gently. If none did, it has driven nothing, and is killed."""
    child = _spawn()
    with child.process, child.connection:
        try:
            yield child
        finally:
            child.process.kill()


def _spawn() -> Child:
    """Its standard input stays open and idle, which is how it learns that we have died."""
    ours, theirs = socket.socketpair()
    command = [sys.executable, "-P", "-m", "haptic_arcade.servo"]
    # A group of its own keeps Ctrl-C and Ctrl-Z from halting it with a motor on.
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=flags,
        )
        assert process.stdin is not None
        assert process.stdout is not None
        # A virtual environment's launcher has another id than the interpreter that it starts.
        shared = theirs.share(int(process.stdout.readline()))
        process.stdin.write(shared.hex().encode() + b"\n")
        process.stdin.flush()
        process.stdout.readline()  # our copy must stay open until it has taken its own
    else:
        process = subprocess.Popen(
            [*command, str(theirs.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[theirs.fileno()],
            process_group=0,
        )
    theirs.close()
    return Child(process, ours)


def inherit_connection() -> socket.socket:
    """The servo's end of `spawned_servo`."""
    if sys.platform == "win32":
        print(os.getpid(), flush=True)
        connection = socket.fromshare(bytes.fromhex(sys.stdin.readline()))
        print(flush=True)
        sys.stdout = sys.stderr
    else:
        connection = socket.socket(fileno=int(sys.argv[1]))
    return connection
