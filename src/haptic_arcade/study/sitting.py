"""One participant at the window, from the welcome to the last trial."""

from collections.abc import Callable
from functools import partial

from haptic_arcade.display.announcer import Announcer
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import Menu, Page, Showing
from haptic_arcade.display.menu_view import draw_menu
from haptic_arcade.display.notices import draw_loading, draw_notice
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.router import Router
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.speaker import speakers
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.terms import Event
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Report, Start
from haptic_arcade.servo.records import Frame, Header, Result
from haptic_arcade.servo.seat_spec import SeatSpec, parse_seat
from haptic_arcade.servo.session import Session
from haptic_arcade.study import pages, sidebar, wording
from haptic_arcade.study.design import Condition
from haptic_arcade.study.folder import Progress, StudyFolder
from haptic_arcade.study.outlets import Ears, cover, draw_trial
from haptic_arcade.study.records import Rig
from haptic_arcade.study.rigs import check_feels, check_same, rig_of
from haptic_arcade.study.scribe import Scribe
from haptic_arcade.study.trials import demonstration_request, trial_request

_DEMONSTRATING = Condition(haptics=True, picture=True, sound=False)


class Sitting:
    """Of the preferences it uses only keys, speech, the pages' contrast and pads' thresholds."""

    def __init__(
        self,
        screen: Screen,
        session: Session,
        preferences: Preferences,
        folder: StudyFolder,
        entrants: list[Progress],
        seat: SeatSpec,
        resumed: Progress | None,
    ) -> None:
        self.design, self.progress = folder.design, resumed
        self.menu = Menu()
        self.match: LiveMatch | None = None
        self.rig = Rig("")
        """Not known until the servo has settled the seat."""
        self.forces_on = True
        self.preferences = preferences
        self._screen, self._session = screen, session
        screen.overlay.high_contrast = preferences.high_contrast
        self._folder, self._entrants, self._seat = folder, entrants, seat
        self._announcer = Announcer(preferences)
        self._voice = self._announcer.voice
        self._ears = Ears(self._voice, hum_aloud=self.design.hum_aloud)
        self._router = Router(screen, self)
        self._scribe: Scribe | None = None
        self._compiled_share: float | None = None
        self._notice = ""
        self._quitting = self._is_aimed = False
        session.listeners.append(self._hear)
        # Only a match shows which device the seat is, so one is begun and stopped at once.
        probe = demonstration_request(seat, cues=False, weight=False)
        self._play(probe, _DEMONSTRATING, self._greet)

    def run(self) -> None:
        with self._voice, speakers(self._ears.mixer):
            while self._screen.window.is_open and not self._quitting:
                with self._screen.frame() as elapsed_s:
                    for report in self._session.waiting_reports():
                        self._take(report)
                    self._router.read_window()
                    self._announcer.follow(showing := self.menu.showing())
                    self._draw(elapsed_s, showing)

    def close(self) -> None:
        if self._scribe is not None:
            self._scribe.close()

    def quit(self) -> None:
        self._quitting = True

    def welcome(self, resumed: Progress | None) -> None:
        if resumed is not None:
            check_same(self.rig, resumed.entrant)
        self.progress = resumed
        self._show(partial(pages.welcome, self))

    def demonstrate(self) -> None:
        request = demonstration_request(self._seat, cues=True, weight=self.rig.pushes)
        self._play(request, _DEMONSTRATING, lambda: self._show(partial(pages.felt, self)))

    def begin(self) -> None:
        self.progress = self.progress or self._folder.enrol(self.rig, self._entrants)
        self._show(partial(pages.block, self, self.progress, ""))

    def start(self) -> None:
        assert self.progress is not None
        task = self.progress.remaining[0]
        self._scribe = Scribe(self._folder, self.progress, task)
        request = trial_request(self.design, self.progress.entrant, task, self._seat)
        self._play(request, task.condition, partial(self._go_on, self.progress, task.number))

    @property
    def needs_focus(self) -> bool:
        return bool(self.match and self.match.controls.need_focus)

    def command(self, live: LiveMatch, command: str) -> None:
        """There is no scope, and no other view."""
        if command == "forces":
            self._session.send(messages.SwitchForces())
        elif command in ("pause", "help"):
            self._session.send(messages.Pause(True))
            self._show(partial(pages.paused, self))

    def speech_command(self, command: str) -> None:
        """The game's own status would tell of the marble, so only pages are read."""
        if command == "speech":
            self._announcer.switch_speech()
        elif command == "repeat" or not (self.menu.is_open or self._notice):
            self._voice.repeat()
        else:
            self._announcer.read_page([self._notice])

    def resume(self) -> None:
        self.menu.close_all()
        self._is_aimed = False
        if not self.forces_on:
            self._session.send(messages.SwitchForces())
        self._session.send(messages.Pause(False))

    def remember(self) -> None:
        """A study changes no preference."""

    def _play(self, request: Start, condition: Condition, then: Callable[[], None]) -> None:
        self._condition, self._then = condition, then
        is_felt = condition.haptics and not self.design.hum_aloud
        thresholds = self.preferences.pad_thresholds
        self._session.send(messages.Strengths(self.design.strength * is_felt, {}, thresholds))
        self.resume()
        self._session.send(request)

    def _show(self, page: Callable[[], Page]) -> None:
        self.menu.close_all()
        self.menu.open(page)

    def _greet(self) -> None:
        unfinished = [each for each in self._entrants if each.remaining]
        if unfinished and self.progress is None:
            self._show(partial(pages.who, self, unfinished))
        else:
            self.welcome(self.progress)

    def _go_on(self, progress: Progress, number: int) -> None:
        trial = progress.trials[number]
        news = wording.feedback(trial)
        if not progress.remaining:
            self._show(partial(pages.thanks, self, progress.entrant.code))
        elif (task := progress.remaining[0]).block != trial.task.block:
            self._show(partial(pages.block, self, progress, f"{news} {wording.REST}"))
        else:
            self._show(partial(pages.next_trial, self, task, news))

    def _hear(self, report: Report) -> None:
        """On the session's thread, so a trial is saved even while the window is closing."""
        if (scribe := self._scribe) is not None:
            scribe(report)
            if isinstance(report, Result | messages.Failed):
                self._scribe = None
        self._ears.hear(report, self._condition)

    def _take(self, report: Report) -> None:
        live = self.match
        match report:
            case messages.Compiling(share_done):
                self._compiled_share = share_done
            case messages.Opening(text) | messages.Gauge(notice=text):
                self._notify(text)
            case messages.Held() if live is not None:
                live.held = report
                self._notify(report.reason)
            case messages.PadPressed(button):
                self._router.press_pad(button.removeprefix("stick_"))
            case messages.Forces(on):
                self.forces_on = on
                if live is not None and not on:
                    self.command(live, "pause")
            case messages.Failed(reason, fatal):
                if fatal or not self.rig.seat:
                    raise ArcadeError(reason)
                self._offer_again(reason)
            case Header():
                self._open(report)
            case Frame() if live is not None:
                live.frames.append(report)
            case Event() if live is not None:
                live.events.append(report)
            case Result():
                self.match, self._notice = None, ""
                self._then()

    def _notify(self, text: str) -> None:
        if text != self._notice:
            self._notice = text
            self._voice.say(text)

    def _open(self, header: Header) -> None:
        rig = rig_of(header.seats[0], self.preferences)
        check_feels(rig, self.design)
        if self.progress is not None:
            check_same(rig, self.progress.entrant)
        if self.rig.seat:
            viewport, keys = self._screen.viewport, self.preferences.keys
            self.match = LiveMatch(viewport, header.game, header, keys, self._session.send)
        else:
            self._seat = parse_seat(header.seats[0].seat)
            self._session.send(messages.Stop())
        self.rig = rig

    def _offer_again(self, reason: str) -> None:
        self.match, self._notice = None, ""
        if self.progress is None:
            self.welcome(None)
        else:
            self.begin()
        self.menu.notice = reason

    def _draw(self, elapsed_s: float, showing: Showing | None) -> None:
        overlay, live = self._screen.overlay, self.match
        self._router.drew_menu = self.menu.is_open
        past = live.advance(elapsed_s) if live else []
        if live and past and not (self.menu.is_open or live.held.held):
            self._aim(live)
            draw_trial(overlay, live, past[-1], self._condition)
        else:
            cover(overlay)  # a pause gives no time to study the maze
        if not self.rig.seat:
            draw_loading(overlay, self._compiled_share)
        if showing is not None:
            if self.progress is not None:
                sidebar.draw_progress(overlay, self.progress)
            elif self.design.haptics != "off" and (self.rig.vibrates or self.design.hum_aloud):
                sidebar.draw_hum(overlay)
            draw_menu(overlay, showing)
        if self._notice:
            draw_notice(overlay, [self._notice], 0)

    def _aim(self, live: LiveMatch) -> None:
        live.view.stage.aim(live.view.cameras[0])
        if not self._is_aimed:
            self._is_aimed = True
            self._session.send(messages.Look(*live.view.stage.screen_axes))
            live.controls.put_pointer_on_hand(self._screen.window, live.frames)
