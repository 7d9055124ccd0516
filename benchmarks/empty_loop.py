"""A 4 kHz loop that does nothing: python -m benchmarks.empty_loop paced|sleep SECONDS."""

import json
import sys
import time

from haptic_arcade.servo.pacer import Pacer

RATE_HZ = 4000


def paced(ticks):
    pacer = Pacer(RATE_HZ)
    with pacer.running():
        for _ in range(ticks):
            pacer.wait()
    timing = pacer.timing()
    return {"late_us_p99": timing.late_us_p99, "missed": timing.missed}


def plain_sleep(ticks):
    """It skips the ticks that it misses, as ours does, so that one stall counts once."""
    late_s, missed, due_s = [], 0, time.perf_counter()
    for _ in range(ticks):
        due_s += 1 / RATE_HZ
        time.sleep(max(due_s - time.perf_counter(), 0))
        late_s.append(time.perf_counter() - due_s)
        skipped = int(late_s[-1] * RATE_HZ)
        missed, due_s = missed + skipped, due_s + skipped / RATE_HZ
    return {"late_us_p99": round(sorted(late_s)[int(0.99 * ticks)] * 1e6, 1), "missed": missed}


if __name__ == "__main__":
    loop = paced if sys.argv[1] == "paced" else plain_sleep
    print(json.dumps(loop(round(float(sys.argv[2]) * RATE_HZ))))
