"""The page that plays each of a game's cues and sounds, with its meaning."""

from functools import partial

from haptic_arcade.display.menu import Page, Row
from haptic_arcade.display.page_parts import Host, back_row
from haptic_arcade.errors import ArcadeError
from haptic_arcade.games.catalog import find_game


def glossary_row(host: Host, game: str, *, on_pads: bool) -> Row:
    """Without `on_pads`, cues are heard as the hum of the motors."""

    def open_page() -> None:
        from haptic_arcade.games.glossary import glossary  # noqa: PLC0415 - not for the start

        try:
            entries = glossary(find_game(game))
        except ArcadeError as error:
            host.menu.notice = str(error)
            return
        rows = [
            Row(entry.title, partial(host.try_entry, entry, on_pads=on_pads), hint=entry.meaning)
            for entry in entries
        ]
        touch = "feel it on the gamepad" if on_pads else "hear its motors hum"
        subtitle = f"Choose a line to play its sound and {touch}."
        page = Page("Glossary", [*rows, back_row(host)], subtitle if rows else _EMPTY)
        host.menu.open(lambda: page)

    return Row("Glossary of cues", open_page)


_EMPTY = "This game has no cues or sounds."
