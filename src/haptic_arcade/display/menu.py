"""A stack of menu pages that works by mouse, keys or pad."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from haptic_arcade.display.overlay import ACCENT, HOT, INK, SOFT, WARNING, Overlay
from haptic_arcade.games.scene import WHITE

WIDTH = 540
MARGIN = 48
ROW_HEIGHT = 42
_VALUE_CENTRE = WIDTH - MARGIN - 104
_VALUE_HALF = 104
LONGEST_TEXT = 255

KEY_MOVES = {
    "arrow_up": "up", "w": "up", "wheel_up": "up",
    "arrow_down": "down", "s": "down", "wheel_down": "down", "tab": "down",
    "arrow_left": "left", "a": "left", "arrow_right": "right", "d": "right",
    "enter": "choose", "space": "choose", "escape": "back", "backspace": "back",
}  # fmt: skip
PAD_MOVES = {
    "dpup": "up", "dpdown": "down", "dpleft": "left", "dpright": "right",
    "a": "choose", "start": "choose", "b": "back",
}  # fmt: skip


@dataclass
class Row:
    title: str
    choose: Callable[[], object] | None = None
    value: str = ""
    adjust: Callable[[int], None] | None = None
    retype: Callable[[str], None] | None = None
    """Makes it a field that holds `text`. Its `value` is shown while that is empty."""
    text: str = ""


@dataclass
class Page:
    title: str
    rows: Sequence[Row]
    subtitle: str = ""
    footer: str = ""
    note: tuple[str, str] | None = None
    """A heading and its text, below the rows."""
    table: Sequence[tuple[str, str]] = ()
    """Lines to read above the rows, each with a lead-in that may be empty."""
    on_back: Callable[[], object] | None = None
    """What Back does on the bottom page of the stack."""
    on_leave: Callable[[], object] | None = None
    """Called when Back closes it."""
    shortcuts: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    """By key."""
    side_table: Sequence[tuple[str, str]] = ()
    """More lines, in a second column."""


@dataclass
class _Open:
    build: Callable[[], Page]
    selected: int = 0
    first_shown: int = 0
    row_tops: dict[int, float] = field(default_factory=dict)


class Menu:
    """Pages are built afresh for each use, so they always show the present values."""

    def __init__(self) -> None:
        self.notice = ""
        self._stack: list[_Open] = []

    @property
    def is_open(self) -> bool:
        return bool(self._stack)

    def open(self, build: Callable[[], Page]) -> None:
        self._stack.append(_Open(build))
        self.notice = ""

    def close_all(self) -> None:
        self._stack.clear()
        self.notice = ""

    def back(self) -> None:
        self.notice = ""
        if len(self._stack) > 1:
            if on_leave := self._stack.pop().build().on_leave:
                on_leave()
        elif on_back := self._stack[0].build().on_back:
            on_back()

    def type(self, key: str, typed: str) -> bool:
        """Give a key to a shortcut or to the selected field, and say whether either took it."""
        if shortcut := self._stack[-1].build().shortcuts.get(key):
            shortcut()
            return True
        row = self._selected_row()
        if row.retype is None or not (len(key) == 1 or key in ("typed", "space", "backspace")):
            return False
        row.retype(row.text[:-1] if key == "backspace" else (row.text + typed)[:LONGEST_TEXT])
        return True

    def _selected_row(self) -> Row:
        rows = self._stack[-1].build().rows
        return rows[min(self._stack[-1].selected, len(rows) - 1)]

    def move(self, move: str) -> None:
        top, row = self._stack[-1], self._selected_row()
        if move in ("up", "down") or (move == "choose" and row.retype):
            top.selected = (top.selected + (-1 if move == "up" else 1)) % len(top.build().rows)
        elif move == "back":
            self.back()
        elif move == "choose" and row.choose:
            row.choose()
        elif row.adjust:
            row.adjust(-1 if move == "left" else 1)

    def point(self, x: float, y: float, *, click: bool) -> None:
        top = self._stack[-1]
        for index, row_top in top.row_tops.items():
            if x < WIDTH and row_top <= y < row_top + ROW_HEIGHT:
                top.selected = index
                if click and not self._selected_row().retype:
                    lower = _VALUE_CENTRE - _VALUE_HALF - 20 < x < _VALUE_CENTRE
                    self.move("left" if lower and top.build().rows[index].adjust else "choose")
                return

    def draw(self, overlay: Overlay) -> None:
        top = self._stack[-1]
        page = top.build()
        text_width = WIDTH - 2 * MARGIN
        overlay.panel(0, 0, WIDTH, overlay.height, INK, 0.9)
        overlay.panel(WIDTH, 0, 2, overlay.height, HOT, 0.8)
        overlay.title(page.title.upper(), MARGIN, 92)
        y = 128.0
        if page.subtitle:
            y += overlay.text(page.subtitle, MARGIN, y, 18, SOFT, wrap=text_width)
        y = _draw_table(overlay, page.table, MARGIN, y)
        if page.side_table:
            overlay.panel(WIDTH + 2, 0, overlay.width - WIDTH, overlay.height, INK, 0.9)
            _draw_table(overlay, page.side_table, WIDTH + MARGIN, 128)
        # A long notice, such as where to get a driver, takes its room from the rows.
        bottom = overlay.height - 76 - 21 * max(len(textwrap.wrap(self.notice, 54)) - 2, 0)
        self._draw_rows(overlay, top, page.rows, y + 4, bottom)
        if page.note:
            y += len(page.rows) * ROW_HEIGHT + 70
            overlay.text(page.note[0].upper(), MARGIN, y, 16, HOT, heading=True)
            overlay.text(page.note[1], MARGIN, y + 28, 18, SOFT, wrap=text_width)
        color = WARNING if self.notice else SOFT
        overlay.text(self.notice or page.footer, MARGIN, bottom + 26, 16, color, wrap=text_width)

    def _draw_rows(
        self, overlay: Overlay, top: _Open, rows: Sequence[Row], y: float, bottom: float
    ) -> None:
        room = max(int((bottom - y) / ROW_HEIGHT), 1)
        top.selected = min(top.selected, len(rows) - 1)
        top.first_shown = min(max(top.first_shown, top.selected - room + 1), top.selected)
        if len(rows) > room:
            share = room * ROW_HEIGHT / len(rows)
            overlay.panel(WIDTH - 18, y + top.first_shown * share, 4, room * share, SOFT, 0.6)
        top.row_tops.clear()
        for index, row in list(enumerate(rows))[top.first_shown : top.first_shown + room]:
            top.row_tops[index] = y
            selected = index == top.selected
            if selected:
                overlay.panel(MARGIN - 18, y, WIDTH - 2 * MARGIN + 36, ROW_HEIGHT - 2, ACCENT, 0.16)
                overlay.panel(MARGIN - 18, y, 4, ROW_HEIGHT - 2, ACCENT)
            color = ACCENT if selected else WHITE
            overlay.text(_clipped(row.title, 24 if row.value else 40), MARGIN, y + 27, 20, color)
            if row.retype:
                left = MARGIN + 110
                overlay.panel(left, y + 5, WIDTH - MARGIN - left, ROW_HEIGHT - 12, SOFT, 0.14)
                text = row.text if len(row.text) <= 28 else "…" + row.text[-27:]
                shown = text + "|" * selected if text else row.value
                overlay.text(shown, left + 10, y + 27, 18, color if text else SOFT)
            elif row.value:
                value = _clipped(row.value, 22)
                overlay.text(value, _VALUE_CENTRE, y + 27, 18, color, align="center")
            for side, arrow in ((-1, "‹"), (1, "›")) if row.adjust else ():
                x = _VALUE_CENTRE + side * _VALUE_HALF
                overlay.text(arrow, x, y + 29, 28, color if selected else SOFT, align="center")
            y += ROW_HEIGHT


def _draw_table(overlay: Overlay, table: Sequence[tuple[str, str]], x: float, y: float) -> float:
    """Give the baseline that would come next."""
    for lead_in, line in table:
        indent = 130 if lead_in else 0
        overlay.text(lead_in, x, y, 17, ACCENT)
        y += 9 + overlay.text(line, x + indent, y, 17, wrap=WIDTH - 2 * MARGIN - indent)
    return y


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
