"""Devices with motors that may be wired either way round, and the gentle check of which."""

import itertools
import math
from abc import abstractmethod

from haptic_arcade.devices.five_bar import Pair, Pose
from haptic_arcade.devices.hardware import Hardware
from haptic_arcade.devices.linkages import Linkage, torque_shares
from haptic_arcade.physics import Vec3

# A nudge grows from nothing, and ends as soon as the handle has moved this far.
NUDGE_M = 0.0002
FIRMEST_NUDGE_SHARE = 0.25
NUDGE_S, REST_S = 0.2, 0.1
MOST_NUDGES = 8
# Nudges go each way in turn, so that a drifting hand cannot agree with two in a row. A shaking
# one might, so it takes more to condemn a motor.
RIGHT_IN_A_ROW, WRONG_IN_A_ROW = 2, 6


class Jointed(Hardware):
    """One or two motors, each on a joint with a sensor."""

    linkage: Linkage
    joints: tuple[int, ...] = (0, 1)
    counts: Pair = (0.0, 0.0)
    pose: Pose

    @abstractmethod
    def twist(self, shares: Pair) -> None:
        """Give each motor a share of its full torque."""

    def push(self, force_n: Vec3) -> None:
        self.twist(torque_shares(self.linkage, self.pose, force_n))

    def _move_to(self, counts: Pair) -> Vec3:
        self.counts, self.pose = counts, self.linkage.pose(counts)
        return *self.pose.tip_m, 0.0

    def polarity(self, joint: int) -> int:
        """1 if its motor pushes the way that it is told to, -1 if the other, and 0 for unsure."""
        verdicts = []
        try:
            for way in itertools.islice(itertools.cycle((1, -1)), MOST_NUDGES):
                verdicts.append(way * self._nudge(joint, way))
                if sum(verdicts[-RIGHT_IN_A_ROW:]) == RIGHT_IN_A_ROW:
                    return 1
                if sum(verdicts[-WRONG_IN_A_ROW:]) == -WRONG_IN_A_ROW:
                    return -1
            return 0
        finally:
            self.stop()

    def _nudge(self, joint: int, way: int) -> int:
        """Which way the counts went, if they were at rest before and did move."""
        m_per_count = math.hypot(*(self.pose.by_first, self.pose.by_second)[joint])
        enough = max(NUDGE_M, 2.5 * self.abilities.sensor_step_m) / max(m_per_count, 1e-9)
        self.idle(REST_S / 2)
        before = self.counts[joint]
        self.idle(REST_S / 2)
        start, period_s = self.counts[joint], 1 / self.abilities.rate_hz
        if abs(start - before) > enough / 2:
            return 0
        ticks = round(NUDGE_S / period_s)
        for tick in range(ticks):
            self.poll(period_s)
            if abs(moved := self.counts[joint] - start) > enough:
                return 1 if moved > 0 else -1
            share = 0.0 if self.is_stale else way * FIRMEST_NUDGE_SHARE * tick / ticks
            self.twist((0.0, share) if joint else (share, 0.0))
            self.wait(period_s)
        return 0
