"""What the program itself writes over a match, and before there is one."""

from collections.abc import Sequence

from haptic_arcade.display.best_times import BestTimes
from haptic_arcade.display.help_text import how_to_move
from haptic_arcade.display.keymap import key_title
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.overlay import ACCENT, INK, SOFT, WARNING, Overlay
from haptic_arcade.servo.messages import COMPILING

HINT_S = 12.0
_HINT_WIDTH = 180


def draw_advice(overlay: Overlay, live: LiveMatch, best_times: BestTimes) -> None:
    header = live.header
    if times := best_times.on(header.game, header.course):
        best = f"BEST {times[0].seconds:.2f}"
        overlay.text(
            best, *overlay.from_screen((0.96, 0.65)), 20, WARNING, align="right", heading=True
        )
    if live.held.reason:
        overlay.panel(0, overlay.height / 2 - 50, overlay.width, 100, INK, 0.9)
        x, y = overlay.width / 2, overlay.height / 2 + 10
        overlay.text(live.held.reason, x, y, 30, WARNING, align="center")
    elif live.time_s < HINT_S:
        _draw_hints(overlay, live)


def _draw_hints(overlay: Overlay, live: LiveMatch) -> None:
    header, controls = live.header, live.controls
    names = ("help", "view", "scope")
    hints = [f"{key_title(controls.keymap[name])}  {name}" for name in names] + ["Esc  pause"]
    blocks = [("\n".join(hints), 17, SOFT)]
    seat = header.seats[header.first_person]
    # Moving a hand about needs no explaining. Tilting, throwing and walking do.
    if seat.is_person and (seat.reach.tilt_rad or seat.reach.throws or seat.reach.is_pose):
        blocks.insert(0, (how_to_move(header, controls, header.first_person), 19, WARNING))
    sizes = [overlay.measure(text, size, wrap=_HINT_WIDTH) for text, size, _ in blocks]
    height = sum(each + 10 for _, each in sizes)
    y = overlay.height - height - 12
    overlay.panel(8, y - 4, max(width for width, _ in sizes) + 20, height + 8, INK, 0.7)
    for text, size, color in blocks:
        y += 10 + overlay.text(text, 18, y + 20, size, color, wrap=_HINT_WIDTH)


def draw_notice(overlay: Overlay, lines: Sequence[str], left: float, above: float = 0.0) -> None:
    """At the foot of the part of the screen from `left` on, for as long as they are true."""
    text, room = "\n".join(lines), min(overlay.width - left - 80, 820)
    width, height = overlay.measure(text, 19, wrap=room)
    x, top = (left + overlay.width) / 2, overlay.height - above - 16 - height
    overlay.panel(x - width / 2 - 16, top, width + 32, 16 + height, INK, 0.85)
    overlay.text(text, x, top + 26, 19, WARNING, align="center", wrap=room)


def draw_loading(overlay: Overlay, compiled_share: float | None) -> None:
    x, y = overlay.width / 2, overlay.height / 2
    overlay.title("HAPTIC ARCADE", x, y, align="center")
    if compiled_share is not None:
        overlay.text(COMPILING, x, y + 50, 18, SOFT, align="center")
        overlay.panel(x - 200, y + 74, 400, 6, SOFT, 0.25)
        overlay.panel(x - 200, y + 74, 400 * compiled_share, 6, ACCENT)
