"""Each parser of ours, with real input to start from. It may take or refuse, and nothing else."""

import asyncio
import contextlib
import io
import math
import random
import re
from collections import Counter
from pathlib import Path

import mcap.reader
import mcap.writer
import msgspec

from haptic_arcade import ArcadeError, read_track, write_track
from haptic_arcade.broadcast.sources.helper import Helper
from haptic_arcade.devices.board import protocol
from haptic_arcade.netplay import wire
from haptic_arcade.relay import archive, sockets
from haptic_arcade.relay.protocol import Reel, Segment, Sound, Up, Upload, now_ms
from haptic_arcade.relay.room import Room
from haptic_arcade.relay.searcher import Searcher
from haptic_arcade.relay.sqlite_store import SqliteStore
from haptic_arcade.relay.store import Session
from haptic_arcade.servo.messages import Strengths
from haptic_arcade.servo.recording.reader import Recording
from haptic_arcade.sync.bands import BANDS
from haptic_arcade.tracks.formats import SUFFIXES
from support import lockstep, rigs
from support.tracks import BEAT, TRACK
from support.twins import Twins

_NUMBER = re.compile(rb"-?\d+(\.\d+)?")
_EXTREMES = (
    b"0 -1 1e308 -1e308 1e-320 NaN 4294967296 99999999999999999999 86400 1e6 [] null".split()
)
_WORDS = [b"\0" * 4, b"\xff" * 4, b"\x7f\xff\xff\xff", b"\x00\xff\xff\xff", b"\0\0\0\x01"]


def mutated(data, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randrange(len(data) + 1)
        end, kind = start + chance.choice([1, 4, 30]), chance.randrange(7)
        if kind < 2 and (number := _NUMBER.search(data, start)):
            (start, end), new = number.span(), chance.choice(_EXTREMES)
        elif kind == 2:
            end, new = start + 4, chance.choice(_WORDS)
        elif kind == 3:
            new = data[start:end] * chance.choice([0, 2, 300])
        elif kind == 4:
            end, new = chance.choice([start, len(data)]), chance.randbytes(2)
        else:
            end, new = start + 1, chance.randbytes(1)
        data = data[:start] + new + data[end:]
    return data


def board_frames(_folder):
    """With a sound checksum, or else hardly any would get past it."""
    kinds = {"hapkit": rigs.Hapkits, "pantograph": rigs.Pantograph, "tilt": rigs.TiltBoard}
    for kind, rig in kinds.items():
        cable = lockstep.Cable(rig())
        device = lockstep.opened(cable, kind)
        cable.wait(0.3)

        def take(data, cable=cable, device=device):
            cable.spoil_read = lambda _: protocol.framed(data) + data
            assert all(math.isfinite(sum(each.position_m)) for each in device.poll(0.0))

        bodies = protocol.Unframer().feed(cable.read())
        yield list({body[0]: body for body in bodies}.values()), take


def peer_messages(_folder):
    for game in ("air-hockey", "shuffleboard", "battle-pong"):
        twins, packets = Twins(game, 0), []
        for line in twins.lines:
            line.tamper = lambda packet, keep=packets.append: keep(packet) or packet
        twins.play(2.5)

        def take(data, game=game, pair=[twins]):  # noqa: B006 - it is replaced when its match ends
            with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
                if isinstance(packet := wire.decode(data), wire.Packet):
                    pair[0] = Twins(game, 0) if pair[0].matches[0].over else pair[0]
                    heard = pair[0].matches[0]
                    heard.hear(packet)
                    heard.tick(64)
                    heard.peer.fault = ""
                    assert all(math.isfinite(sum(b.position)) for b in heard.game.world.bodies)

        yield [wire.framed(packet)[2:] for packet in packets[::25]], take


def helper_messages(_folder):
    with contextlib.closing(Helper("0", Strengths(1.0, {}))) as helper:

        def take(data):
            answer, settings = helper._take(data, object())
            assert answer.split()[0] in ("ACK", "NACK")
            assert all(0 <= each.intensity <= 1 and each.controller < 3 for each in settings)

        yield [b"7 0,1,0.5", b"8 0,1,1,5", b"9 1,0,0,0.5,0,0", b"10 ping"], take


def relay_messages(folder):
    async def publish(data):
        room = Room("a" * 24, Session("", now_ms() - 1000, 0), store, Counter())
        await sockets._answer(room, data.decode(errors="replace"))
        room.ruling(now_ms())
        assert [part async for part in archive.whole(room, store)]
        await store.delete(room.name)

    async def upload(data):
        room, searcher = Room("b" * 24, Session("", 0, 0), store, Counter()), Searcher()
        await sockets._answer_upload(room, data)
        if sounds := await room.holdings.sounds(0, room.holdings.sound_count):
            searcher.learn_sounds("", sounds)
            searcher.locate(0, "", rows * 10)
        await store.delete(room.name)

    store, rows = SqliteStore(folder), random.Random(0).randbytes(50 * BANDS)
    cues = [(now_ms() - 500 + 10 * n, n % 6, 100 * n, 50) for n in range(4)]
    sounds = [Sound(1000 + 50 * n, 1e4 + 500 * n, rows[: 3 * BANDS]) for n in range(2)]
    film = Upload(1, 0, sounds, Reel("0000f11a", "film", 1000, 1, True), 0, [Segment(b"", b"")])
    with asyncio.Runner() as loop:
        messages = map(msgspec.json.encode, [Up(1, cues), Up(ping=1.5)])
        yield list(messages), lambda data: loop.run(publish(data))
        yield [msgspec.msgpack.encode(film)], lambda data: loop.run(upload(data))
        loop.run(store.close())


def track_files(folder):
    for suffix in sorted({*SUFFIXES} - {".m4v", ".mov"}):
        path, seeds = folder / f"a{suffix}", [BEAT.encode()] * (suffix == ".ahap")
        for form in ("tx3g", "wvtt"):
            write_track(TRACK, path, form=form)
            seeds.append(path.read_bytes())

        def take(data, path=path):
            path.write_bytes(data)
            assert all(0 <= each.peak <= 1 for each in read_track(path).summary().motors)

        yield seeds, take


def recordings(folder):
    """As whole files, and with one message changed inside a file that is otherwise sound."""
    sample = (Path(__file__).parents[1] / "servo/version-1-maze.mcap").read_bytes()
    reader = mcap.reader.make_reader(io.BytesIO(sample))
    messages = {channel.topic: message.data for _, channel, message in reader.iter_messages()}

    def take(data):
        (folder / "a.mcap").write_bytes(data)
        recording = Recording(folder / "a.mcap")
        assert math.isfinite(recording.result.seconds)
        assert recording.track().duration_s <= 86_401

    def take_inside(topic, data):
        writer = mcap.writer.Writer(file := io.BytesIO())
        writer.start("haptic-arcade")
        writer.add_metadata("haptic-arcade", {"format_version": "1"})
        for name, message in (messages | {topic: data}).items():
            writer.add_message(writer.register_channel(name, "json", 0), 0, message, 0)
        writer.finish()
        take(file.getvalue())

    yield [sample], take
    for topic, message in messages.items():
        yield [message], lambda data, topic=topic: take_inside(topic, data)


PARSERS = (board_frames, peer_messages, helper_messages, relay_messages, track_files, recordings)


def fuzz(parser, folder, rounds, watch=contextlib.nullcontext):
    """For each of its kinds of input, `rounds` of them. Give how many were taken and refused."""
    outcomes, chance = Counter(), random.Random(parser.__name__)
    for seeds, take in parser(folder):
        for seed in seeds:
            take(seed)
        for _ in range(rounds):
            data = mutated(chance.choice(seeds), chance)
            try:
                with watch():
                    take(data)
                outcomes["taken"] += 1
            except ArcadeError:
                outcomes["refused"] += 1
            except BaseException as error:
                error.add_note(f"The input was {data[:2000]!r}")
                raise
    return outcomes
