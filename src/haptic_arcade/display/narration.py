"""Puts any page of the menu into words, and says what has changed on it."""

import re
from collections.abc import Sequence

from haptic_arcade.display.menu import Row, Showing
from haptic_arcade.display.speech import sentences, spelt


def _table(table: Sequence[tuple[str, str]]) -> list[str]:
    """A wide gap between columns becomes a comma."""
    lines = (f"{lead_in}: {line}" if lead_in else line for lead_in, line in table)
    return [re.sub(" {2,}", ", ", line) for line in lines]


def _row(showing: Showing) -> str:
    row = showing.row
    kind = (
        "text field" if row.retype else "adjustable" if row.adjust else "heading" * row.is_heading
    )
    place = f"{showing.selected + 1} of {len(showing.page.rows)}"
    words = (row.title.strip(), row.text or row.value, kind, place)
    return sentences(", ".join(filter(None, words)), row.hint)


def whole_page(showing: Showing) -> str:
    """The selected row comes before the small print, which few will wait for twice."""
    page = showing.page
    return sentences(
        showing.notice,
        page.title,
        page.subtitle,
        *_table([*page.table, *page.side_table]),
        _row(showing),
        ": ".join(page.note or ()),
        f"On air at {page.link}" if page.link else "",
        page.footer,
    )


def all_rows(showing: Showing) -> str:
    rows = ((row.title.strip(), row.text or row.value) for row in showing.page.rows)
    return sentences("All lines:", *(", ".join(filter(None, words)) for words in rows))


def _typing(before: Row, now: Row) -> str:
    """Text changes only at its end."""
    kept = min(len(before.text), len(now.text))
    return spelt(now.text[kept:]) or f"{spelt(before.text[kept:])} erased"


def what_changed(before: Showing | None, now: Showing) -> str:
    if before is None or before.place is not now.place:
        is_return = now.place.has_been_read
        now.place.has_been_read = True
        return sentences(now.notice, now.page.title, _row(now)) if is_return else whole_page(now)
    is_nudged = now.nudges != before.nudges
    notice = now.notice if now.notice != before.notice or is_nudged else ""
    was, row = before.row, now.row
    if (before.selected, was.title) != (now.selected, row.title):
        return sentences(notice, _row(now))
    if was.text != row.text:
        return sentences(notice, _typing(was, row))
    if was.value != row.value:
        return sentences(notice, row.value)
    # A key that was awaited has not come, or a number is at its limit.
    if is_nudged or (before.notice and not now.notice):
        return sentences(notice or row.value)
    return sentences(notice)
