"""What the program itself writes over a match, and before there is one."""

import textwrap
from collections.abc import Sequence

from haptic_arcade.display.best_times import BestTimes
from haptic_arcade.display.help_text import how_to_move
from haptic_arcade.display.keymap import key_title
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.overlay import ACCENT, INK, SOFT, WARNING, Overlay

HINT_S = 12.0


def draw_advice(overlay: Overlay, live: LiveMatch, best_times: BestTimes) -> None:
    header, controls = live.header, live.controls
    if times := best_times.on(header.game, header.course):
        best = f"BEST {times[0].seconds:.2f}"
        overlay.text(best, overlay.width - 26, 126, 20, WARNING, align="right", heading=True)
    if live.held.reason:
        overlay.panel(0, overlay.height / 2 - 50, overlay.width, 100, INK, 0.9)
        x, y = overlay.width / 2, overlay.height / 2 + 10
        overlay.text(live.held.reason, x, y, 30, WARNING, align="center")
    elif live.time_s < HINT_S:
        names = ("help", "view", "scope")
        hints = [f"{key_title(controls.keymap[name])}  {name}" for name in names] + ["Esc  pause"]
        overlay.text("\n".join(hints), 18, overlay.height - 80, 17, SOFT)
        seat = header.seats[header.first_person]
        # Moving a hand about needs no explaining. Tilting, throwing and walking do.
        if seat.is_person and (seat.reach.tilt_rad or seat.reach.throws or seat.reach.is_pose):
            how = how_to_move(header, controls, header.first_person)
            overlay.text(how, 18, overlay.height - 190, 19, WARNING, wrap=170)


def draw_notice(overlay: Overlay, lines: Sequence[str], left: float) -> None:
    """At the foot of the part of the screen from `left` on, for as long as they are true."""
    room = min(overlay.width - left - 80, 860)
    rows = [row for line in lines for row in textwrap.wrap(line, int(room / 9.5))]
    x, top = (left + overlay.width) / 2, overlay.height - 30 - 25 * len(rows)
    overlay.panel(x - room / 2 - 16, top, room + 32, 14 + 25 * len(rows), INK, 0.85)
    for number, row in enumerate(rows, 1):
        overlay.text(row, x, top + 25 * number, 19, WARNING, align="center")


def draw_loading(overlay: Overlay, compiled_share: float | None) -> None:
    x, y = overlay.width / 2, overlay.height / 2
    overlay.title("HAPTIC ARCADE", x, y, align="center")
    if compiled_share is not None:
        note = "Compiling the physics. This happens only once."
        overlay.text(note, x, y + 50, 18, SOFT, align="center")
        overlay.panel(x - 200, y + 74, 400, 6, SOFT, 0.25)
        overlay.panel(x - 200, y + 74, 400 * compiled_share, 6, ACCENT)
