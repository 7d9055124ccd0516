"""What a host and a guest both do: carry one connection's packets, and play alone without one.

All of it runs on a thread of its own in the main process, so the servo never meets the network.
"""

import asyncio
import contextlib
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping

from msgspec import structs

from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.catalog import find_game
from haptic_arcade.games.options import Value
from haptic_arcade.games.sharing import SharedGame
from haptic_arcade.netplay.invitation import Invitation
from haptic_arcade.netplay.wire import (
    PARTING_S,
    SILENCE_S,
    Alive,
    Begin,
    LinkLostError,
    Message,
    RefusingError,
    Wire,
)
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Report, Start
from haptic_arcade.servo.peer.packets import SYNC_HZ, Packet
from haptic_arcade.servo.records import Result
from haptic_arcade.servo.seat_spec import SeatSpec
from haptic_arcade.servo.session import Session

HEARTBEAT_S = 0.5
# The other machine may have to compile its physics first.
FIRST_PACKET_WITHIN_S = 40.0
SHORTEST_SOLO_S = 0.1


class Meeting(ABC):
    """`request` is the match as this player would have it. Its first seat is theirs."""

    def __init__(self, session: Session, request: Start, invitation: Invitation) -> None:
        game = find_game(request.game)
        if not issubclass(game, SharedGame):
            raise ArcadeError(f"{game.title} cannot be played over a network.")
        self._session, self._request, self._invitation, self._game = (
            session,
            request,
            invitation,
            game,
        )
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="network", daemon=True)
        self._wire: Wire | None = None
        self._terms: Begin | None = None
        """Of the latest match between the two."""
        self._asked: Start | None = None
        self._running: Start | None = None
        self._has_met = self._is_playing = self._is_closing = False
        self._heard: Packet | None = None
        self._told: Packet | None = None
        self._heard_s = 0.0
        self._solo_count = 0

    def open(self) -> None:
        self._thread.start()
        self._session.listeners = [*self._session.listeners, self._listen]
        try:
            asyncio.run_coroutine_threadsafe(self._set_out(), self._loop).result()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._session.listeners = [each for each in self._session.listeners if each != self._listen]
        asyncio.run_coroutine_threadsafe(self._leave(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def rematch(self) -> None:
        self._loop.call_soon_threadsafe(
            lambda: self._ask_again(self._wire) if self._wire else self._play_alone(None)
        )

    @abstractmethod
    async def _set_out(self) -> None:
        """Start to look for the other player, and return at once."""

    @abstractmethod
    def _ask_again(self, wire: Wire) -> None: ...

    @abstractmethod
    def _take(self, wire: Wire, message: Message) -> None:
        """Anything but a packet or a heartbeat."""

    @abstractmethod
    def _notice_alone(self) -> str: ...

    async def _leave(self) -> None:
        self._is_closing = True
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _converse(self, wire: Wire, opening: Message) -> LinkLostError:
        """Until the link is lost. Forces from it end then, before any goodbye is said."""
        self._wire = wire
        self._session.post(messages.Notice(""))
        heartbeat = asyncio.create_task(self._beat(wire))
        try:
            self._take(wire, opening)
            while True:
                match await wire.receive():
                    case Packet() as packet:
                        self._pass_on(packet)
                    case Alive():
                        pass
                    case message:
                        self._take(wire, message)
        except LinkLostError as error:
            # After its last packet, the match here comes to its own end.
            if self._is_playing and not self._have_they_ended:
                if any(p.finished or p.ended_s for p in (self._told, self._heard) if p):
                    self._session.send(messages.Heard(None))
                else:
                    self._play_out_alone()
            # If both ends finished the match, this one may well be about to leave too.
            self._loop.call_later(2 * PARTING_S * self._have_they_ended, self._tell_of_loss, error)
            return error
        finally:
            self._wire = None
            heartbeat.cancel()

    def _tell_of_loss(self, error: LinkLostError) -> None:
        if self._wire is None:
            goes_on = error.may_retry or self._invitation.is_host
            notice = (
                f"The link to the other player is lost: {error}. {self._notice_alone() * goes_on}"
            )
            self._session.post(messages.Notice(notice))

    async def _beat(self, wire: Wire) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            wire.send(Alive())
            patience_s = SILENCE_S if self._heard else FIRST_PACKET_WITHIN_S
            if not self._expects_play:
                self._heard_s = time.monotonic()
            elif time.monotonic() - self._heard_s > patience_s:
                cause = f"no play came for {patience_s:g} seconds"
                wire.fail(RefusingError(cause, may_retry=True))

    @property
    def _have_they_ended(self) -> bool:
        return self._heard is not None and self._heard.ended_s is not None

    @property
    def _expects_play(self) -> bool:
        """No packets come while either side is paused, or before this side has begun."""
        paused = any(packet.paused for packet in (self._told, self._heard) if packet)
        return self._is_playing and bool(self._told) and not (paused or self._have_they_ended)

    def _pass_on(self, packet: Packet) -> None:
        if self._is_playing and self._terms is not None and packet.match == self._terms.match:
            self._heard, self._heard_s, self._has_met = packet, time.monotonic(), True
            self._session.send(messages.Heard(packet))

    def _play_together(
        self, terms: Begin, settings: Mapping[str, Value], their_axes: int, seconds: float | None
    ) -> None:
        self._terms, self._is_playing, self._heard, self._told = terms, True, None, None
        self._heard_s = time.monotonic()
        seats = (self._request.seats[0], SeatSpec("peer", peer_axes=their_axes))
        self._ask(
            structs.replace(
                self._request,
                seats=seats if self._invitation.is_host else seats[::-1],
                seed=terms.seed,
                seconds=seconds,
                settings={k: v for k, v in settings.items() if k not in self._game.solo_settings},
                shared_match=terms.match,
                aids=structs.replace(self._request.aids, pace=terms.pace),
            )
        )

    def _play_out_alone(self) -> None:
        """For whatever time the match had left."""
        seconds = (self._terms and self._terms.seconds) or self._request.seconds
        played_s = self._told.tick / SYNC_HZ if self._told else 0.0
        self._play_alone(seconds and max(seconds - played_s, SHORTEST_SOLO_S))

    def _play_alone(self, seconds: float | None) -> None:
        """Until the two have first played, it is only a warm-up, and its time does not count."""
        self._is_playing = False
        self._solo_count += 1
        self._ask(
            structs.replace(
                self._request,
                seed=self._request.seed ^ self._solo_count,
                seconds=seconds if self._has_met else None,
                settings={**self._request.settings, **self._game.solo_settings},
                purpose="match" if self._has_met else "warm-up",
            )
        )

    def _ask(self, request: Start) -> None:
        if not self._is_closing:
            self._asked = request
            self._session.send(request)

    def _listen(self, report: Report) -> None:
        """On the session's thread."""
        if isinstance(report, messages.Told | messages.Begun | messages.Refused | Result):
            with contextlib.suppress(RuntimeError):  # the meeting has just been closed
                self._loop.call_soon_threadsafe(self._follow, report)

    def _follow(self, report: Report) -> None:
        match report:
            case messages.Begun(request):
                self._running = request
            case _ if self._running != self._asked:
                return
            case messages.Told(packet) if self._wire is not None:
                self._told = packet
                self._wire.send(packet)
            case messages.Refused(cause):
                self._play_out_alone()
                if self._wire is not None:
                    self._wire.fail(RefusingError(f"the play that came was not valid ({cause})"))
            case Result() if not self._has_met:
                self._play_alone(None)
            case Result():
                self._is_playing = False
