"""Sources of motion that are not a handle: a bot, a stick or keys, and a pointer.

Each gives targets now and then, and the kernel glides between them at the full rate.
"""

import math
from typing import Protocol

from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.games.game import Bot, Reach
from haptic_arcade.physics import Hand, Vec3
from haptic_arcade.physics.kernel.vectors import along, dot, subtract
from haptic_arcade.servo.mapping import OVERTRAVEL, Mapping

BOOST = 2.2
# Keys are only on or off. Easing them in lets a tap be a small move.
STICK_EASE_S = 0.05
# Held against a wall, a stick presses this far past it, as a share of the reach.
STICK_OVERTRAVEL = 1.08
# The hand trails the pointer by a little more than the gap between samples, plus their time on
# the way, so that it never runs out of path.
POINTER_OVERLAP = 1.25
POINTER_TRANSIT_S = 0.004
LONGEST_POINTER_GAP_S = 0.05


class Led(Protocol):
    """A hand in the world, or the simulated arm that holds a virtual device."""

    @property
    def position(self) -> Vec3: ...

    def glide_to(self, target: Vec3, seconds: float) -> None: ...


class LedArm:
    def __init__(self, handle: VirtualHandle, mapping: Mapping) -> None:
        self._handle, self._mapping = handle, mapping

    @property
    def position(self) -> Vec3:
        return self._mapping.to_world(self._handle.arm_position)

    def glide_to(self, target: Vec3, seconds: float) -> None:
        self._handle.lead(self._mapping.to_device(target), seconds)


def _point_in(reach: Reach, offsets_m: list[float]) -> Vec3:
    point = reach.centre
    for axis, offset_m in zip(reach.axes, offsets_m, strict=True):
        point = along(point, axis, offset_m)
    return point


class BotLead:
    def __init__(self, bot: Bot, led: Led, tick_s: float) -> None:
        self._bot, self._led, self._tick_s = bot, led, tick_s
        self._last: object = None

    def tick(self) -> None:
        move = self._bot.act()
        if move is not None and move != self._last:
            self._last = move
            seconds = math.dist(self._led.position, move.target) / move.speed_m_s
            self._led.glide_to(move.target, max(seconds, self._tick_s))


class StickLead:
    """Deflection sets speed, in the directions of the screen."""

    def __init__(self, reach: Reach, led: Led, hand: Hand) -> None:
        self._reach, self._led, self._hand = reach, led, hand
        self._offsets_m = [dot(subtract(reach.home, reach.centre), axis) for axis in reach.axes]
        self._speeds_m_s = [0.0] * len(reach.axes)
        self.face(reach.axes[0], reach.axes[-1])

    def face(self, right: Vec3, up: Vec3) -> None:
        self._turn = []
        for axis in self._reach.axes:
            by_right, by_up = dot(right, axis), dot(up, axis)
            size = math.hypot(by_right, by_up) or 1.0
            self._turn.append((by_right / size, by_up / size))
        if len(self._turn) == 1:
            # On a line, left and right always work, even where the screen shows it upright.
            by_right, by_up = self._turn[0]
            self._turn = [(1.0, by_up) if abs(by_right) < 0.5 else (math.copysign(1, by_right), 0)]

    def steer(self, right: float, up: float, boost: bool, seconds: float) -> None:
        reach = self._reach
        top_m_s = reach.stick_m_s * (BOOST if boost else 1.0)
        for index, (by_right, by_up) in enumerate(self._turn):
            wanted_m_s = top_m_s * min(max(right * by_right + up * by_up, -1.0), 1.0)
            ease = min(seconds / STICK_EASE_S * (1 if wanted_m_s else 3), 1.0)
            self._speeds_m_s[index] += (wanted_m_s - self._speeds_m_s[index]) * ease
            limit_m = reach.half_m[index] * (STICK_OVERTRAVEL if wanted_m_s else 1.0)
            offset_m = self._offsets_m[index] + self._speeds_m_s[index] * seconds
            if not wanted_m_s:  # let go, the hand backs out of any wall, or its hum would never end
                offset_m += dot(self._hand.way_out, reach.axes[index]) / 2
            self._offsets_m[index] = min(max(offset_m, -limit_m), limit_m)
        self._led.glide_to(_point_in(reach, self._offsets_m), seconds)


class PointerLead:
    """Replays the pointer's motion at the pace that it was made, whatever the frame rate."""

    def __init__(self, reach: Reach, led: Led) -> None:
        self._reach, self._led = reach, led
        self._last_s = -math.inf
        self._gap_s = 1 / 60

    def point(self, at: Vec3, time_s: float, age_s: float = 0.0) -> None:
        reach = self._reach
        offset = subtract(at, reach.centre)
        offsets_m = [
            min(max(dot(offset, axis), -OVERTRAVEL * half_m), OVERTRAVEL * half_m)
            for axis, half_m in zip(reach.axes, reach.half_m, strict=True)
        ]
        gap_s, self._last_s = time_s - self._last_s, time_s
        if 0 < gap_s < LONGEST_POINTER_GAP_S:  # a longer one means that the pointer rested
            self._gap_s += 0.2 * (gap_s - self._gap_s)
        lag_s = self._gap_s * POINTER_OVERLAP + POINTER_TRANSIT_S
        self._led.glide_to(_point_in(reach, offsets_m), max(lag_s - age_s, lag_s / 2))
