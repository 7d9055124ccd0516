"""Finding and keeping a place by ear, through codecs, rooms, noise and commentary."""

import itertools
import math
import shutil
import time
import tracemalloc
from typing import NamedTuple

import numpy as np

from benchmarks import Target, sync_files
from benchmarks.sync_sounds import CONDITIONS, KINDS, PART_S, REPORTED, Library
from haptic_arcade.sync.bands import ROWS_PER_S
from haptic_arcade.sync.follower import Follower
from haptic_arcade.sync.matcher import Reference
from haptic_arcade.sync.onsets import onsets_of
from support import sounds
from support.following import LIVE_ROWS, UNIX_S, answers, live

CLIPS_PER_CELL, UNRELATED_CLIPS, JUMPS_PER_KIND = 8, 1000, 4
CLIP_S, UNRELATED_S, DRIFT_S, JUMP_AT_S = 20, 12, 120, 20
RIGHT_MS, WRONG_MS, SOON_S = 20, 50, 10
# Across a room, a live reference's newest row is this far behind what is heard.
ROOM_DELAY_S = -1.25


class Outcome(NamedTuple):
    lock_s: float
    errors_ms: list[float]
    """Of each answer that gave a place, from the first."""
    answers_after_lock: int

    @property
    def is_good(self):
        return self.lock_s <= SOON_S and self.errors_ms[0] <= RIGHT_MS


def outcome(given, start_s, rate=1, since_s=0):
    """The truth is that the reference is at `start_s`, plus `rate` times the seconds heard."""
    placed = [each for each in given if each.at_s is not None]
    lock_s = placed[0].heard_s if placed else math.inf
    errors_ms = [1000 * abs(each.at_s - start_s - rate * each.heard_s) for each in placed]
    return Outcome(lock_s - since_s, errors_ms, sum(each.heard_s >= lock_s for each in given))


def share(flags):
    return round(float(np.mean(list(flags))), 3)


def summary(outcomes):
    errors_ms = [error for each in outcomes for error in each.errors_ms]
    locks_s = np.quantile([each.lock_s for each in outcomes], [0.5, 0.95], method="higher")
    return {
        "of": len(outcomes),
        "good_in_10_s": share(each.is_good for each in outcomes),
        "ever_locked": share(bool(each.errors_ms) for each in outcomes),
        "lock_s_p50_p95": [
            round(each, 1) if each < math.inf else None for each in locks_s.tolist()
        ],
        "error_ms_p95": round(float(np.quantile(errors_ms, 0.95)), 1),
        "held": round(len(errors_ms) / sum(each.answers_after_lock for each in outcomes), 3),
        "wrong": sum(max(each.errors_ms, default=0) > WRONG_MS for each in outcomes),
    }


def rows_heard(library, samples, condition):
    """The first second only fills the room with echo."""
    return sounds.bands(library.heard(samples, condition)[sounds.count(1) :])


def locking(library, film, chance):
    cells = {"live": {}, "film": {}}
    for kind, condition, number in itertools.product(KINDS, CONDITIONS, range(CLIPS_PER_CELL)):
        samples, start_s = library.excerpt(kind, 1 + CLIP_S)
        rows, start_s = rows_heard(library, samples, condition), start_s + 1
        delay_s = chance.uniform(1, 120) if number % 4 else ROOM_DELAY_S
        for name, reference_at, zero_s in (
            ("live", live(library.film_bands, start_s + delay_s), UNIX_S),
            ("film", lambda _: film, 0),
        ):
            result = outcome(list(answers(rows, reference_at)), zero_s + start_s)
            for group in ("all clips", f"kind: {kind}", f"condition: {condition}"):
                cells[name].setdefault(group, []).append(result)
    return {
        name: {group: summary(groups[group]) for group in sorted(groups)}
        for name, groups in cells.items()
    }


def locks(rows, reference):
    return any(each.at_s is not None for each in answers(rows, lambda _: reference))


def unrelated(library, film, chance):
    """The hardest sort: the same game, voice or band as the reference, on another occasion."""
    wrong = {"live": dict.fromkeys(KINDS, 0), "film": dict.fromkeys(KINDS, 0)}
    cases = itertools.cycle(itertools.product(CONDITIONS, KINDS))
    for condition, kind in itertools.islice(cases, UNRELATED_CLIPS):
        rows = rows_heard(library, library.other(kind, 1 + UNRELATED_S), condition)
        start = KINDS.index(kind) * PART_S * ROWS_PER_S
        start += chance.integers(PART_S * ROWS_PER_S - LIVE_ROWS)
        wrong["live"][kind] += locks(rows, Reference(library.film_bands[start:][:LIVE_ROWS]))
        wrong["film"][kind] += locks(rows, film)
    return wrong


def placeless(library, film, chance):
    """Sounds with no one place, in a reference of themselves and in the film."""
    beat = sounds.cut(library.others["music"], 0, 0.4837)
    played = {
        "silence": np.zeros(sounds.count(130), np.float32),
        "tone": sounds.tone(440, 130),
        "white noise": sounds.noise(chance, 130, slope=0),
        "steady beat": sounds.looped(beat, 130),
    } | {
        f"loop of {kind}": sounds.looped(library.other(kind, chance.uniform(2, 40)), 130)
        for kind in KINDS
    }
    wrong = {}
    for name, samples in played.items():
        own = Reference(sounds.bands(samples))
        # The very same noise does have a place.
        source = sounds.noise(chance, 130, slope=0) if name == "white noise" else samples
        clips = [
            rows_heard(library, sounds.cut(source, chance.uniform(0, 100), 26), condition)
            for condition in ("stream", "room", "all")
        ]
        wrong[name] = sum(locks(rows, own) for rows in clips) + locks(clips[0], film)
    return wrong


def drifting(library, film):
    outcomes = []
    for kind, rate in itertools.product(KINDS, (0.999, 1.001)):
        samples, start_s = library.excerpt(kind, DRIFT_S)
        rows = rows_heard(library, sounds.at_rate(samples, rate), "noisy")
        outcomes.append(outcome(list(answers(rows, lambda _: film)), start_s + rate, rate))
    return summary(outcomes)


def jump(library, film, chance, kind, event):
    """The outcome from the moment that the programme goes on, and how long the old place lasted."""
    samples, start_s = library.excerpt(kind, 1 + JUMP_AT_S + CLIP_S)
    before, after = np.split(samples, [sounds.count(1 + JUMP_AT_S)])
    resumed_s, between = start_s + 1 + JUMP_AT_S, before[:0]
    if event == "seek":
        after, resumed_s = library.excerpt(kind, CLIP_S)
    elif event == "stall":
        between = np.zeros(sounds.count(chance.uniform(0.2, 5)), np.float32)
    else:
        between = sounds.at_level(library.other("mixture", chance.uniform(5, 20)), samples.std())
    since_s = JUMP_AT_S + len(between) / sounds.SAMPLE_HZ
    rows = rows_heard(library, np.concatenate([before, between, after]), "room")
    later = [each for each in answers(rows, lambda _: film) if each.heard_s > JUMP_AT_S]

    def is_stale(each):
        return each.at_s is not None and abs(each.at_s - start_s - 1 - each.heard_s) < 0.1

    stale_until_s = max((each.heard_s for each in later if is_stale(each)), default=JUMP_AT_S)
    fresh = [each for each in later if each.heard_s > stale_until_s]
    return outcome(fresh, resumed_s - since_s, since_s=since_s), stale_until_s - JUMP_AT_S


def jumping(library, film, chance):
    figures = {}
    for event in ("stall", "seek", "advert"):
        trials = [jump(library, film, chance, kind, event) for kind in KINDS * JUMPS_PER_KIND]
        outcomes, stale_s = zip(*trials, strict=True)
        figures[event] = summary(outcomes) | {
            "late": [k for k, each in zip(itertools.cycle(KINDS), outcomes) if not each.is_good],
            "old_place_kept_s_p50_max": [float(np.median(stale_s)), max(stale_s)],
        }
    return figures


def prepared(bands):
    """A reference that has done what all its listeners share, and the milliseconds that took."""
    started, reference = time.process_time(), Reference(bands)
    reference.scan(onsets_of(bands[:ROWS_PER_S]))
    return reference, round(1000 * (time.process_time() - started), 1)


def held_kb(make):
    tracemalloc.start()
    _kept = make()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return round(size / 1000)


def costs(library):
    def listener():
        follower = Follower()
        follower.hear(library.film_bands)
        return follower

    figures = {"listener_kb": held_kb(listener)}
    for name in ("live", "film"):
        given = []
        for kind in KINDS:
            samples, start_s = library.excerpt(kind, 60)
            first = round(start_s * ROWS_PER_S)
            bands = library.film_bands[first:][:LIVE_ROWS] if name == "live" else library.film_bands
            reference, preparing_ms = prepared(bands)
            for clip in (samples, library.other(kind, 30)):
                given += answers(rows_heard(library, clip, "room"), lambda _, it=reference: it)
        locked = [each.cost_ms for each in given if each.at_s is not None and not each.searched]
        searching = [each.cost_ms for each in given if each.searched]
        figures[name] = {
            "locked_ms_mean_p99": np.round(
                [np.mean(locked), np.quantile(locked, 0.99)], 2
            ).tolist(),
            "search_ms_mean_p99": np.round(
                [np.mean(searching), np.quantile(searching, 0.99)], 1
            ).tolist(),
            "preparing_ms": preparing_ms,
            "reference_kb": held_kb(lambda bands=bands: prepared(bands.copy())),
        }
    return figures


def matching(library, chance):
    film = Reference(library.film_bands)
    figures = {
        "locking": (locked := locking(library, film, chance)),
        "wrong locks in unrelated clips": (wrong := unrelated(library, film, chance)),
        "wrong locks with no one place": (looping := placeless(library, film, chance)),
        "drift": (drift := drifting(library, film)),
        "jumps": (jumps := jumping(library, film, chance)),
        "cost": (cost := costs(library)),
    }
    timed = {name: groups["all clips"] for name, groups in locked.items()} | jumps
    related = sum(each["wrong"] for each in (*timed.values(), drift))
    return figures, [
        *(
            Target(f"{name}: within 20 ms in 10 s", each["good_in_10_s"], "at least", 0.95)
            for name, each in timed.items()
        ),
        *(
            Target(f"{name}: wrong locks in unrelated clips", sum(each.values()), "at most", 0)
            for name, each in wrong.items()
        ),
        Target("wrong locks in related clips", related, "at most", 0),
        Target("wrong locks in loops and steady sounds", sum(looping.values()), "at most", 0),
        Target("p95 error under 0.1% drift, ms", drift["error_ms_p95"], "at most", RIGHT_MS),
        Target("a check while locked, ms", cost["film"]["locked_ms_mean_p99"][0], "at most", 1),
    ]


def run(folder, _games):
    if not (shutil.which("ffmpeg") and shutil.which("espeak-ng")):
        raise SystemExit("This benchmark needs FFmpeg and eSpeak NG (Debian: ffmpeg, espeak-ng).")
    library = Library(REPORTED, folder)
    figures, targets = matching(library, np.random.default_rng(REPORTED.seed + 1))
    aligning, aligning_targets = sync_files.measure(library, folder)
    return figures | {"track align": aligning}, targets + aligning_targets
