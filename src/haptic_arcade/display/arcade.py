"""The program in the window: menus around matches that the servo plays."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from haptic_arcade.devices.kinds import Address
from haptic_arcade.display import match_pages, pages
from haptic_arcade.display.announcer import Announcer
from haptic_arcade.display.best_times import BestTimes
from haptic_arcade.display.booking import Booking, fresh_seed
from haptic_arcade.display.commentary import result_words
from haptic_arcade.display.cue_sound import CueSoundMixer
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import Menu
from haptic_arcade.display.notices import HINT_S
from haptic_arcade.display.painter import Painter
from haptic_arcade.display.preferences import Overrides, Preferences
from haptic_arcade.display.router import Router
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.speaker import speakers
from haptic_arcade.display.speech import sentences
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.catalog import find_game
from haptic_arcade.games.terms import Event
from haptic_arcade.netplay.invitation import Invitation
from haptic_arcade.physics import Vec3
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Report, Start
from haptic_arcade.servo.records import Frame, Header, Result
from haptic_arcade.servo.seat_spec import parse_seat
from haptic_arcade.servo.session import Session

if TYPE_CHECKING:
    from haptic_arcade.games.glossary import Entry


class Arcade:
    """With `first` it opens on that match, and with `once` it closes when that match ends."""

    def __init__(
        self,
        screen: Screen,
        session: Session,
        preferences: Preferences,
        first: Start | None = None,
        *,
        once: bool = False,
        invitation: Invitation | None = None,
        overrides: Overrides | None = None,
        broadcast_link: str = "",
    ) -> None:
        self._overrides = overrides or Overrides(preferences, {})
        self._announcer = Announcer(preferences)
        self.voice = self._announcer.voice
        """Close it after the session, so that no force waits for the last words."""
        self.broadcast_link = broadcast_link
        self.menu = Menu()
        self.preferences = preferences
        self.best_times = BestTimes()
        self.pads: Sequence[messages.PadInfo] = ()
        self.devices: Sequence[Address] = ()
        self.match: LiveMatch | None = None
        self._screen, self._session, self._once = screen, session, once
        self._sound = CueSoundMixer()
        self._booking, self._first = Booking(session, preferences), first
        self._in_play = self._quitting = False
        self._router = Router(screen, self)
        self._painter = Painter(screen, self._booking, preferences, self.best_times, self._look)
        session.listeners += [self._hear, self.best_times]
        self._apply_preferences()
        if first is None:
            self.go_home()
        else:
            self._booking.start(first, invitation)

    def sounding(self) -> AbstractContextManager[None]:
        return speakers(self._sound)

    def run(self) -> None:
        # Sound can wait for the first picture; loading it sooner would slow the servo's start.
        going = True
        try:
            while going and self.match is None:
                going = self.step()
            with self.sounding():
                while going:
                    going = self.step()
        finally:
            self._booking.leave_meeting()

    def step(self) -> bool:
        """Do one frame, and say whether to go on."""
        with self._screen.frame() as elapsed_s:
            for report in self._session.waiting_reports():
                self._take(report)
            self._router.read_window()
            showing = self.menu.showing() if self.match else None
            self._router.drew_menu = showing is not None
            self._announcer.follow(showing)
            self._painter.draw(elapsed_s, self.match, showing, self._announcer.caption)
        return self._screen.window.is_open and not self._quitting

    @property
    def needs_focus(self) -> bool:
        """Over a network, a look at another window must not stop the other player too."""
        return bool(self.match and self.match.controls.need_focus and not self._booking.meeting)

    def play(self, game: str, invitation: Invitation | None = None) -> None:
        seats = tuple(
            map(parse_seat, self.preferences.seats_for(turns=find_game(game).takes_turns))
        )
        settings = dict(self.preferences.games.get(game, {}))
        self._booking.start(
            Start(game, seats, fresh_seed(), None, settings, windowed=True), invitation
        )

    def rematch(self) -> None:
        self._booking.start_again()
        if self._booking.meeting is not None:  # the other machine may take a while to answer
            self.menu.close_all()

    def resume(self) -> None:
        self.menu.close_all()
        self._booking.pause(False)

    def leave_meeting(self) -> None:
        """From the page that was joining one. The backdrop may have run out meanwhile."""
        if self._booking.meeting is not None:
            self._booking.start_backdrop()

    def go_home(self) -> None:
        self.menu.close_all()
        self.menu.open(partial(pages.home, self))
        self._booking.start_backdrop()

    def quit(self) -> None:
        self._quitting = True

    def remember(self) -> None:
        self._apply_preferences()
        try:
            self._overrides.save_the_rest()
        except ArcadeError as error:
            self.menu.notice = str(error)

    def try_pad(self, number: int, motor: int | None = None) -> None:
        self._session.send(messages.TryPad(number, motor))

    def try_entry(self, entry: "Entry", *, on_pads: bool) -> None:
        self._sound.play(entry.tones, entry.pan)
        if entry.cue is not None and on_pads and self._painter.forces_on:
            self._session.send(messages.TryCue(entry.cue))
        elif entry.cue is not None:
            self._sound.hum(entry.cue)

    def await_key(self, take: Callable[[str], None]) -> None:
        self._router.await_key(take)

    def show_off(self, game: str) -> None:
        """Have bots play a game silently behind the menu, unless they already are."""
        booking = self._booking
        if not (booking.request and booking.is_backdrop and booking.request.game == game):
            booking.start_backdrop(game)

    def _apply_preferences(self) -> None:
        self._sound.set_volumes(self.preferences)
        self._session.send(self.preferences.strengths)

    def _hear(self, report: Report) -> None:
        if isinstance(report, Header) or not self._booking.is_backdrop:
            self._sound.hear(report)

    def _take(self, report: Report) -> None:
        booking = self._booking
        self._painter.hear(report)
        if not isinstance(report, Frame | Event | messages.Held):
            self._announcer.hear(report)
        match report:
            case messages.Status(text):
                self._announcer.answer(sentences(text, *self._notices()) or "Nothing to report.")
            case messages.Found(pads, devices):
                self.pads, self.devices = pads, devices
            case messages.PadPressed(button):
                self._router.press_pad(button.removeprefix("stick_"))
            case messages.Failed():
                self._fail(report)
            case messages.Notice(text) if booking.meeting is not None:
                booking.notice = text
            case messages.Unjoined(reason) if booking.meeting is not None:
                if self.match is None:
                    raise ArcadeError(reason)
                self.leave_meeting()
                self.menu.notice = reason
            case messages.Begun(request):
                booking.note_begun(request)
            case Header() if booking.has_begun and booking.request is not None:
                self._begin(booking.request.game, report)
            case _ if self.match is not None and not booking.is_awaited:
                self._follow(self.match, report)

    def _begin(self, game: str, header: Header) -> None:
        booking, viewport = self._booking, self._screen.viewport
        self.match = LiveMatch(viewport, game, header, self.preferences.keys, self._session.send)
        booking.is_awaited, self._in_play = False, not booking.is_backdrop
        if self._in_play:
            self.menu.close_all()
            self._announcer.introduce(self.match, booking.notice, self.broadcast_link)
        if booking.is_paused:  # the other machine began it, and this player may have let go
            self.command(self.match, "pause")

    def _follow(self, live: LiveMatch, report: Report) -> None:
        booking = self._booking
        match report:
            case Frame():
                live.frames.append(report)
            case Event():
                live.events.append(report)
                # A join code takes a while to say, and must not be cut off.
                if not (booking.is_backdrop or (booking.notice and report.time_s < HINT_S)):
                    self._announcer.hear(report)
            case messages.Gauge(player, notice=notice):
                live.device_notices[player] = notice
            case messages.Held():
                live.held = report
                if self._in_play:
                    self._announcer.hear(report)
            case messages.Retuned(settings) if booking.request is not None:
                merged = booking.request.settings | settings
                booking.request = structs.replace(booking.request, settings=merged)
                self.preferences.games.setdefault(live.header.game, {}).update(settings)
                self.remember()
            case Result() if booking.is_backdrop:
                if booking.meeting is None:
                    booking.start_backdrop()
            case Result() if self._once:
                self._quitting = True
                self.voice.say(result_words(report))
            case Result():
                booking.pause(True)
                self.menu.close_all()
                self.menu.open(partial(match_pages.outcome, self, live, report))

    def _fail(self, failure: messages.Failed) -> None:
        # A match that was named on the command line fails there too.
        booking = self._booking
        named = self._first and booking.request and self._first.seed == booking.request.seed
        if failure.fatal or named or booking.is_backdrop or self.match is None:
            raise ArcadeError(failure.reason)
        if booking.is_awaited and self.match is not None and not self._in_play:
            booking.start_backdrop()  # it never began, so stay on the page that set it up
        else:
            self.go_home()
        self.menu.notice = failure.reason

    def command(self, live: LiveMatch, command: str) -> None:
        preferences = self.preferences
        if command == "view":
            preferences.view = live.view.camera_after(preferences.view).name
            self.voice.say(f"{preferences.view} view")
            self.remember()
        elif command == "forces":
            self._session.send(messages.SwitchForces())
        elif command == "scope":
            preferences.scope = not preferences.scope
            self.voice.say(f"Scope {'on' if preferences.scope else 'off'}")
            self.remember()
        else:
            self._booking.pause(True)
            page = match_pages.help_page if command == "help" else match_pages.paused
            self.menu.open(partial(page, self, live))

    def speech_command(self, command: str) -> None:
        if command == "speech":
            self._announcer.switch_speech()
            self.remember()
        elif command == "repeat":
            self.voice.repeat()
        elif self.menu.is_open or self.match is None:
            self._announcer.read_page(self._notices())
        else:
            self._session.send(messages.AskStatus())

    def _notices(self) -> list[str]:
        return self._painter.notices(self.match, in_menu=self.menu.is_open)

    def _look(self, right: Vec3, up: Vec3) -> None:
        self._sound.screen_right = right
        self._session.send(messages.Look(right, up))
