"""Turns the window's keys and pointer into commands for the seats that use them."""

import itertools
import time
from collections.abc import Callable, Sequence

import numpy as np

from haptic_arcade.display.keymap import Keymap, action_bindings
from haptic_arcade.display.match_view import MatchView
from haptic_arcade.display.window import Key, Window
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Command
from haptic_arcade.servo.records import Frame


class Controls:
    def __init__(
        self, view: MatchView, changed_keys: dict[str, str], send: Callable[[Command], None]
    ) -> None:
        self._view, self._send = view, send
        header = view.header
        self.keymap = Keymap(changed_keys, action_bindings(header.game, header.actions))
        sources = [seat.source for seat in header.seats]
        self.mouse_player = sources.index("mouse") if "mouse" in sources else None
        typists = [player for player, source in enumerate(sources) if source == "keys"]
        # One player at the keyboard may use either set of keys.
        self.key_sets = {
            player: (1, 2) if len(typists) == 1 else (order + 1,)
            for order, player in enumerate(typists)
        }
        self._steers: dict[int, messages.Steer] = {}
        self._pointer: tuple[float, float] | None = None

    @property
    def need_focus(self) -> bool:
        return self.mouse_player is not None or bool(self.key_sets)

    def put_pointer_on_hand(self, window: Window, frames: Sequence[Frame]) -> None:
        """After a menu or a change of view, so that the next move is not a leap."""
        if self.mouse_player is not None:
            samples = frames[-1].seats[self.mouse_player].samples if frames else []
            home = self._view.header.seats[self.mouse_player].reach.home
            window.move_pointer(*self._view.stage.pixel_of(samples[1:4] or home))
            self._pointer = window.pointer

    def press(self, key: Key) -> None:
        if not key.repeat and (action := self._action_keys().get(key.name)):
            self._send(messages.Act(self._view.header.first_person, action, key.pressed))

    def poll(self, window: Window) -> None:
        # A key that gives one of the game's actions does not also move.
        held = window.held - self._action_keys().keys()
        for player, key_sets in self.key_sets.items():
            up, left, down, right, boost = (
                any(self.keymap[f"keys{key_set}.{what}"] in held for key_set in key_sets)
                for what in ("up", "left", "down", "right", "boost")
            )
            steer = messages.Steer(player, float(right - left), float(up - down), boost)
            if steer != self._steers.get(player):
                self._steers[player] = steer
                self._send(steer)

        pointer = window.pointer
        if self.mouse_player is None or pointer is None:
            return
        # The hand waits at home until the pointer first moves.
        if self._pointer not in (None, pointer):
            reach = self._view.header.seats[self.mouse_player].reach
            at = self._view.stage.point_under(pointer, reach)
            self._send(messages.Point(self.mouse_player, at, time.perf_counter()))
        self._pointer = pointer

    def _action_keys(self) -> dict[str, str]:
        header, keymap = self._view.header, self.keymap
        keys = {keymap[f"{header.game}.{action.name}"]: action.name for action in header.actions}
        # An action gives a borrowed direction key back when the screen shows the hand moving so.
        screen_up = self._view.stage.screen_axes[1]
        for player, key_sets in self.key_sets.items():
            if any(abs(np.dot(axis, screen_up)) > 0.3 for axis in header.seats[player].reach.axes):
                for key_set, way in itertools.product(key_sets, ("up", "down")):
                    keys.pop(keymap[f"keys{key_set}.{way}"], None)
        return keys
