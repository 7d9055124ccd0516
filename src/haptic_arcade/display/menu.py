"""A stack of menu pages that works by mouse, keys or pad."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

WIDTH = 540
MARGIN = 48
ROW_HEIGHT = 42
VALUE_CENTRE = WIDTH - MARGIN - 104
VALUE_HALF = 104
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
    hint: str = ""
    """It takes the footer's place while this row is selected."""

    @property
    def is_heading(self) -> bool:
        return not (self.choose or self.adjust or self.retype)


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
    link: str = ""
    """Of a broadcast. It is shown with its QR code."""


@dataclass(eq=False)
class Place:
    """An open page, and where the user is on it."""

    build: Callable[[], Page]
    selected: int = 0
    first_shown: int = 0
    has_been_read: bool = False
    row_tops: dict[int, float] = field(default_factory=dict)


class Showing(NamedTuple):
    """The top page at one moment, to be drawn and spoken."""

    place: Place
    page: Page
    selected: int
    notice: str
    nudges: int
    """How often a row has been chosen or adjusted, whether or not that changed it."""

    @property
    def row(self) -> Row:
        return self.page.rows[self.selected]


class Menu:
    """Pages are built afresh for each use, so they always show the present values."""

    def __init__(self) -> None:
        self.notice = ""
        self._stack: list[Place] = []
        self._nudges = 0

    @property
    def is_open(self) -> bool:
        return bool(self._stack)

    def open(self, build: Callable[[], Page]) -> None:
        self._stack.append(Place(build))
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
            self.notice = ""
        elif move == "back":
            self.back()
        elif move == "choose" and row.choose:
            self._nudges += 1
            row.choose()
        elif row.adjust:
            self._nudges += 1
            row.adjust(-1 if move == "left" else 1)

    def point(self, x: float, y: float, *, click: bool) -> None:
        top = self._stack[-1]
        for index, row_top in top.row_tops.items():
            if x < WIDTH and row_top <= y < row_top + ROW_HEIGHT:
                top.selected = index
                if click and not self._selected_row().retype:
                    lower = VALUE_CENTRE - VALUE_HALF - 20 < x < VALUE_CENTRE
                    self.move("left" if lower and top.build().rows[index].adjust else "choose")
                return

    def showing(self) -> Showing | None:
        if not self._stack:
            return None
        top = self._stack[-1]
        page = top.build()
        top.selected = min(top.selected, len(page.rows) - 1)
        return Showing(top, page, top.selected, self.notice, self._nudges)
