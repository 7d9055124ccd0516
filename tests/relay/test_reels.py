"""Videos, films and fingerprints in a real relay, through clients that share no code with ours."""

import asyncio
import json
import re
import shutil

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from haptic_arcade.relay import holdings
from haptic_arcade.relay.protocol import About, Reel, RefusedError, Segment, Sound, Upload
from haptic_arcade.relay.sqlite_store import SqliteStore
from support import sounds
from support.programs import eventually
from support.relays import call, film_of, now_ms

PINNED = "?from=2&viewer=0123456789abcdef"
HEARD = sounds.bands(sounds.knocks(1, 140))
UNRELATED = sounds.bands(sounds.knocks(2, 10))


def video(first, end, name="0000000a", is_finished=False):
    reel = {"id": name, "kind": "video", "segment_ms": 1000, "count": end}
    return {
        "reel": reel | {"is_finished": is_finished},
        "first_segment": first,
        "segments": [{"media": b"ts %d" % n, "track": b"vtt %d" % n} for n in range(first, end)],
    }


def listed(url):
    text = call(url)[1]
    numbers = [int(each) for each in re.findall(r"^(\d+)\.", text, re.MULTILINE)]
    assert f"#EXT-X-MEDIA-SEQUENCE:{numbers[0]}\n" in text
    return numbers, "#EXT-X-ENDLIST" in text


def test_a_viewers_first_playlist_pins_where_it_starts_and_later_ones_slide(relay):
    session = relay.session()
    assert session.upload(**video(0, 9)) == {"ack": 9}
    reel = f"{session.api}/reels/0000000a"
    master = call(f"{reel}/index.m3u8{PINNED}")[1]
    assert f"\nts.m3u8{PINNED}\n" in master
    assert f'URI="vtt.m3u8{PINNED}"' in master
    assert listed(f"{session.api}/reels/latest/ts.m3u8{PINNED}") == ([2, 3, 4], False)
    assert listed(f"{reel}/ts.m3u8{PINNED}") == (list(range(2, 9)), False)
    assert call(f"{reel}/video.mp4")[0] == 409
    session.upload(**video(9, 50, is_finished=True))
    assert listed(f"{reel}/ts.m3u8{PINNED}") == (list(range(20, 50)), True)
    assert listed(f"{session.api}/reels/latest/vtt.m3u8") == (list(range(50)), True)
    _, body, headers = call(f"{reel}/7.ts")
    assert (body, call(f"{reel}/7.vtt")[1]) == (b"ts 7", "vtt 7")
    assert "immutable" in headers["Cache-Control"]
    assert call(f"{reel}/50.ts")[0] == 404
    assert call(f'{reel}/index.m3u8?from=1&viewer="%0A')[0] == 400
    status, body, _ = call(f"{reel}/video.mp4")  # they are no real video
    assert status == 503
    assert str(relay.folder) not in body["reason"]


def test_viewers_are_told_of_a_video_but_not_of_each_segment(relay):
    session = relay.session()
    with session.socket("stream") as viewer:
        assert "about" not in json.loads(viewer.recv(30))
        for upload in (video(0, 1), video(1, 2), video(2, 3, is_finished=True), {}):
            session.upload(**upload)
        told = []
        while len(told) < 3:
            message = json.loads(viewer.recv(30))
            assert {"seq", "cues"} <= set(message)
            told += [message["about"].get("reel", {}).get("count")] if "about" in message else []
    assert told == [1, 3, None]


def test_a_video_outlives_a_kill_and_goes_with_the_next_broadcast_or_the_session(relay):
    session = relay.session()
    session.upload(**video(0, 3))
    relay.kill()
    relay.start()
    with session.socket("stream") as viewer:
        assert json.loads(viewer.recv(30))["about"]["reel"]["count"] == 3
    assert session.upload(**video(5, 6))["expected"] == 3
    session.upload(**video(0, 1, "0000000b"))
    assert call(f"{session.api}/reels/0000000a/0.ts")[0] == 404
    assert len(list(relay.folder.rglob("*.ts"))) == 1
    call(session.api, "DELETE", session.token)
    assert not list((relay.folder / "parts").iterdir())


def test_damaged_or_unwritable_parts_are_reported_and_never_stop_cues(relay):
    session = relay.session()
    session.upload(**video(0, 1))
    relay.kill()
    (relay.folder / "parts" / session.id / "live/index").write_bytes(bytes(50))
    (relay.folder / "parts" / session.id / "0000000a/0.vtt").unlink()
    (relay.folder / "parts" / session.id / "0000000a/0.vtt").mkdir()
    relay.start()
    session.publish([now_ms(), 0, 500, 100])
    answer = session.upload(**video(0, 1))
    assert (answer["expected"], answer["reason"]) == (0, "the relay cannot write to its disk")


def test_faulty_uploads_are_refused_with_the_reason(relay):
    session, sound = relay.session(), {"first_row": 0, "start_ms": 0.0, "rows": bytes(16)}
    for fields, words in [
        (video(0, 1, "../../ab"), "reel.id"),
        (video(0, 1) | {"segments": [{"media": bytes(1 << 20), "track": b""}]}, "length"),
        (video(0, 2) | {"reel": video(0, 1)["reel"]}, "more segments"),
        ({"sounds": [sound | {"rows": b"odd"}]}, "whole rows"),
        ({"sounds": [sound | {"start_ms": float("nan")}]}, "start_ms"),
        ({"sounds": [sound], "bands_version": 2}, "version 1"),
    ]:
        assert words in session.upload(**fields)["reason"]
    assert session.about == {}
    session.token = "wrong"
    with pytest.raises(InvalidStatus, match="401"):
        session.upload()


def test_a_listener_two_minutes_behind_is_placed_on_the_relays_clock_through_any_relay(pair):
    session, end_ms = pair[0].session(), now_ms()
    # The sound card runs 0.05% slow, so rows alone would be 60 ms out by the end.
    times_ms = {row: end_ms + (row - len(HEARD)) * 10.005 for row in range(0, len(HEARD), 50)}
    pieces = [
        {"first_row": end_ms // 10 + row, "start_ms": ms, "rows": HEARD[row : row + 50].tobytes()}
        for row, ms in times_ms.items()
    ]
    other = session.through(pair[1])
    assert other.about == {}
    assert session.upload(sounds=pieces) == {"ack": 0}
    eventually(lambda: other.about == {"sound": True})
    assert other.place_of(HEARD[1000:2000]) == pytest.approx(times_ms[1000], abs=10)
    assert other.place_of(UNRELATED) is None
    session.upload(**video(0, 2))
    eventually(lambda: "reel" in other.about)
    assert call(f"{other.api}/reels/0000000a/1.ts")[1] == b"ts 1"
    session.upload(**video(0, 1, "0000000b"))
    assert call(f"{other.api}/reels/0000000a/1.ts")[0] == 404


def test_cues_flow_while_the_searcher_is_stuck_and_a_dead_one_is_replaced(relay):
    session = relay.session()
    session.upload(**film_of(HEARD))
    assert call(f"{session.api}/reels/0000f11a/0.bands")[0] == 404
    assert call(f"{session.api}/reels/0000f11a/0.ts")[0] == 404
    with session.socket("listen") as ear, session.socket("stream") as viewer:
        ear.recv(30), viewer.recv(30)
        ear.send(HEARD[:50].tobytes())
        assert json.loads(ear.recv(30)) == {}
        (searcher,) = psutil.Process(relay.process.pid).children()
        assert searcher.nice() > psutil.Process(relay.process.pid).nice()
        searcher.suspend()
        ear.send(HEARD[50:550].tobytes())
        session.publish([now_ms(), 0, 500, 100])
        eventually(lambda: json.loads(viewer.recv(30))["cues"])
        searcher.kill()
        with pytest.raises(ConnectionClosed, match="1013"):
            ear.recv(30)
    assert session.place_of(HEARD[6000:7000]) == pytest.approx(60_000, abs=10)
    eventually(lambda: relay.metric("listeners") == 0)


def test_searches_are_rationed_and_a_flood_is_hung_up_on(relay):
    session = relay.session()
    session.upload(**film_of(HEARD))
    with session.socket("listen") as ear:
        ear.recv(30)
        answers, began_ms = 0, now_ms()
        while True:
            ear.send(UNRELATED[answers * 50 % 1000 :][:50].tobytes())
            try:
                assert json.loads(ear.recv(30)) == {}
            except ConnectionClosed as error:
                assert error.rcvd.code == 4429  # noqa: PT017
                break
            answers += 1
    assert answers >= 60
    assert 1 <= relay.metric("searches_total") <= 1 + (now_ms() - began_ms) / 900


def held(folder, *steps):
    """What a session offers after each step, which is an upload or a leap of the clock."""

    async def take():
        store, time_ms, abouts = SqliteStore(folder), 1_800_000_000_000, []
        kept = holdings.Holdings("a" * 24, store, lambda _about: None)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(holdings, "now_ms", lambda: time_ms)
            try:
                for step in steps:
                    time_ms += step if isinstance(step, int) else 0
                    await (kept.refresh() if isinstance(step, int) else kept.take(step))
                    abouts.append(kept.about)
                return abouts, await kept.sounds(0, kept.sound_count)
            finally:
                await store.close()

    return asyncio.run(take())


SOUND, REEL = Sound(7, 70.5, bytes(range(16))), Reel("0000000a", "video", 1000, 1)
UPLOAD = Upload(1, 47831, [SOUND], REEL, 0, [Segment(b"ts", b"vtt")])


def test_an_abandoned_video_counts_as_finished_and_all_expires(tmp_path):
    abouts, _ = held(tmp_path, UPLOAD, 61_000, 120_000, 24 * 3_600_000)
    facts = [(about.sound, about.reel and about.reel.is_finished) for about in abouts]
    assert facts == [(True, False), (True, True), (False, True), (False, None)]


def test_a_video_is_refused_past_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(holdings, "MAX_REEL_BYTES", 4)
    with pytest.raises(RefusedError, match="may have up to"):
        held(tmp_path, UPLOAD)


def test_parts_of_format_version_1_open(tmp_path, request):
    shutil.copytree(request.path.with_name("version-1-parts"), tmp_path / "parts")
    assert held(tmp_path, 0) == ([About(True, 47831, REEL)], [SOUND])
