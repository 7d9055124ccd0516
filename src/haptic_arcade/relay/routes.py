"""The relay's HTTP calls."""

import asyncio
import contextlib
import re
import time
import urllib.parse
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from aiohttp import web

from haptic_arcade.phrases import quoted
from haptic_arcade.relay import archive, sockets
from haptic_arcade.relay.ears import Ears
from haptic_arcade.relay.protocol import (
    CHANNELS,
    FULL,
    MAX_MESSAGE_BYTES,
    RETENTION_MS,
    VERSION,
    Down,
    RefusedError,
    Ticket,
    now_ms,
)
from haptic_arcade.relay.reels import Reels
from haptic_arcade.relay.room import Room
from haptic_arcade.relay.rooms import Rooms, is_secret
from haptic_arcade.relay.store import StoreError
from haptic_arcade.tracks.limits import INTENSITY

PAGE_FOLDER = Path(__file__).with_name("page")
MAX_DOWNLOADS = 8
STALLED_DOWNLOAD_S = 20.0
FIELDS = {f"c{n // 2 + 1}_{('left', 'right')[n % 2]}": n for n in range(CHANNELS)}
_LOOPBACK = re.compile(r"(127(\.\d+){3}|localhost|\[::1\])(:\d+)?")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; "
    "frame-src https://player.twitch.tv https://www.youtube-nocookie.com; img-src 'self' data:; "
    "connect-src 'self'; media-src * blob:; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    # The link is the only secret that a viewer has, so an embedded site is told the origin alone.
    "Referrer-Policy": "strict-origin",
    "Cache-Control": "no-store",
}
_METRICS = (
    *("viewers", "cues_total", "messages_sent_total", "viewers_dropped_total"),
    *("listeners", "searches_total", "matching_microseconds_total"),
)

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


@dataclass
class Access:
    key_hash: str = ""
    trusts_loopback: bool = False
    """A program on this machine may create sessions without the key."""
    public_url: str = ""


def _json(value: object, status: int = 200) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(value), status=status, content_type="application/json"
    )


def _bearer(request: web.Request) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def _is_from_this_machine(request: web.Request) -> bool:
    """And not passed on by a proxy, nor sent by some site's page in a browser here."""
    passed_on = {"Forwarded", "X-Forwarded-For", "X-Real-IP", "Via", "Origin"}
    is_direct = not any(name in request.headers for name in passed_on)
    return is_direct and request.version >= (1, 1) and _LOOPBACK.fullmatch(request.host) is not None


def _levels_of(form: dict[str, str]) -> dict[int, int]:
    levels = {}
    for name, text in form.items():
        if name not in FIELDS:
            raise RefusedError(400, f"{quoted(name)} is none of seq, {', '.join(FIELDS)}")
        with contextlib.suppress(ValueError):
            if INTENSITY.holds(level := float(text)):
                levels[FIELDS[name]] = round(FULL * level)
                continue
        raise RefusedError(400, f"{name} is {quoted(text)}, and must be {INTENSITY.rule}")
    return levels


@web.middleware
async def _explaining(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RefusedError as error:
        return _json(Down(reason=str(error)), error.status)
    except StoreError as error:
        return _json(Down(reason=str(error)), 503)


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    if response.status != 101:  # a viewer's socket would keep them for as long as it lasts
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)


class Routes:
    def __init__(self, rooms: Rooms, access: Access, downloads: Path) -> None:
        self._rooms, self._access = rooms, access
        self.ears, self._reels = Ears(rooms.counts), Reels(rooms, downloads)
        self._downloads = 0
        self._files = {path.name: path for path in PAGE_FOLDER.iterdir() if path.suffix in _TYPES}

    async def close(self) -> None:
        await self.ears.close()
        await self._reels.close()

    def app(self, only: str | None = None) -> web.Application:
        """With `only`, that session can be watched and nothing else can be done."""
        app = web.Application(middlewares=[_explaining], client_max_size=MAX_MESSAGE_BYTES)
        app.on_response_prepare.append(_add_headers)
        name = "{id}" if only is None else f"{{id:{only}}}"
        session = f"/api/sessions/{name}"
        app.add_routes(
            [
                web.get(f"{session}/stream", self._stream),
                web.get(f"{session}/state", self._state),
                web.get(f"{session}/track.vtt", self._track),
                web.get(session + r"/segments/{number:[0-9]{1,10}}.vtt", self._segment),
                web.get(f"{session}/about", self._about),
                web.get(f"{session}/listen", self._listen),
                *self._reels.routes(session),
                web.get(f"/watch/{name}", self._page),
                web.get("/watch/", self._page),
                web.get("/", self._redirect),
                web.get(f"/watch/{name}/", self._redirect),
                web.get("/page/{file}", self._page),
                web.get("/healthz", self._health),
            ]
        )
        if only is not None:  # any other link is answered as one whose session has gone
            app.router.add_get("/watch/{other}", self._page)
            app.router.add_get("/api/sessions/{other}/stream", self._stream)
        else:
            app.add_routes(
                [
                    web.post("/api/sessions", self._create),
                    web.post(f"{session}/state", self._post_state),
                    web.get(f"{session}/publish", self._publish),
                    web.get(f"{session}/upload", self._upload),
                    web.delete(session, self._delete),
                    web.get("/metrics", self._metrics),
                ]
            )
        return app

    async def _room(self, request: web.Request) -> Room:
        return await self._rooms.find(request.match_info.get("id", ""))

    async def _own_room(self, request: web.Request) -> Room:
        return await self._rooms.owned(request.match_info["id"], _bearer(request))

    async def _create(self, request: web.Request) -> web.Response:
        access = self._access
        is_trusted = access.trusts_loopback and _is_from_this_machine(request)
        if not (is_trusted or is_secret(_bearer(request), access.key_hash)):
            raise RefusedError(401, "creating a session needs this relay's key")
        name, token = await self._rooms.create()
        base = access.public_url or f"{request.scheme}://{request.host}"
        return _json(Ticket(name, token, f"{base}/watch/{name}"))

    async def _delete(self, request: web.Request) -> web.Response:
        await self._rooms.delete(await self._own_room(request))
        return web.Response(status=204)

    async def _post_state(self, request: web.Request) -> web.Response:
        seq = 0
        try:
            room = await self._own_room(request)
            try:
                form = {key.lower(): str(value) for key, value in (await request.post()).items()}
                seq = int(form.pop("seq", "")[:15])
            except (ValueError, LookupError, web.RequestPayloadError):
                seq = 0
            if seq < 1:
                raise RefusedError(400, "the body is a form, whose seq is a whole number from 1")
            levels = _levels_of(form)
            await room.publish(seq, lambda: room.state_cues(levels))
        except RefusedError as error:
            return _json(Down(nack=seq, reason=str(error), expected=error.expected), error.status)
        return _json(Down(ack=seq))

    async def _state(self, request: web.Request) -> web.Response:
        room, time_ms = await self._room(request), now_ms()
        return _json({"levels": [cue.level_at(time_ms) / FULL for cue in room.ruling(time_ms)]})

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        return await sockets.stream(request, self._rooms, request.match_info.get("id", ""))

    async def _publish(self, request: web.Request) -> web.StreamResponse:
        return await sockets.publish(request, await self._own_room(request))

    async def _upload(self, request: web.Request) -> web.StreamResponse:
        return await sockets.upload(request, await self._own_room(request))

    async def _about(self, request: web.Request) -> web.Response:
        return _json((await self._room(request)).holdings.about)

    async def _listen(self, request: web.Request) -> web.StreamResponse:
        return await sockets.listen(request, self._rooms, self.ears, request.match_info["id"])

    async def _track(self, request: web.Request) -> web.StreamResponse:
        room = await self._room(request)
        if self._downloads >= MAX_DOWNLOADS:
            raise RefusedError(503, f"{MAX_DOWNLOADS} tracks are being downloaded. Try again soon")
        response = web.StreamResponse(headers={"Content-Type": "text/vtt; charset=utf-8"})
        self._downloads += 1
        try:
            await response.prepare(request)
            async with contextlib.aclosing(archive.whole(room, self._rooms.store)) as parts:
                async for part in parts:
                    async with asyncio.timeout(STALLED_DOWNLOAD_S):
                        await response.write(part)
        except (StoreError, TimeoutError, ConnectionError):
            if request.transport is not None:  # so that half a track is not taken for all of it
                request.transport.abort()
        finally:
            self._downloads -= 1
        return response

    async def _segment(self, request: web.Request) -> web.Response:
        room, number = await self._room(request), int(request.match_info["number"])
        if number * archive.SEGMENT_MS < now_ms() - RETENTION_MS:
            raise RefusedError(404, "that segment is past the relay's retention")
        text, is_finished = await archive.segment(room, self._rooms.store, number)
        headers = archive.cache_headers(is_finished=is_finished)
        return web.Response(body=text, content_type="text/vtt", charset="utf-8", headers=headers)

    async def _page(self, request: web.Request) -> web.Response:
        if (path := self._files.get(request.match_info.get("file", "index.html"))) is None:
            raise web.HTTPNotFound
        status = 200
        if request.match_info.keys() & {"id", "other"}:
            try:
                await self._room(request)
            except RefusedError as error:  # the page itself then says so
                status = error.status
        kind = _TYPES[path.suffix]
        return web.Response(
            body=path.read_bytes(), status=status, content_type=kind, charset="utf-8"
        )

    async def _redirect(self, request: web.Request) -> web.Response:
        """By a relative address, which holds behind a proxy too."""
        name = urllib.parse.quote(request.match_info.get("id", ""), safe="")
        raise web.HTTPFound(f"../{name}" if name else "watch/")

    async def _health(self, _request: web.Request) -> web.Response:
        await self._rooms.store.get("0")
        return _json({"ok": True, "version": VERSION, "now": now_ms()})

    async def _metrics(self, _request: web.Request) -> web.Response:
        figures: dict[str, float] = {
            f"haptic_{name}": self._rooms.counts[name] for name in _METRICS
        }
        figures["haptic_sessions"] = await self._rooms.store.count()
        figures["process_cpu_seconds_total"] = time.process_time()
        lines = (
            f"# TYPE {name} {'counter' if name.endswith('_total') else 'gauge'}\n{name} {value}\n"
            for name, value in figures.items()
        )
        return web.Response(text="".join(lines))
