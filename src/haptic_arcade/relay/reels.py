"""The HTTP calls for a reel: its playlists, its segments, and all of a video as one file."""

import asyncio
import contextlib
import re
import shutil
import tempfile
import time
from collections import OrderedDict
from pathlib import Path

from aiohttp import web

from haptic_arcade.relay import playlists
from haptic_arcade.relay.archive import cache_headers
from haptic_arcade.relay.holdings import Holdings
from haptic_arcade.relay.joining import Joiner
from haptic_arcade.relay.protocol import Reel, RefusedError
from haptic_arcade.relay.rooms import Rooms
from haptic_arcade.relay.worker import Worker, WorkerError

MAX_KNOWN_VIEWERS = 50_000
KEPT_DOWNLOADS, DOWNLOAD_LASTS_S = 4, 600.0
_TYPES = {"ts": "video/mp2t", "vtt": "text/vtt"}
_PINNED = re.compile(r"from=([0-9]{1,6})&viewer=[0-9a-f]{16}")
_UNCACHED = {"Access-Control-Allow-Origin": "*"}


def _query(request: web.Request) -> re.Match[str] | None:
    found = _PINNED.fullmatch(request.query_string)
    if request.query_string and not found:
        raise RefusedError(400, "the query is from=SEGMENT&viewer= and 16 hex digits, or none")
    return found


class Reels:
    def __init__(self, rooms: Rooms, folder: Path) -> None:
        self._rooms, self._folder = rooms, folder
        for left in folder.glob("*"):  # by a relay that was killed, and not one that runs beside us
            if time.time() - left.stat().st_mtime > 2 * DOWNLOAD_LASTS_S:
                shutil.rmtree(left, ignore_errors=True)
        self._viewers: OrderedDict[str, None] = OrderedDict()
        self._downloads: dict[tuple[str, Reel], tempfile.TemporaryDirectory[str]] = {}
        self._joining = asyncio.Lock()

    def routes(self, session: str) -> list[web.RouteDef]:
        reel = session + "/reels/{reel}"
        return [
            web.get(reel + "/index.m3u8", self._master),
            web.get(reel + "/{suffix:ts|vtt}.m3u8", self._playlist),
            web.get(reel + "/{number:[0-9]{1,6}}.{suffix:ts|vtt}", self._segment),
            web.get(reel + "/video.mp4", self._download),
        ]

    async def close(self) -> None:
        for kept in self._downloads.values():
            kept.cleanup()

    async def _find(self, request: web.Request, kind: str = "video") -> tuple[Holdings, Reel]:
        """`latest` names whichever the session has."""
        holdings = (await self._rooms.find(request.match_info["id"])).holdings
        reel, wanted = holdings.about.reel, request.match_info["reel"]
        if reel is None or wanted not in (reel.id, "latest") or kind not in (reel.kind, "any"):
            raise RefusedError(404, "the session has no such video. A broadcast replaces the last")
        if wanted != reel.id:
            raise web.HTTPFound(
                f"../{reel.id}/{request.url.name}?{request.query_string}".rstrip("?")
            )
        return holdings, reel

    async def _master(self, request: web.Request) -> web.Response:
        await self._find(request)
        text = playlists.master(f"?{pinned[0]}" if (pinned := _query(request)) else "")
        return web.Response(text=text, content_type=playlists.MEDIA_TYPE, headers=_UNCACHED)

    async def _playlist(self, request: web.Request) -> web.Response:
        """A browser does not say where it began to play, so its first list leaves it no choice."""
        (_, reel), suffix = await self._find(request), request.match_info["suffix"]
        numbers, is_last = range(reel.count), reel.is_finished
        if pinned := _query(request):
            first, viewer = int(pinned[1]), suffix + pinned[0]
            if viewer in self._viewers:
                self._viewers.move_to_end(viewer)
                numbers = range(max(first, reel.count - playlists.WINDOW_SEGMENTS), reel.count)
            else:
                self._viewers[viewer] = None
                if len(self._viewers) > MAX_KNOWN_VIEWERS:
                    self._viewers.popitem(last=False)
                numbers, is_last = range(first, first + playlists.LIVE_EDGE_SEGMENTS), False
        text = playlists.media(reel, suffix, numbers, is_last=is_last)
        return web.Response(text=text, content_type=playlists.MEDIA_TYPE, headers=_UNCACHED)

    async def _segment(self, request: web.Request) -> web.Response:
        holdings, reel = await self._find(request, "any")
        suffix = request.match_info["suffix"]
        data = await holdings.part(reel, int(request.match_info["number"]), suffix)
        headers = cache_headers(is_finished=True)
        return web.Response(body=data, content_type=_TYPES[suffix], headers=headers)

    async def _download(self, request: web.Request) -> web.StreamResponse:
        holdings, reel = await self._find(request)
        if not reel.is_finished:
            raise RefusedError(409, "the broadcast is still going on")
        if (key := (holdings.name, reel)) not in self._downloads:
            async with self._joining:
                if key not in self._downloads:
                    await self._prepare(holdings, reel)
        headers = {"Content-Disposition": f'attachment; filename="haptic-arcade-{reel.id}.mp4"'}
        return web.FileResponse(Path(self._downloads[key].name, "video.mp4"), headers=headers)

    async def _prepare(self, holdings: Holdings, reel: Reel) -> None:
        if len(self._downloads) >= KEPT_DOWNLOADS:
            self._expire(next(iter(self._downloads.values())))
        async with contextlib.AsyncExitStack() as undo:
            try:
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
                kept = tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True)
                undo.push_async_callback(asyncio.to_thread, kept.cleanup)
                await _join(holdings, reel, Path(kept.name))
            except (OSError, WorkerError) as error:  # its words may name the relay's folders
                raise RefusedError(503, "the relay could not join the video's segments") from error
            undo.pop_all()
        self._downloads[holdings.name, reel] = kept
        asyncio.get_running_loop().call_later(DOWNLOAD_LASTS_S, self._expire, kept)

    def _expire(self, kept: tempfile.TemporaryDirectory[str]) -> None:
        self._downloads = {key: each for key, each in self._downloads.items() if each is not kept}
        asyncio.get_running_loop().run_in_executor(None, kept.cleanup)


async def _join(holdings: Holdings, reel: Reel, folder: Path) -> None:
    segments = tempfile.TemporaryDirectory(dir=folder)
    async with contextlib.AsyncExitStack() as parts:
        parts.push_async_callback(asyncio.to_thread, segments.cleanup)
        for number in range(reel.count):
            for suffix in _TYPES:
                data = await holdings.part(reel, number, suffix)
                await asyncio.to_thread(Path(segments.name, f"{number}.{suffix}").write_bytes, data)
        parts.push_async_callback((worker := Worker(Joiner)).close)
        await worker.call(Joiner.join, Path(segments.name), reel.count, folder / "video.mp4")
