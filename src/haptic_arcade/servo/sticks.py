"""Keys, a stick or a pad's gyro as the source of a hand's motion."""

import contextlib
import math

from haptic_arcade.devices.fusion import TiltFusion
from haptic_arcade.devices.motion import Motion, MotionSensors
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.reach import Reach
from haptic_arcade.physics import Hand, Swing, Vec3
from haptic_arcade.physics.checks import within
from haptic_arcade.physics.kernel.vectors import ZERO, along, dot
from haptic_arcade.servo.leads import Led
from haptic_arcade.servo.records import FRAME_HZ

BOOST = 2.2
# Keys are only on or off. Easing them in lets a tap be a small move.
STICK_EASE_S = 0.05
# Held against a wall, a stick presses this far past it, as a share of the reach.
STICK_OVERTRAVEL = 1.08
# Held forward, a stick goes on past a comfortable flick, to this many.
FULL_WIND_UP_FLICKS = 1.4
RETURN_S = 0.15
# Keys tilt from level to the end in this time, so that a tap is a nudge. They level out sooner.
KEY_TILT_S = 0.45
KEY_LEVEL_S = 0.15
# Across a longer gap in a gyro's readings, the last one no longer stands in for the missing.
LONGEST_GYRO_GAP_S = 0.05
# A pad that is turned this far takes the hand from the centre to the edge of its reach.
GYRO_AIM_RAD = 0.45
# Turns much slower than this are scaled down, so that tremor and a gyro's bias move nothing.
GYRO_STEADYING_RAD_S = 0.12


class StickLead:
    """Deflection sets speed, in the directions of the screen. It steers once for each frame."""

    def __init__(self, reach: Reach, led: Led, hand: Hand) -> None:
        self._reach, self._led, self._hand = reach, led, hand
        self._offsets_m = reach.offsets_of(reach.home)
        self._speeds_m_s = [0.0] * len(reach.axes)
        self.face(reach.axes[0], reach.axes[-1])

    def restart(self) -> None:
        """Play has stood still, and the player may have done anything meanwhile."""
        self._speeds_m_s = [0.0] * len(self._speeds_m_s)

    def face(self, right: Vec3, up: Vec3) -> None:
        self._turn = self._reach.on_screen(right, up)
        if len(self._turn) == 1:
            # On a line, left and right always work, even where the screen shows it upright.
            by_right, by_up = self._turn[0]
            self._turn = [(1.0, by_up) if abs(by_right) < 0.5 else (math.copysign(1, by_right), 0)]

    def steer(self, right: float, up: float, boost: bool, time_s: float) -> None:
        for index, (by_right, by_up) in enumerate(self._turn):
            push = within(right * by_right + up * by_up, 1.0)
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
        return within(offset_m, reach.half_m[index] * (STICK_OVERTRAVEL if push else 1.0))


class ThrowingStickLead(StickLead):
    """Forward gathers speed steadily, so that the moment of release sets the throw.

    The square of the speed grows evenly, and so does the length of a slide. The throw is straight.
    """

    def __init__(self, reach: Reach, led: Led, hand: Hand, swing: Swing) -> None:
        super().__init__(reach, led, hand)
        self._swing = swing
        self._swung = ZERO
        swing.flick_m_s, swing.is_wound_up = reach.stick_m_s, True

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
        gained = reach.stick_m_s / math.sqrt(reach.wind_up_s * FRAME_HZ)
        top_m_s = push * FULL_WIND_UP_FLICKS * reach.stick_m_s
        self._speeds_m_s[index] = min(math.hypot(self._speeds_m_s[index], gained), top_m_s)
        offset_m += self._speeds_m_s[index] / FRAME_HZ
        return min(offset_m, reach.half_m[index] * STICK_OVERTRAVEL)


class TiltingStickLead(StickLead):
    """Deflection sets the angle. A pad's gyro does so instead, until its stick is first used."""

    def __init__(self, reach: Reach, led: Led, hand: Hand, sensors: MotionSensors | None) -> None:
        super().__init__(reach, led, hand)
        self._sensors = None
        if sensors is not None:
            with contextlib.suppress(ArcadeError):  # with nothing to fuse them, the stick serves
                self._fusion, self._sensors = TiltFusion(1 / FRAME_HZ), sensors
        self._motion: Motion | None = None
        self._sensed_s = -math.inf

    def restart(self) -> None:
        self._sensed_s = -math.inf
        if self._sensors is not None:
            self._sensors.take()

    def steer(self, right: float, up: float, boost: bool, time_s: float) -> None:
        if math.hypot(right, up) > 0.5:
            self._sensors = None
        if self._sensors is not None and (motion := self._sensors.take()):
            if time_s - self._sensed_s > LONGEST_GYRO_GAP_S:
                self._fusion.restart()
            self._motion, self._sensed_s = motion, time_s
        if self._motion is None or time_s - self._sensed_s > LONGEST_GYRO_GAP_S:
            super().steer(right, up, False, time_s)
            return
        reach, dips_rad = self._reach, self._fusion.update(self._motion)
        self._offsets_m = [
            half_m * within(dip_rad / reach.tilt_rad, 1.0)
            for half_m, dip_rad in zip(reach.half_m, dips_rad, strict=False)
        ]
        self._led.glide_to(reach.point_at(self._offsets_m), 1 / FRAME_HZ)

    def _moved(self, index: int, push: float) -> float:
        half_m, offset_m = self._reach.half_m[index], self._offsets_m[index]
        change_m = push * half_m - offset_m
        seconds = KEY_LEVEL_S if change_m * offset_m < 0 else KEY_TILT_S
        return offset_m + within(change_m, half_m / (seconds * FRAME_HZ))


class AimingStickLead(StickLead):
    """A stick sets the hand's speed, and turning a pad that has a gyro points it."""

    def __init__(self, reach: Reach, led: Led, hand: Hand, sensors: MotionSensors | None) -> None:
        super().__init__(reach, led, hand)
        self._sensors = sensors

    def steer(self, right: float, up: float, boost: bool, time_s: float) -> None:
        if self._sensors is not None and (motion := self._sensors.take()):
            pitch_rad_s, _, yaw_rad_s = motion.turn_rad_s
            steady = min(math.hypot(pitch_rad_s, yaw_rad_s) / GYRO_STEADYING_RAD_S, 1.0) ** 3
            for index, (by_right, by_up) in enumerate(self._turn):
                turn_rad = steady * (pitch_rad_s * by_up - yaw_rad_s * by_right) / FRAME_HZ
                self._offsets_m[index] += self._reach.half_m[index] * turn_rad / GYRO_AIM_RAD
        super().steer(right, up, False, time_s)
