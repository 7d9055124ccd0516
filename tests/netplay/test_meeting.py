"""The real command at both ends of real sockets."""

import contextlib
import math
import os
import re
import socket

import msgspec
import pytest
from msgspec import structs

from haptic_arcade import ArcadeError
from haptic_arcade.netplay.host import MAX_CALLERS
from haptic_arcade.netplay.invitation import USUAL_PORT, hosting, joining
from haptic_arcade.netplay.wire import GREETING, Alive, Begin, Hello, Refusal
from haptic_arcade.servo.peer.packets import Happening, Packet
from haptic_arcade.servo.recording.reader import Recording
from support.network import LOOPBACK, Caller, Proxy
from support.programs import eventually, is_gone
from support.servers import free_port

CODE = "open-sesame"
HELLO = Hello(CODE, "battle-pong", 2)


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def host(launch, port):
    def start(*arguments, game="battle-pong", code=("--code", CODE), pad=False):
        place = f"{LOOPBACK}:{port}"
        options = ("--headless", "--json", "--host", place, *code, *arguments)
        running = launch("play", game, *options, pad=pad, beside="host")
        eventually(lambda: "Waiting for a player" in running.errors or is_gone(running.process))
        return running

    return start


@pytest.fixture
def join(launch, port):
    def start(*arguments, game="battle-pong", code=CODE, place=None, name="guest"):
        options = ("--join", place or f"{LOOPBACK}:{port}", "--code", code, *arguments)
        return launch("play", game, "--headless", "--json", *options, beside=name)

    return start


def agreed(*programs):
    results = [program.result for program in programs]
    for result in results:
        assert result.pop("servo")["rate_hz"] > 0
    assert results[0] == results[1]
    return results[0]


def seats_in(path):
    """Once play has begun in a recording that is still being written."""
    with contextlib.suppress(ArcadeError):
        recording = Recording(path)
        return recording.duration_s and [seat.source for seat in recording.header.seats]


@pytest.mark.parametrize(
    ("game", "event"), [("battle-pong", "hit"), ("air-hockey", "hit"), ("shuffleboard", "throw")]
)
def test_a_match_through_a_slow_uneven_proxy_ends_the_same_at_both_ends(
    host, join, port, game, event
):
    hosting_end = host("--seconds", 7, "--seed", 1, "--p1", "bot:hard", game=game)
    with Proxy(port, 0.3) as proxy:
        guest = join("--seconds", 60, game=game, place=f"{LOOPBACK}:{proxy.port}")
        result = agreed(hosting_end, guest)
    assert (result["seconds"], result["seed"]) == (7, 1)
    assert result["events"][event] > 0


def test_a_code_is_made_up_and_a_host_is_found_by_name(host, join, port, tmp_path):
    hosting_end = host("--seconds", 1, "--set", "mode=classic", game="air-hockey", code=())
    (code,) = re.findall(r"code ([A-Z2-9]{4}-[A-Z2-9]{4})", hosting_end.errors)
    place = f"localhost:{port}"
    guest = join(
        "--record", "a.mcap", game="air-hockey", code=code.lower().replace("-", " "), place=place
    )
    agreed(hosting_end, guest)
    header = Recording(tmp_path / "guest/a.mcap").header
    assert ([seat.source for seat in header.seats], header.settings["mode"]) == (
        ["peer", "bot"],
        "classic",
    )


def test_a_host_with_no_address_listens_at_all_of_its_own_and_names_them(launch, join, port):
    options = ("--headless", "--json", "--host", port, "--code", CODE, "--seconds", 0.5)
    hosting_end = launch("play", "battle-pong", *options, beside="host")
    agreed(hosting_end, join())
    assert f"{socket.gethostname()}:{port} with the code" in hosting_end.errors
    assert LOOPBACK not in hosting_end.errors


def test_a_guest_that_never_gets_to_play_does_not_start_the_hosts_clock(host, join):
    hosting_end = host("--seconds", 0.2)
    assert join("--p1", "pad", name="padless").wait() == 1
    assert len(agreed(hosting_end, join())["scores"]) == 2


def test_a_guest_may_start_first_and_keeps_its_personal_settings(host, join, tmp_path):
    guest = join("--record", "a.mcap", "--set", "assist=on")
    eventually(lambda: "Joining" in guest.errors)
    agreed(host("--seconds", 1, "--set", "assist=off", "--set", "practice=on"), guest)
    settings = Recording(tmp_path / "guest/a.mcap").header.settings
    assert (settings["assist"], settings["practice"]) == ("on", False)


def test_losing_the_guest_returns_to_solo_play_and_another_connection_starts_afresh(
    host, join, tmp_path
):
    hosting_end = host("--seconds", 6, "--record", "a.mcap")
    first = join()
    eventually(lambda: seats_in(tmp_path / "host/a.mcap") == ["bot", "peer"])
    first.process.kill()
    eventually(lambda: seats_in(tmp_path / "host/a-2.mcap") == ["bot"])
    assert "is lost" in hosting_end.errors
    assert agreed(hosting_end, join(name="second"))["seconds"] == 6
    assert next(Recording(tmp_path / "host/a-3.mcap").frames()).scores == [99, 99]


@pytest.mark.parametrize("fault", ["cut", "frozen"])
def test_after_a_broken_link_both_play_alone_and_the_guest_comes_back_by_itself(
    host, join, port, tmp_path, fault
):
    hosting_end = host("--seconds", 6)
    with Proxy(port, 0.05) as proxy:
        guest = join("--record", "a.mcap", place=f"{LOOPBACK}:{proxy.port}")
        eventually(lambda: seats_in(tmp_path / "guest/a.mcap"))
        if fault == "cut":
            proxy.cut()
        proxy.is_frozen = fault == "frozen"
        eventually(lambda: all("is lost" in each.errors for each in (hosting_end, guest)))
        proxy.is_frozen = False
        assert len(agreed(hosting_end, guest)["scores"]) == 2


def test_a_guest_whose_host_dies_plays_out_the_time_alone(host, join, tmp_path):
    hosting_end = host("--seconds", 4)
    guest = join("--record", "a.mcap")
    eventually(lambda: seats_in(tmp_path / "guest/a.mcap"))
    hosting_end.process.kill()
    assert len(guest.result["scores"]) == 1


def test_a_win_stands_though_the_loser_leaves_at_once(host, port):
    hosting_end = host()
    with Caller.to(port) as caller:
        packet = caller.say(GREETING, HELLO).hear(Packet)
        caller.say(echo(packet, points=(0, -99), finished=True))
        while not caller.hear(Packet).finished:
            pass
    result = hosting_end.result
    assert (result["finished"], result["winner"], result["scores"]) == (True, 1, [99, 0])


def raw(value):
    body = msgspec.msgpack.encode(value)
    return len(body).to_bytes(2) + body


def test_strangers_are_told_why_not_and_never_keep_the_real_guest_out(host, join, port):
    hosting_end = host("--seconds", 2)
    for words, cause in (
        ((b"GET / HTTP/1.1\r\n\r\n",), "not both Haptic Arcade"),
        ((b"\xff" + os.urandom(100_000),), "not both Haptic Arcade"),
        ((b"HAPTIC-ARCADE 0001\n", HELLO), "version 1 and the other version 2"),
        ((GREETING, b"\xff\xff"), "over 4096 bytes"),
        ((GREETING, b"\x00\x02\xc1\xc1"), "not valid"),
        ((GREETING, b"\x0f\xa0" + b"\x91" * 4000), "not valid"),
        ((GREETING, raw([1, CODE, "battle-pong", math.nan])), "not valid"),
        ((GREETING, raw([1, CODE, "battle-pong", 2**60])), "not valid"),
        ((GREETING, Alive()), "must give the join code"),
        ((GREETING, structs.replace(HELLO, code="guess")), "not the host's join code"),
        ((GREETING, structs.replace(HELLO, game="air-hockey")), "host is playing battle-pong"),
        ((), "nothing came for 3 seconds"),
    ):
        with Caller.to(port) as caller:
            assert cause in caller.say(*words).hear(Refusal).reason
    with contextlib.ExitStack() as silent:
        for _ in range(2 * MAX_CALLERS):
            silent.enter_context(Caller.to(port))
        with Caller.to(port) as first, Caller.to(port) as second:
            first.say(GREETING, HELLO).hear(Begin)
            assert "already playing" in second.say(GREETING, HELLO).hear(Refusal).reason
        agreed(hosting_end, join())
    assert "Traceback" not in hosting_end.errors


def echo(packet, **changes):
    """A guest's packet, made from the host's."""
    return structs.replace(packet, **{"play": None, "bodies": [], "events": []} | changes)


def test_a_guest_that_sends_nonsense_is_refused_and_reaches_no_motor(host, join, port):
    hosting_end = host("--seconds", 30, "--p1", "pad", pad=True)
    eventually(lambda: any(map(any, hosting_end.rumbles)))  # the serve: the pad is in play

    def blast(at=0, strength=10_000):
        return [Happening("blast", 0, (at, 0, 0), strength)]

    for nonsense, cause in (
        (lambda p: [echo(p, events=blast(strength=math.nan))], "not valid"),
        (lambda p: [echo(p, events=blast(strength=10**12))], "not valid"),
        (lambda p: [echo(p, events=blast(at=9_000_000))], "outside the playing area"),
        (lambda p: [echo(p, events=blast(), player=b"\xc1")], "malformed"),
        (lambda p: [echo(p, events=blast(), play=p.play)], "out of its turn"),
        (lambda _: [Alive()] * 2000, "messages a second"),
        (lambda _: [Begin(0, 0, None, {}, 2)], "only a host may"),
    ):
        with Caller.to(port) as caller:
            packet = caller.say(GREETING, HELLO).hear(Packet)
            assert cause in caller.say(*nonsense(packet)).hear(Refusal).reason
    assert max(map(max, hosting_end.rumbles)) < 60_000
    with Caller.to(port) as caller:  # the same event, well formed, is felt in full
        caller.say(echo(caller.say(GREETING, HELLO).hear(Packet), events=blast()))
        eventually(lambda: max(map(max, hosting_end.rumbles)) >= 60_000)
    assert "Traceback" not in hosting_end.errors


def test_a_guest_that_stays_on_the_line_but_stops_playing_is_let_go(host, port):
    host()
    with Caller.to(port) as caller:
        caller.say(echo(caller.say(GREETING, HELLO).hear(Packet)))
        while isinstance(message := caller.hear(Alive | Refusal), Alive):
            caller.say(Alive())
    assert "no play came" in message.reason


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"code": "wrong"}, "not the host's join code"),
        ({"game": "air-hockey"}, "playing battle-pong"),
    ],
)
def test_a_guest_is_told_why_it_was_refused(host, join, options, cause):
    host()
    guest = join(**options)
    assert guest.wait() == 1
    assert cause in guest.errors


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((b"SSH-2.0-OpenSSH\r\n",), "not both Haptic Arcade"),
        ((b"HAPTIC-ARCADE 0007\n",), "Update Haptic Arcade"),
        ((GREETING, raw([2, 0, 0, math.inf, {}, 2])), "not valid"),
        ((GREETING, Begin(0, 0, None, {"assist": "very"}, 2)), "assist must be"),
        ((GREETING, raw([5, "\x1b[2J", False])), "not valid"),
    ],
)
def test_a_guest_checks_its_host_too(join, port, words, cause):
    with socket.create_server((LOOPBACK, port)) as server:
        guest = join()
        with Caller(server.accept()[0]) as fake:
            fake.say(*words)
            assert guest.wait() == 1
    assert cause in guest.errors
    assert "Traceback" not in guest.errors


def test_mistakes_on_the_command_line_are_explained(run, port):
    with socket.create_server((LOOPBACK, 0)) as taken:
        for arguments, cause in (
            (("battle-pong", "--host", f"{LOOPBACK}:{taken.getsockname()[1]}"), "already in use"),
            (("battle-pong", "--join", f"{LOOPBACK}:{port}", "--code", "a"), "they are hosting"),
            (("battle-pong", "--join", f"{LOOPBACK}:{port}"), "needs --code"),
            (("battle-pong", "--host", port, "--join", "a:1"), "not both"),
            (("battle-pong", "--code", "a"), "Add --host or --join"),
            (("ghost-maze", "--host", port), "cannot be played over a network"),
        ):
            done = run("play", *arguments, "--headless")
            assert (done.returncode, "Traceback" in done.stderr) == (1, False)
            assert cause in done.stderr


def test_a_place_is_read_as_people_type_it():
    assert hosting(" 4000 ", "a")[1:3] == ("", 4000)
    assert hosting("[::1]:4000", "a").place == "[::1]:4000"
    assert joining("Their-Laptop.local", "a")[1:3] == ("their-laptop.local", USUAL_PORT)
    assert hosting("4000", None).code != hosting("4000", None).code
    for place in ("0", "65536", "-1", "a:b", "http://a:1", "a b:1", "[::1", "a@b:1", "a..b:1"):
        with pytest.raises(ArcadeError, match="not a place to meet"):
            hosting(place, "a")
    for code in ("", " - ", "x" * 65, "a\x1bb"):
        with pytest.raises(ArcadeError, match="join code"):
            hosting("4000", code)


def test_both_play_at_the_slower_of_their_speeds(host, port):
    host()
    with Caller.to(port) as caller:
        hello = Hello(CODE, "battle-pong", 2, pace=0.5)
        assert caller.say(GREETING, hello).hear(Begin).pace == 0.5
