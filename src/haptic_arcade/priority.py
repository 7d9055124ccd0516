"""Asks Linux to favour the loops that must be prompt. On other systems this does nothing."""

import contextlib
import ctypes
import os
import platform
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

REAL_TIME_PRIORITY = 10
BACKGROUND_NICENESS = 5
SHORTEST_SLICE_NS = 100_000
_PR_SET_TIMERSLACK = 29
_SCHED_SETATTR = {"x86_64": 314, "aarch64": 274}


@contextlib.contextmanager
def prompt_wake_ups() -> Iterator[bool]:
    """Give whether real-time scheduling was granted."""
    granted = False
    if sys.platform == "linux":
        # These two need no privilege. The first removes the 50 µs by which every timer is late.
        libc = ctypes.CDLL(None)
        libc.prctl(_PR_SET_TIMERSLACK, ctypes.c_ulong(1), 0, 0, 0)
        # From Linux 6.12, a thread that asks for a short time slice preempts those with long ones.
        if number := _SCHED_SETATTR.get(platform.machine()):
            fields = (48, os.SCHED_OTHER, 0, os.nice(0), 0, SHORTEST_SLICE_NS, 0, 0)
            libc.syscall(number, 0, struct.pack("IIQiIQQQ", *fields), 0)
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(REAL_TIME_PRIORITY))
            granted = True
    try:
        yield granted
    finally:
        if sys.platform == "linux" and granted:
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))


def give_way(thread_prefix: str = "") -> None:
    """Lower this process's threads of that name, for a servo that has no real-time priority."""
    if sys.platform == "linux":
        for thread in Path("/proc/self/task").glob("*"):
            with contextlib.suppress(OSError):
                if (thread / "comm").read_bytes().startswith(thread_prefix.encode()):
                    niceness = os.getpriority(os.PRIO_PROCESS, int(thread.name))
                    os.setpriority(
                        os.PRIO_PROCESS, int(thread.name), niceness + BACKGROUND_NICENESS
                    )


def keep_to_background() -> None:
    """For a process of heavy work. Giving way is not enough: it also leaves one core alone."""
    give_way()
    if sys.platform == "linux" and (others := sorted(os.sched_getaffinity(0))[1:]):
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, others)
