"""Listens for the one player who has the join code. Nobody else can hold it up."""

import asyncio
import contextlib
import hmac
import os
import socket

from haptic_arcade.errors import ArcadeError
from haptic_arcade.netplay.invitation import plain_code
from haptic_arcade.netplay.meeting import Meeting
from haptic_arcade.netplay.wire import (
    Again,
    Begin,
    Hello,
    LinkLostError,
    Message,
    RefusingError,
    Wire,
)
from haptic_arcade.network import own_addresses
from haptic_arcade.servo import messages

# Past this many callers who have not been let in, the one who came first is hung up on.
MAX_CALLERS = 64


class Host(Meeting):
    _server: asyncio.Server | None = None
    _guest: Hello | None = None

    async def _set_out(self) -> None:
        self._callers: list[asyncio.StreamWriter] = []
        address, port = self._invitation.address, self._invitation.port
        try:
            self._server = await asyncio.start_server(self._answer, address or None, port)
        except OSError as error:
            named = isinstance(error, socket.gaierror) or not error.errno
            cause = error.strerror or error if named else os.strerror(error.errno or 0)
            place = self._invitation.place if address else f"port {port}"
            raise ArcadeError(f"Cannot host on {place}: {cause}. Choose another.") from None
        self._session.post(messages.Notice(self._notice_alone()))
        self._play_alone(None)

    async def _leave(self) -> None:
        if self._server is not None:
            self._server.close()
        await super()._leave()

    def _notice_alone(self) -> str:
        own = self._invitation
        addresses = [own.address] if own.address else [*own_addresses()[:2], socket.gethostname()]
        place = " or ".join(own._replace(address=address).place for address in addresses)
        return f"Waiting for a player to join {place} with the code {own.code}"

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._callers.append(writer)
        if len(self._callers) > MAX_CALLERS:
            self._callers.pop(0).transport.abort()
        wire, ending = Wire(reader, writer), None
        # A cancelled task of a server is reported as an error, so this one ends quietly.
        with contextlib.suppress(asyncio.CancelledError):
            try:
                hello = self._admit(await wire.receive(first=True))
                self._forget(writer)
                ending = await self._converse(wire, hello)
            except LinkLostError as error:
                ending = error
            finally:
                await wire.part(ending)
        self._forget(writer)

    def _forget(self, caller: asyncio.StreamWriter) -> None:
        self._callers = [each for each in self._callers if each is not caller]

    def _admit(self, hello: Message) -> Hello:
        if not isinstance(hello, Hello):
            raise RefusingError("the first message must give the join code")
        given, wanted = (plain_code(code).encode() for code in (hello.code, self._invitation.code))
        if not hmac.compare_digest(given, wanted):
            raise RefusingError("that is not the host's join code")
        if hello.game != self._game.name:
            raise RefusingError(f"the host is playing {self._game.name}, not {hello.game}")
        if self._wire is not None:
            raise RefusingError("the host is already playing somebody", may_retry=True)
        self._guest = hello
        return hello

    def _take(self, wire: Wire, message: Message) -> None:
        if message is self._guest:
            self._ask_again(wire)
        elif not isinstance(message, Again):
            raise RefusingError("a guest sent a message that only a host may, or a second hello")
        elif self._terms is not None and message.match == self._terms.match and self._told:
            self._ask_again(wire)

    def _ask_again(self, wire: Wire) -> None:
        assert self._guest is not None
        request, number = self._request, self._terms.match + 1 if self._terms else 0
        axes, pace = request.seats[0].axes, min(request.aids.pace, self._guest.pace)
        terms = Begin(number, request.seed ^ number, request.seconds, request.settings, axes, pace)
        wire.send(terms)
        self._play_together(terms, request.settings, self._guest.hand_axes, request.seconds)
