"""What the pucks on the table are worth under each set of rules."""

from collections.abc import Mapping

from msgspec import Struct

from haptic_arcade.games.shuffleboard.settings import ShuffleSettings
from haptic_arcade.games.shuffleboard.table import (
    HALF_LENGTH_M,
    PEN_END_M,
    PUCK_RADIUS_M,
    PUCKS_A_SIDE,
    owner,
)

Places = Mapping[int, tuple[float, float]]

FOUL_FROM_END_M = 1.8
HANGER_POINTS = 4


class Markings(Struct, frozen=True):
    knock_off: bool
    pucks_a_side: int
    foul_y: float
    """A puck that stops without wholly passing this is taken off."""
    two_y: float
    three_y: float

    @classmethod
    def of(cls, settings: ShuffleSettings) -> "Markings":
        if settings.rules == "zones":
            return cls(False, 3, PEN_END_M, HALF_LENGTH_M - 0.588, HALF_LENGTH_M - 0.353)
        foul_y = (HALF_LENGTH_M - FOUL_FROM_END_M) * (1 if settings.foul_line == "far" else -1)
        return cls(True, PUCKS_A_SIDE, foul_y, HALF_LENGTH_M - 0.3, HALF_LENGTH_M - 0.15)

    def is_foul(self, y: float) -> bool:
        return y - PUCK_RADIUS_M <= self.foul_y

    def worth(self, y: float) -> int:
        """In knock-off a puck must be wholly over a line. In zones its centre decides."""
        if self.knock_off:
            if y + PUCK_RADIUS_M > HALF_LENGTH_M:
                return HANGER_POINTS
            y -= PUCK_RADIUS_M
        return 1 + (y > self.two_y) + (y > self.three_y)

    def points(self, places: Places) -> list[tuple[int, int]]:
        """Each puck that scores and its points, from the far end back."""
        order = sorted(((y, puck) for puck, (_, y) in places.items()), reverse=True)
        if self.knock_off and order:
            leader = owner(order[0][1])
            beaten_y = next((y for y, puck in order if owner(puck) != leader), -HALF_LENGTH_M)
            order = [(y, puck) for y, puck in order if y > beaten_y]
        return [(puck, self.worth(y)) for y, puck in order]
