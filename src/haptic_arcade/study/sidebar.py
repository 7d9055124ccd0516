"""What is drawn beside a page: how the hum works at first, and then how far there is to go."""

import math

from haptic_arcade.display.menu import WIDTH
from haptic_arcade.display.overlay import ACCENT, HOT, SOFT, Overlay
from haptic_arcade.games.ghost_maze.board import HALF_RUN_M
from haptic_arcade.games.ghost_maze.cues import HUM_CEILING, hum
from haptic_arcade.games.scene import WHITE
from haptic_arcade.study.folder import Progress

_LEFT = WIDTH + 90
_BAR_WIDTH, _BAR_HEIGHT = 44, 84


def _room(overlay: Overlay) -> float:
    return min(overlay.width - _LEFT - 90, 700)


def draw_hum(overlay: Overlay) -> None:
    """Three places of the marble, each between the two levels that it gives."""
    room = _room(overlay)
    overlay.text("HOW THE HUM LEANS", _LEFT, 92, 18, HOT, heading=True)
    for row, share in enumerate((-0.8, 0.0, 0.8)):
        y = 220 + 150 * row
        overlay.panel(_LEFT + _BAR_WIDTH + 16, y - 8, room - 2 * _BAR_WIDTH - 32, 8, SOFT)
        x = _LEFT + room / 2 + share * (room / 2 - _BAR_WIDTH - 32)
        for up in range(-15, 16, 2):
            half = math.sqrt(16**2 - up**2)
            overlay.panel(x - half, y - 25 + up, 2 * half, 2.5, WHITE)
        for side, level in enumerate(hum(share * HALF_RUN_M, 1.0, 1.0)):
            x, height = _LEFT + side * (room - _BAR_WIDTH), _BAR_HEIGHT * level / HUM_CEILING
            overlay.panel(x, y - _BAR_HEIGHT, _BAR_WIDTH, _BAR_HEIGHT, SOFT, 0.2)
            overlay.panel(x, y - height, _BAR_WIDTH, height, ACCENT)
            title = ("Left", "Right")[side]
            overlay.text(title, x + _BAR_WIDTH / 2, y + 24, 17, SOFT, align="center")


def draw_progress(overlay: Overlay, progress: Progress) -> None:
    """The code, and a row of marks for each block."""
    left, room = _LEFT, _room(overlay)
    overlay.text("YOUR CODE", left, 92, 18, HOT, heading=True)
    overlay.title(progress.entrant.code, left, 160, 64)
    remaining = {task.number for task in progress.remaining}
    each_block = len(progress.tasks) // progress.tasks[-1].block
    pitch = min((room - 100) / each_block, 56)
    for task in progress.tasks:
        column, y = (task.number - 1) % each_block, 180 + 46 * task.block
        if column == 0:
            overlay.text(f"Block {task.block}", left, y + 20, 18, SOFT)
        is_next = task.number == min(remaining, default=0)
        color, alpha = (SOFT, 0.25) if task.number in remaining else (ACCENT, 1.0)
        color, alpha = (WHITE, 1.0) if is_next else (color, alpha)
        inset = 8 * task.practice
        overlay.panel(
            left + 100 + column * pitch, y + inset, 0.8 * pitch, 28 - 2 * inset, color, alpha
        )
