"""Sources of motion that are not a handle: a bot and a pointer. Sticks have their own module.

Each gives targets now and then, and the kernel glides between them at the full rate.
"""

import math
from collections.abc import Callable
from typing import Protocol

from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.games.reach import Reach
from haptic_arcade.games.terms import Bot, Move
from haptic_arcade.physics import Swing, Vec3
from haptic_arcade.physics.kernel.vectors import ZERO
from haptic_arcade.servo.mapping import OVERTRAVEL, Mapping

# The hand trails the pointer by a little more than the gap between samples, plus their time on
# the way, so that it never runs out of path.
POINTER_OVERLAP = 1.25
POINTER_TRANSIT_S = 0.004
LONGEST_POINTER_GAP_S = 0.05
# A comfortable flick of the pointer, in heights of the window.
POINTER_FLICK_PER_S = 1.2
# Wide enough to smooth over whole pixels, 30 frames a second, and a mouse's uneven reports.
POINTER_BLUR_S = 0.055
# Wide enough to hold the peak of a flick, whether the button is let go early in it or at its end.
POINTER_LOOK_BACK_S, POINTER_FOLLOW_THROUGH_S = 0.4, 0.17


class Led(Protocol):
    """A hand in the world, or the simulated arm that holds a virtual device."""

    @property
    def position(self) -> Vec3: ...

    @property
    def turn(self) -> Vec3: ...

    @turn.setter
    def turn(self, value: Vec3) -> None: ...

    def glide_to(self, target: Vec3, seconds: float) -> None: ...


class LedArm:
    def __init__(self, handle: VirtualHandle, mapping: Mapping) -> None:
        self._handle, self._mapping = handle, mapping

    @property
    def position(self) -> Vec3:
        return self._mapping.to_world(self._handle.arm_position)

    @property
    def turn(self) -> Vec3:
        return self._mapping.turn_to_world(self._handle.wrist)

    @turn.setter
    def turn(self, value: Vec3) -> None:
        self._handle.wrist = self._mapping.turn_to_device(value)

    def glide_to(self, target: Vec3, seconds: float) -> None:
        self._handle.lead(self._mapping.to_device(target), seconds)


class BotLead:
    def __init__(
        self, bot: Bot, led: Led, tick_s: float, walk: Callable[[float, float], None] | None = None
    ) -> None:
        self._walk = walk
        self._bot, self._led, self._tick_s = bot, led, tick_s
        self._last = Move(ZERO, math.nan)

    def tick(self) -> list[tuple[str, bool]]:
        """Move the hand, and give the actions whose buttons went down or up."""
        move, last = self._bot.act(), self._last
        if move is None or move == last:
            return []
        self._last = move
        seconds = math.dist(self._led.position, move.target) / move.speed_m_s
        self._led.glide_to(move.target, max(seconds, self._tick_s))
        if move.turn != last.turn:
            self._led.turn = move.turn
        if self._walk is not None:
            self._walk(*move.walk)
        if move.holds == last.holds:
            return []
        return [(name, name in move.holds) for name in sorted({*move.holds} ^ {*last.holds})]


class PointerLead:
    """Replays the pointer's motion at the pace that it was made, whatever the frame rate."""

    def __init__(self, reach: Reach, led: Led, swing: Swing | None) -> None:
        self._reach, self._led, self._swing = reach, led, swing
        self._last_s = -math.inf
        self._last: Vec3 | None = None
        self._gap_s = 1 / 60
        if swing is not None:
            swing.flick_m_s = POINTER_FLICK_PER_S * (reach.window_m or 1.0)
            swing.look_back_s = POINTER_LOOK_BACK_S
            swing.blur_s, swing.follow_through_s = POINTER_BLUR_S, POINTER_FOLLOW_THROUGH_S

    def turn(self, turn: Vec3) -> None:
        self._led.turn = turn

    def point(self, at: Vec3, time_s: float, age_s: float = 0.0) -> None:
        """It was there at `time_s` in the match, which is `age_s` ago."""
        if self._swing is not None:
            self._swing.note(time_s, at)
        gap_s, self._last_s = time_s - self._last_s, time_s
        if 0 < gap_s < LONGEST_POINTER_GAP_S:  # a longer one is a stall
            self._gap_s += 0.2 * (gap_s - self._gap_s)
        if at == self._last:
            return
        self._last = at
        lag_s = self._gap_s * POINTER_OVERLAP + POINTER_TRANSIT_S
        self._led.glide_to(self._reach.nearest(at, OVERTRAVEL), max(lag_s - age_s, lag_s / 2))
