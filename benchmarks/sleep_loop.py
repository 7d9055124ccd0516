"""An empty loop paced by time.sleep alone: python -m benchmarks.sleep_loop SECONDS HZ."""

import json
import sys
import time


def plain_sleep(ticks, rate_hz):
    """It skips the ticks that it misses, as ours does, so that one stall counts once."""
    late_s, missed, due_s = [], 0, time.perf_counter()
    for _ in range(ticks):
        due_s += 1 / rate_hz
        time.sleep(max(due_s - time.perf_counter(), 0))
        late_s.append(time.perf_counter() - due_s)
        skipped = int(late_s[-1] * rate_hz)
        missed, due_s = missed + skipped, due_s + skipped / rate_hz
    return {"late_us_p99": round(sorted(late_s)[int(0.99 * ticks)] * 1e6, 1), "missed": missed}


if __name__ == "__main__":
    rate_hz = int(sys.argv[2])
    print(json.dumps(plain_sleep(round(float(sys.argv[1]) * rate_hz), rate_hz)))
