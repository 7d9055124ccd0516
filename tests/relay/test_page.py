"""The viewer page, in Chromium, against a real relay. Times have generous bounds."""

import contextlib
import json
import re
import time

import pytest

from haptic_arcade import Track, embed_track
from support.browser import PHONE, Viewer, chromium
from support.programs import eventually
from support.relays import Relay, call, now_ms
from support.tracks import ffmpeg

LONGEST_CALL_MS = 160
# Cues are published this far ahead, so that a busy machine does not make them late.
LEAD_MS = 300
CLOCK_ERROR_MS = 150
SLACK_MS = 1000


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def relay(browser, tmp_path_factory):
    with contextlib.closing(Relay(tmp_path_factory.mktemp("relay"))) as relay:
        yield relay


@pytest.fixture
def session(relay):
    return relay.session()


@pytest.fixture
def visit(browser, closing):
    return lambda url, **options: closing(Viewer(browser, url, **options))


@pytest.fixture
def watch(visit):
    def watch(session, **options):
        viewer = visit(session.watch_url, **options)
        viewer.hears("Live")
        viewer.press("Start")
        return viewer

    return watch


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "film.mp4"
    ffmpeg("-f", "lavfi", "-i", "color=navy:s=64x36:r=10:d=60", "-pix_fmt", "yuv420p", path)
    return path


def play(session, *cues):
    """Their times count from a moment from now, which is returned."""
    with session.publishing() as publish:
        start_ms = now_ms() + LEAD_MS
        assert "ack" in publish(*[(start_ms + time_ms, *rest) for time_ms, *rest in cues])
    return start_ms


def wait_until(time_ms):
    time.sleep(max(time_ms - now_ms(), 0) / 1000)


def test_a_pad_feels_each_motor_and_even_the_shortest_cue(session, watch):
    viewer = watch(session, pad="two")
    viewer.hears("On Test pad.")
    start_ms = play(
        session, (0, 0, 800, 300), (400, 1, 300, 20), (700, 0, 500, 1), (700, 2, 900, 1)
    )
    viewer.feels(0.5, 0)
    viewer.falls_still()
    assert viewer.felt == [(0.8, 0), (0, 0.3), (0.5, 0)]
    assert -CLOCK_ERROR_MS < viewer.rumbles[0].time_ms - start_ms < SLACK_MS
    assert viewer.feels(0, 0.3).duration_ms == 20
    assert max(rumble.duration_ms for rumble in viewer.rumbles) <= LONGEST_CALL_MS
    assert not viewer.calls("vibrate")


def test_player_strength_and_motors_are_chosen_and_metered(session, watch):
    viewer = watch(session, pad="two")
    with session.publishing() as publish:

        def holding(condition):
            def renew_and_check():
                levels = enumerate((100, 0, 400, 800))
                publish(*[(now_ms(), channel, level, 1800) for channel, level in levels])
                return condition()

            eventually(renew_and_check)

        holding(lambda: (0.1, 0) in viewer.felt)
        viewer.tick("Player 2")
        holding(lambda: (0.4, 0.8) in viewer.felt)
        meter = viewer.control("meter", "Light motor")
        holding(lambda: meter.evaluate("meter => meter.value") == 80)
        viewer.control("slider", "Strength").fill("50")
        holding(lambda: (0.2, 0.4) in viewer.felt)
        viewer.control("slider", "Strength").fill("150")
        holding(lambda: (0.6, 1) in viewer.felt)
        viewer.tick("My gamepad has one motor", "checkbox")
        holding(lambda: (1, 1) in viewer.felt)
        viewer.tick("Phone")
        holding(lambda: viewer.calls("vibrate"))
        assert viewer.rumbles[-1].levels == (0, 0)
        viewer.tick("Gamepad")
        viewer.page.evaluate("plug('one')")
        holding(lambda: [1, LONGEST_CALL_MS] in viewer.values("pulse"))


def test_a_phone_imitates_strength_with_pulses(session, watch):
    viewer = watch(session, **PHONE)
    viewer.hears("On this phone")
    play(session, (0, 0, 250, 400), (400, 0, 0, 0), (400, 1, 750, 400), (800, 1, 1000, 400))
    eventually(lambda: viewer.values("vibrate")[-1:] == [[0]])
    patterns = viewer.values("vibrate")
    assert patterns[0][:2] == [10, 30]
    assert any(pattern[2:4] == [30, 10] for pattern in patterns)
    assert len(patterns[-2]) == 1
    assert all(len(each) <= 10 and sum(each) <= LONGEST_CALL_MS for each in patterns)
    assert viewer.page.evaluate("document.documentElement.scrollWidth") == 390


def test_nothing_is_felt_before_start_but_the_test(session, visit):
    viewer = visit(session.watch_url)
    viewer.page.evaluate("plug('two')")
    viewer.hears("Live")
    wait_until(play(session, (0, 0, 700, 1800)) + 200)
    viewer.press("Test")
    viewer.feels(1, 1)
    viewer.falls_still()
    assert viewer.felt == [(1, 0), (0, 1), (0.25, 0.25), (0.5, 0.5), (1, 1)]


def test_delay_is_typed_slid_nudged_and_remembered(session, watch):
    viewer = watch(session, pad="two")
    field = viewer.control("spinbutton", "Delay in seconds")
    for typed, taken in (("500", "120"), ("", "120"), ("-3", "0")):
        viewer.type("Delay in seconds", typed)
        assert field.input_value() == taken
    viewer.control("slider", "Delay").fill("2")
    viewer.press("1 second sooner")
    viewer.press("0.05 seconds later")
    viewer.hears("1.05 seconds")
    eventually(lambda: field.input_value() and viewer.sockets[-1].endswith("?delay=1.05"))

    viewer.page.reload()
    assert field.input_value() == "1.05"
    viewer.press("Start")
    start_ms = play(session, (0, 0, 600, 300))
    assert -CLOCK_ERROR_MS < viewer.feels(0.6, 0).time_ms - start_ms - 1050 < SLACK_MS

    for stored in ('{"version": 1, "delayS": "far"}', '{"version": 2, "delayS": 5}', "{"):
        viewer.page.evaluate("text => localStorage.setItem(localStorage.key(0), text)", stored)
        viewer.page.reload()
        assert field.input_value() == "0"


def test_a_late_joiner_feels_two_minutes_ago(session, watch):
    viewer = watch(session, pad="two")
    start_ms = now_ms() - 120_000
    session.publish(*[(start_ms + 1000 * second, 0, 10 + second, 1000) for second in range(100)])
    viewer.type("Delay in seconds", 120)
    eventually(lambda: len(viewer.felt) >= 2)
    second = viewer.feels(*viewer.felt[1])
    due_ms = start_ms + 1000 * (1000 * second.levels[0] - 10) + 120_000
    assert -CLOCK_ERROR_MS < second.time_ms - due_ms < SLACK_MS


def test_a_dead_broadcaster_means_stillness_and_its_backlog_is_not_felt(session, watch):
    viewer = watch(session, pad="two")
    start_ms = play(session, (0, 0, 900, 1800))
    viewer.feels(0.9, 0)
    viewer.falls_still()
    assert all(rumble.end_ms < start_ms + 1800 + SLACK_MS for rumble in viewer.rumbles)
    session.publish(*[(start_ms + 10 * step, 1, 1000, 10) for step in range(100)])
    play(session, (0, 0, 200, 200))
    viewer.feels(0.2, 0)
    assert viewer.felt == [(0.9, 0), (0.2, 0)]


def test_a_dead_relay_means_stillness_and_the_page_resumes(tmp_path, closing, watch):
    relay = closing(Relay(tmp_path / "relay"))
    session = relay.session()
    viewer = watch(session, pad="two")
    start_ms = play(session, (0, 0, 900, 1800))
    viewer.feels(0.9, 0)
    relay.kill()
    viewer.hears("Reconnecting")
    relay.start()
    viewer.falls_still()
    assert all(rumble.end_ms < start_ms + 1800 + SLACK_MS for rumble in viewer.rumbles)
    viewer.hears("Live")
    assert viewer.sockets[-1].endswith("?delay=0&after=1")
    play(session, (0, 1, 400, 200))
    viewer.feels(0, 0.4)
    assert viewer.felt == [(0.9, 0), (0, 0.4)]


def test_a_deleted_session_is_reported_and_not_retried(session, watch):
    viewer = watch(session)
    call(session.api, "DELETE", session.token)
    viewer.hears("does not exist, or was deleted")
    count = len(viewer.sockets)
    viewer.page.wait_for_timeout(500)
    assert len(viewer.sockets) == count
    viewer.page.goto(f"{session.watch_url}?segments")
    viewer.hears("does not exist, or was deleted")


def test_a_hidden_tab_is_still_and_the_screen_stays_awake_while_it_shows(session, watch):
    viewer = watch(session, pad="two")
    play(session, (0, 0, 500, 1800), (1500, 0, 500, 1800))
    viewer.feels(0.5, 0)
    viewer.hide()
    assert viewer.rumbles[-1].levels == (0, 0)
    assert viewer.values("wake") == [True, False]
    viewer.forget()
    viewer.page.wait_for_timeout(200)
    assert not viewer.rumbles
    viewer.hide(False)
    viewer.hears("while this tab was hidden")
    play(session, (0, 0, 700, 1800), (1500, 0, 700, 1800))
    viewer.feels(0.7, 0)
    viewer.press("Stop")
    assert viewer.rumbles[-1].levels == (0, 0)
    assert viewer.values("wake") == [True, False]


def test_a_browser_that_cannot_vibrate_says_so_and_offers_sound_and_light(session, watch):
    viewer = watch(session, lacks=["vibrate", "wakeLock"])
    viewer.hears("cannot vibrate this device")
    viewer.page.evaluate("plug('none')")
    viewer.hears("cannot vibrate your gamepad")
    viewer.press("Use sound and light instead")
    play(session, (0, 0, 500, 300))
    eventually(lambda: [0.5, 0.5, 0] in viewer.values("light"))
    assert viewer.values("sound")[:2] == [0.15, 0]
    # With no lock to take, a film keeps the screen awake.
    film = viewer.page.locator("#film")
    eventually(lambda: film.evaluate("film => !film.paused && film.videoWidth"))


FETCHED = 'performance.getEntriesByType("resource").map((each) => each.name).join()'


def test_segments_are_felt_ten_seconds_late_with_no_socket(session, visit):
    start_ms = now_ms() - 10_000
    session.publish(*[(start_ms + 500 * step, 1, 10 + step, 500) for step in range(22)])
    viewer = visit(f"{session.watch_url}?segments", pad="two")
    viewer.press("Start")
    viewer.press("1 second sooner")
    assert viewer.control("spinbutton", "Delay in seconds").input_value() == "10"
    eventually(lambda: len(viewer.felt) >= 2)
    second = viewer.feels(*viewer.felt[1])
    due_ms = start_ms + 500 * (1000 * second.levels[1] - 10) + 10_000
    assert -CLOCK_ERROR_MS < second.time_ms - due_ms < SLACK_MS
    assert not viewer.sockets


def test_a_segment_is_fetched_again_when_an_outage_left_it_unfinished(session, visit):
    viewer = visit(f"{session.watch_url}?segments", pad="two")
    viewer.press("Start")
    end_ms = (now_ms() - 3000) // 4000 * 4000
    eventually(lambda: f"/{end_ms // 4000}.vtt" in viewer.page.evaluate(FETCHED))
    session.publish(*[(end_ms + 500 * step, 1, 700, 500) for step in range(8)])
    eventually(lambda: viewer.felt)


def test_the_playhead_waits_out_jitter_and_never_goes_back(relay, visit):
    script = """async () => {
      const { Playhead } = await import("../page/clock.js");
      const clock = {}, playhead = new Playhead(clock);
      const at = (nowMs, cueMs) => {
        clock.nowMs = nowMs;
        if (cueMs) playhead.noteArrival(cueMs);
        return playhead.positionMs;
      };
      return [at(1000), at(1010, 810), at(1100), at(1300), at(2000, 1100), at(11000), at(11100),
        at(20000)];
    }"""
    positions_ms = visit(f"{relay.url}/watch/").page.evaluate(script)
    assert positions_ms == pytest.approx([960, 960, 960, 1100, 1800, 10_800, 10_910, 19_960])


def test_corrections_are_eased_in_and_drift_is_followed_for_a_while(relay, visit):
    script = """async () => {
      const { Playhead } = await import("../page/clock.js");
      const clock = {}, playhead = new Playhead(clock);
      const at = (nowMs, delayMs, rate = 1) => {
        clock.nowMs = nowMs;
        if (delayMs) playhead.follow({ delayMs, sinceMs: nowMs, rate });
        return playhead.positionMs;
      };
      return [at(1000, 10), at(1010, 60), at(1100), at(1110, 10), at(2000), at(3000, 2000, 1.001),
        at(13000), at(103000)];
    }"""
    positions_ms = visit(f"{relay.url}/watch/").page.evaluate(script)
    assert positions_ms == pytest.approx([990, 990, 1040, 1051, 1990, 1000, 11_010, 101_030])


def test_the_clock_trusts_the_quickest_answer_and_allows_for_sleep(relay, visit):
    script = """async () => {
      const { RelayClock } = await import("../page/clock.js");
      let wallMs = 0;
      performance.now = () => 1000;
      Date.now = () => wallMs;
      const clock = new RelayClock();
      const after = (askedMs, relayMs) => (clock.read(askedMs, relayMs), clock.nowMs);
      const awake = [after(800, 4950), after(990, 4995), after(700, 4990)];
      wallMs += 60000;
      return [...awake, clock.nowMs, after(900, 64960)];
    }"""
    times_ms = visit(f"{relay.url}/watch/").page.evaluate(script)
    assert times_ms == [5050, 5000, 5000, 65_000, 65_010]


def test_addresses_become_embeds_or_videos_and_others_are_refused(relay, visit):
    viewer = visit(f"{relay.url}/watch/")
    viewer.page.route("https://**", lambda route: route.fulfill(body=""))
    twitch, youtube = "https://player.twitch.tv/?", "https://www.youtube-nocookie.com/embed/"
    for typed, embedded in {
        "twitch.tv/some_one": f"{twitch}channel=some_one&parent=127.0.0.1",
        "https://www.twitch.tv/videos/123": f"{twitch}video=v123&parent=127.0.0.1",
        "https://m.youtube.com/watch?v=abcdefghi-_": f"{youtube}abcdefghi-_?",
        "https://youtu.be/abcdefghijk?si=x": f"{youtube}abcdefghijk?",
    }.items():
        viewer.type("Video address", typed)
        assert viewer.page.locator("iframe").get_attribute("src").startswith(embedded)
    viewer.type("Video address", "https://youtube.com/@someone")
    viewer.hears("one YouTube video")
    viewer.type("Video address", "javascript:void(0)")
    viewer.hears("starts with https://")

    viewer.type("Video address", f"{relay.url}/missing.mp4")
    viewer.hears("could not play")
    assert viewer.video("video.src") == f"{relay.url}/missing.mp4"
    assert not viewer.page.locator("iframe").count()
    viewer.video("{ video.canPlayType = () => '' }")
    viewer.type("Video address", f"{relay.url}/live.m3u8")
    viewer.hears("cannot play HLS")


def test_twitch_sets_the_delay_until_a_hand_does_and_the_nudge_stays_on_top(session, watch):
    viewer = watch(session, pad="two")
    stored = {"version": 1, "delayS": 7, "strengthPercent": 50}  # from before there was a nudge
    viewer.page.evaluate("text => localStorage['haptic-arcade-viewer'] = text", json.dumps(stored))
    viewer.page.reload()
    viewer.press("Start")
    viewer.page.route("https://player.twitch.tv/**", lambda route: route.fulfill(body=""))
    field = viewer.control("spinbutton", "Delay in seconds")

    def report(latency_s, frame=None):
        frame = frame or viewer.page.locator("iframe").element_handle().content_frame()
        frame.wait_for_url(re.compile("^http"))
        state = {"stats": {"videoStats": {"hlsLatencyBroadcaster": latency_s}}}
        message = {"namespace": "twitch-embed-player-proxy", "eventName": "UPDATE_STATE"}
        viewer.page.evaluate("heard = 0; onmessage = () => heard++; 0")
        frame.evaluate("message => parent.postMessage(message, '*')", message | {"params": state})
        eventually(lambda: viewer.page.evaluate("heard"))
        return field.input_value()

    viewer.type("Video address", "twitch.tv/some_one")
    assert report(9, viewer.page.main_frame) == "7"
    assert [report(each) for each in (0, "3", 4.256, 4.3, 0.6)] == ["7", "7", "4.26", "4.26", "0.6"]
    viewer.control("slider", "Nudge").fill("500")
    start_ms = play(session, (0, 0, 600, 300))
    assert -CLOCK_ERROR_MS < viewer.feels(0.3, 0).time_ms - start_ms - 1100 < SLACK_MS

    viewer.press("1 second later")
    assert report(5) == "1.6"
    viewer.page.reload()
    viewer.type("Video address", "twitch.tv/some_one")
    assert report(5) == "5"
    assert viewer.control("slider", "Nudge").input_value() == "500"
    viewer.press("Close video")
    assert field.input_value() == "1.6"


def test_a_local_video_follows_pause_seek_and_speed(relay, visit, film, tmp_path):
    steps = [{"duration": 0.4, "pulse": [{"id": 1, "value": 0.6}]}, {"duration": 0.4, "pulse": []}]
    (track := tmp_path / "film.vtt").write_text(
        "WEBVTT\n\n00:00.000 --> 00:20.000\n0,0,0.2\n\n00:00.000 --> 00:20.000\n0,0,0.1\n\n"
        "00:25.000 --> 00:26.000\n0,0,1\n\n00:30.000 --> 00:50.000\n0,1,0.3\n\n"
        f"00:30.000 --> 00:50.000\n{json.dumps({'pulses': steps})}\n\n"
        "00:55.000 --> 00:55.400\n0,0,0.9\n"
    )
    viewer = visit(f"{relay.url}/watch/", pad="two")
    viewer.choose_file("Video file", film)
    viewer.hears("No haptics found in film.mp4")
    viewer.choose_file("Track file", track)
    viewer.hears("film.vtt has haptics for player 1.")
    viewer.press("Start")
    viewer.feels(0.2, 0)
    viewer.video("video.pause()")
    viewer.falls_still()

    viewer.video("{ video.currentTime = 30; video.play() }")
    eventually(lambda: len(viewer.felt) >= 4)
    assert viewer.felt[:4] == [(0.2, 0), (0, 0.6), (0, 0.3), (0, 0.6)]

    viewer.video("{ video.currentTime = 54; video.playbackRate = 4 }")
    hit = viewer.feels(0.9, 0)
    assert 55 <= hit.video_s < 57
    assert hit.duration_ms <= 400 / 4


def test_a_track_inside_an_mp4_is_felt_and_faulty_ones_are_explained(relay, visit, film, tmp_path):
    viewer = visit(f"{relay.url}/watch/", pad="two")
    track = Track.from_changes([(0.3, 4, 0, 0.7), (0.6, 4, 0, 0), (0.6, 4, 1, 0.4), (50, 4, 1, 0)])
    for form in ("tx3g", "wvtt"):
        embed_track(film, track, felt := tmp_path / f"<b>{form}.mp4", form=form)
        viewer.choose_file("Video file", felt)
        viewer.hears(f"<b>{form}.mp4 has haptics for player 5.")
        viewer.tick("Player 5")
        viewer.forget()
        viewer.video("video.play()")
        assert 0.6 <= viewer.feels(0, 0.4).video_s < 0.6 + SLACK_MS / 1000
        assert viewer.felt == [(0.7, 0), (0, 0.4)]

    ffmpeg("-i", film, "-c", "copy", "-movflags", "empty_moov", pieces := tmp_path / "pieces.mp4")
    embed_track(pieces, track, tmp_path / "fragmented.mp4")
    viewer.choose_file("Video file", tmp_path / "fragmented.mp4")
    viewer.hears("fragmented MP4. “haptic-arcade track convert")

    endless = json.dumps({"pulses": [{"duration": 0.001, "pulse": [{"id": 0, "value": 1}]}]})
    for text, fault in {
        "time,controller,motor,intensity": "it is not WebVTT",
        "WEBVTT\n\n0:1 --> 0:2\n0,0,1": "line 3 has faulty times",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n0,2,1": "at 1 s has a motor or level out of range",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n“pulses”: []": "not strict JSON",
        f"WEBVTT\n\n00:00.000 --> 99:00:00.000\n{endless}": "past the limit",
    }.items():
        (tmp_path / "bad.vtt").write_text(text, encoding="utf-8")
        viewer.choose_file("Track file", tmp_path / "bad.vtt")
        viewer.hears(fault)
