"""Draws a page of the menu."""

from collections.abc import Sequence

from haptic_arcade.display.contrast import BLACK
from haptic_arcade.display.menu import (
    MARGIN,
    ROW_HEIGHT,
    VALUE_CENTRE,
    VALUE_HALF,
    WIDTH,
    Row,
    Showing,
)
from haptic_arcade.display.overlay import ACCENT, HOT, INK, SOFT, WARNING, Overlay
from haptic_arcade.games.scene import WHITE

_TEXT_WIDTH = WIDTH - 2 * MARGIN
_TOP = 128.0
_TITLE_SIZE, _SMALLEST_TITLE_SIZE, _FOOTER_SIZE = 52, 30, 16
_LEAD_IN_WIDTH = 130
# A longer notice, such as a mistake in a user's game, is shown beside the menu.
_TALLEST_FOOTER = 70
_FEWEST_ROWS = 5


def draw_menu(overlay: Overlay, showing: Showing) -> None:
    page = showing.page
    overlay.panel(0, 0, WIDTH, overlay.height, INK, 0.9)
    overlay.panel(WIDTH, 0, 2, overlay.height, HOT, 0.8)
    _draw_title(overlay, page.title.upper())
    y = _TOP
    if page.subtitle:
        y += overlay.text(page.subtitle, MARGIN, y, 18, SOFT, wrap=_TEXT_WIDTH)
    bottom = _draw_footer(overlay, showing)
    y = (
        _draw_table(
            overlay, page.table, (MARGIN, WIDTH - MARGIN), y, bottom - ROW_HEIGHT * len(page.rows)
        )
        + 4
    )
    if page.side_table:
        overlay.panel(WIDTH + 2, 0, overlay.width - WIDTH, overlay.height, INK, 0.9)
        _draw_table(
            overlay,
            page.side_table,
            (WIDTH + MARGIN, overlay.width - MARGIN),
            72,
            overlay.height - 60,
        )
    if page.note:
        heading, text = page.note
        height = 56 + overlay.measure(text, 18, wrap=_TEXT_WIDTH)[1]
        below_rows = y + len(page.rows) * ROW_HEIGHT
        bottom = min(below_rows, max(bottom - height, y + _FEWEST_ROWS * ROW_HEIGHT))
        overlay.text(heading.upper(), MARGIN, bottom + 36, 16, HOT, heading=True)
        overlay.text(text, MARGIN, bottom + 64, 18, SOFT, wrap=_TEXT_WIDTH)
    _draw_rows(overlay, showing, y, bottom)
    if page.link:
        _draw_link(overlay, page.link)


def _draw_title(overlay: Overlay, title: str) -> None:
    width = overlay.measure(title, _TITLE_SIZE, heading=True)[0]
    size = max(_TITLE_SIZE * min(_TEXT_WIDTH / (width or 1), 1), _SMALLEST_TITLE_SIZE)
    overlay.title(_clipped(overlay, title, size, _TEXT_WIDTH + 24, heading=True), MARGIN, 92, size)


def _draw_footer(overlay: Overlay, showing: Showing) -> float:
    """Give the lowest place for what is above it."""

    def height_of(text: str) -> float:
        return overlay.measure(text, _FOOTER_SIZE, wrap=_TEXT_WIDTH)[1]

    page, notice = showing.page, showing.notice
    if "\n" in notice or height_of(notice) > _TALLEST_FOOTER:
        _draw_long_notice(overlay, notice)
        notice = ""
    text = notice or showing.row.hint or page.footer
    # Room for the tallest, so that the rows keep still.
    height = max(map(height_of, (text, page.footer, *(row.hint for row in page.rows))))
    top = overlay.height - 24 - max(height, 44)
    color = WARNING if notice else WHITE if showing.row.hint else SOFT
    overlay.text(text, MARGIN, top + 18, _FOOTER_SIZE, color, wrap=_TEXT_WIDTH)
    return top - 8


def _draw_long_notice(overlay: Overlay, notice: str) -> None:
    x, room = WIDTH + 32, min(overlay.width - WIDTH - 64, 860)
    height = overlay.measure(notice, 19, wrap=room - 48)[1] + 40
    overlay.panel(x, 56, room, height, INK, 0.95)
    overlay.outline(x, 56, room, height, WARNING)
    overlay.text(notice, x + 24, 94, 19, WARNING, wrap=room - 48)


def _draw_link(overlay: Overlay, link: str) -> None:
    room = overlay.width - WIDTH - 2 * MARGIN
    width, height = overlay.measure(link, 18, wrap=room)
    x = WIDTH + MARGIN
    overlay.panel(x - 20, 56, max(width, 300) + 40, height + 392, INK, 0.95)
    overlay.text("ON AIR", x, 92, 20, HOT, heading=True)
    overlay.text(link, x, 122, 18, wrap=room)
    overlay.qr_code(link, x, 124 + height, 300)


def _draw_table(
    overlay: Overlay,
    table: Sequence[tuple[str, str]],
    span: tuple[float, float],
    y: float,
    bottom: float,
) -> float:
    """A long one is set tighter, and then smaller. Give the baseline that would come next."""
    x, width = span[0], span[1] - span[0]
    indents = [_LEAD_IN_WIDTH if lead_in else 0 for lead_in, _ in table]
    for size, gap in ((17, 9), (17, 4), (15, 3), (13, 2)):
        heights = [
            gap + overlay.measure(line, size, wrap=width - indent)[1]
            for (_, line), indent in zip(table, indents, strict=True)
        ]
        if y + sum(heights) <= bottom:
            break
    for (lead_in, line), indent, height in zip(table, indents, heights, strict=True):
        overlay.text(_clipped(overlay, lead_in, size, _LEAD_IN_WIDTH - 6), x, y, size, ACCENT)
        overlay.text(line, x + indent, y, size, wrap=width - indent)
        y += height
    return y


def _draw_rows(overlay: Overlay, showing: Showing, y: float, bottom: float) -> None:
    place, rows = showing.place, showing.page.rows
    room = max(int((bottom - y + 0.5) / ROW_HEIGHT), 1)
    first = min(max(place.first_shown, place.selected - room + 1), place.selected)
    place.first_shown = first = max(min(first, len(rows) - room), 0)
    if len(rows) > room:
        share = room * ROW_HEIGHT / len(rows)
        overlay.panel(WIDTH - 20, y, 6, room * ROW_HEIGHT, SOFT, 0.2)
        overlay.panel(WIDTH - 20, y + first * share, 6, room * share, SOFT)
    place.row_tops.clear()
    for index, row in list(enumerate(rows))[first : first + room]:
        place.row_tops[index] = y
        _draw_row(overlay, row, y, is_selected=index == place.selected)
        y += ROW_HEIGHT


def _draw_row(overlay: Overlay, row: Row, y: float, *, is_selected: bool) -> None:
    color, faint = HOT if row.is_heading else WHITE, SOFT
    bar = (MARGIN - 18, y, _TEXT_WIDTH + 36, ROW_HEIGHT - 2)
    if is_selected and overlay.high_contrast:
        overlay.panel(*bar, WARNING)
        color = faint = BLACK
    elif is_selected:
        overlay.panel(*bar, ACCENT, 0.16)
        overlay.panel(MARGIN - 18, y, 4, ROW_HEIGHT - 2, ACCENT)
        color = ACCENT
    room = VALUE_CENTRE - VALUE_HALF - MARGIN - 10 if row.value else _TEXT_WIDTH
    title = row.title.upper() if row.is_heading else row.title
    size = 20 if overlay.measure(title, 20)[0] <= room else 18
    title = _clipped(overlay, title, size, room, heading=row.is_heading)
    overlay.text(title, MARGIN, y + 27, size, color, heading=row.is_heading)
    if row.retype:
        left = MARGIN + 110
        overlay.panel(left, y + 5, WIDTH - MARGIN - left, ROW_HEIGHT - 12, SOFT, 0.14)
        # Its end is what is being typed, so its start is what gives way.
        text = _clipped(overlay, row.text[::-1], 18, WIDTH - MARGIN - left - 26)[::-1]
        shown = text + "|" * is_selected if text else row.value
        overlay.text(shown, left + 10, y + 27, 18, color if text else faint)
    elif row.value:
        value = _clipped(overlay, row.value, 18, 2 * VALUE_HALF - 18)
        overlay.text(value, VALUE_CENTRE, y + 27, 18, color, align="center")
    for side, arrow in ((-1, "‹"), (1, "›")) if row.adjust else ():
        x = VALUE_CENTRE + side * VALUE_HALF
        overlay.text(arrow, x, y + 29, 28, color if is_selected else SOFT, align="center")


def _clipped(
    overlay: Overlay, text: str, size: float, room: float, *, heading: bool = False
) -> str:
    shown = text
    while text and (width := overlay.measure(shown, size, heading=heading)[0]) > room:
        text = text[: min(int(len(text) * room / width), len(text) - 1)]
        shown = text + "…"
    return shown
