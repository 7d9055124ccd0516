"""Which match the servo is asked to play: the player's, a backdrop, or one that a meeting began."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from msgspec import structs

from haptic_arcade.display.preferences import Preferences
from haptic_arcade.games.catalog import BUILT_IN
from haptic_arcade.netplay import meet
from haptic_arcade.netplay.invitation import Invitation
from haptic_arcade.servo.messages import Pause, Start
from haptic_arcade.servo.seat_spec import SeatSpec
from haptic_arcade.servo.session import Session

if TYPE_CHECKING:
    from haptic_arcade.netplay.meeting import Meeting


def fresh_seed() -> int:
    return random.randrange(1_000_000)


class Booking:
    def __init__(self, session: Session, preferences: Preferences) -> None:
        self.request: Start | None = None
        self.meeting: Meeting | None = None
        self.notice = ""
        """How the meeting stands."""
        self.is_awaited = False
        """Until the request's header has come, reports are of some earlier match."""
        self.is_paused = False
        self._session, self._preferences = session, preferences
        self._begun: Start | None = None

    @property
    def is_backdrop(self) -> bool:
        return self.request is not None and self.request.purpose == "backdrop"

    @property
    def has_begun(self) -> bool:
        return self._begun == self.request

    def start(self, request: Start, invitation: Invitation | None = None) -> None:
        self.leave_meeting()
        if request.purpose != "backdrop":
            request = structs.replace(request, aids=self._preferences.aids)
        if invitation is not None:
            self.meeting = meet(self._session, request, invitation)
            return
        self.request, self.is_awaited = request, True
        self._session.send(request)
        self.pause(False)

    def start_again(self) -> None:
        if self.meeting is not None:
            self.meeting.rematch()
            self.pause(False)
        elif self.request is not None:
            self.start(structs.replace(self.request, seed=fresh_seed()))

    def start_backdrop(self, game: str | None = None) -> None:
        """Bots play silently behind the menu: by default the last game, if it is one of ours."""
        game = game or (self.request.game if self.request else "")
        game = game if game in BUILT_IN else next(iter(BUILT_IN))  # a fault here ends the program
        self.start(Start(game, (SeatSpec("bot", "hard"),) * 2, fresh_seed(), purpose="backdrop"))

    def note_begun(self, request: Start) -> None:
        self._begun = request
        if self.meeting is not None:
            self.request, self.is_awaited = request, True

    def pause(self, paused: bool) -> None:
        self.is_paused = paused
        self._session.send(Pause(paused))

    def leave_meeting(self) -> None:
        meeting, self.meeting, self.notice = self.meeting, None, ""
        if meeting is not None:
            meeting.close()
