"""From a mechanism's sensor counts to the hand, along the device's right and forward."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from haptic_arcade.devices.five_bar import FiveBar, Pair, Pose, pose_at, safe_torques


class Linkage(Protocol):
    @property
    def full_j(self) -> float:
        """The work that a motor at full torque does over one count."""

    def pose(self, counts: Sequence[float]) -> Pose:
        """Its columns are in metres per count."""


class Lever(NamedTuple):
    joint: int
    home_counts: float
    m_per_count: float
    full_j: float

    def pose(self, counts: Sequence[float]) -> Pose:
        tip_m = ((counts[self.joint] - self.home_counts) * self.m_per_count, 0.0)
        moving, still = (self.m_per_count, 0.0), (0.0, 0.0)
        return Pose(tip_m, still, moving, 1.0) if self.joint else Pose(tip_m, moving, still, 1.0)


class Arms(NamedTuple):
    links: FiveBar
    zero_rad: Pair
    """The angles at which the counts are 0."""
    rad_per_count: Pair
    centre_m: Pair
    full_j: float
    facing: float = 1.0
    """-1 where the arms reach toward their user."""

    def pose(self, counts: Sequence[float]) -> Pose:
        (first, second), facing = self.rad_per_count, self.facing
        (x, y), (a_x, a_y), (b_x, b_y), soundness = pose_at(
            self.links, self.zero_rad[0] + first * counts[0], self.zero_rad[1] + second * counts[1]
        )
        first, second = first * facing, second * facing
        tip_m = (facing * (x - self.centre_m[0]), facing * (y - self.centre_m[1]))
        return Pose(tip_m, (a_x * first, a_y * first), (b_x * second, b_y * second), soundness)


def torque_shares(linkage: Linkage, pose: Pose, force_n: Sequence[float]) -> Pair:
    """Each from -1 to 1, and positive where it raises its joint's counts."""
    first, second = safe_torques(pose, (force_n[0], force_n[1]), linkage.full_j)
    return first / linkage.full_j, second / linkage.full_j
