"""The WebSockets: a viewer's for cues and for listening, and a broadcaster's two."""

import asyncio
import contextlib
import socket
import time

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from haptic_arcade.relay.ears import MAX_HEARD_BYTES, MAX_LISTENERS, Ears
from haptic_arcade.relay.protocol import (
    MAX_DELAY_S,
    MAX_MESSAGE_BYTES,
    MAX_UPLOAD_BYTES,
    NO_SESSION,
    REPLACED,
    TOO_CHATTY,
    VERSION,
    Down,
    RefusedError,
    Up,
    Upload,
    now_ms,
)
from haptic_arcade.relay.room import Room
from haptic_arcade.relay.rooms import Rooms
from haptic_arcade.relay.store import StoreError
from haptic_arcade.relay.worker import WorkerError
from haptic_arcade.sync.bands import BANDS

MAX_VIEWERS = 20_000
PINGS_PER_S = 10
MAX_PING_BYTES = 256
# Left alone, the system would hold megabytes for a stalled viewer before we saw any of it.
SYSTEM_BUFFER_BYTES = 32 << 10
PUBLISHER_SILENCE_S = LISTENER_SILENCE_S = 60.0
_UP = msgspec.json.Decoder(Up)
_UPLOAD = msgspec.msgpack.Decoder(Upload)


async def _send(connection: web.WebSocketResponse, message: Down) -> None:
    await connection.send_frame(msgspec.json.encode(message), WSMsgType.TEXT)


async def _accept(request: web.Request, most_bytes: int) -> web.WebSocketResponse:
    connection = web.WebSocketResponse(compress=False, max_msg_size=most_bytes, timeout=1.0)
    await connection.prepare(request)
    return connection


def _viewing(request: web.Request) -> tuple[float, int]:
    with contextlib.suppress(ValueError):
        delay_s, after = float(request.query.get("delay", 0)), int(request.query.get("after", 0))
        if 0 <= delay_s <= MAX_DELAY_S and after >= 0:
            return delay_s, after
    raise RefusedError(400, f"delay is from 0 to {MAX_DELAY_S} seconds, and after is a seq")


async def _answer_pings(connection: web.WebSocketResponse) -> None:
    second, count = 0, 0
    async for message in connection:
        count, second = count * (second == int(time.monotonic())) + 1, int(time.monotonic())
        try:
            ping = _UP.decode(message.data).ping
        except (msgspec.DecodeError, TypeError):
            ping = None
        if ping is None or count > PINGS_PER_S:
            await connection.close(code=TOO_CHATTY, drain=False)
            return
        await _send(connection, Down(pong=ping, now=now_ms()))


async def _turn_away(request: web.Request, code: int) -> web.WebSocketResponse:
    """A browser cannot see an HTTP status here, but can see a close code."""
    connection = await _accept(request, MAX_PING_BYTES)
    await connection.close(code=code)
    return connection


async def stream(request: web.Request, rooms: Rooms, name: str) -> web.StreamResponse:
    delay_s, after = _viewing(request)
    if rooms.counts["viewers"] >= MAX_VIEWERS:
        raise RefusedError(503, f"this relay has its limit of {MAX_VIEWERS} viewers")
    try:
        room = await rooms.find(name)
    except RefusedError:
        return await _turn_away(request, NO_SESSION)
    if after > room.last.seq:
        await room.catch_up()
    connection = await _accept(request, MAX_PING_BYTES)
    if (transport := request.transport) is None or transport.is_closing():
        return connection
    raw = transport.get_extra_info("socket")
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SYSTEM_BUFFER_BYTES)
    lane = room.seat(transport, delay_s, after)
    room.sockets.add(connection)
    rooms.counts["viewers"] += 1
    try:
        with contextlib.suppress(ConnectionError):
            await _answer_pings(connection)
    finally:
        del lane.viewers[transport]
        room.sockets.discard(connection)
        rooms.counts["viewers"] -= 1
    return connection


async def listen(request: web.Request, rooms: Rooms, ears: Ears, name: str) -> web.StreamResponse:
    try:
        room = await rooms.find(name)
    except RefusedError:
        return await _turn_away(request, NO_SESSION)
    if rooms.counts["listeners"] >= MAX_LISTENERS:
        return await _turn_away(request, WSCloseCode.TRY_AGAIN_LATER)
    connection, code = await _accept(request, MAX_HEARD_BYTES + 1), TOO_CHATTY
    room.sockets.add(connection)
    try:
        async with ears.lent(room.holdings) as ear:
            await connection.send_json({"version": VERSION, "bands": BANDS})
            while True:
                message = await connection.receive(LISTENER_SILENCE_S)
                if message.type is not WSMsgType.BINARY or not ear.allows(message.data):
                    break
                place = await ear.locate(message.data)
                await connection.send_json(place._asdict() if place else {})
    except (StoreError, WorkerError, TimeoutError, ConnectionError):
        code = WSCloseCode.TRY_AGAIN_LATER
    finally:
        room.sockets.discard(connection)
    await connection.close(code=code, drain=False)
    return connection


async def _answer(room: Room, data: str) -> Down:
    try:
        message = _UP.decode(data)
    except (msgspec.DecodeError, RecursionError) as error:
        return Down(nack=0, reason=f"the message is faulty: {error}")
    if message.ping is not None:
        viewers = len(room.audience) + room.viewers_elsewhere
        return Down(pong=message.ping, now=now_ms(), viewers=viewers)
    try:
        if not message.seq:
            raise RefusedError(400, "a batch needs a seq, from 1")
        await room.publish(message.seq, lambda: message.cues)
    except RefusedError as error:
        return Down(nack=message.seq, reason=str(error), expected=error.expected)
    return Down(ack=message.seq)


async def publish(request: web.Request, room: Room) -> web.StreamResponse:
    connection = await _accept(request, MAX_MESSAGE_BYTES)
    earlier, room.publisher = room.publisher, connection
    room.sockets.add(connection)
    try:
        if earlier is not None:
            await earlier.close(code=REPLACED, drain=False)
        await room.catch_up()
        await _send(connection, Down(version=VERSION, now=now_ms(), seq=room.last.seq))
        while (message := await connection.receive(PUBLISHER_SILENCE_S)).type is WSMsgType.TEXT:
            if room.publisher is not connection:
                break
            await _send(connection, await _answer(room, message.data))
            await asyncio.sleep(0)  # a backlog must leave time for the other sessions
    except (StoreError, TimeoutError, ConnectionError):
        await connection.close(code=WSCloseCode.TRY_AGAIN_LATER, drain=False)
    finally:
        room.sockets.discard(connection)
        room.publisher = None if room.publisher is connection else room.publisher
    return connection


async def _answer_upload(room: Room, data: str | bytes) -> Down:
    try:
        if isinstance(data, str):
            return Down(pong=_UP.decode(data).ping, now=now_ms())
        return Down(ack=await room.holdings.take(_UPLOAD.decode(data)))
    except (msgspec.DecodeError, RecursionError) as error:
        return Down(nack=0, reason=f"the message is faulty: {error}")
    except RefusedError as error:
        return Down(nack=0, reason=str(error), expected=error.expected)


async def upload(request: web.Request, room: Room) -> web.StreamResponse:
    """It is apart from `publish`, so that no cue waits behind a second of video."""
    connection = await _accept(request, MAX_UPLOAD_BYTES)
    room.sockets.add(connection)
    try:
        await _send(connection, Down(version=VERSION))
        while not room.is_deleted:
            message = await connection.receive(PUBLISHER_SILENCE_S)
            if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                break
            await _send(connection, await _answer_upload(room, message.data))
    except (StoreError, TimeoutError, ConnectionError):
        await connection.close(code=WSCloseCode.TRY_AGAIN_LATER, drain=False)
    finally:
        room.sockets.discard(connection)
    return connection
