"""The page keeps time by itself, with real broadcasts. Strict figures are in a benchmark."""

import contextlib
import urllib.parse

import numpy as np
import pytest

from haptic_arcade.sync.bands import BANDS, ROWS_PER_S
from support import in_step, sounds
from support.browser import INSECURE_HOST, PHONE, Viewer, chromium
from support.programs import eventually, require, require_library
from support.relays import Relay

# For a median, on a busy machine. A wrong segment is 1,000 ms out, and a wrong beat at least 240.
NEAR_MS = 80
# On a busy machine sound queues up on its way to a worklet.
ROUGHLY_MS = 400


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("in_step")


@pytest.fixture(scope="module")
def microphone(folder):
    return folder / "microphone.wav"


@pytest.fixture(scope="module")
def browser(microphone):
    require("ffmpeg")
    with chromium(microphone) as browser:
        yield browser


@pytest.fixture(scope="module")
def relay(browser, folder):
    with contextlib.closing(Relay(folder / "relay")) as relay:
        yield relay


@pytest.fixture(scope="module")
def drums(browser):
    return in_step.drumming(40)


@pytest.fixture(scope="module")
def film(folder, drums):
    with contextlib.closing(in_step.film_show(folder, drums, "<b>Drums")) as show:
        yield show


@pytest.fixture
def visit(browser, closing):
    return lambda url, **options: closing(Viewer(browser, url, pad="two", **options))


def watch_until(viewer, beats):
    """On a busy machine the live video may end first, and then its replay is played."""

    def has_felt_them():
        viewer.video("{ if (video.paused) video.play().catch(() => {}) }")
        return len(in_step.beats_felt(viewer)) >= beats

    eventually(has_felt_them)


def late_by_ear_ms(viewer, count):
    viewer.forget()
    eventually(lambda: len(in_step.errors_by_ear_ms(viewer)) >= count)
    return np.median(in_step.errors_by_ear_ms(viewer))


def test_a_broadcasts_video_is_felt_by_its_own_clock_live_and_after(
    tmp_path, closing, relay, visit
):
    require_library("EGL")
    show = closing(in_step.live_show(tmp_path, relay, 8, "--video"))
    viewer = visit(show.watch_url)
    viewer.control("button", "Hide video").wait_for()
    in_step.watch_frames(viewer)
    # On a very busy machine it may be over before the page has any of it.
    eventually(lambda: viewer.video("video.muted ? video.currentTime > 0.6 : video.readyState"))
    assert not viewer.rumbles
    viewer.press("Start")
    assert not viewer.video("video.muted")
    watch_until(viewer, 3)
    viewer.video("video.pause()")
    viewer.falls_still()
    before_pause, first_address = len(in_step.beats_felt(viewer)), viewer.video("video.src")
    watch_until(viewer, before_pause + 3)
    assert viewer.video("video.src") != first_address or "from=" not in first_address

    mp4 = viewer.download(tmp_path)
    errors_ms, _ = np.abs(in_step.errors_in_video_ms(viewer, mp4))
    assert np.median(errors_ms[:before_pause]) < NEAR_MS
    assert np.median(errors_ms[before_pause:]) < NEAR_MS

    viewer.press("Hide video")
    viewer.control("slider", "Delay").wait_for()
    viewer.press("Show video")
    viewer.hears("Replay")
    viewer.control("slider", "Nudge").fill("-200")
    viewer.video("{ video.currentTime = 4; pictures.length = 0 }")
    viewer.forget()
    watch_until(viewer, 3)
    assert abs(np.median(in_step.errors_in_video_ms(viewer, mp4)[0]) + 200) < NEAR_MS

    viewer.page.route("**/*.ts", lambda route: route.fulfill(body="not a video"))
    viewer.page.reload()
    viewer.hears("could not play the broadcast")
    viewer.page.add_init_script("HTMLMediaElement.prototype.canPlayType = () => ''")
    viewer.page.reload()
    viewer.hears("cannot play HLS")
    assert viewer.control("link", "Download MP4").is_visible()


def test_a_film_is_found_by_ear_and_kept_through_silence(film, microphone, drums, visit):
    in_step.write_microphone(microphone, np.pad(sounds.cut(drums, 0, 10), (0, sounds.count(30))))
    viewer = visit(film.watch_url)
    by_worklet = visit(film.watch_url, lacks=["MediaStreamTrackProcessor"])
    in_step.watch_microphone(viewer)
    in_step.watch_microphone(by_worklet)
    viewer.page.get_by_text("<b>Drums").wait_for()
    viewer.press("Start")
    viewer.hears("Press Listen")
    assert not viewer.page.evaluate("tracks.length")
    assert not viewer.rumbles
    viewer.press("Listen")
    by_worklet.press("Listen")
    viewer.hears("In step")
    assert abs(late_by_ear_ms(viewer, 5)) < NEAR_MS
    viewer.control("slider", "Nudge").fill("200")
    assert abs(late_by_ear_ms(viewer, 5) - 200) < NEAR_MS
    assert abs(np.median(eventually(lambda: [*in_step.errors_by_ear_ms(by_worklet)]))) < ROUGHLY_MS

    viewer.hears("Not sure")
    viewer.press("Stop listening")
    viewer.hears("Not listening. Keeping the last good timing.")
    assert viewer.page.evaluate("tracks.map((track) => track.readyState)") == ["ended"]
    assert abs(late_by_ear_ms(viewer, 3) - 200) < NEAR_MS

    rows = [message for url, message in viewer.sent if url.endswith("/listen")]
    assert all(isinstance(message, bytes) and len(message) % BANDS == 0 for message in rows)
    open_s = viewer.page.evaluate("performance.now()") / 1000
    assert 0 < sum(map(len, rows)) < BANDS * ROWS_PER_S * open_s
    assert all('{"ping":' in message for url, message in viewer.sent if "/stream" in url)


def test_a_live_match_is_found_by_ear_until_a_hand_takes_over(
    tmp_path, closing, relay, microphone, drums, visit
):
    in_step.write_microphone(microphone, drums)
    show = closing(in_step.live_show(tmp_path, relay, 40))
    viewer = visit(show.watch_url)
    in_step.watch_microphone(viewer)
    viewer.press("Start")
    eventually(lambda: in_step.beats_felt(viewer))  # so that the microphone is behind the match
    viewer.press("Listen")
    viewer.hears("In step")
    assert abs(late_by_ear_ms(viewer, 5)) < NEAR_MS
    assert len([url for url in viewer.sockets if "/stream" in url]) <= 3
    field = viewer.control("spinbutton", "Delay in seconds")
    assert float(field.input_value()) > 0.5

    viewer.control("slider", "Delay").fill("30")
    viewer.control("button", "Listen").wait_for()
    assert viewer.page.evaluate("tracks[0].readyState") == "ended"
    eventually(lambda: field.input_value() == "30" and viewer.sockets[-1].endswith("?delay=30"))


def test_what_keeps_the_page_from_listening_is_explained(film, microphone, visit):
    in_step.write_microphone(microphone, sounds.noise(1, 1))
    secure = urllib.parse.urlsplit(film.watch_url)
    ports = {
        each.laddr.port for each in film.process.net_connections() if each.laddr.ip == "0.0.0.0"
    }
    [plain_port] = ports - {secure.port}
    viewer = visit(f"http://{INSECURE_HOST}:{plain_port}{secure.path}", **PHONE)
    viewer.hears("Listening needs HTTPS")
    assert not viewer.control("button", "Listen").count()
    viewer.control("link", "Open this page over HTTPS").press("Enter")
    viewer.press("Listen")
    viewer.hears("Not sure")
    assert viewer.page.evaluate("document.documentElement.scrollWidth") == 390

    viewer.page.route_web_socket("**/listen", lambda socket: socket.close(code=1013))
    viewer.page.reload()
    viewer.press("Listen")
    viewer.hears("the relay is busy")
    viewer.press("Stop")

    refuse = "name => navigator.mediaDevices.getUserMedia = () => Promise.reject({ name })"
    for name, words in {"NotAllowedError": "was refused", "NotFoundError": "no microphone"}.items():
        viewer.page.evaluate(refuse, name)
        viewer.press("Listen")
        viewer.hears(words)
    viewer.page.evaluate("{ navigator.mediaDevices.getDisplayMedia = async () => new MediaStream }")
    viewer.press("Listen to a tab")
    viewer.hears("No sound was shared")
