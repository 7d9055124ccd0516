"""Turns the window's keys and pointer into commands for the seats that use them."""

import itertools
import time
from collections.abc import Callable, Sequence

import numpy as np

from haptic_arcade.display.keymap import DIRECTIONS, Keymap, action_bindings
from haptic_arcade.display.match_view import MatchView
from haptic_arcade.display.pointing import Wrist, pixel_of, point_under
from haptic_arcade.display.window import Key, Window
from haptic_arcade.games.terms import Action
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
        self.mouse_players = [player for player, source in enumerate(sources) if source == "mouse"]
        typists = [player for player, source in enumerate(sources) if source == "keys"]
        self.device_players = [
            player for player, source in enumerate(sources) if source == "device"
        ]
        self._is_shared = sum(source in ("mouse", "keys", "device") for source in sources) > 1
        # One player at a time at the keyboard may use either set of keys.
        self.key_sets = {
            player: (1, 2) if len(typists) == 1 or header.takes_turns else (order + 1,)
            for order, player in enumerate(typists)
        }
        # Where a player walks, the first set of keys is for that, and the second for the hand.
        walks = header.seats[0].reach.is_pose
        self.walker = (
            next(iter(typists + self.mouse_players + self.device_players), None) if walks else None
        )
        self._wrist = None
        if self.walker is not None and self.mouse_players:
            self._wrist = Wrist(header.seats[self.walker].reach)
        elif self.walker in typists:
            self.key_sets = {self.walker: (2,)}
        self._sent: dict[tuple[type, int], Command] = {}
        self._resting_at: tuple[float, float] | None = None
        self._stirred = False

    @property
    def need_focus(self) -> bool:
        return bool(self.mouse_players or self.key_sets)

    def put_pointer_on_hand(self, window: Window, frames: Sequence[Frame]) -> None:
        """After a menu or a change of view, so that the next move is not a leap."""
        for player in self.mouse_players[:1]:
            samples = frames[-1].seats[player].samples if frames else []
            reach = self._view.header.seats[player].reach
            window.move_pointer(*pixel_of(self._view.stage, samples[1:4] or reach.home, reach))
            self._resting_at, self._stirred = window.pointer, False

    def press(self, key: Key) -> None:
        header = self._view.header
        action = self._action_keys().get(key.name)
        players = [header.first_person if self.walker is None else self.walker]
        if self._wrist is not None and key.pressed:
            self._wrist.press(key.name)
        if key.name == "mouse1":
            action = header.grip
            players = self.mouse_players or self.device_players
        elif action is not None and action.by_hand:
            players = [*(self.key_sets or self.mouse_players), *self.device_players]
        seconds = {each.second_key: each for each in header.actions if each.second_key}
        if self._is_shared and key.name in seconds:
            action, players = seconds[key.name], [1]
        elif action is not None and action.second_key and self._is_shared:
            players = [0]
        if action is not None and not key.repeat:
            for player in players:
                self._send(messages.Act(player, action.name, key.pressed))

    def poll(self, window: Window) -> None:
        # A key that gives one of the game's actions does not also move.
        held = window.held - self._action_keys().keys()
        for player, key_sets in self.key_sets.items():
            self._send_change(messages.Steer(player, *self._directions(held, key_sets)))
        if self.walker is not None:
            self._send_change(messages.Walk(self.walker, *self._directions(held, (1,))[:2]))
        if self._wrist is not None and self.walker is not None:
            is_turning = self._wrist.follow(window)
            self._send_change(messages.Turn(self.walker, self._wrist.turn))
            if is_turning:
                return

        pointer, time_s = window.pointer, time.perf_counter()
        if pointer is None:
            return
        # The hand waits where it is until the pointer first moves.
        self._resting_at = self._resting_at or pointer
        self._stirred |= pointer != self._resting_at
        for player in self.mouse_players if self._stirred else ():
            at = point_under(self._view.stage, pointer, self._view.header.seats[player].reach)
            self._send(
                messages.Point(player, self._wrist.deepen(at) if self._wrist else at, time_s)
            )

    def _directions(self, held: set[str], key_sets: Sequence[int]) -> tuple[float, float, bool]:
        """Right, up and boost."""
        up, left, down, right, boost = (
            any(self.keymap[f"keys{key_set}.{what}"] in held for key_set in key_sets)
            for what in (*DIRECTIONS, "boost")
        )
        return float(right - left), float(up - down), boost

    def _send_change(self, command: messages.Steer | messages.Walk | messages.Turn) -> None:
        if command != self._sent.get(key := (type(command), command.player)):
            self._sent[key] = command
            self._send(command)

    def _action_keys(self) -> dict[str, Action]:
        header, keymap = self._view.header, self.keymap
        keys = {keymap[f"{header.game}.{action.name}"]: action for action in header.actions}
        for action in header.actions:
            if action.other_key and action.other_key not in map(
                keymap.__getitem__, keymap.bindings
            ):
                keys[action.other_key] = action
        # An action gives a borrowed direction key back when the screen shows the hand moving so.
        screen_up = self._view.stage.screen_axes[1]
        for player, key_sets in self.key_sets.items():
            if any(abs(np.dot(axis, screen_up)) > 0.3 for axis in header.seats[player].reach.axes):
                for key_set, way in itertools.product(key_sets, ("up", "down")):
                    keys.pop(keymap[f"keys{key_set}.{way}"], None)
        return keys
