"""What the stores keep and let go, and that they open what an earlier release stored."""

import asyncio
import contextlib
import shutil

import pytest
from nats import connect as connect_to_nats

from haptic_arcade.relay import rooms, sqlite_store
from haptic_arcade.relay.nats_store import NatsStore
from haptic_arcade.relay.room import RefusedError
from haptic_arcade.relay.store import Batch
from support.relays import now_ms


def test_old_cues_and_unused_sessions_go_and_sessions_are_limited(tmp_path, monkeypatch):
    async def check():
        store = sqlite_store.SqliteStore(tmp_path)
        monkeypatch.setattr(rooms, "MAX_SESSIONS", 1)
        name, _ = await (every := rooms.Rooms(store)).create()
        with pytest.raises(RefusedError, match="limit of 1 sessions"):
            await every.create()
        for seq, hours in ((1, 25), (2, 23)):
            time_ms = now_ms() - hours * 3_600_000
            await store.append(name, Batch(seq, time_ms, time_ms, b""), 0)
        await store.prune()
        assert [batch.seq async for batch in store.read(name, 0, now_ms())] == [2]
        monkeypatch.setattr(sqlite_store, "now_ms", lambda: now_ms() + 31 * 24 * 3_600_000)
        await store.prune()
        assert (await store.count(), await store.last(name)) == (0, None)
        await store.close()

    asyncio.run(check())


def test_version_1_opens_whole(tmp_path, request):
    async def read():
        store = sqlite_store.SqliteStore(tmp_path)
        found = await store.get("a" * 24), [each async for each in store.read("a" * 24, 0, 9999)]
        await store.close()
        return found

    shutil.copy(request.path.with_name("version-1.sqlite"), tmp_path / "relay.sqlite")
    session, batches = asyncio.run(read())
    assert (session.token_hash, session.created_ms) == (rooms.digest("token"), 1000)
    assert batches == [Batch(1, 2000, 2000, b"[2000,3,500,100]")]


def test_version_1_opens_whole_from_nats(nats):
    name, url = "a" * 24, f"nats://127.0.0.1:{nats.port}"

    async def write_and_read():
        client = await connect_to_nats(url)
        stream = client.jetstream()
        described = {"description": "Haptic Arcade, version 1"}
        await stream.add_stream(name="HAPTIC_CUES", subjects=["haptic.cues.*"], **described)
        await stream.publish(f"haptic.cues.{name}", b"1 2000 2000 [2000,3,500,100]")
        for bucket, key, value in [
            ("haptic_sessions", name, b'{"token_hash":"ab","created_ms":1000,"used_ms":3000}'),
            ("haptic_parts", f"{name}.0000000a.0.ts", b"ts"),
        ]:
            await (await stream.create_key_value(bucket=bucket)).put(key, value)
        await client.close()
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback((store := await NatsStore.connect(url)).close)
            batches = [each async for each in store.read(name, 0, 9999)]
            return await store.get(name), batches, await store.load(name, "0000000a", "0.ts")

    session, batches, part = asyncio.run(write_and_read())
    assert (session.token_hash, session.created_ms, session.used_ms) == ("ab", 1000, 3000)
    assert (batches, part) == ([Batch(1, 2000, 2000, b"[2000,3,500,100]", 1)], b"ts")
