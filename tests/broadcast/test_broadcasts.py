"""From a source to a viewer, through the real commands and a real relay."""

import contextlib
import itertools
import json
import re
import shutil
import signal
import socket
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from haptic_arcade import ArcadeError, Broadcast, Track, write_track
from haptic_arcade.broadcast.connection import RelayClock
from haptic_arcade.broadcast.leases import Leases
from haptic_arcade.broadcast.sources import helper
from haptic_arcade.broadcast.tickets import open_spool
from haptic_arcade.broadcast.watching import Viewer
from haptic_arcade.relay.protocol import Cue, Down, Ticket
from haptic_arcade.servo.messages import Strengths
from haptic_arcade.servo.recording.reader import Recording
from support import rig
from support.programs import eventually, on_terminal
from support.relays import call, now_ms, session_at
from support.tracks import read_text

STILL = "0,0,0,0,0,0"


def history(link):
    with session_at(link).socket("stream?delay=120") as viewer:
        return json.loads(viewer.recv(30))["cues"]


@pytest.fixture
def viewing(launch, tmp_path):
    """Starts `feel`, and gives it and a function that reads the lines that it has printed."""

    def start(link, *options):
        viewer = launch(
            "feel", session_at(link).watch_url, "--output", "stdout", *options, beside="v"
        )
        eventually(lambda: "Live" in viewer.errors)
        return viewer, lambda: (tmp_path / "v" / "out").read_text().split()

    return start


@pytest.fixture
def piped(tmp_path):
    """`broadcast --source -`, and its link."""
    with contextlib.ExitStack() as stack:

        def start(*options):
            command = [*rig.COMMAND, "broadcast", "--source", "-", "--json", *options]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(command, text=True, bufsize=1, **pipes))
            stack.callback(process.kill)
            return process, json.loads(process.stdout.readline())["watch_url"]

        yield start


def test_play_prints_a_link_and_a_qr_code_and_each_player_is_felt(launch, viewing, tmp_path):
    game = launch("play", "--broadcast", "air-hockey", "--seed", 1, "--record", "a.mcap")
    link = eventually(lambda: re.search(r"http\S+\n", (tmp_path / "out").read_text()))[0].strip()
    assert (tmp_path / "out").read_text().count("\n") > 15
    _, lines = viewing(link)
    for player in (0, 1):
        eventually(lambda n=player: any(float(each.split(",")[2 * n + 1]) for each in lines()))
    cues = history(link)
    game.process.terminate()
    assert game.wait() == 130
    frames = Recording(tmp_path / "a.mcap").frames()
    played = {
        (2 * n + m, round(1000 * level))
        for frame in frames
        for n, seat in enumerate(frame.seats)
        for m, level in enumerate(seat.motors)
    }
    assert {tuple(cue[1:3]) for cue in cues} <= played


def test_a_broadcast_with_no_relay_shows_one_session_keeps_its_link_and_allows_nothing_more():
    with Broadcast() as live:
        first = live.watch_url
    with Broadcast(session="new") as live, Broadcast() as beside:
        session = session_at(live.watch_url)
        assert len({live.id, beside.id, session_at(first).id}) == 3
        assert call(session.watch_url)[0] == 200
        assert call(session_at(first).api + "/state")[0] == 404
        status, page, _ = call(session_at(first).watch_url)
        assert (status, page) == (404, call(session.watch_url)[1])
        with session_at(first).socket("stream") as stale, pytest.raises(ConnectionClosed) as closed:
            stale.recv(30)
        assert closed.value.rcvd.code == 4404
        for path, method in (("/api/sessions", "POST"), ("/metrics", "GET")):
            assert call(session.url + path, method)[0] == 404
        assert [session.post(seq=1)[0], call(session.api, "DELETE")[0]] == [405, 404]
    for _ in range(2):
        with Broadcast() as again:
            assert again.id == live.id
    with Broadcast(session=session_at(first).id) as again:
        assert again.id in first


def test_lines_reach_a_viewer_and_a_killed_broadcaster_leaves_stillness(relay, piped, viewing):
    process, link = piped("--relay", relay.url)
    _, lines = viewing(link, "--delay", 0.5)
    process.stdin.write("0.5\n0.5; 0.25 ,0,0,0,1\n")
    eventually(lambda: lines() == ["0.5,0,0,0,0,0", "0.5,0.25,0,0,0,1"])
    eventually(lambda: sum(cue[1] == 5 for cue in history(link)) > 1)
    assert len(lines()) == 2
    process.kill()
    killed_ms = now_ms()
    eventually(lambda: lines()[-1] == STILL)
    assert max(time_ms + length_ms for time_ms, _, _, length_ms in history(link)) < killed_ms + 2000
    assert piped("--relay", relay.url)[1] == link
    assert piped("--relay", relay.url)[1] != link


def test_a_live_line_overtakes_a_backlog_and_a_delayed_viewer_gets_the_end(piped):
    process, link = piped()
    with session_at(link).socket("stream?delay=9") as viewer:
        process.stdin.write("1\n" * 30_000)
        messages = []
        for _ in range(3):
            messages.append(viewer.recv(30))
            process.stdin.write("0.5\n")
        process.stdin.close()
        assert process.wait(30) == 0
        cues = [cue for message in (*messages, *viewer) for cue in json.loads(message)["cues"]]
    assert [level for level, _ in itertools.groupby(cue[2] for cue in cues)][-2:] == [500, 0]


def test_a_session_that_the_relay_has_lost_is_replaced_but_not_forgotten(relay, tmp_path):
    with Broadcast(relay.url) as first:
        pass
    for folder in (tmp_path, relay.folder):
        relay.kill()
        relay.folder = folder
        relay.start()
        with Broadcast(relay.url, session=None if folder == tmp_path else first.id) as live:
            assert (live.id != first.id, live.has_new_link) == (folder == tmp_path,) * 2


def test_a_faulty_line_is_named_and_ends_in_stillness(relay, piped):
    process, link = piped("--relay", relay.url)
    assert "Line 2 of standard input: the intensity is '255'" in process.communicate("1\n255\n")[1]
    assert history(link)[-1][2] == 0


def test_a_terminal_shows_the_levels_the_viewers_and_the_links_health(tmp_path):
    write_track(Track.from_changes([(0, 1, 1, 0.5), (2, 1, 1, 0)]), tmp_path / "a.csv")
    shown = on_terminal(tmp_path, "broadcast", "--source", "a.csv", "--json")
    assert "Player 2  left ................  right ########........" in shown
    assert re.search(r"On air, to 0 viewers.\s+Round trip \d+ ms", shown)


def test_version_1_of_a_saved_session_opens_whole(tmp_path, request, closing):
    shutil.copytree(request.path.with_name("version-1"), tmp_path, dirs_exist_ok=True)
    with socket.socket() as closed:  # while its relay is out of reach, a session is resumed
        closed.bind(("127.0.0.1", 0))
        spool, _ = open_spool(tmp_path, f"http://127.0.0.1:{closed.getsockname()[1]}", None, "")
    assert closing(spool).ticket == Ticket("a" * 24, "token", "https://relay.example.org/watch/a")
    assert spool.number(0, 1) == (1, [Cue(1 << 50, 3, 500, 100)])


def test_a_track_file_keeps_its_own_times(relay, run, tmp_path):
    rows = [(0.1, 0, 0, 1), (0.15, 2, 1, 0.5), (0.2, 0, 0, 0), (0.5, 2, 1, 0)]
    write_track(Track.from_changes(rows), tmp_path / "a.csv")
    done = run("broadcast", "--source", "a.csv", "--relay", relay.url, "--json")
    text = call(session_at(json.loads(done.stdout)["watch_url"]).api + "/track.vtt")[1]
    found = list(read_text(tmp_path, "a.vtt", text).changes())
    assert [each[1:] for each in found] == [row[1:] for row in rows]
    assert found[-1].time_s - found[0].time_s == pytest.approx(0.4, abs=0.05)


def test_through_an_outage_cues_wait_on_disk_keep_their_times_and_are_not_felt(
    relay, piped, viewing
):
    process, link = piped("--relay", relay.url)
    viewer, lines = viewing(link)
    process.stdin.write("0.1\n")
    eventually(lines)
    relay.kill()
    before_ms = now_ms()
    process.stdin.write("0.9\n0\n")
    assert "They are kept" in process.communicate()[1]
    after_ms = now_ms()
    eventually(lambda: lines()[-1] == STILL)
    relay.start()
    process, _ = piped("--relay", relay.url)
    eventually(lambda: viewer.errors.count("Live") == 2)
    process.stdin.write("0.2\n")
    eventually(lambda: lines()[-1] != STILL)
    assert lines() == ["0.1,0,0,0,0,0", STILL, "0.2,0,0,0,0,0"]
    (stale,) = (cue for cue in history(link) if cue[2] == 900)
    assert before_ms - 50 < stale[0] < after_ms - 2000


def test_a_few_lines_of_python_broadcast_and_show_their_health(relay, home):
    with Broadcast(relay.url) as live, session_at(live.watch_url).socket("stream"):
        live.set(2, 0, 0.75)
        assert live.levels == [0, 0, 0, 0, 0.75, 0]
        eventually(lambda: live.health.viewers == 1 and not live.health.waiting)
        with pytest.raises(ArcadeError, match="0, 1 or 2"):
            live.set(3, 0, 1)
        relay.kill()
        live.set(2, 0, 0.5)
        eventually(lambda: live.health.waiting and live.health.trouble)
        relay.start()
        eventually(lambda: live.health.is_up)
    levels = [level for level, _ in itertools.groupby(cue[2] for cue in history(live.watch_url))]
    assert levels == [750, 500, 0]
    assert {file.stat().st_mode & 0o077 for file in home.rglob("*.sqlite")} == {0}


def test_a_session_made_elsewhere_is_resumed_with_its_token(relay, monkeypatch):
    session = relay.session()
    session.post(seq=1, c1_left=1)
    with pytest.raises(ArcadeError, match="HAPTIC_ARCADE_TOKEN"):
        Broadcast(relay.url, session=session.id)
    monkeypatch.setenv("HAPTIC_ARCADE_TOKEN", "typo")
    with pytest.raises(ArcadeError, match="refused the token"):
        Broadcast(relay.url, session=session.id)
    monkeypatch.setenv("HAPTIC_ARCADE_TOKEN", session.token)
    with Broadcast(relay.url, session=session.id) as live:
        live.set(0, 1, 0.5)
        eventually(lambda: session.levels[1] == 0.5)
        with session.publishing():
            eventually(lambda: "taken over" in live.health.trouble)


def test_a_viewers_pad_stops_when_it_is_interrupted(relay, launch):
    with Broadcast(relay.url) as live:
        live.set(1, 0, 1)
        viewer = launch("feel", live.watch_url, "--controller", 1, pad=True)
        eventually(lambda: viewer.rumble == (0xFFFF, 0))
        viewer.process.send_signal(signal.SIGINT)
        assert (viewer.wait(), viewer.rumble) == (130, (0, 0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("broadcast --source pad", "is not a source"),
        ("broadcast --source helper:x", "a port is a number"),
        ("broadcast --source - --relay {dead}", "Cannot reach the relay"),
        ("play air-hockey --broadcast relay.example", "https://relay.example.org"),
        ("feel {dead}/watch/abc --output stdout", "Cannot reach the relay"),
        ("feel {dead} --output stdout", "ends in /watch/"),
    ],
)
def test_a_mistake_gets_a_short_message(launch, arguments, message):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = launch(*arguments.format(dead=f"http://127.0.0.1:{closed.getsockname()[1]}").split())
        assert (done.wait(), done.errors.count("\n")) == (1, 1)
    assert message in done.errors


def test_the_helper_drives_a_local_pad_as_it_sends_and_stops_with_the_pings(
    relay, launch, tmp_path
):
    service = launch("broadcast", "--source", "helper:0", "--relay", relay.url, "--json", pad=True)
    port = int(eventually(lambda: re.search(r"UDP [\d.]+:(\d+)", service.errors))[1])
    link = json.loads((tmp_path / "out").read_text())["watch_url"]
    with socket.socket(type=socket.SOCK_DGRAM) as game:
        game.settimeout(30)
        game.sendto(b"1 0,1,1\n", ("127.0.0.1", port))
        assert game.recv(99) == b"ACK 1\n"
    eventually(lambda: service.rumbles[-2:] == [(0, 0xFFFF), (0, 0)])
    eventually(lambda: history(link)[-1][2] == 0)
    assert history(link)[0][1:3] == [1, 1000]


def test_the_helpers_protocol(closing, monkeypatch):
    service, now_s = closing(helper.Helper("0", Strengths(1.0, {}))), 0.0
    monkeypatch.setattr(helper, "time", type("Clock", (), {"monotonic": lambda: now_s}))
    game = closing(socket.socket(type=socket.SOCK_DGRAM))
    game.connect(("127.0.0.1", int(service.name.rpartition(":")[2])))

    def say(message):
        game.send(message.encode())
        settings = service.read(30)
        return game.recv(999).decode().strip(), [tuple(each[:4]) for each in settings]

    assert say("7 2,1,0.5") == ("ACK 7", [(2, 1, 0.5, None)])
    assert say("7 2,1,0.5") == ("ACK 7", [])
    assert say("9 ping") == ("NACK 9 8 has to come first", [])
    for faulty in ("8 0,0,2", "8 3,0,1", "8 0,0", "8 0,0,1,nan", "ping", "8 " + "0" * 999):
        answer, settings = say(faulty)
        assert (answer[:4], settings) == ("NACK", [])
    assert say("8 0,0,1,5") == ("ACK 8", [(0, 0, 1, 5)])
    for seq in (9, 10, 11):
        now_s += 1
        assert (say(f"{seq} ping"), service.read(0.001)) == ((f"ACK {seq}", []), [])
    now_s += 2
    assert [tuple(each[:3]) for each in service.read(0.001)] == [(0, 0, 0), (2, 1, 0)]
    assert say("11 ping") == ("ACK 11", [])
    assert say("1 1,1,1") == ("ACK 1", [(1, 1, 1, None)])
    assert say("2 1,1,7")[0].startswith("NACK 2 the intensity")
    assert [each[2] for each in say("3 0,0.25,0,0,0,1")[1]] == [0, 0.25, 0, 0, 0, 1]


@given(
    st.lists(
        st.tuples(st.integers(1, 300), st.integers(0, 2), st.none() | st.integers(0, 5000)),
        max_size=8,
    )
)
def test_leased_cues_give_what_was_set_and_none_outlasts_two_seconds(settings):
    leases, time_ms, wanted, cues = Leases(), 10_000, {}, []
    for steps, level, length_ms in settings:
        until_ms = time_ms + (10**9 if length_ms is None else length_ms)
        leases.set(time_ms, 4, level, until_ms - time_ms)
        for _ in range(steps):
            wanted[time_ms] = level * (time_ms < until_ms - 1) if time_ms != until_ms - 1 else None
            leases.renew(time_ms)
            cues += leases.take()
            time_ms += 10
    assert all(cue.length_ms < 2000 for cue in cues)
    for at_ms, level in wanted.items():
        ruling = [Cue(0, 4, 0, 0), *(cue for cue in cues if cue.time_ms <= at_ms)][-1]
        assert level in (None, ruling.level_at(at_ms))


def test_a_viewer_on_a_slow_link_with_a_wrong_clock_misses_no_pulse_and_no_stale_one(monkeypatch):
    own_ms, ahead_ms = 0.0, 5_000_000
    monkeypatch.setattr(RelayClock, "own_ms", staticmethod(lambda: own_ms))
    viewer, pulses = Viewer("http://127.0.0.1:9/watch/a", 0), []
    for trip_ms in (900, 20, 400):
        own_ms += trip_ms
        viewer.clock.note(own_ms - trip_ms, round(own_ms + ahead_ms - 10))
    assert viewer.clock.now_ms() == pytest.approx(own_ms + ahead_ms, abs=1)
    for level, late_ms in ((100, 200), (200, 200), (900, 3000), (300, 150)):
        cue = Cue(round(own_ms + ahead_ms - late_ms), 0, level, 20)
        viewer._take(None, Down(seq=level, cues=[cue]))
        for _ in range(250):
            pulses += [levels[0] for levels in viewer.advance()]
            own_ms += 4
    assert [level for level, _ in itertools.groupby(pulses) if level] == [0.1, 0.2, 0.3]
