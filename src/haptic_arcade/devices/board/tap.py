"""The rumble tap: six analog inputs, wired to the motors of up to three gamepads."""

from haptic_arcade.devices.board.board import Board
from haptic_arcade.devices.board.protocol import Rig

# What an input reads at full rumble, and the least that it reads at rest, allowing for noise.
FULL_COUNTS, RESTING_COUNTS = 10, 1015


class RumbleTap:
    def __init__(self, board: Board) -> None:
        self._board, self._part = board, board.join()
        board.become(Rig.RUMBLE_TAP)

    def poll(self) -> list[tuple[float, list[float]]]:
        """For each 10 ms since the last call: the board's time, and six levels from 0 to 1."""
        self._board.poll()
        samples = self._part.samples
        rows = [(each.time_s, list(map(level_of, each.channels))) for each in samples]
        samples.clear()
        return rows


def level_of(counts: int) -> float:
    return min(max((RESTING_COUNTS - counts) / (RESTING_COUNTS - FULL_COUNTS), 0.0), 1.0)
