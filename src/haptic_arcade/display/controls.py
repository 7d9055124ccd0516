"""Turns the window's keys and pointer into commands for the seats that use them."""

import time
from collections.abc import Callable

from haptic_arcade.display.keymap import Keymap, action_bindings
from haptic_arcade.display.match_view import MatchView
from haptic_arcade.display.window import Key, Window
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Command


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
        self._actor = next((n for n, source in enumerate(sources) if source != "bot"), 0)
        self._steers: dict[int, messages.Steer] = {}
        self._pointer: tuple[float, float] | None = None

    def press(self, key: Key) -> None:
        if not key.repeat and (action := self._action_keys().get(key.name)):
            self._send(messages.Act(self._actor, action, key.pressed))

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
        header = self._view.header
        return {self.keymap[f"{header.game}.{act.name}"]: act.name for act in header.actions}
