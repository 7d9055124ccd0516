"""Draws each frame of the program: the match, the menu over it, and the notices that stand."""

from collections.abc import Callable

from haptic_arcade.display.best_times import BestTimes
from haptic_arcade.display.booking import Booking
from haptic_arcade.display.keymap import key_title
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import WIDTH, Showing
from haptic_arcade.display.menu_view import draw_menu
from haptic_arcade.display.notices import draw_advice, draw_loading, draw_notice
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.screen import Screen
from haptic_arcade.physics import Vec3
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Report


class Painter:
    """`on_look` is given the screen's right and up whenever the view changes."""

    def __init__(
        self,
        screen: Screen,
        booking: Booking,
        preferences: Preferences,
        best_times: BestTimes,
        on_look: Callable[[Vec3, Vec3], None],
    ) -> None:
        self.forces_on = True
        self._screen, self._booking, self._preferences = screen, booking, preferences
        self._best_times, self._on_look = best_times, on_look
        self._compiled_share: float | None = None
        self._opening = ""
        self._looked: object = None

    def hear(self, report: Report) -> None:
        match report:
            case messages.Compiling(share_done):
                self._compiled_share = share_done
            case messages.Found():
                self._compiled_share = None
            case messages.Opening(text):
                self._opening = text
            case messages.Forces(on):
                self.forces_on = on

    def notices(self, live: LiveMatch | None, *, in_menu: bool) -> list[str]:
        """Those that hold until something changes."""
        lines = [self._booking.notice, self._opening]
        if live is not None and not in_menu:
            lines += dict.fromkeys(live.device_notices.values())
        if live is not None and not self.forces_on:
            key = key_title(live.controls.keymap["forces"])
            lines.append(
                f"Forces and motors are off. {key}, or the right stick's button, starts them."
            )
        return list(filter(None, lines))

    def draw(
        self, elapsed_s: float, live: LiveMatch | None, showing: Showing | None, caption: str
    ) -> None:
        overlay, in_menu = self._screen.overlay, showing is not None
        overlay.high_contrast = self._preferences.high_contrast
        if live is None:
            draw_loading(overlay, self._compiled_share)
        else:
            self._aim(live, in_menu=in_menu)
            past = live.advance(elapsed_s)
            if showing is not None:
                draw_menu(overlay, showing)
            elif past:
                live.view.draw_readouts(overlay, past, scope=self._preferences.scope)
                draw_advice(overlay, live, self._best_times)
        # The answer to the status key includes the notices.
        if lines := [caption] if caption else self.notices(live, in_menu=in_menu):
            draw_notice(overlay, lines, WIDTH * in_menu)

    def _aim(self, live: LiveMatch, *, in_menu: bool) -> None:
        view, preferences = live.view, self._preferences
        view.set_contrast(is_high=preferences.high_contrast)
        camera = view.camera_named("" if self._booking.is_backdrop else preferences.view)
        crowded = in_menu or preferences.scope
        shift = in_menu * WIDTH / self._screen.overlay.width / 2
        view.stage.aim(camera, shift=shift, crowded=crowded)
        if (live, camera, in_menu, crowded) != self._looked:
            self._looked = (live, camera, in_menu, crowded)
            self._on_look(*view.stage.screen_axes)
            if not in_menu:
                live.controls.put_pointer_on_hand(self._screen.window, live.frames)
