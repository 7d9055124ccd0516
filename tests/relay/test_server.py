"""A real relay, through plain HTTP and WebSocket clients. Each store gets the same tests."""

import contextlib
import json
import re
import socket
import sqlite3
import ssl
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
import trustme
from cryptography.hazmat.primitives import serialization as pem
from websockets.exceptions import ConnectionClosed, InvalidStatus

from haptic_arcade import ArcadeError, Broadcast
from haptic_arcade.relay import rooms, sqlite_store
from haptic_arcade.relay.server import tls_context
from support import servers
from support.programs import eventually, require
from support.relays import Relay, Session, call, now_ms
from support.tracks import read_text

STILL = [0] * 6


@pytest.fixture(scope="module", params=["SQLite", "NATS"])
def relay(request, tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("relay"), []
    with contextlib.ExitStack() as stack:
        if request.param == "NATS":
            require("nats-server")
            server = stack.enter_context(contextlib.closing(servers.nats(folder / "nats")))
            options = ["--nats", f"nats://127.0.0.1:{server.port}"]
        yield (relay := stack.enter_context(contextlib.closing(Relay(folder, *options))))
    assert relay.log == ""


@pytest.fixture
def session(relay):
    return relay.session()


def heard(link, count):
    """That many cues, and the last seq."""
    cues = []
    while len(cues) < count:
        message = json.loads(link.recv(30))
        cues += message["cues"]
    return cues, message["seq"]


def close_code(link):
    with contextlib.suppress(ConnectionClosed):
        for _ in range(9):
            link.recv(30)
    return link.close_code


def test_the_papers_post_and_poll_with_sequence_numbers(relay, session):
    other = relay.session()
    assert session.post(seq=1, c1_left=0.5, c3_right=1) == (200, {"ack": 1})
    assert session.post(seq=2, c3_right=0.25) == (200, {"ack": 2})
    assert session.post(seq=1, c1_left=1) == (200, {"ack": 1})
    status, answer = session.post(seq=9, c1_left=1)
    assert (status, answer["nack"], answer["expected"]) == (409, 9, 3)
    assert (session.levels, other.levels) == ([0.5, 0, 0, 0, 0, 0.25], STILL)
    eventually(lambda: session.levels == STILL)


@pytest.mark.parametrize(
    "form",
    [{"c1_left": 2}, {"c1_left": "nan"}, {"c4_left": 1}, {"c1_left": "", "seq": 1}, {"seq": 0}],
    ids=str,
)
def test_a_faulty_post_is_refused_whole(session, form):
    status, answer = session.post(**{"seq": 1, "c2_left": 1} | form)
    assert (status, "nack" in answer, session.levels) == (400, True, STILL)
    assert next(iter(form)) in answer["reason"]
    assert session.post(seq=1)[1] == {"ack": 1}


def test_only_the_tokens_holder_publishes_or_deletes(relay, session):
    stranger = Session(relay.url, session.id, relay.session().token)
    assert stranger.post(seq=1, c1_left=1)[0] == 401
    assert call(session.api, "DELETE", stranger.token)[0] == call(session.api, "DELETE")[0] == 401
    with pytest.raises(InvalidStatus, match="401"):
        stranger.publish([now_ms(), 0, 1000, 100])
    assert len(session.id) == 24
    assert session.token not in session.watch_url

    def stored():
        return b"".join(file.read_bytes() for file in relay.folder.rglob("*") if file.is_file())

    eventually(lambda: rooms.digest(session.token).encode() in stored())
    assert session.token.encode() not in stored()
    with session.socket("stream") as viewer:
        assert call(session.api, "DELETE", session.token)[0] == 204
        assert close_code(viewer) == 4404
    assert call(f"{session.api}/state")[0] == call(session.watch_url)[0] == 404


def test_a_faulty_request_is_not_logged_with_its_token(relay, session):
    with socket.create_connection(("127.0.0.1", relay.port)) as raw:
        raw.sendall(f"GET / HTTP/1.1\r\nAuthorization: Bearer {session.token}\0\r\n\r\n".encode())
        assert b"400" in raw.recv(99)
    assert session.token not in relay.log


@pytest.mark.parametrize("delay_s", [0, 1, 2])
def test_a_viewer_resumes_with_no_gap_or_repeat(session, delay_s):
    sent, cues, seq = [], [], 0
    with session.publishing() as publish:

        def send():
            for _ in range(5):
                sent.append([now_ms(), len(sent) % 6, len(sent), 100])
                assert "ack" in publish(sent[-1])

        with session.socket(f"stream?delay={delay_s}"):  # so that the lane has batches waiting
            for _ in range(3):
                send()
                with session.socket(f"stream?delay={delay_s + 60 * (not seq)}&after={seq}") as link:
                    send()
                    more, seq = heard(link, len(sent) - len(cues))
                    cues += more
    assert cues == sent


def test_a_late_joiner_gets_the_history_that_its_delay_needs(session):
    cues = [[now_ms() - 1000 * age_s, 0, age_s, 100] for age_s in (200, 119, 60, 0)]
    for cue in cues:
        session.publish(cue)
    for delay_s, wanted in ((120, cues[1:]), (70, cues[2:]), (30, cues[3:])):
        with session.socket(f"stream?delay={delay_s}") as link:
            assert json.loads(link.recv(30))["cues"] == wanted


def test_a_viewer_can_find_the_clock_and_nothing_more(session):
    with session.socket("stream") as link:
        link.recv(30)
        before_ms = now_ms()
        link.send('{"ping": 7.5}')
        answer = eventually(lambda: (each := json.loads(link.recv(30))).get("pong") and each)
        assert before_ms - 1 <= answer["now"] <= now_ms()
        link.send(json.dumps({"seq": 1, "cues": [[now_ms(), 0, 1000, 1000]]}))
        assert close_code(link) == 4429
    assert session.levels == STILL
    for query in ("delay=121", "delay=nan", "after=-1"):
        with pytest.raises(InvalidStatus, match="400"):
            session.socket(f"stream?{query}").__enter__()


def test_a_publisher_is_held_to_the_limits(session):
    with session.publishing() as publish:
        assert "1800" in publish([now_ms(), 0, 1000, 5000])["reason"]
        assert "ahead" in publish([now_ms() + 60_000, 0, 1000, 100])["reason"]
        flood = [[now_ms() - 9000, 0, 1, 1]] * 500
        answers = [publish(*flood) for _ in range(5)]
        assert ["ack" in each for each in answers] == [True] * 4 + [False]
        assert "2000 cues a second" in answers[-1]["reason"]
        with pytest.raises(ConnectionClosed):
            publish(*flood * 9)
    assert call(f"{session.api}/state", "POST", session.token, seq="1" * 99_999)[0] == 413


def test_the_track_holds_everything_so_far(session, tmp_path):
    start_ms = now_ms() + 1
    with session.publishing() as publish:
        for n in range(1100):  # more batches than are worked at once
            eventually(lambda n=n: start_ms + 2 * n < now_ms() + 1000)
            assert "ack" in publish([start_ms + 2 * n, 3, 1 + n % 2, 2])
    eventually(lambda: now_ms() > start_ms + 2200)
    changes = list(read_text(tmp_path, "a.vtt", call(f"{session.api}/track.vtt")[1]).changes())
    assert [each[1:] for each in changes] == [(1, 1, 0.001), (1, 1, 0.002)] * 550 + [(1, 1, 0)]


@pytest.mark.parametrize("age_s", [20, 3000])
def test_a_segment_is_immutable_once_a_later_cue_has_come(session, tmp_path, age_s):
    number = now_ms() // 4000 - age_s // 4
    start_ms, url = 4000 * number, f"{session.api}/segments/{number}.vtt"
    session.publish([start_ms - 500, 0, 500, 1000], [start_ms + 3000, 1, 1000, 1800])
    assert call(url)[2]["Cache-Control"] == "public, max-age=1"
    session.publish([start_ms + 4100, 1, 0, 0])
    _, text, headers = call(url)
    assert "immutable" in headers["Cache-Control"]
    wanted = [(0, 0, 0, 0.5), (0.5, 0, 0, 0), (3, 0, 1, 1), (4, 0, 1, 0)]
    assert list(read_text(tmp_path, "a.vtt", text).changes()) == wanted
    session.publish([start_ms + 1000, 0, 1000, 100])
    assert call(url)[1] == text


def test_a_stalled_viewer_is_dropped_while_another_gets_everything(relay, session):
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    with (
        stalled,
        session.socket("stream", max_queue=None) as viewer,
        session.publishing() as publish,
    ):
        stalled.connect(("127.0.0.1", relay.port))
        stalled.sendall(
            f"GET /api/sessions/{session.id}/stream HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\n"
            "Connection: upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        eventually(lambda: relay.metric("viewers") == 2)
        start_ms = now_ms() - 60_000
        for first in range(0, 25_000, 500):
            assert "ack" in publish(*([start_ms + first + n, 0, 999, 1000] for n in range(500)))
        assert len(heard(viewer, 25_000)[0]) == 25_000
        eventually(lambda: relay.metric("viewers") == relay.metric("viewers_dropped_total") == 1)


def test_an_acknowledged_cue_survives_a_kill(relay, session):
    session.publish(cue := [now_ms(), 2, 700, 100])
    relay.kill()
    relay.start()
    with session.socket("stream?delay=120") as link:
        assert heard(link, 1) == ([cue], 1)
    assert session.post(seq=2) == (200, {"ack": 2})


def test_relays_share_sessions_and_a_killed_ones_viewers_resume_on_the_other(pair, nats):
    first = pair[0].session()
    second, cues = first.through(pair[1]), [[now_ms() + n, 0, n, 100] for n in range(4)]
    with first.socket("stream") as viewer:
        second.publish(cues[0])
        assert heard(viewer, 1) == (cues[:1], 1)
        first.publish(cues[1])
        assert second.post(seq=2, c3_left=1)[1] == {"ack": 2}
        pair[0].kill()
    second.publish(cues[2])
    with second.socket("stream?after=1") as viewer:
        assert heard(viewer, 2) == (cues[1:3], 3)
        nats.close()
        nats.start()
        pair[0].start()
        eventually(lambda: call(f"{pair[1].url}/healthz")[0] == 200)
        first.publish(cues[3])
        assert heard(viewer, 1) == (cues[3:], 4)
        call(first.api, "DELETE", first.token)
        assert close_code(viewer) == 4404


def test_a_broadcaster_counts_the_viewers_on_every_relay(pair):
    with Broadcast(pair[0].url) as live, contextlib.ExitStack() as viewers:
        for relay in pair:
            viewers.enter_context(Session(relay.url, live.id, "").socket("stream"))
        eventually(lambda: live.health.viewers == 2)


def test_only_a_program_on_its_own_machine_needs_no_key(relay):
    create = f"{relay.url}/api/sessions"
    assert relay.url.startswith("http://127.0.0.1:")
    assert call(create, "POST")[0] == 200
    for header in ("X-Forwarded-For", "Origin", "Host"):
        assert call(create, "POST", headers={header: "example.org"})[0] == 401


def test_a_relay_open_to_the_network_needs_its_key(tmp_path, closing):
    relay = closing(Relay(tmp_path, "--bind", "0.0.0.0"))
    assert [call(f"{relay.url}/api/sessions", "POST", k)[0] for k in (None, "guess")] == [401, 401]
    assert relay.session().levels == STILL
    eventually(lambda: "relay.key" in relay.log)
    assert relay.key not in relay.log
    assert {file.stat().st_mode & 0o077 for file in tmp_path.glob("relay.*")} == {0}


@pytest.mark.parametrize("way", ["own certificate", "the manual's nginx"])
def test_https(tmp_path, closing, monkeypatch, way):
    authority, port = trustme.CA(), servers.free_port()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate, url = tmp_path / "both.pem", f"https://127.0.0.1:{port}"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate)
    if way == "own certificate":
        url = (relay := closing(Relay(tmp_path / "relay", "--tls-cert", certificate))).url
    else:
        require("nginx")
        relay = closing(Relay(tmp_path / "relay", "--public-url", url))
        manual = (Path(__file__).parents[2] / "docs" / "relay.md").read_text()
        block = re.search("```nginx(.*?)```", manual, re.DOTALL)[1]
        block = re.sub(r"/etc/letsencrypt\S+pem", str(certificate), block)
        block = block.replace("443", f"127.0.0.1:{port}").replace(":47810", f":{relay.port}")
        closing(servers.nginx(tmp_path, port, block))
        context = ssl.create_default_context(cafile=tmp_path / "ca.pem")
        opener = urllib.request.build_opener(
            urllib.request.HTTPSHandler(context=context), urllib.request.ProxyHandler({})
        )
        with pytest.raises(OSError, match="401"):
            opener.open(f"{url}/api/sessions", b"")
    with pytest.raises(ArcadeError, match=r"is not trusted: .* SSL_CERT_FILE"):
        Broadcast(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("HAPTIC_ARCADE_RELAY_KEY", relay.key)
    with Broadcast(url) as live, Session(url, live.id, "").socket("stream") as viewer:
        assert live.watch_url == f"{url}/watch/{live.id}"
        live.set(1, 1, 0.5, 0.25)
        assert heard(viewer, 1)[0][0][1:] == [3, 500, 250]


@pytest.mark.parametrize(
    ("certificate", "key", "message"),
    [
        ("a.crt", "gone.key", "Cannot read .*gone.key"),
        ("a.key", "a.crt", "a.key has no certificate"),
        ("a.crt", None, "a.crt has no private key"),
        ("a.crt", "locked.key", "locked.key has a password"),
        ("a.crt", "b.key", "b.key does not belong"),
    ],
)
def test_a_mistake_with_a_certificate_names_its_file(tmp_path, certificate, key, message):
    for name in "ab":
        issued = trustme.CA().issue_cert("localhost")
        issued.cert_chain_pems[0].write_to_path(tmp_path / f"{name}.crt")
        issued.private_key_pem.write_to_path(tmp_path / f"{name}.key")
    secret = pem.load_pem_private_key((tmp_path / "a.key").read_bytes(), None)
    form = pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.BestAvailableEncryption(b"word")
    (tmp_path / "locked.key").write_bytes(secret.private_bytes(*form))
    with pytest.raises(ArcadeError, match=message):
        tls_context(tmp_path / certificate, key and tmp_path / key)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--port {port} --data other", "already in use"),
        ("--port 0 --data {folder}", "Another program is using"),
        ("--port 0 --data newer", "format version 2"),
        ("--tls-cert missing.pem", "No such file"),
        ("--port 0 --public-url example.org", "https://relay.example.org"),
        ("--port 0 --nats nats://me:secret@127.0.0.1:{port}", "nats-server -js"),
    ],
)
def test_a_mistake_gets_a_short_message(run, tmp_path, closing, options, message):
    (tmp_path / "newer").mkdir()
    closing(sqlite3.connect(tmp_path / "newer/relay.sqlite")).execute("PRAGMA user_version = 2")
    closing(sqlite_store_in(tmp_path / "used"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("relay", *options.format(port=taken.getsockname()[1], folder="used").split())
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr
    assert "secret" not in done.stderr


def sqlite_store_in(folder):
    return sqlite_store.SqliteStore(folder)._database


def test_a_relay_loads_neither_numba_nor_panda3d():
    program = "import sys, haptic_arcade.relay.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "aiohttp" in loaded
    assert not re.search("numba|panda3d", loaded)
