"""Joins a host, and after a loss keeps trying to join it again."""

import asyncio
import os
import socket
import time

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.options import checked_values
from haptic_arcade.netplay.meeting import Meeting
from haptic_arcade.netplay.wire import (
    SILENCE_S,
    Again,
    Begin,
    Hello,
    LinkLostError,
    Message,
    RefusingError,
    Wire,
)
from haptic_arcade.servo import messages

# The host may have been started a moment later than the guest.
FIRST_TRIES_FOR_S = 5.0
RETRY_S = 0.5


class Guest(Meeting):
    async def _set_out(self) -> None:
        self._session.post(messages.Notice(f"Joining {self._invitation.place}"))
        self._task = asyncio.create_task(self._keep_joining())  # the loop alone would not keep it

    def _notice_alone(self) -> str:
        return f"Trying to join {self._invitation.place} again."

    async def _keep_joining(self) -> None:
        deadline_s = time.monotonic() + FIRST_TRIES_FOR_S
        while (error := await self._join()).may_retry:
            if self._terms is None and time.monotonic() > deadline_s:
                break
            await asyncio.sleep(RETRY_S)
        reason = f"Cannot join {self._invitation.place}: {error}."
        self._session.post(messages.Notice(reason) if self._terms else messages.Unjoined(reason))

    async def _join(self) -> LinkLostError:
        own = self._invitation
        try:
            async with asyncio.timeout(SILENCE_S):
                wire = Wire(*await asyncio.open_connection(own.address, own.port))
        except socket.gaierror:
            return LinkLostError("no computer of that name was found", may_retry=bool(self._terms))
        except OSError as error:
            cause = os.strerror(error.errno).lower() if error.errno else "nothing answered"
            return LinkLostError(f"{cause}. Check the address, and that they are hosting")
        ending = None
        try:
            request = self._request
            wire.send(Hello(own.code, self._game.name, request.seats[0].axes, request.aids.pace))
            if not isinstance(terms := await wire.receive(first=True), Begin):
                raise RefusingError("the host did not begin a match")
            ending = await self._converse(wire, terms)
        except LinkLostError as error:
            ending = error
        finally:
            await wire.part(ending)
        return ending

    def _take(self, wire: Wire, message: Message) -> None:
        if not isinstance(message, Begin):
            raise RefusingError("a host sent a message that only a guest may")
        try:
            settings = checked_values(self._game.settings_type, message.settings)
        except ArcadeError as error:
            raise RefusingError(f"the host's settings are not valid here ({error})") from None
        personal, own = self._game.personal_settings, self._request
        settings = {key: value for key, value in settings.items() if key not in personal}
        settings |= {key: value for key, value in own.settings.items() if key in personal}
        # Where the host has a time limit, it is the host that ends the match.
        seconds = None if message.seconds else own.seconds
        self._play_together(message, settings, message.hand_axes, seconds)

    def _ask_again(self, wire: Wire) -> None:
        wire.send(Again(self._terms.match if self._terms else 0))
