"""Speaks for the window: its menus, its match, and the keys that ask for speech."""

import time
from collections.abc import Sequence

from haptic_arcade.display.commentary import ON_AIR, Bulletins, Commentary, line_up, with_code_spelt
from haptic_arcade.display.help_text import how_to_move
from haptic_arcade.display.keymap import Keymap, key_title
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import Showing
from haptic_arcade.display.narration import all_rows, what_changed, whole_page
from haptic_arcade.display.preferences import Preferences, Speech
from haptic_arcade.display.speech import Voice, sentences
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Report

SPEECH_COMMANDS = ("status", "repeat", "speech")
CAPTION_S = 5.0
# The pause page tells of it.
_PAUSED_BY_PLAYER = messages.Held(True)


class Announcer:
    def __init__(self, preferences: Preferences) -> None:
        self.voice = Voice(preferences)
        self._preferences = preferences
        self._bulletins, self._commentary = Bulletins(), Commentary(self.voice)
        self._switched_on: Speech = "on"
        self._showing: Showing | None = None
        self._reports: list[Report] = []
        self._caption, self._caption_until_s = "", 0.0

    @property
    def caption(self) -> str:
        """For a while, the answer to a key, so that it does something with speech off too."""
        return self._caption if time.monotonic() < self._caption_until_s else ""

    def answer(self, text: str) -> None:
        self._caption, self._caption_until_s = text, time.monotonic() + CAPTION_S
        self.voice.say(with_code_spelt(text))

    def hear(self, report: Report) -> None:
        """It is said after the menu, which would otherwise cut it off."""
        self._reports.append(report)

    def follow(self, showing: Showing | None) -> None:
        """Call it on every frame."""
        if showing is not None:
            if self._showing is None:
                self._caption = ""
            self.voice.say(what_changed(self._showing, showing))
        self._showing, reports, self._reports = showing, self._reports, []
        for report in reports:
            bulletin = self._bulletins.of(report)
            if report != _PAUSED_BY_PLAYER:
                self.voice.say_news(bulletin)
            self._commentary.hear(report)

    def introduce(self, live: LiveMatch, notice: str, broadcast_link: str) -> None:
        header, player = live.header, live.header.first_person
        how = how_to_move(header, live.controls, player) if header.seats[player].is_person else ""
        keymap = live.controls.keymap
        keys = f"{key_title(keymap['status'])} for status, {key_title(keymap['help'])} for help"
        self._showing = None
        self.voice.say(
            sentences(
                with_code_spelt(notice),
                line_up(header),
                how,
                keys,
                ON_AIR if broadcast_link else "",
            )
        )

    def read_page(self, notices: Sequence[str]) -> None:
        page = [whole_page(self._showing), all_rows(self._showing)] if self._showing else []
        self.voice.say(sentences(*map(with_code_spelt, notices), *page))

    def switch_speech(self) -> None:
        preferences = self._preferences
        if preferences.speech == "off" or (
            preferences.speech == "auto" and not self.voice.is_heard
        ):
            preferences.speech = self._switched_on
            self.answer("Speech is on.")
            if self._showing is not None:
                self.voice.say(whole_page(self._showing), interrupt=False)
        else:
            key = key_title(Keymap(preferences.keys)["speech"])
            self._switched_on = "terminal" if preferences.speech == "terminal" else "on"
            preferences.speech = "off"
            self.answer(f"Speech is off. {key} turns it on.")
