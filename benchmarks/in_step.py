"""How near a viewer's vibration is to the video, and to the sound at its microphone."""

import contextlib
import time

import numpy as np

from benchmarks import Target
from support import in_step
from support.browser import Viewer, chromium
from support.relays import Relay

SECONDS, LIVE_DELAY_S, LIMIT_MS = 60, 5, 20


def summary(errors_ms, viewer):
    beats = [beat for beat, _ in in_step.beats_felt(viewer)]
    return {
        "beats": len(beats),
        "skipped": max(beats) - min(beats) + 1 - len(set(beats)),
        "repeated": len(beats) - len(set(beats)),
        "median_late_ms": round(float(np.median(errors_ms)), 1),
        "p95_ms": round(float(np.percentile(np.abs(errors_ms), 95)), 1),
        "worst_ms": round(float(np.abs(errors_ms).max()), 1),
    }


def in_video(folder, browser, relay):
    with (
        contextlib.closing(in_step.live_show(folder, relay, SECONDS, "--video")) as show,
        contextlib.closing(Viewer(browser, show.watch_url, pad="two")) as viewer,
    ):
        viewer.hears("Live video")
        in_step.watch_frames(viewer)
        viewer.press("Start")
        show.process.wait()
        viewer.hears("Replay")
        by_clock_ms, by_screen_ms = in_step.errors_in_video_ms(viewer, viewer.download(folder))
        return {
            "video": summary(by_clock_ms, viewer),
            "video, by when frames are shown": summary(by_screen_ms, viewer),
        }


def by_ear(browser, show, wait_s=0, lacks=()):
    with (
        contextlib.closing(show),
        contextlib.closing(Viewer(browser, show.watch_url, pad="two", lacks=lacks)) as viewer,
    ):
        in_step.watch_microphone(viewer)
        viewer.control("button", "Listen").wait_for()
        time.sleep(wait_s)
        viewer.press("Listen")
        start_s = time.monotonic()
        viewer.hears("In step")
        lock_s = time.monotonic() - start_s
        viewer.forget()  # until now a live session was played with no delay
        viewer.page.wait_for_timeout(1000 * (SECONDS - lock_s))
        return {"lock_s": round(lock_s, 1), **summary(in_step.errors_by_ear_ms(viewer), viewer)}


def run(folder, _games):
    drums = in_step.drumming(SECONDS)
    in_step.write_microphone(microphone := folder / "microphone.wav", drums)
    with chromium(microphone) as browser, contextlib.closing(Relay(folder / "relay")) as relay:
        figures = in_video(folder, browser, relay)
        live = in_step.live_show(folder, relay, SECONDS)
        figures["live by ear"] = by_ear(browser, live, LIVE_DELAY_S)
        figures["film by ear"] = by_ear(browser, in_step.film_show(folder, drums))
        figures["film by ear, through a worklet"] = by_ear(
            browser, in_step.film_show(folder, drums), lacks=["MediaStreamTrackProcessor"]
        )
    ways = ("video", "live by ear", "film by ear")
    targets = [
        Target(f"{way}, p95 ms", figures[way]["p95_ms"], "at most", LIMIT_MS) for way in ways
    ]
    return figures, targets
