"""Sends each key, click and pad button to the menu, the match or the program."""

import time
from collections.abc import Callable
from typing import Protocol

from haptic_arcade.display.announcer import SPEECH_COMMANDS
from haptic_arcade.display.keymap import Keymap
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import KEY_MOVES, PAD_MOVES, Menu
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.screen import Screen
from haptic_arcade.display.window import Key
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.checking import is_bindable

_PAD_COMMANDS = {"start": "pause", "back": "help", "y": "view", "x": "scope"}
_PAD_SPEECH_IN_MENUS = {"leftstick": "status", "y": "repeat"}
# These swing and jump in play, and choose in a menu. Somebody who is still hammering one as the
# match ends has not asked for a rematch, so it counts again only after a rest.
_HAMMERED = ("enter", "space", "mouse1", "pad a")
_REST_S = 0.6


class Program(Protocol):
    menu: Menu
    match: LiveMatch | None
    preferences: Preferences

    @property
    def needs_focus(self) -> bool: ...
    def command(self, live: LiveMatch, command: str) -> None: ...
    def speech_command(self, command: str) -> None: ...
    def resume(self) -> None: ...
    def remember(self) -> None: ...


class Router:
    def __init__(self, screen: Screen, program: Program) -> None:
        self.drew_menu = False
        self._screen, self._program, self._menu = screen, program, program.menu
        self._key_taker: Callable[[str], None] | None = None
        self._pointer = screen.window.pointer
        self._focused = False
        self._rested_at_s = 0.0

    def await_key(self, take: Callable[[str], None]) -> None:
        self._key_taker = take
        self._menu.notice = "Press the new key, or Esc to keep the old one."

    def read_window(self) -> None:
        window = self._screen.window
        pointer = window.pointer
        if pointer and pointer != self._pointer and self._menu.is_open and not self._key_taker:
            self._menu.point(*self._screen.overlay.from_pixels(pointer), click=False)
        self._pointer = pointer
        # Before the keys, since losing focus lets go of them all.
        live = None if self._menu.is_open else self._program.match
        if live and self._focused and not window.has_focus and self._program.needs_focus:
            self._program.command(live, "pause")
        self._focused = window.has_focus
        for key in window.take_keys():
            self._press_key(key)
        live = None if self._menu.is_open else self._program.match
        # On the frame that a menu closes, the pointer is still where the menu left it.
        if live is not None and not self.drew_menu:
            live.controls.poll(window)
        window.capture_pointer(live is not None and bool(live.controls.mouse_players))

    def _is_left_over(self, press: str) -> bool:
        """From a match that has just ended."""
        now_s, in_menu = time.monotonic(), self._menu.is_open
        is_hammering = press in _HAMMERED and (not in_menu or now_s < self._rested_at_s)
        self._rested_at_s = now_s + _REST_S if is_hammering else 0.0
        return is_hammering and in_menu

    def _press_key(self, key: Key) -> None:
        live, fresh = self._program.match, key.pressed and not key.repeat
        if fresh and key.name != "typed" and self._is_left_over(key.name):
            return
        keymap = live.controls.keymap if live else Keymap(self._program.preferences.keys)
        spoken = keymap.name_of(key.name, SPEECH_COMMANDS) if fresh else None
        if self._key_taker is not None:
            if fresh and (key.name == "escape" or is_bindable(key.name)):
                self._finish_binding(None if key.name == "escape" else key.name)
        elif key.name == "f11" and fresh:
            self._screen.window.toggle_fullscreen()
        elif self._menu.is_open and key.pressed:
            if self._menu.type(key.name, key.typed):
                return
            move = KEY_MOVES.get(key.name)
            if key.name == "mouse1" and self._pointer:
                self._menu.point(*self._screen.overlay.from_pixels(self._pointer), click=True)
            elif move and (fresh or move not in ("choose", "back")):
                self._menu.move(move)
            elif fresh and live and live.held.held and key.name == keymap["pause"]:
                self._program.resume()
            elif spoken:
                self._program.speech_command(spoken)
        elif spoken:
            self._program.speech_command(spoken)
            if live is not None:  # a user's game may have an action on the same key
                live.controls.press(key)
        elif live is not None:
            live.controls.press(key)
            commands = {keymap[name]: name for name in ("view", "scope", "help", "pause", "forces")}
            commands |= {"escape": "pause", "f1": "help"}
            if fresh and key.name in commands:
                self._program.command(live, commands[key.name])

    def _finish_binding(self, key: str | None) -> None:
        take, self._key_taker, self._menu.notice = self._key_taker, None, ""
        if take is not None and key is not None:
            try:
                take(key)
            except ArcadeError as error:
                self._menu.notice = str(error)
            self._program.remember()

    def press_pad(self, button: str) -> None:
        if self._is_left_over(f"pad {button}"):
            return
        if self._key_taker is not None:
            self._finish_binding(None)
        elif self._menu.is_open:
            if button in PAD_MOVES:
                self._menu.move(PAD_MOVES[button])
            elif button in _PAD_SPEECH_IN_MENUS:
                self._program.speech_command(_PAD_SPEECH_IN_MENUS[button])
        elif self._program.match is not None and button in _PAD_COMMANDS:
            self._program.command(self._program.match, _PAD_COMMANDS[button])
