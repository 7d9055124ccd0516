"""Sources of motion that are not a handle: a bot, a stick or keys, a gyro and a pointer.

Each gives targets now and then, and the kernel glides between them at the full rate.
"""

import math
from typing import Protocol

from haptic_arcade.devices.motion import Motion, MotionSensors
from haptic_arcade.devices.virtual import VirtualHandle
from haptic_arcade.games.game import Bot, Move, Reach
from haptic_arcade.physics import Hand, Swing, Vec3
from haptic_arcade.physics.kernel.vectors import ZERO, along, dot
from haptic_arcade.servo.mapping import OVERTRAVEL, Mapping
from haptic_arcade.servo.records import FRAME_HZ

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
# A comfortable flick of the pointer, in heights of the window.
POINTER_FLICK_PER_S = 1.2
# Wide enough to smooth over whole pixels, 30 frames a second, and a mouse's uneven reports.
POINTER_BLUR_S = 0.055
POINTER_FOLLOW_THROUGH_S = 0.1
# Held forward, a stick reaches a comfortable flick in this time, and then goes on to this many.
WIND_UP_S = 1.8
HARDEST_FLICKS = 1.4
RETURN_S = 0.15
# Keys tilt from level to the end in this time, so that a tap is a nudge. They level out sooner.
KEY_TILT_S = 0.45
KEY_LEVEL_S = 0.15
# Across a longer gap in a gyro's readings, the last one no longer stands in for the missing.
LONGEST_GYRO_GAP_S = 0.05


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


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


class BotLead:
    def __init__(self, bot: Bot, led: Led, tick_s: float) -> None:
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
        if move.holds == last.holds:
            return []
        return [(name, name in move.holds) for name in sorted({*move.holds} ^ {*last.holds})]


class StickLead:
    """Deflection sets speed, in the directions of the screen. It steers once for each frame."""

    def __init__(self, reach: Reach, led: Led, hand: Hand) -> None:
        self._reach, self._led, self._hand = reach, led, hand
        self._offsets_m = reach.offsets_of(reach.home)
        self._speeds_m_s = [0.0] * len(reach.axes)
        self.face(reach.axes[0], reach.axes[-1])

    def face(self, right: Vec3, up: Vec3) -> None:
        self._turn = self._reach.on_screen(right, up)
        if len(self._turn) == 1:
            # On a line, left and right always work, even where the screen shows it upright.
            by_right, by_up = self._turn[0]
            self._turn = [(1.0, by_up) if abs(by_right) < 0.5 else (math.copysign(1, by_right), 0)]

    def steer(self, right: float, up: float, boost: bool, time_s: float) -> None:
        for index, (by_right, by_up) in enumerate(self._turn):
            push = _within(right * by_right + up * by_up, 1.0)
            self._offsets_m[index] = self._moved(index, push * (BOOST if boost else 1.0))
        self._led.glide_to(self._reach.point_at(self._offsets_m), 1 / FRAME_HZ)

    def _moved(self, index: int, push: float) -> float:
        """The hand's next offset along one axis."""
        reach = self._reach
        ease = min((1 if push else 3) / (STICK_EASE_S * FRAME_HZ), 1.0)
        self._speeds_m_s[index] += (push * reach.stick_m_s - self._speeds_m_s[index]) * ease
        offset_m = self._offsets_m[index] + self._speeds_m_s[index] / FRAME_HZ
        if not push:  # let go, the hand backs out of any wall, or its hum would never end
            offset_m += dot(self._hand.way_out, reach.axes[index]) / 2
        return _within(offset_m, reach.half_m[index] * (STICK_OVERTRAVEL if push else 1.0))


class ThrowingStickLead(StickLead):
    """Forward gathers speed steadily, so that the moment of release sets the throw.

    The square of the speed grows evenly, and so does the length of a slide. The throw is straight.
    """

    def __init__(self, reach: Reach, led: Led, hand: Hand, swing: Swing) -> None:
        super().__init__(reach, led, hand)
        self._swing = swing
        self._swung = ZERO
        swing.flick_m_s = reach.stick_m_s

    def steer(self, right: float, up: float, boost: bool, time_s: float) -> None:
        super().steer(right, up, False, time_s)
        # The swing goes on even where a wall stops the hand.
        self._swung = along(self._swung, self._reach.axes[-1], self._speeds_m_s[-1] / FRAME_HZ)
        self._swing.note(time_s, self._swung)

    def _moved(self, index: int, push: float) -> float:
        reach, offset_m = self._reach, self._offsets_m[index]
        if index < len(reach.axes) - 1:
            return super()._moved(index, push)
        if push <= 0:
            self._speeds_m_s[index] = 0.0
            home_m = reach.offsets_of(reach.home)[index]
            return offset_m + (home_m - offset_m) / (RETURN_S * FRAME_HZ)
        gained = reach.stick_m_s / math.sqrt(WIND_UP_S * FRAME_HZ)
        top_m_s = push * HARDEST_FLICKS * reach.stick_m_s
        self._speeds_m_s[index] = min(math.hypot(self._speeds_m_s[index], gained), top_m_s)
        offset_m += self._speeds_m_s[index] / FRAME_HZ
        return min(offset_m, reach.half_m[index] * STICK_OVERTRAVEL)


class TiltingStickLead(StickLead):
    """Deflection sets the angle. A pad's gyro does so instead, until its stick is first used."""

    def __init__(self, reach: Reach, led: Led, hand: Hand, sensors: MotionSensors | None) -> None:
        from haptic_arcade.devices.fusion import TiltFusion  # noqa: PLC0415 - it would slow the start

        super().__init__(reach, led, hand)
        self._sensors, self._fusion = sensors, TiltFusion(1 / FRAME_HZ)
        self._motion: Motion | None = None
        self._sensed_s = -math.inf

    def steer(self, right: float, up: float, boost: bool, time_s: float) -> None:
        if math.hypot(right, up) > 0.5:
            self._sensors = None
        if self._sensors is not None and (motion := self._sensors.take()):
            self._motion, self._sensed_s = motion, time_s
        if self._motion is None or time_s - self._sensed_s > LONGEST_GYRO_GAP_S:
            super().steer(right, up, False, time_s)
            return
        reach, dips_rad = self._reach, self._fusion.update(self._motion)
        self._offsets_m = [
            half_m * _within(dip_rad / reach.tilt_rad, 1.0)
            for half_m, dip_rad in zip(reach.half_m, dips_rad, strict=False)
        ]
        self._led.glide_to(reach.point_at(self._offsets_m), 1 / FRAME_HZ)

    def _moved(self, index: int, push: float) -> float:
        half_m, offset_m = self._reach.half_m[index], self._offsets_m[index]
        change_m = push * half_m - offset_m
        seconds = KEY_LEVEL_S if change_m * offset_m < 0 else KEY_TILT_S
        return offset_m + _within(change_m, half_m / (seconds * FRAME_HZ))


class PointerLead:
    """Replays the pointer's motion at the pace that it was made, whatever the frame rate."""

    def __init__(self, reach: Reach, led: Led, swing: Swing | None) -> None:
        self._reach, self._led, self._swing = reach, led, swing
        self._last_s = -math.inf
        self._last: Vec3 | None = None
        self._gap_s = 1 / 60
        if swing is not None:
            swing.flick_m_s = POINTER_FLICK_PER_S * (reach.window_m or 1.0)
            swing.blur_s, swing.follow_through_s = POINTER_BLUR_S, POINTER_FOLLOW_THROUGH_S

    def point(self, at: Vec3, time_s: float, age_s: float = 0.0) -> None:
        """It was there at `time_s` in the match, which is `age_s` ago."""
        reach = self._reach
        if self._swing is not None:
            self._swing.note(time_s, at)
        gap_s, self._last_s = time_s - self._last_s, time_s
        if 0 < gap_s < LONGEST_POINTER_GAP_S:  # a longer one is a stall
            self._gap_s += 0.2 * (gap_s - self._gap_s)
        if at == self._last:
            return
        self._last = at
        offsets_m = [
            _within(offset_m, OVERTRAVEL * half_m)
            for offset_m, half_m in zip(reach.offsets_of(at), reach.half_m, strict=True)
        ]
        lag_s = self._gap_s * POINTER_OVERLAP + POINTER_TRANSIT_S
        self._led.glide_to(reach.point_at(offsets_m), max(lag_s - age_s, lag_s / 2))
