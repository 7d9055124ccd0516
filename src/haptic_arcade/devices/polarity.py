"""Devices with motors that may be wired either way round, and the gentle check of which."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Iterator

from haptic_arcade.devices.five_bar import Pair, Pose
from haptic_arcade.devices.hardware import Hardware
from haptic_arcade.devices.linkages import Linkage, torque_shares
from haptic_arcade.physics import Vec3

# A nudge grows from nothing, and ends as soon as the handle has moved this far.
NUDGE_M = 0.0002
NUDGE_S, REST_S, DRIFT_S = 0.12, 0.04, 0.03
# Nudges go each way in turn, so that a drifting hand cancels itself. One verdict must lead by this.
MOST_NUDGES, CLEAR_LEAD = 14, 3


class Jointed(Hardware):
    """One or two motors, each on a joint with a sensor."""

    linkage: Linkage
    joints: tuple[int, ...] = (0, 1)
    counts: Pair = (0.0, 0.0)
    pose: Pose
    firmest_nudge = 0.25
    """As a share of full torque."""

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
        lead = 0
        try:
            for way in itertools.islice(itertools.cycle((1, -1)), MOST_NUDGES):
                lead += way * self._nudge(joint, way)
                if abs(lead) == CLEAR_LEAD:
                    return lead // CLEAR_LEAD
            return 0
        finally:
            self.stop()

    def _nudge(self, joint: int, way: int) -> int:
        """Which way the counts left their course, if they had a steady one and did leave it."""
        m_per_count = math.hypot(*(self.pose.by_first, self.pose.by_second)[joint])
        enough = max(NUDGE_M, 2.5 * self.abilities.sensor_step_m) / max(m_per_count, 1e-9)
        marks = []
        for seconds in (REST_S, DRIFT_S, DRIFT_S):
            for _ in self._readings_for(seconds):
                self.twist((0.0, 0.0))
            marks.append(self.counts[joint])
        start, drift = marks[2], marks[2] - marks[1]
        if abs(drift - (marks[1] - marks[0])) > enough / 3:
            return 0
        for elapsed_s in self._readings_for(NUDGE_S):
            if abs(moved := self.counts[joint] - start - drift * elapsed_s / DRIFT_S) > enough:
                return 1 if moved > 0 else -1
            share = 0.0 if self.is_stale else way * self.firmest_nudge * elapsed_s / NUDGE_S
            self.twist((0.0, share) if joint else (share, 0.0))
        return 0

    def _readings_for(self, seconds: float) -> Iterator[float]:
        """Poll, and give the time gone by on the device's clock, whatever the host's pace."""
        period_s, start_s = 1 / self.abilities.rate_hz, self._sensed_s
        self.poll(period_s)
        while (elapsed_s := self._sensed_s - start_s) < seconds:
            yield elapsed_s
            self.wait(period_s)
            self.poll(period_s)
