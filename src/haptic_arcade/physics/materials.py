"""What surfaces are made of."""

import math
from dataclasses import dataclass

from haptic_arcade.physics.checks import in_range, positive


@dataclass(frozen=True, kw_only=True)
class Material:
    """Where two materials meet, the lower restitution, friction and stiffness apply."""

    restitution: float = 0.8
    friction: float = 0.2
    stiffness_n_m: float = math.inf
    """Finite makes the surface a spring-damper, damped to match the restitution."""
    give_m: float = 0.02
    """How deep a springy surface goes before it turns rigid, which is what stops tunnelling."""
    ring_hz: float = 150.0
    """A hand that strikes this feels ring_n_s_m · speed · exp(-decay · t) · sin(2π · hz · t)."""
    ring_decay_per_s: float = 90.0
    ring_n_s_m: float = 0.5

    def __post_init__(self) -> None:
        in_range("restitution", self.restitution, 0, 1)
        in_range("friction", self.friction, 0, 100)
        in_range("stiffness_n_m", self.stiffness_n_m, 1e-3)
        in_range("give_m", self.give_m, 0)
        in_range("ring_hz", self.ring_hz, 0, 1000)
        positive("ring_decay_per_s", self.ring_decay_per_s)
        in_range("ring_n_s_m", self.ring_n_s_m, 0, 1000)

    @property
    def damping_ratio(self) -> float:
        """The ratio at which a spring-damper that never pulls has this restitution."""
        if self.restitution == 1:
            return 0.0
        low, high = 0.0, 10.0
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (middle, high) if _rebound(middle) > self.restitution else (low, middle)
        return low


def _rebound(ratio: float) -> float:
    # Contact ends when the force reaches zero, a little before the depth does.
    angle = math.acos(ratio) if ratio < 1 else math.acosh(ratio)
    return math.exp(-2 * ratio * angle / math.sqrt(abs(1 - ratio * ratio)))


PLASTIC = Material()
RUBBER = Material(friction=0.9, ring_hz=30, ring_decay_per_s=60, ring_n_s_m=0.8)
WOOD = Material(restitution=0.5, friction=0.4, ring_hz=100, ring_decay_per_s=80, ring_n_s_m=0.5)
ALUMINIUM = Material(restitution=0.9, friction=0.1, ring_hz=300, ring_n_s_m=1.0)
