"""Scores that two machines both change."""

from collections.abc import Sequence

from haptic_arcade.servo.peer.packets import MAX_SCORE


class Tally:
    """Each score is its start plus what each machine has added, so order does not matter."""

    def __init__(self, scores: list[int]) -> None:
        self._scores = scores
        self._start, self._known = list(scores), list(scores)
        self._own = [0, 0]

    def own_points(self) -> tuple[int, int]:
        if self._scores != self._known:
            for player in (0, 1):
                self._own[player] += self._scores[player] - self._known[player]
            self._known = list(self._scores)
        return self._own[0], self._own[1]

    def merge(self, their_points: Sequence[int]) -> None:
        sums = map(sum, zip(self._start, self.own_points(), their_points, strict=True))
        self._scores[:] = self._known = [min(max(score, 0), MAX_SCORE) for score in sums]
