"""The store that relays share: a JetStream stream of batches, and buckets of sessions and parts."""

from __future__ import annotations

import asyncio
import contextlib
import datetime
import secrets
import time
from collections.abc import AsyncGenerator, Callable, Iterator

import msgspec
import nats
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api, errors
from nats.js.kv import KeyValue

from haptic_arcade.errors import ArcadeError
from haptic_arcade.relay.protocol import RETENTION_MS
from haptic_arcade.relay.store import (
    FORMAT_VERSION,
    SESSION_LIFE_MS,
    Batch,
    OvertakenError,
    Session,
    StoreError,
    Unfollow,
    wrong_version,
)

STREAM, BUCKET, PARTS = "HAPTIC_CUES", "haptic_sessions", "haptic_parts"
CONNECT_WITHIN_S = 4
# A batch is stored no sooner than this before its cues' time, even if the clocks differ.
EARLIEST_MS = 10_000
COUNT_LASTS_S = 5.0
_CUES, _VIEWERS = "haptic.cues.", "haptic.viewers."
_DESCRIPTION = "Haptic Arcade, version "
_WRONG_LAST_SEQUENCE = 10071


@contextlib.contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (nats.errors.Error, TimeoutError) as error:
        if getattr(error, "err_code", None) == _WRONG_LAST_SEQUENCE:
            raise OvertakenError from error
        raise StoreError(f"the relay cannot use NATS: {error or 'no answer'}") from error


def _batch_of(data: bytes, position: int) -> Batch:
    seq, first_ms, last_ms, cues = data.split(b" ", 3)
    return Batch(int(seq), int(first_ms), int(last_ms), cues, position)


async def _quiet(_error: Exception) -> None:
    """The client reconnects by itself, and each request that fails says so."""


class NatsStore:
    is_shared = True

    def __init__(self, client: Client, sessions: KeyValue, parts: KeyValue) -> None:
        self._client, self._stream, self._sessions = client, client.jetstream(), sessions
        self._parts = parts
        self._own_name = secrets.token_hex(8)
        self._counts: dict[str, dict[str, tuple[int, float]]] = {}

    @classmethod
    async def connect(cls, url: str) -> NatsStore:
        client = Client()
        try:
            async with asyncio.timeout(CONNECT_WITHIN_S):
                await client.connect(
                    url, error_cb=_quiet, max_reconnect_attempts=-1, reconnect_time_wait=1
                )
            await _set_up_stream(client)
            sessions = await _bucket(client, BUCKET, SESSION_LIFE_MS)
            return cls(client, sessions, await _bucket(client, PARTS, RETENTION_MS))
        except (nats.errors.Error, OSError, ValueError) as error:
            with contextlib.suppress(Exception):
                await client.close()
            place = url.rpartition("@")[2]  # with no password
            is_off = isinstance(error, errors.ServiceUnavailableError)
            cause = "JetStream is off" if is_off else str(error) or "no answer"
            raise ArcadeError(
                f"Cannot use NATS at {place} ({cause}). "
                "Check the address and password, and that it runs with JetStream: nats-server -js."
            ) from error

    async def put(self, name: str, session: Session) -> None:
        with _reaching():
            await self._sessions.put(name, msgspec.json.encode(session))

    async def get(self, name: str) -> Session | None:
        with _reaching(), contextlib.suppress(errors.KeyNotFoundError):
            return msgspec.json.decode((await self._sessions.get(name)).value or b"", type=Session)
        return None

    async def delete(self, name: str) -> None:
        with _reaching():  # unlike the bucket's own deletion, this leaves no marker to be counted
            await self._stream.purge_stream(f"KV_{BUCKET}", subject=f"$KV.{BUCKET}.{name}")
            await self._stream.purge_stream(STREAM, subject=_CUES + name)
        await self.clear(name, "*")

    async def count(self) -> int:
        with _reaching():
            return (await self._sessions.status()).values

    async def last(self, name: str) -> Batch | None:
        with _reaching(), contextlib.suppress(errors.NotFoundError):
            message = await self._stream.get_last_msg(STREAM, _CUES + name)
            return _batch_of(message.data or b"", message.seq or 0)
        return None

    async def append(self, name: str, batch: Batch, after: int) -> Batch:
        headers = {api.Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(after)}
        with _reaching():
            ack = await self._stream.publish(
                _CUES + name, b"%d %d %d %b" % batch[:4], headers=headers
            )
        return batch._replace(position=ack.seq)

    async def read(self, name: str, since_ms: int, until_ms: int) -> AsyncGenerator[Batch, None]:
        start = datetime.datetime.fromtimestamp(max(since_ms - EARLIEST_MS, 0) / 1000, datetime.UTC)
        config = api.ConsumerConfig(
            deliver_policy=api.DeliverPolicy.BY_START_TIME,
            opt_start_time=start,
            filter_subject=_CUES + name,
            ack_policy=api.AckPolicy.NONE,
            inactive_threshold=30,
            mem_storage=True,
        )
        with _reaching():
            consumer = await self._stream.add_consumer(STREAM, config)
            puller = await self._stream.pull_subscribe_bind(consumer.name, STREAM)
            try:
                waiting = consumer.num_pending or 0
                while waiting:
                    for message in await puller.fetch(min(waiting, 500)):
                        batch = _batch_of(message.data, message.metadata.sequence.stream)
                        if batch.first_ms >= until_ms:
                            return
                        waiting = min(waiting - 1, message.metadata.num_pending)
                        yield batch
            finally:
                await puller.unsubscribe()
                await self._stream.delete_consumer(STREAM, consumer.name)

    async def follow(self, name: str, after: int, take: Callable[[Batch], None]) -> Unfollow:
        async def hear_cues(message: Msg) -> None:
            take(_batch_of(message.data, message.metadata.sequence.stream))

        async def hear_count(message: Msg) -> None:
            relay, count = message.data.decode().split()
            counts[relay] = int(count), time.monotonic()

        counts = self._counts[name] = {}
        config = api.ConsumerConfig(
            deliver_policy=api.DeliverPolicy.BY_START_SEQUENCE, opt_start_seq=after + 1
        )
        with _reaching():
            cues = await self._stream.subscribe(
                _CUES + name,
                cb=hear_cues,
                stream=STREAM,
                config=config,
                ordered_consumer=True,
                idle_heartbeat=1,
            )
            viewers = await self._client.subscribe(_VIEWERS + name, cb=hear_count)

        async def unfollow() -> None:
            self._counts.pop(name, None)
            with contextlib.suppress(nats.errors.Error):
                await cues.unsubscribe()
                await viewers.unsubscribe()

        return unfollow

    async def save(self, name: str, shelf: str, key: str, data: bytes) -> None:
        with _reaching():
            await self._parts.put(f"{name}.{shelf}.{key}", data)

    async def load(self, name: str, shelf: str, key: str) -> bytes | None:
        with _reaching(), contextlib.suppress(errors.KeyNotFoundError):
            return (await self._parts.get(f"{name}.{shelf}.{key}")).value or b""
        return None

    async def clear(self, name: str, shelf: str) -> None:
        with _reaching():
            await self._stream.purge_stream(f"KV_{PARTS}", subject=f"$KV.{PARTS}.{name}.{shelf}.>")

    async def viewers_elsewhere(self, name: str, here: int) -> int:
        with _reaching():
            await self._client.publish(_VIEWERS + name, f"{self._own_name} {here}".encode())
        since_s = time.monotonic() - COUNT_LASTS_S
        counts = self._counts.get(name, {}).items()
        return sum(n for relay, (n, at_s) in counts if relay != self._own_name and at_s > since_s)

    async def prune(self) -> None:
        """The server does it, by the ages that the stream and buckets were given."""

    async def close(self) -> None:
        await self._client.close()


async def _set_up_stream(client: Client) -> None:
    """What is there already is left as it is, with any replicas that its keeper has added."""
    stream, description = client.jetstream(), f"{_DESCRIPTION}{FORMAT_VERSION}"
    try:
        found = (await stream.stream_info(STREAM)).config.description or ""
    except errors.NotFoundError:
        await stream.add_stream(
            name=STREAM,
            subjects=[_CUES + "*"],
            max_age=RETENTION_MS / 1000,
            description=description,
        )
    else:
        if found != description:
            raise wrong_version(f"The stream {STREAM}", found.removeprefix(_DESCRIPTION))


async def _bucket(client: Client, name: str, life_ms: int) -> KeyValue:
    with contextlib.suppress(errors.BucketNotFoundError):
        return await client.jetstream().key_value(name)
    return await client.jetstream().create_key_value(bucket=name, ttl=life_ms / 1000)
