"""Drives a Follower as the relay does."""

import functools
import time
from typing import NamedTuple

from haptic_arcade.sync.bands import ROW_MS, ROWS_PER_S
from haptic_arcade.sync.follower import Follower
from haptic_arcade.sync.matcher import Reference

BATCH_ROWS = ROWS_PER_S // 2
LIVE_ROWS = 130 * ROWS_PER_S
UNIX_S = 1_800_000_000


class Answer(NamedTuple):
    heard_s: float
    at_s: float | None
    cost_ms: float
    searched: bool


def answers(rows, reference_at):
    """Twice a second, with leave to search every other time. `reference_at` takes seconds heard."""
    follower = Follower()
    for number, end in enumerate(range(BATCH_ROWS, len(rows) + 1, BATCH_ROWS)):
        heard_s, searches = end / ROWS_PER_S, follower.searches
        reference = reference_at(heard_s)
        started = time.process_time()
        follower.hear(rows[end - BATCH_ROWS : end])
        place = follower.locate(reference, may_search=number % 2 == 1)
        cost_ms = 1000 * (time.process_time() - started)
        at_s = None
        if place:
            at_s = (place.at_ms + place.rate * (end * ROW_MS - place.heard_ms)) / 1000
        yield Answer(heard_s, at_s, cost_ms, follower.searches > searches)


def live(bands, newest_s):
    """For `answers`: a reference that is rebuilt each second. `bands` began at UNIX_S."""

    @functools.lru_cache(maxsize=1)
    def rebuilt(second):
        end = round((newest_s + second) * ROWS_PER_S)
        start = max(end - LIVE_ROWS, 0)
        return Reference(bands[start:end], UNIX_S * ROWS_PER_S + start)

    return lambda heard_s: rebuilt(int(heard_s))
