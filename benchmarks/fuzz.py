"""Fuzzes each parser of ours, in a process of its own with a cap on its time and memory."""

import contextlib
import multiprocessing
import resource
import signal
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks import Target
from support import fuzzing

ROUNDS = 5000
CAP_S, CAP_BYTES = 10, 3 << 30


def one(parser, folder):
    slowest_s = 0.0

    @contextlib.contextmanager
    def timed():
        nonlocal slowest_s
        began_s = time.process_time()
        signal.alarm(CAP_S)
        try:
            yield
        finally:
            signal.alarm(0)
            slowest_s = max(slowest_s, time.process_time() - began_s)

    signal.signal(signal.SIGALRM, signal.default_int_handler)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    outcomes = fuzzing.fuzz(parser, folder, ROUNDS, timed)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return {**outcomes, "slowest_s": round(slowest_s, 3), "peak_mb": peak_mb}


def run(folder, _games):
    """Any other outcome than taking or refusing an input ends the run, and shows that input."""
    figures, targets = {}, []
    for parser in fuzzing.PARSERS:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            figures[name := parser.__name__] = found = pool.submit(one, parser, folder).result()
        targets.append(Target(f"{name}, slowest input, s", found["slowest_s"], "at most", 2))
        targets.append(Target(f"{name}, peak memory, MB", found["peak_mb"], "at most", 500))
    return figures, targets
